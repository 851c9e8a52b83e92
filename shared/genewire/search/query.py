"""What a user asks of the index."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from numbers import Integral, Real
from typing import Literal, get_args

from genewire.documents.concepts import NUMBERS_PER_TYPE
from genewire.documents.document import SECTIONS
from genewire.errors import GenewireError
from genewire.formats.sections import section_called
from genewire.grounding.spelling import given_names
from genewire.index import expressions
from genewire.search.moments import as_moment

Order = Literal["relevance", "newest", "indexed"]

CONCEPT_FIELDS = {
    "disease": "disease",
    "chemical": "chemical",
    "variant": "variant",
    "family": "family",
    "cell_line": "cell-line",
    "organism": "species",
}
"""The fields of a query that name concepts, each with its entity type."""

_PAST_ANY_CONCEPT = 2**63


@dataclass(frozen=True, kw_only=True)
class Query:
    """Articles with any of the genes; without genes, those with any gene of the species.

    The CONCEPT_FIELDS narrow those. Each takes a name or an ID, or a list of which an article needs one,
    so an empty list matches nothing.
    With neither genes nor species, they find articles that need have no gene.
    """

    genes: Sequence[str | int] | None = None
    """Symbols, synonyms or IDs. An empty list matches nothing."""
    species: Sequence[str | int] = ()
    """Where to look up the genes' names."""
    disease: Sequence[str] | None = None
    chemical: Sequence[str] | None = None
    variant: Sequence[str] | None = None
    """An rs number, a gene with a variant, or a variant of the query's one gene."""
    family: Sequence[str] | None = None
    cell_line: Sequence[str] | None = None
    organism: Sequence[str | int] | None = None
    """A species that the text names."""
    exactly: Sequence[str] = ()
    """Concepts that an article needs each of, without their narrower ones, as in "disease:MESH:D003638"."""
    concepts: Sequence[Sequence[int]] = ()
    """Groups of the numbers of concepts other than genes. An article needs one of each group."""
    all_genes: bool = False
    """Whether an article needs all of the genes, and all of the concepts named."""
    orthologs: bool = False
    with_families: bool = False
    """Whether an article that names only a family of a gene counts for that gene."""
    min_confidence: float | None = None
    """None for the model's cutoff."""
    year_from: int | None = None
    year_to: int | None = None
    reviews: bool | None = None
    """True for reviews only, False for none."""
    retracted: bool | None = None
    """True for retracted articles only, False for none."""
    topic: str = ""
    """Words of the title or abstract, with "phrases", OR, NOT, brackets and a trailing *."""
    mesh: str = ""
    """A MeSH heading, or one of its entry terms."""
    section: Sequence[str] = ()
    """Only the genes and concepts that one of these sections names count, as in "results" or "title,abstract"."""
    since: date | str | None = None
    """Only articles that became new on or after this day (UTC) or datetime; as text, also "7d" for a week ago."""
    order: Order = "relevance"

    def __post_init__(self) -> None:
        for name in ("genes", *CONCEPT_FIELDS):
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, _names(given))
        object.__setattr__(self, "species", _names(self.species))
        object.__setattr__(self, "exactly", _names(self.exactly))
        object.__setattr__(self, "section", _sections(self.section))
        object.__setattr__(self, "concepts", tuple(map(_concept_group, self.concepts)))
        if self.since is not None and not isinstance(self.since, date):
            object.__setattr__(self, "since", as_moment(self.since))
        if not all(year is None or isinstance(year, Real) for year in (self.year_from, self.year_to)):
            raise GenewireError("year_from and year_to must be numbers")
        if self.year_from and self.year_to and self.year_from > self.year_to:
            raise GenewireError(f"the first year, {self.year_from}, is after the last, {self.year_to}")
        if self.with_families and self.genes is None:
            raise GenewireError("families can be included only where genes are named")
        if self.order not in get_args(Order):
            raise GenewireError(f"unknown order {self.order!r}: choose from {', '.join(get_args(Order))}")
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise GenewireError("the minimum confidence must be between 0 and 1")
        if self.topic.strip():
            expressions.parse(self.topic)


def _names(given: object) -> tuple[object, ...]:
    """It may be one name, a column or a generator."""
    return () if given is None else tuple(given_names(given))


def _sections(given: object) -> tuple[str, ...]:
    names = {name.strip().lower() for listed in _names(given) for name in str(listed).split(",")} - {""}
    if unknown := sorted(name for name in names if not section_called(name)):
        raise GenewireError(f"unknown section {unknown[0][:60]!r}: choose from {', '.join(SECTIONS)}")
    return tuple(name for name in SECTIONS if name in map(section_called, names))


def _concept_group(numbers: Iterable[int]) -> tuple[int, ...]:
    if isinstance(numbers, Iterable):
        group = list(numbers)
        if all(isinstance(number, Integral) and NUMBERS_PER_TYPE <= number < _PAST_ANY_CONCEPT for number in group):
            return tuple(sorted(set(map(int, group))))
    raise GenewireError("`concepts` takes lists of concepts' numbers, as in [[concept.number]]; genes go in `genes`")
