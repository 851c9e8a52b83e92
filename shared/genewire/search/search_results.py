"""What queries return."""

from dataclasses import dataclass, field
from datetime import datetime

from genewire.documents.article import Article, Assignment, ConceptAssignment
from genewire.documents.concepts import Concept


@dataclass(slots=True)
class Hit:
    article: Article
    genes: list[Assignment]
    """Those of the article's genes that match, the most relevant first. Empty if only a concept matches."""
    sentence: tuple[int, int]
    """The offsets of the sentence that best shows them, the concepts and the topic."""
    first_indexed: datetime | None
    """When the article became new; None if it never was, as when it came with a baseline."""
    concepts: list[ConceptAssignment] = field(default_factory=list)
    """Those of the query's concepts that the article has, the most relevant first."""

    @property
    def best(self) -> Assignment | ConceptAssignment:
        """The first of `genes`, or without genes the first of `concepts`."""
        return self.genes[0] if self.genes else self.concepts[0]


@dataclass(slots=True)
class Results:
    hits: list[Hit]
    total: int | None
    """None if there are thousands and counting them would take long; `Index.count` always counts."""
    more: bool
    notes: list[str] = field(default_factory=list)
    """As `Index.notes` gives them."""


@dataclass(slots=True)
class GeneCount:
    gene_id: int
    symbol: str
    tax_id: int
    articles: int


@dataclass(slots=True)
class ConceptCount:
    concept: Concept
    articles: int


@dataclass(slots=True)
class Overview:
    years: dict[int, int]
    named_with: list[GeneCount]
    sample: int | None
    """If `named_with` counts only the newest articles, their number."""


@dataclass(slots=True)
class Paper:
    pmid: int
    year: int | None
    title: str
    retracted: bool
    retraction_notice: bool


@dataclass(slots=True)
class GeneSummary(GeneCount):
    top: list[Paper]


@dataclass(slots=True)
class ListSummary:
    genes: list[GeneSummary]
    covering: list[Hit]
    """The articles that have the most of the list's genes."""
    sample: int | None
    """If `covering` was sought only among each gene's most relevant articles, their number."""
