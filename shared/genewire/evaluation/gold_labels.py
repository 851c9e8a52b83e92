"""What a gold file, another tagger or the model says of a set of articles, in one comparable form."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import FAMILY, GENE, GENE_OR_FAMILY, EntityType, concept_number
from genewire.documents.document import Document
from genewire.documents.records import whole_number
from genewire.errors import InputError
from genewire.formats import bc2gm
from genewire.formats.cells import without_point
from genewire.formats.corpora import Labelled, read_corpus
from genewire.formats.input_source import open_source

Span = tuple[str, int, int]
Pair = tuple[str, int]
"""An article and a concept's number, which for a gene is its ID."""


@dataclass
class Labels:
    """Of one entity type."""

    citations: dict[str, Document] = field(default_factory=dict)
    spans: dict[Span, tuple[int, ...]] = field(default_factory=dict)
    """Each mention, with its concepts' numbers."""
    families: set[Span] = field(default_factory=set)
    """Where the type is genes."""
    pairs: set[Pair] = field(default_factory=set)
    families_are_genes: bool = False
    alternatives: set[Span] | None = None
    """The other boundaries that BC2GM accepts; None for any other corpus."""
    misplaced: list[Span] = field(default_factory=list)
    """The mentions whose offsets do not cover the text that the file gives them."""
    kind: EntityType = GENE
    ids: dict[int, str] = field(default_factory=dict)
    """By number."""

    def add_documents(self, documents: Iterable[Labelled]) -> "Labels":
        for document in documents:
            article, text = str(document.citation.pmid), document.citation.text
            self.citations[article] = document.citation
            for label in document.labels:
                span = article, label.start, label.end
                if self.kind.is_called(label.type) and label.is_placeless:
                    self.pairs.update((article, number) for number in self._numbers(label.ids))
                elif self.kind.is_called(label.type):
                    self.families_are_genes |= label.type.lower() == GENE_OR_FAMILY.lower()
                    self._add(span, self._numbers(label.ids))
                    if label.text and label.misses(text):
                        self.misplaced.append(span)
                elif self.kind == GENE and FAMILY.is_called(label.type) and not label.is_placeless:
                    self.families.add(span)
        return self

    def add_annotations(self, citations: Sequence[Document], annotations: Annotations) -> "Labels":
        self.citations.update((str(citation.pmid), citation) for citation in citations)
        spans, codes = mention_spans(citations, annotations), annotations.mentions["type"].tolist()
        for span, code in zip(spans, codes, strict=True):
            if code == self.kind.code:
                self._add(span, ())
            elif self.kind == GENE and code == FAMILY.code:
                self.families.add(span)
        for mention, number in annotations.links.tolist():
            if codes[mention] == self.kind.code:
                self._add(spans[mention], self.comparable(annotations, number))
        return self

    def comparable(self, annotations: Annotations, number: int) -> tuple[int, ...]:
        """A concept as it would be read from the model's output: none if no corpus has its kind of ID."""
        if self.kind == GENE:
            return (number,)
        return self._numbers(self.kind.written_ids([annotations.concepts[number].id]))

    def only(self, articles: Container[str]) -> "Labels":
        return replace(
            self,
            citations={article: citation for article, citation in self.citations.items() if article in articles},
            spans={span: numbers for span, numbers in self.spans.items() if span[0] in articles},
            families={span for span in self.families if span[0] in articles},
            pairs={pair for pair in self.pairs if pair[0] in articles},
        )

    def text(self, span: Span) -> str:
        article, start, end = span
        return self.citations[article].text[start:end] if article in self.citations else ""

    def _numbers(self, written: str) -> tuple[int, ...]:
        ids = {concept_number(self.kind.code, one): one for one in self.kind.concept_ids(written)}
        self.ids |= ids
        return tuple(ids)

    def _add(self, span: Span, numbers: tuple[int, ...]) -> None:
        self.spans[span] = self.spans.get(span, ()) + numbers
        self.pairs.update((span[0], number) for number in numbers)


def mention_spans(citations: Sequence[Document], annotations: Annotations) -> list[Span]:
    places = annotations.mentions[["article", "start", "end"]].tolist()
    return [(str(citations[article].pmid), start, end) for article, start, end in places]


def read_gold(path: Path, kind: EntityType = GENE) -> Labels:
    """From PubTator, BioC, a BC2GM folder, or a BioCreative II GN `.genelist`, which has pairs but no text."""
    is_genelist, is_bc2gm = path.suffix.lower() == ".genelist", (path / "GENE.eval").exists()
    if kind != GENE and (is_genelist or is_bc2gm):
        raise InputError(path, f"has only genes, so it cannot score the type {kind.name}")
    if is_genelist:
        return Labels(pairs=set(_read_genelist(path)))
    if path.is_file() and _is_table_of_corrections(path):
        raise InputError(path, "is a table of corrections; `genewire curate export --format pubtator` writes a corpus")
    gold = Labels(kind=kind).add_documents(read_corpus(path))
    if not gold.citations:
        raise InputError(path, "has no articles")
    if is_bc2gm:
        others = path / "ALTGENE.eval"
        gold.alternatives = set(_read_eval(others, gold)) if others.exists() else set()
        gold.families_are_genes = True
    return gold


def _is_table_of_corrections(path: Path) -> bool:
    with open_source(path) as source:
        return source.opening.startswith(b"correction\tmade_at\t")


def read_predictions(path: Path, gold: Labels) -> Labels:
    """Another tool's output, as PubTator, BioC or, for BC2GM, in the layout of GENE.eval."""
    if gold.alternatives is not None:
        with open_source(path) as source:
            first_row = source.opening.partition(b"\n")[0].split(b"|")
        if first_row == [b""] or (len(first_row) > 1 and first_row[1][:1].isdigit()):
            return Labels(gold.citations, dict.fromkeys(_read_eval(path, gold), ()))
    return Labels(kind=gold.kind).add_documents(read_corpus(path))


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
