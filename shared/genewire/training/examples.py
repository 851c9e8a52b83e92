"""Turns annotated documents into what the trainers learn from."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import HUMAN
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.organisms import MICROBES, find_organisms
from genewire.mentions.reading import Reading, read_texts
from genewire.numeric.ragged import Array, positions, take
from genewire.text.keys import INNER_UPPER

_FAMILY_TYPES = {"familyname", "family", "gene-n"}
_GENE_TYPES = {"gene", "generif", "stargene", "gene-y", "protein", "dna", "rna"}
_MIXED_TYPE = "geneorgeneproduct"
_SHOWN_PMIDS = 10
_SENTENCE = re.compile(r"\S.*?(?:\.(?= [A-Z])|$)")

_MOLECULAR = re.compile(
    r"\b(?:gen(?:e|es|etic\w*|om\w+|otyp\w+)|\w*proteins?|\w*peptides?|express\w+|receptors?|enzym\w+|cells?|cellular"
    r"|serum|plasma|mut(?:at\w+|ants?)|antibod\w+|antigens?|hormon\w+|\w*markers?|\w{3,}(?<!re|se|ch|ab|hr|le|wc)ases?"
    r"|\w*[dr]na|cytokines?|immuno\w+|inhibitors?|\w*agonists?|blockers?|\w+mab|\w+inib|mice|rats?|laboratory|blood"
    r"|assays?|molecular|signal?ling|biochemical|alleles?|\w*globin|\w*globulins?|inflammatory)\b"
)


@dataclass(frozen=True)
class Example:
    """A document whose labels are typed "gene" or "family" and lie on their text."""

    citation: Document
    labels: tuple[Label, ...] = ()
    corpus: str = ""
    """The name of a corpus with other conventions than the model's own."""
    partial: bool = False
    """Only some of the genes are marked."""
    presumed: bool = False
    """Nobody annotated it; a rule says that it has no genes."""
    excerpt: bool = False
    """Cut from another example."""

    @property
    def trusted(self) -> bool:
        """Whether a span that is not labelled is surely no mention."""
        return not self.corpus and not self.partial

    def fold(self, folds: int) -> int:
        """The same in every corpus that holds the article."""
        return zlib.crc32(str(self.citation.pmid).encode()) % folds


def _typed(labels: Sequence[Label], lexicon: Lexicon) -> Iterator[Label]:
    """A corpus that calls families genes is taken to mean a gene where the text is some gene's name."""
    listed = lexicon.names.find(name_keys([label.text for label in labels]).key) >= 0
    for label, is_name in zip(labels, listed.tolist(), strict=True):
        written = label.type.lower()
        if written == _MIXED_TYPE:
            written = "gene" if is_name or (len(label.gene_ids) == 1 and not label.text.endswith("s")) else "family"
        if written in _GENE_TYPES | _FAMILY_TYPES:
            yield Label(
                label.start, label.end, label.text, "gene" if written in _GENE_TYPES else "family", label.gene_ids
            )


def examples(
    name: str, documents: Iterable[Labelled], lexicon: Lexicon, report: Callable[[str], None]
) -> list[Example]:
    """A document with a label that misses its text is left out whole: its other offsets cannot be trusted either."""
    kept, faulty = [], []
    for document in documents:
        labels, text = tuple(_typed(document.labels, lexicon)), document.citation.text
        if any(label.misses(text) for label in labels):
            faulty.append(str(document.citation.pmid))
        else:
            kept.append(Example(document.citation, labels))
    if faulty:
        shown = ", ".join(faulty[:_SHOWN_PMIDS]) + (", ..." if len(faulty) > _SHOWN_PMIDS else "")
        report(f"{name}: left out {len(faulty)} documents in which an annotation's offsets miss its text: {shown}")
    return kept


def marked(some: Iterable[Example], *, corpus: str = "", partial: bool = False) -> list[Example]:
    return [replace(example, corpus=corpus, partial=partial) for example in some]


