"""What a name was taken for, and the words in which every interface says so."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

from genewire import limits
from genewire.documents.results import Result, ResultList, shortened
from genewire.documents.tables import Table
from genewire.errors import GenewireError
from genewire.formats.row_outputs import cell
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import species_name
from genewire.text.wording import counted

Status = Literal["exact", "inferred", "ambiguous", "several", "unresolved", "date", "blank"]
COLUMNS = ("name", "status", "id", "gene_id", "symbol", "tax_id", "species", "rivals", "why")

UNKNOWN = "no gene has this name"
LISTED_AS = ("the official symbol, spelt another way", "the full name", "a synonym", "another of its names")
"""Why a name was taken for a gene that lists it."""
NEAR_MISS = "close to one of its names"

SHOWN_RIVALS = 6
_SHOWN_CAUSES = 3
_SHOWN_CHARACTERS = 60


class Named(Protocol):
    @property
    def gene_id(self) -> int: ...
    @property
    def tax_id(self) -> int: ...
    @property
    def symbol(self) -> str: ...


def described(gene: Named) -> str:
    return f"{gene.symbol} ({species_name(gene.tax_id)}, {gene.gene_id})"


@dataclass(slots=True, frozen=True, repr=False)
class Grounding(Result):
    """The answer for one name."""

    name: str
    """As given; empty for a missing value."""
    status: Status
    why: str
    gene: Gene | None = None
    rivals: tuple[Gene, ...] = ()
    """The other genes that the name could mean, likeliest first."""
    parts: tuple["Grounding", ...] = ()
    """With the status "several", the answer for each name in it, as BRCA1 and BRCA2 are in "BRCA1/2"."""
    family: str | None = None
    """The ID of the family whose name this is. The `rivals` are then its other members."""

    @property
    def id(self) -> str | None:
        return f"NCBIGene:{self.gene.gene_id}" if self.gene else None

    @property
    def gene_id(self) -> int | None:
        return self.gene.gene_id if self.gene else None

    @property
    def symbol(self) -> str | None:
        return self.gene.symbol if self.gene else None

    @property
    def tax_id(self) -> int | None:
        return self.gene.tax_id if self.gene else None

    @property
    def species(self) -> str | None:
        return species_name(self.gene.tax_id) if self.gene else None

    def note(self) -> str:
        """A sentence on what was taken; empty if the choice was exact, or if nothing was taken."""
        if self.parts:
            genes = [part.gene for part in self.parts if part.gene]
            return f"{self.name} is taken as {_listed(genes)}." if genes else ""
        if self.gene and self.family:
            taken = f"Only {described(self.gene)} is taken; for the family's own articles, search by its ID."
            return f"{self.name} is {self.why}. {taken}"
        if not self.gene or self.status == "exact":
            return ""
        rivals = _worth_naming(self.gene, self.rivals)
        also = f"; it also names {_listed(rivals)}" if rivals else ""
        return f"{self.name} is taken as {described(self.gene)}{also}."

    def to_dict(self) -> dict[str, object]:
        """The COLUMNS and `parts`, as plain values for JSON or a data frame."""
        rivals = [{"gene_id": gene.gene_id, "symbol": gene.symbol, "tax_id": gene.tax_id} for gene in self.rivals]
        parts = [part.to_dict() for part in self.parts]
        return {column: getattr(self, column) for column in COLUMNS} | {"rivals": rivals, "parts": parts}

    def values(self) -> list[object]:
        """The COLUMNS, with the rivals as one text."""
        rivals = "|".join(map(described, self.rivals))
        return [rivals if column == "rivals" else getattr(self, column) for column in COLUMNS]

    def cells(self) -> list[str]:
        """The COLUMNS as text."""
        return ["" if value is None else str(value) for value in self.values()]

    def caption(self) -> str:
        genes = _listed(part.gene for part in self.parts or (self,) if part.gene)
        return f"{shortened(self.name)!r} is {genes or 'no gene'}, {self.status}"

    def tables(self) -> dict[str, Table]:
        return Groundings([self]).tables()


class Groundings(ResultList[Grounding]):
    def caption(self) -> str:
        return by_status([row.status for row in self])

    def tables(self) -> dict[str, Table]:
        return {"names": Table(COLUMNS, (row.values() for row in self))}


def by_status(statuses: Sequence[Status]) -> str:
    """Such as "3 names, 2 exact, 1 unresolved"."""
    counts = (f"{count:,} {status}" for status, count in Counter(statuses).most_common())
    return ", ".join([counted(len(statuses), "name"), *counts])


@dataclass(slots=True)
class Match:
    name: str
    gene: Gene
    others: list[Gene]
    """The other genes that the name could mean, likeliest first."""


@dataclass(repr=False)
class GeneList(Result):
    rows: list[Grounding] = field(default_factory=list)
    """One for each name or table row given, in order."""
    column: str = ""
    """The heading or number of the column that was read, if the list was a table."""
    remarks: list[str] = field(default_factory=list)
    """Sentences on how a file or a pasted list was read."""

    @cached_property
    def matches(self) -> list[Match]:
        """One for each distinct gene, in the order given."""
        first: dict[int, Match] = {}
        for entry in self._entries():
            if entry.gene and entry.gene.gene_id not in first:
                first[entry.gene.gene_id] = Match(entry.name, entry.gene, list(entry.rivals))
        if len(first) > limits.GENE_LIST_NAMES:
            raise GenewireError(f"the gene list is over the limit of {limits.GENE_LIST_NAMES:,} names")
        return list(first.values())

    @property
    def gene_ids(self) -> list[int]:
        return [match.gene.gene_id for match in self.matches]

    @property
    def unresolved(self) -> list[str]:
        return self._names("unresolved")

    @property
    def dates(self) -> list[str]:
        """Entries that a spreadsheet has made from a symbol, such as 2-Sep from SEPT2. They are not guessed at."""
        return self._names("date")

    def notes(self) -> list[str]:
        """How the list was read, and what was taken for each name that is not exact."""
        blanks = sum(row.status == "blank" for row in self.rows)
        without_name = [f"There is no name in {counted(blanks, 'row')}."] if blanks else []
        return [*self.remarks, *without_name, *dict.fromkeys(filter(None, (row.note() for row in self.rows)))]

    def species_left_out(self, tax_ids: Iterable[int]) -> list[str]:
        """A sentence if some of the species asked for have none of the genes."""
        taken = {match.gene.tax_id for match in self.matches}
        lacking = " or ".join(species_name(taxon) for taxon in tax_ids if taxon not in taken)
        advice = "A name means one gene; include orthologs to search for it in other species too."
        return [f"No {lacking} gene is searched for. {advice}"] if taken and lacking else []

    def problems(self) -> list[str]:
        """A sentence for each kind of entry that was left out."""
        kinds = (
            (self.unresolved, "No gene is called {}."),
            (self.dates, "A spreadsheet seems to have turned symbols into dates or numbers: {}. Type them again."),
        )
        problems = [text.format(", ".join(map(_quoted, names))) for names, text in kinds if names]
        unresolved = [entry for entry in self._entries() if entry.status == "unresolved"]
        causes = dict.fromkeys(f"{_quoted(entry.name)} is {entry.why}." for entry in unresolved if entry.why != UNKNOWN)
        return [*problems, *list(causes)[:_SHOWN_CAUSES]]

    def caption(self) -> str:
        return Groundings(self.rows).caption()

    def tables(self) -> dict[str, Table]:
        return Groundings(self.rows).tables()

    def footnotes(self) -> list[str]:
        return [*self.remarks, *self.problems()]

    def _entries(self) -> Iterator[Grounding]:
        return (entry for row in self.rows for entry in row.parts or (row,))

    def _names(self, status: Status) -> list[str]:
        return list(dict.fromkeys(entry.name for entry in self._entries() if entry.status == status))


class Row(Protocol):
    def cells(self) -> list[str]: ...
    def to_dict(self) -> dict[str, object]: ...


def tsv(rows: Iterable[Row], columns: Sequence[str] = COLUMNS) -> str:
    """A header and a line for each row, safe to open in a spreadsheet."""
    lines = [columns, *(map(cell, row.cells()) for row in rows)]
    return "".join("\t".join(line) + "\n" for line in lines)


def _worth_naming(gene: Gene, rivals: Sequence[Gene]) -> list[Gene]:
    """Those of its own species, and the first of any other that is not plainly its namesake there."""
    abroad = (rival for rival in rivals if rival.tax_id != gene.tax_id)
    first = next((rival for rival in abroad if not rival.symbol.casefold().startswith(gene.symbol.casefold())), None)
    return [rival for rival in rivals if rival.tax_id == gene.tax_id or rival is first][:SHOWN_RIVALS]


def _quoted(name: str) -> str:
    return repr(name[:_SHOWN_CHARACTERS])


def _listed(genes: Iterable[Gene]) -> str:
    return ", ".join(map(described, genes))
