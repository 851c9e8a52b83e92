"""Turns annotated documents into what the trainers learn from."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from msgspec import structs

from genewire.documents.concepts import DEFAULT_TYPES, FAMILY, GENE, GENE_OR_FAMILY, EntityType
from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.species import HUMAN
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.organisms import MICROBES, find_organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import KINDRED
from genewire.numeric.ragged import Array, Flags, Integers, Rows, positions, take
from genewire.text.keys import INNER_UPPER
from genewire.text.sentences import sentence_starts

_SHOWN_PMIDS = 10
_SHORTEST_ABSTRACT = 300
_FAMOUS = 7
_LONGEST_ACRONYM = 5

_MOLECULAR = re.compile(
    r"\b(?:gen(?:e|es|etic\w*|om\w+|otyp\w+)|\w*proteins?|\w*peptides?|express\w+|receptors?|enzym\w+|cells?|cellular"
    r"|serum|plasma|mut(?:at\w+|ants?)|antibod\w+|antigens?|hormon\w+|\w*markers?|\w{3,}(?<!re|se|ch|ab|hr|le|wc)ases?"
    r"|\w*[dr]na|cytokines?|immuno\w+|inhibitors?|\w*agonists?|blockers?|\w+mab|\w+inib|mice|rats?|laboratory|blood"
    r"|assays?|molecular|signal?ling|biochemical|alleles?|\w*globin|\w*globulins?|inflammatory)\b"
)


@dataclass(frozen=True)
class Example:
    """A document whose labels lie on their text, each with the name of an entity type as its `type`."""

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

    @property
    def counted(self) -> bool:
        """Whether it counts toward usage and toward cross-validated figures."""
        return self.trusted and not self.excerpt

    @property
    def gene_ids(self) -> set[int]:
        return {gene for label in self.labels if label.type == GENE.name for gene in label.gene_ids}

    def concept_ids(self, kind: EntityType) -> set[str]:
        return {one for label in self.labels if label.type == kind.name for one in kind.concept_ids(label.ids)}

    def fold(self, folds: int) -> int:
        """The same in every corpus that holds the article."""
        return zlib.crc32(str(self.citation.pmid).encode()) % folds


def flags(values: Iterable[bool]) -> Array:
    return np.fromiter(values, bool)


def pmids(some: Sequence[Example]) -> Array:
    return np.array([str(example.citation.pmid) for example in some], str)


def _typed(labels: Sequence[Label], lexicon: Lexicon, types: Sequence[EntityType]) -> Iterator[Label]:
    """A corpus that calls families genes is taken to mean a gene where the text is some gene's name."""
    listed = lexicon.names.find(name_keys([label.text for label in labels]).key) >= 0
    for label, is_name in zip(labels, listed.tolist(), strict=True):
        written = label.type
        if written.lower() == GENE_OR_FAMILY.lower():
            is_single = is_name or (len(label.gene_ids) == 1 and not label.text.endswith("s"))
            written = GENE.name if is_single else FAMILY.name
        yield from (structs.replace(label, type=kind.name) for kind in types if kind.is_called(written))


def examples(
    name: str,
    documents: Iterable[Labelled],
    lexicon: Lexicon,
    report: Callable[[str], None],
    types: Sequence[EntityType] = DEFAULT_TYPES,
) -> list[Example]:
    """A document with a label that misses its text is left out whole: its other offsets cannot be trusted either."""
    kept, faulty = [], []
    for document in documents:
        labels, text = tuple(_typed(document.labels, lexicon, types)), document.citation.text
        if any(label.misses(text) for label in labels):
            faulty.append(str(document.citation.pmid))
        else:
            placed = tuple(label for label in labels if not label.is_placeless)
            kept.append(Example(document.citation, placed, partial=len(placed) < len(labels)))
    if faulty:
        shown = ", ".join(faulty[:_SHOWN_PMIDS]) + (", ..." if len(faulty) > _SHOWN_PMIDS else "")
        report(f"{name}: left out {len(faulty)} documents in which an annotation's offsets miss its text: {shown}")
    return kept


def marked(some: Iterable[Example], *, corpus: str = "", partial: bool = False) -> list[Example]:
    return [replace(example, corpus=corpus, partial=partial or example.partial) for example in some]


