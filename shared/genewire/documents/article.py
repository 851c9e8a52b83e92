"""A citation with what the model says of it, as plain objects: what users get from Python, JSON and every writer."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date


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
