"""What queries return."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from genewire.documents.article import Article, Assignment, ConceptAssignment, marked
from genewire.documents.concepts import GENE_PREFIX, Concept
from genewire.documents.results import Result, ResultList, first_of
from genewire.documents.tables import Table
from genewire.text.wording import counted

if TYPE_CHECKING:
    from genewire.models.explanation import Explanation

_HIT_COLUMNS = (
    "pmid",
    "year",
    "title",
    "genes",
    "concepts",
    "confidence",
    "subject",
    "retracted",
    "sentence",
    "curated",
)


@dataclass(slots=True, repr=False)
class Hit(Result):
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

    @property
    def sentence_text(self) -> str:
        start, end = self.sentence
        return self.article.text[start:end]

    def caption(self) -> str:
        names = [*(gene.symbol for gene in self.genes), *(concept.name for concept in self.concepts)]
        return f"PMID {self.article.pmid}{first_of(names)}, confidence {self.best.confidence:.2f}"

    def tables(self) -> dict[str, Table]:
        return Hits([self]).tables()


class Hits(ResultList[Hit]):
    def caption(self) -> str:
        return counted(len(self), "article")

    def tables(self) -> dict[str, Table]:
        return {"hits": Table(_HIT_COLUMNS, map(_hit_row, self))}


def _hit_row(hit: Hit) -> tuple[object, ...]:
    article, best = hit.article, hit.best
    ids = {*(f"{GENE_PREFIX}{gene.gene_id}" for gene in hit.genes), *(concept.id for concept in hit.concepts)}
    names = [gene.symbol for gene in hit.genes], [concept.name for concept in hit.concepts]
    sentence = marked(*article.excerpt(*hit.sentence, ids))
    scores = best.confidence, best.subject
    return article.pmid, article.year, article.title, *names, *scores, article.retracted, sentence, best.curated


@dataclass(slots=True, repr=False)
class Results(Result):
    hits: list[Hit]
    total: int | None
    """None if there are thousands and counting them would take long; `Index.count` always counts."""
    more: bool
    notes: list[str] = field(default_factory=list)
    """As `Index.notes` gives them."""

    def caption(self) -> str:
        return (
            f"{len(self.hits):,} of {'thousands of articles' if self.total is None else counted(self.total, 'article')}"
        )

    def tables(self) -> dict[str, Table]:
        return Hits(self.hits).tables()

    def footnotes(self) -> list[str]:
        return self.notes


class Counts(Result, dict[int, int]):
    """By gene ID."""

    def caption(self) -> str:
        return counted(len(self), "gene") + first_of([f"{gene_id}: {count:,}" for gene_id, count in self.items()])

    def tables(self) -> dict[str, Table]:
        return {"genes": Table(("gene_id", "articles"), self.items())}


class Explanations(Result, dict[int, "Explanation"]):
    """By gene ID."""

    def caption(self) -> str:
        return f"the reasons for {counted(len(self), 'gene')}{first_of(list(map(str, self)))}"

    def tables(self) -> dict[str, Table]:
        rows = (
            (gene_id, why.names, why.species, [rival for rival, _ in why.rivals], [word for word, _ in why.words])
            for gene_id, why in self.items()
        )
        return {"genes": Table(("gene_id", "names", "species", "rivals", "words"), rows)}


class Concepts(ResultList[Concept]):
    def caption(self) -> str:
        return counted(len(self), "concept") + first_of([concept.name for concept in self])

    def tables(self) -> dict[str, Table]:
        return {"concepts": Table(("type", "id", "name"), ((kind.name, id, name) for kind, id, name in self))}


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


class ConceptCounts(ResultList[ConceptCount]):
    def caption(self) -> str:
        return Concepts(count.concept for count in self).caption()

    def tables(self) -> dict[str, Table]:
        return {"concepts": Table.of(self, "concept.id", "concept.name", "articles")}


@dataclass(slots=True, repr=False)
class Overview(Result):
    years: dict[int, int]
    named_with: list[GeneCount]
    sample: int | None
    """If `named_with` counts only the newest articles, their number."""

    def caption(self) -> str:
        span = f" from {min(self.years)} to {max(self.years)}" if self.years else ""
        others = first_of([gene.symbol for gene in self.named_with])
        return f"{counted(sum(self.years.values()), 'dated article')}{span}, and the genes named too{others}"

    def tables(self) -> dict[str, Table]:
        return {
            "years": Table(("year", "articles"), self.years.items()),
            "named_with": Table.of_fields(self.named_with, GeneCount),
        }

    def _body_html(self) -> str:
        return "".join(table.html() for table in self.tables().values())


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


@dataclass(slots=True, repr=False)
class ListSummary(Result):
    genes: list[GeneSummary]
    covering: list[Hit]
    """The articles that have the most of the list's genes."""
    sample: int | None
    """If `covering` was sought only among each gene's most relevant articles, their number."""

    def caption(self) -> str:
        return counted(len(self.genes), "gene") + first_of([f"{gene.symbol}: {gene.articles:,}" for gene in self.genes])

    def tables(self) -> dict[str, Table]:
        rows = (
            (one.gene_id, one.symbol, one.tax_id, one.articles, [top.pmid for top in one.top]) for one in self.genes
        )
        return {
            "genes": Table(("gene_id", "symbol", "tax_id", "articles", "pmids"), rows),
            "covering": Hits(self.covering).tables()["hits"],
        }
