"""A citation with what the model says of it, as plain objects: what users get from Python, JSON and every writer."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from math import isnan

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.documents.document import Document
from genewire.lexicon.catalog import Catalog

GENE, FAMILY = "Gene", "FamilyName"


@dataclass(slots=True)
class Mention:
    """Offsets count code points over title, one space, abstract; the end is exclusive."""

    start: int
    end: int
    text: str
    type: str
    gene_ids: list[int]
    probability: float


@dataclass(slots=True)
class Assignment:
    """One gene of one article. `ep` is None where the gene has no word profile."""

    gene_id: int
    symbol: str
    tax_id: int
    mentions: int
    ep: float | None
    confidence: float
    subject: float

    @property
    def role(self) -> str:
        return "subject" if self.subject >= 0.5 else "passing"


@dataclass(slots=True)
class Article:
    pmid: int | str
    version: int
    year: int | None
    entry_date: date | None
    journal: str
    first_author: str
    doi: str
    pmcid: str
    publication_types: tuple[str, ...]
    mesh: tuple[str, ...]
    retracted: bool
    title: str
    abstract: str
    model: str
    mentions: list[Mention]
    genes: list[Assignment]
    retraction_notice: bool = False

    @property
    def text(self) -> str:
        return f"{self.title} {self.abstract}"

    def pieces(
        self, start: int, end: int, gene_ids: Iterable[int] | None = None
    ) -> Iterator[tuple[str, Mention | None]]:
        """The text between two offsets, cut at its mentions, or at those of these genes, for marking them."""
        text, wanted = self.text, None if gene_ids is None else set(gene_ids)
        for mention in self.mentions:
            if start <= mention.start < end and (wanted is None or wanted.intersection(mention.gene_ids)):
                yield text[start : mention.start], None
                start = min(mention.end, end)
                yield text[mention.start : start], mention
        yield text[start:end], None


def assemble(
    citations: Sequence[Document],
    annotations: Annotations,
    catalog: Catalog,
    models: Sequence[str],
    *,
    mentions: bool = True,
) -> list[Article]:
    """One article for each citation. `models` has the version that tagged each."""
    articles = [
        Article(
            *(c.pmid, c.version, c.year, c.entry_date, c.journal, c.first_author, c.doi, c.pmcid),
            *(c.publication_types, c.mesh, c.retracted, c.title, c.abstract, model),
            mentions=[],
            genes=[],
            retraction_notice=c.retraction_notice,
        )
        for c, model in zip(citations, models, strict=True)
    ]
    rows = annotations.assignments
    for position, gene_id, symbol, tax_id, count, ep, confidence, subject in zip(
        *(rows["article"].tolist(), rows["gene_id"].tolist(), catalog.symbols(rows["gene_id"])),
        *(rows["tax_id"].tolist(), rows["mentions"].tolist(), rows["ep"].tolist()),
        *(_rounded(rows, "confidence"), _rounded(rows, "subject")),
        strict=True,
    ):
        assignment = Assignment(gene_id, symbol, tax_id, count, None if isnan(ep) else ep, confidence, subject)
        articles[position].genes.append(assignment)
    if mentions:
        _add_mentions(articles, annotations)
    return articles


def _add_mentions(articles: list[Article], annotations: Annotations) -> None:
    texts = [article.text for article in articles]
    spans = annotations.mentions[["article", "start", "end", "family"]].tolist()
    made = []
    for (position, start, end, family), chance in zip(
        spans, _rounded(annotations.mentions, "probability"), strict=True
    ):
        made.append(Mention(start, end, texts[position][start:end], FAMILY if family else GENE, [], chance))
        articles[position].mentions.append(made[-1])
    for mention, gene_id in annotations.links.tolist():
        made[mention].gene_ids.append(gene_id)


def _rounded(table: Table, column: str) -> list[float]:
    rounded: list[float] = table[column].astype(np.float64).round(4).tolist()
    return rounded