def read_examples(some: Sequence[Example], lexicon: Lexicon, vocabulary: Vocabulary) -> Reading:
    return read_texts([example.citation.text for example in some], lexicon, vocabulary)


def excerpts(some: Sequence[Example], lexicon: Lexicon, vocabulary: Vocabulary) -> list[Example]:
    """Titles with one sentence each, so that the forests also know short texts.

    An excerpt is kept only if it names the species of all its article's genes and no other, or none for human.
    """
    cut, species, column = [], [], lexicon.species.searchsorted(lexicon.tax_id)
    for example in some:
        citation = example.citation
        genes = positions(lexicon.gene_id, np.array([gene for label in example.labels for gene in label.gene_ids], int))
        columns = set(take(column, genes, len(lexicon.species)).tolist())
        sentences = list(_SENTENCE.finditer(citation.text, len(citation.title) + 1))
        for sentence in sentences[1::3] if len(columns) == 1 or example.presumed else ():
            shift = len(citation.title) + 1 - sentence.start()
            labels = [label for label in example.labels if label.end <= len(citation.title)] + [
                Label(label.start + shift, label.end + shift, label.text, label.type, label.gene_ids)
                for label in example.labels
                if sentence.start() <= label.start and label.end <= sentence.end()
            ]
            short = Document(citation.pmid, citation.title, sentence[0])
            cut.append(replace(example, citation=short, labels=tuple(labels), excerpt=True))
            species.append(min(columns, default=lexicon.species.searchsorted(HUMAN)))
    organisms = find_organisms(read_examples(cut, lexicon, vocabulary), [example.citation for example in cut])
    evidence = (organisms.named + organisms.signs)[:, :MICROBES]
    own, human = evidence[np.arange(len(cut)), species], np.append(lexicon.species, 0)[species] == HUMAN
    return list(compress(cut, (own == evidence.sum(axis=1)) & ((own > 0) | human)))


def label_spans(reading: Reading, some: Sequence[Example]) -> tuple[Array, Array, Array, Array]:
    """The tokens that each label touches, whether it is a family, and whether its ends are theirs."""
    rows = [
        (at, label.start, label.end, label.type == "family")
        for at, example in enumerate(some)
        for label in example.labels
    ]
    article, start, end, family = np.array(rows, np.int64).reshape(-1, 4).T
    tokens = reading.tokens
    start, end = start + tokens.origins[article], end + tokens.origins[article]
    first, last = tokens.end.searchsorted(start, "right"), tokens.start.searchsorted(end)
    exact = (positions(tokens.start, start) >= 0) & (positions(tokens.end, end) >= 0)
    return first[last > first], last[last > first], family[last > first] > 0, exact[last > first]


def gene_free(citations: Sequence[Document], lexicon: Lexicon, vocabulary: Vocabulary) -> list[Example]:
    """Abstracts with no word of molecular biology and no protein's name, but with something like a gene symbol."""
    plain = [c for c in citations if len(c.abstract) > 300 and not _MOLECULAR.search(c.text.lower())]
    reading = read_texts([citation.text for citation in plain], lexicon, vocabulary)
    genes, terms, tokens = reading.genes, reading.terms, reading.tokens
    keys, famous = reading.keys(genes.first, genes.last), lexicon.fame(genes.row) > 7
    spelt_out = famous & (lexicon.kind(genes.row) == Kind.FULL_NAME)
    proteins = terms.first[
        vocabulary.is_protein(terms.row)
        & (terms.last - terms.first + (tokens.keys.length[tokens.word[terms.first]] > 5) > 1)
    ]
    doubtful = set(tokens.text_of(np.concatenate((genes.first[spelt_out], proteins))).tolist())
    tempting = set(tokens.text_of(genes.first[keys.traits & INNER_UPPER > 0]).tolist())
    return [Example(plain[at], presumed=True) for at in sorted(tempting - doubtful)]