def read_examples(some: Sequence[Example], vocabulary: Vocabulary) -> Reading:
    return Reading([example.citation for example in some], vocabulary)


def _excerpts_of(example: Example) -> Iterator[Example]:
    """The title with every third sentence."""
    citation, text = example.citation, example.citation.text
    after_title = len(citation.title) + 1
    in_title = [label for label in example.labels if label.end < after_title]
    for start, following in list(pairwise([*sentence_starts(text, after_title), len(text) + 1]))[1::3]:
        shift = after_title - start
        moved = [
            structs.replace(label, start=label.start + shift, end=label.end + shift)
            for label in example.labels
            if start <= label.start and label.end < following
        ]
        short = Document(citation.pmid, citation.title, text[start : following - 1])
        yield replace(example, citation=short, labels=(*in_title, *moved), excerpt=True)


def excerpts(some: Sequence[Example], lexicon: Lexicon, vocabulary: Vocabulary) -> list[Example]:
    """Titles with one sentence each, so that the forests also know short texts.

    An excerpt is kept only if it names the species of all its article's genes and no other, or none for human.
    """
    cut, species, column = [], [], lexicon.species.searchsorted(lexicon.tax_id)
    for example in some:
        gene_ids = np.array([gene for label in example.labels for gene in label.gene_ids], int)
        columns = set(take(column, positions(lexicon.gene_id, gene_ids), len(lexicon.species)).tolist())
        for excerpt in _excerpts_of(example) if len(columns) == 1 or example.presumed else ():
            cut.append(excerpt)
            species.append(min(columns, default=lexicon.species.searchsorted(HUMAN)))
    evidence = find_organisms(read_examples(cut, vocabulary), lexicon).evidence[:, :MICROBES]
    own, human = evidence[np.arange(len(cut)), species], np.append(lexicon.species, 0)[species] == HUMAN
    return list(compress(cut, (own == evidence.sum(axis=1)) & ((own > 0) | human)))


class LabelSpans(NamedTuple):
    """The tokens that each label touches."""

    first: Rows
    last: Rows
    type_number: Integers
    exact: Flags
    """Whether the label's ends are the tokens'."""

    @property
    def kindred(self) -> Array:
        return np.equal(self.type_number, KINDRED)


def label_spans(reading: Reading, some: Sequence[Example], types: Sequence[str] = ("gene", "family")) -> LabelSpans:
    rows = [
        (at, label.start, label.end, types.index(label.type))
        for at, example in enumerate(some)
        for label in example.labels
        if label.type in types
    ]
    article, start, end, type_number = np.array(rows, np.int64).reshape(-1, 4).T
    first, last = reading.touched(article, start, end)
    kept = last > first
    _, token_start, token_end = reading.locate(first[kept], last[kept])
    return LabelSpans(
        first[kept], last[kept], type_number[kept], (token_start == start[kept]) & (token_end == end[kept])
    )


def gene_free(citations: Sequence[Document], lexicon: Lexicon, vocabulary: Vocabulary) -> list[Example]:
    """Abstracts with no word of molecular biology and no protein's name, but with something like a gene symbol."""
    plain = [c for c in citations if len(c.abstract) > _SHORTEST_ABSTRACT and not _MOLECULAR.search(c.text.lower())]
    reading = Reading(plain, vocabulary)
    genes, terms, tokens = reading.listed(lexicon).matches, reading.terms, reading.tokens
    spelt_out = (lexicon.fame(genes.row) > _FAMOUS) & (lexicon.kind(genes.row) == Kind.FULL_NAME)
    no_acronym = (terms.last - terms.first > 1) | (tokens.keys.length[tokens.word[terms.first]] > _LONGEST_ACRONYM)
    proteins = terms.first[vocabulary.is_protein(terms.row) & no_acronym]
    symbols = genes.first[reading.keys(genes.first, genes.last).traits & INNER_UPPER > 0]
    doubtful = set(tokens.text_of(np.concatenate((genes.first[spelt_out], proteins))).tolist())
    return [Example(plain[at], presumed=True) for at in sorted(set(tokens.text_of(symbols).tolist()) - doubtful)]
