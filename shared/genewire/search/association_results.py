"""What rankings and enrichment return. Every row is flat, but for its lists of PMIDs, genes or mentions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, ClassVar, Literal, get_args

from genewire.documents.article import Mention, marked
from genewire.documents.results import Result, first_of
from genewire.documents.tables import Table
from genewire.formats.row_outputs import cell
from genewire.text.wording import counted

Status = Literal["known", "body only", "filtered out", "studied elsewhere", "unstudied", "no gene"]
_USUAL_STATUSES = ("known", "studied elsewhere", "unstudied")
DEFAULT_PMIDS = 20
DISCOVERY_FDR = 0.05


@dataclass(slots=True)
class _Gene:
    gene_id: int
    symbol: str
    tax_id: int


@dataclass(slots=True)
class _Concept:
    type: str
    id: str
    name: str


@dataclass(slots=True)
class RankedGene(_Gene):
    articles: int
    """Those that have both it and what was asked about."""
    total: int
    """All of its articles."""
    same_sentence: int | None
    """Of `articles`, those in which one sentence names both. None for a topic alone."""
    score: float
    first_year: int | None
    """That of its earliest article with what was asked about, whatever the filters on years and reviews."""
    pmids: list[int]
    """The best of `articles` first."""
    sentence: str
    """From the first of `pmids`."""
    mentions: list[Mention]
    """Those in `sentence` of it and of what was asked about. Their offsets count over the sentence."""
    first_indexed: datetime | None = None
    """Under `since`, when the first of `articles` came."""


@dataclass(slots=True)
class KnownGene:
    """The other fields are as in `RankedGene`, and are empty if the name is no gene's."""

    name: str
    """As given."""
    gene_id: int | None = None
    symbol: str = ""
    tax_id: int | None = None
    status: Status = "no gene"
    articles: int | None = None
    total: int | None = None
    same_sentence: int | None = None
    score: float | None = None
    first_year: int | None = None
    pmids: list[int] = field(default_factory=list)
    sentence: str = ""
    mentions: list[Mention] = field(default_factory=list)


@dataclass(slots=True)
class RankedConcept(_Concept):
    """The fields are as in `RankedGene`. Only articles with a gene count, and none on a narrower concept."""

    articles: int
    total: int
    same_sentence: int | None
    score: float
    first_year: int | None
    pmids: list[int]
    sentence: str
    mentions: list[Mention]


@dataclass(slots=True)
class EnrichedConcept(_Concept):
    observed: int
    """The list's genes that share an article with it."""
    expected: float
    p_value: float
    fdr: float
    symbols: list[str]
    gene_ids: list[int]


class Rows(Result):
    __slots__ = ()
    rows: Sequence[Any]
    notes: Sequence[str]
    row_type: ClassVar[type]

    def tables(self) -> Mapping[str, Table]:
        columns = [column.name for column in fields(self.row_type) if column.name != "mentions"]
        return {"rows": Table(columns, ([_value(row, column) for column in columns] for row in self.rows))}

    def footnotes(self) -> Sequence[str]:
        return self.notes

    def tsv_lines(self) -> Iterator[str]:
        """A header and a line for each row, safe to open in a spreadsheet."""
        table = self.tables()["rows"]
        return ("\t".join(map(_cell, row)) + "\n" for row in (table.columns, *table.rows))


def _value(row: Any, column: str) -> object:
    return marked(row.sentence, row.mentions) if column == "sentence" else getattr(row, column)


def _cell(value: object) -> str:
    text = "|".join(map(str, value)) if isinstance(value, list) else str(value)
    return "" if value is None else cell(text)


@dataclass(slots=True, repr=False)
class GeneRanking(Rows):
    rows: list[RankedGene]
    total: int
    """The number of rows without a limit."""
    articles: int
    """Those that meet the filters and have one of these genes."""
    notes: list[str]
    row_type = RankedGene

    def caption(self) -> str:
        names = first_of([row.symbol for row in self.rows])
        return f"{len(self.rows):,} of {counted(self.total, 'gene')} in {counted(self.articles, 'article')}{names}"


@dataclass(slots=True, repr=False)
class KnownGenes(Rows):
    rows: list[KnownGene]
    """One for each name or row of the list, in its order. A name of several genes has one for each."""
    articles: int
    notes: list[str]
    row_type = KnownGene

    @property
    def genes(self) -> list[KnownGene]:
        """The first row of each gene."""
        first: dict[int, KnownGene] = {}
        for row in self.rows:
            if row.gene_id is not None:
                first.setdefault(row.gene_id, row)
        return list(first.values())

    def caption(self) -> str:
        counts = Counter(row.status for row in self.genes)
        shown = [status for status in get_args(Status) if counts[status] or status in _USUAL_STATUSES]
        parts = [f"{counts[status]:,} {status}" for status in shown]
        if without := sum(row.gene_id is None for row in self.rows):
            parts.append(f"{counted(without, 'row')} without a gene")
        return ", ".join(parts)


@dataclass(slots=True, repr=False)
class ConceptRanking(Rows):
    rows: list[RankedConcept]
    total: int
    articles: int
    notes: list[str]
    row_type = RankedConcept

    def caption(self) -> str:
        return f"{len(self.rows):,} of {counted(self.total, 'concept')}{first_of([row.name for row in self.rows])}"


@dataclass(slots=True, repr=False)
class Enrichment(Rows):
    rows: list[EnrichedConcept]
    """Those with at least one gene more than expected, the lowest p-value first."""
    genes: int
    """Those of the list that were tested."""
    background: str
    background_genes: int
    tested: int
    """The number of concepts that the FDR allows for."""
    discoveries: int
    """Those with an FDR of at most DISCOVERY_FDR."""
    notes: list[str]
    row_type = EnrichedConcept

    def caption(self) -> str:
        names = first_of([row.name for row in self.rows[: self.discoveries]])
        return f"{counted(self.discoveries, 'concept')} enriched in {counted(self.genes, 'gene')}{names}"

    def footnotes(self) -> Sequence[str]:
        return [self.describe(), *self.notes]

    def describe(self) -> str:
        return (
            f"{counted(self.genes, 'gene')} were compared with equally studied ones among {self.background} "
            f"({self.background_genes:,}). Enriched at an FDR of {DISCOVERY_FDR:.0%}: {self.discoveries:,} "
            f"of {counted(self.tested, 'concept')} tested."
        )
