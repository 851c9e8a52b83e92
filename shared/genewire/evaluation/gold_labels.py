"""What a gold file, another tagger or the model says of a set of articles, in one comparable form."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import FAMILY
from genewire.documents.document import Document
from genewire.documents.records import whole_number
from genewire.errors import InputError
from genewire.formats import bc2gm
from genewire.formats.cells import without_point
from genewire.formats.corpora import Labelled, read_corpus
from genewire.formats.input_source import open_source

Span = tuple[str, int, int]
Pair = tuple[str, int]

# The corpora's names for a single gene. BioRED's also covers families.
_GENE_OR_FAMILY = "geneorgeneproduct"
_GENE_TYPES = {"gene", _GENE_OR_FAMILY, "generif", "stargene", "gene-y", "protein"}
_FAMILY_TYPES = {"familyname", "gene-n"}


@dataclass
class Labels:
    citations: dict[str, Document] = field(default_factory=dict)
    spans: dict[Span, tuple[int, ...]] = field(default_factory=dict)
    """Each mention of a single gene, with its gene IDs."""
    families: set[Span] = field(default_factory=set)
    pairs: set[Pair] = field(default_factory=set)
    families_are_genes: bool = False
    alternatives: set[Span] | None = None
    """The other boundaries that BC2GM accepts; None for any other corpus."""
    misplaced: list[Span] = field(default_factory=list)
    """The genes' mentions whose offsets do not cover the text that the file gives them."""

    def add_documents(self, documents: Iterable[Labelled]) -> "Labels":
        for document in documents:
            article, text = str(document.citation.pmid), document.citation.text
            self.citations[article] = document.citation
            for label in document.labels:
                kind = label.type.lower()
                self.families_are_genes |= kind == _GENE_OR_FAMILY
                if kind in _GENE_TYPES:
                    self._add_gene(span := (article, label.start, label.end), label.gene_ids)
                    if label.text and label.misses(text):
                        self.misplaced.append(span)
                elif kind in _FAMILY_TYPES:
                    self.families.add((article, label.start, label.end))
        return self

    def add_annotations(self, citations: Sequence[Document], annotations: Annotations) -> "Labels":
        self.citations.update((str(citation.pmid), citation) for citation in citations)
        spans = mention_spans(citations, annotations)
        for span, code in zip(spans, annotations.mentions["type"].tolist(), strict=True):
            if code == FAMILY.code:
                self.families.add(span)
            else:
                self._add_gene(span, ())
        for mention, gene_id in annotations.links.tolist():
            self._add_gene(spans[mention], (gene_id,))
        return self

    def only(self, articles: Container[str]) -> "Labels":
        return replace(
            self,
            citations={article: citation for article, citation in self.citations.items() if article in articles},
            spans={span: gene_ids for span, gene_ids in self.spans.items() if span[0] in articles},
            families={span for span in self.families if span[0] in articles},
            pairs={pair for pair in self.pairs if pair[0] in articles},
        )

    def text(self, span: Span) -> str:
        article, start, end = span
        return self.citations[article].text[start:end] if article in self.citations else ""

    def _add_gene(self, span: Span, gene_ids: tuple[int, ...]) -> None:
        self.spans[span] = self.spans.get(span, ()) + gene_ids
        self.pairs.update((span[0], gene_id) for gene_id in gene_ids)


def mention_spans(citations: Sequence[Document], annotations: Annotations) -> list[Span]:
    places = annotations.mentions[["article", "start", "end"]].tolist()
    return [(str(citations[article].pmid), start, end) for article, start, end in places]


def read_gold(path: Path) -> Labels:
    """From PubTator, BioC, a BC2GM folder, or a BioCreative II GN `.genelist`, which has pairs but no text."""
    if path.suffix.lower() == ".genelist":
        return Labels(pairs=set(_read_genelist(path)))
    gold = Labels().add_documents(read_corpus(path))
    if not gold.citations:
        raise InputError(path, "has no articles")
    if (path / "GENE.eval").exists():
        others = path / "ALTGENE.eval"
        gold.alternatives = set(_read_eval(others, gold)) if others.exists() else set()
        gold.families_are_genes = True
    return gold


def read_predictions(path: Path, gold: Labels) -> Labels:
    """Another tool's output, as PubTator, BioC or, for BC2GM, in the layout of GENE.eval."""
    if gold.alternatives is not None:
        with open_source(path) as source:
            first_row = source.opening.partition(b"\n")[0].split(b"|")
        if first_row == [b""] or (len(first_row) > 1 and first_row[1][:1].isdigit()):
            return Labels(gold.citations, dict.fromkeys(_read_eval(path, gold), ()))
    return Labels().add_documents(read_corpus(path))


def _read_eval(path: Path, gold: Labels) -> Iterable[Span]:
    for name, first, last, _ in bc2gm.read_eval(path):
        sentence = gold.citations[name].title if name in gold.citations else ""
        places = bc2gm.ordinary_offsets(sentence)
        # An offset beyond the sentence stays beyond it, and so counts as a false mention.
        start, end = (places[at] if at < len(places) else len(sentence) + at for at in (first, last))
        yield name, start, end + 1


def _read_genelist(path: Path) -> Iterable[Pair]:
    with open_source(path) as source:
        found = False
        for number, line in source.lines():
            row = [whole_number(without_point(cell)) for cell in re.findall(r'[^\s,;|"]+', line)[:2]]
            if len(row) == 2 and row[0] and row[1]:
                found = True
                yield str(row[0]), row[1]
            elif found and row:
                raise source.error(f"line {number} does not start with a PMID and a gene ID")
        if not found:
            raise source.error("has no row of a PMID and a gene ID")
