"""What the routes take from a request. Each route declares only the parameters that it heeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, Self

from fastapi import Depends, HTTPException, Path, Request
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.concepts import GENE, GENE_PREFIX, Concept
from genewire.documents.document import SECTIONS
from genewire.documents.tag_options import ALL_TYPES, DEFAULT_TYPE_NAMES, FamilyConvention, Method, TagOptions
from genewire.errors import GenewireError
from genewire.grounding.groundings import GeneList
from genewire.grounding.spelling import LONGEST_NAME
from genewire.lexicon.gene import Gene
from genewire.models.article_tagging import tag_text
from genewire.models.type_taggers import type_named, type_names
from genewire.search import Index, Query
from genewire.search.article_names import NoArticleNameError, labelled
from genewire.search.moments import as_moment
from genewire.search.query import CONCEPT_FIELDS, Order

MAX_OFFSET = 10_000
TOO_DEEP = f"Paging ends at an offset of {MAX_OFFSET:,}. For the rest, narrow the filters or use genewire export."
FILTER_OF_TYPE = {type_name: name for name, type_name in CONCEPT_FIELDS.items()}
_MOST_CONCEPTS = 100


async def _index(request: Request) -> Index:
    index: Index = request.app.state.index
    return index


TheIndex = Annotated[Index, Depends(_index)]
GeneName = Annotated[str, Path(max_length=LONGEST_NAME, description="A gene's ID or name.")]


class Parameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        if not isinstance(given, dict):
            return given
        optional = {name for name, field in cls.model_fields.items() if not field.is_required()}
        return {name: value for name, value in given.items() if value != "" or name not in optional}


class InSpecies(Parameters):
    species: str = Field("", description="Names or taxonomy IDs, separated by commas.", max_length=1000)

    @field_validator("species", mode="before")
    @classmethod
    def _as_text(cls, given: object) -> object:
        """JSON may give a number or a list."""
        if isinstance(given, list):
            return ",".join(map(str, given))
        return str(given) if isinstance(given, int) else given

    @property
    def species_names(self) -> list[str]:
        return [name.strip() for name in self.species.split(",") if name.strip()]

    def tax_ids(self, index: Index) -> tuple[int, ...]:
        return index.model.grounder.taxa(self.species_names)


class Confidence(Parameters):
    min_confidence: float | None = Field(None, ge=0, le=1, description="By default the model's cutoff.")


class OfTypes(Confidence):
    types: str = Field(
        ",".join(DEFAULT_TYPE_NAMES), max_length=200, description="all, or entity types separated by commas."
    )

    @field_validator("types", mode="before")
    @classmethod
    def _joined(cls, given: object) -> object:
        """JSON may give a list."""
        return ",".join(map(str, given)) if isinstance(given, list) else given


def _concept_names(description: str) -> Any:
    return Field([], max_length=_MOST_CONCEPTS, description=f"{description} Repeat it to ask for any of several.")


class Narrowing(Confidence):
    """The filters that hold for any gene, and so go along with every link."""

    orthologs: bool = Field(False, description="Include each gene's orthologs.")
    with_families: bool = Field(False, description="Include the articles that name only a family of a gene.")
    year_from: int | None = Field(None, ge=1, le=9999)
    year_to: int | None = Field(None, ge=1, le=9999)
    reviews: bool | None = Field(None, description="true for reviews only, false for none.")
    retracted: bool | None = Field(None, description="true for retracted articles only, false for none.")
    topic: str = Field(
        "", max_length=2000, description='In the title or abstract: words, "phrases", OR, NOT and a trailing *.'
    )
    mesh: str = Field("", max_length=200, description="A MeSH heading, or one of its entry terms.")
    section: list[str] = Field(
        [], max_length=_MOST_CONCEPTS, description=f"Count only what these sections name: {', '.join(SECTIONS)}."
    )
    disease: list[str] = _concept_names("A name or an ID. Narrower diseases count too.")
    chemical: list[str] = _concept_names("A name or an ID.")
    variant: list[str] = _concept_names("An rs number, BRAF V600E, or with one gene just V600E.")
    family: list[str] = _concept_names("A gene family's name or FamPlex ID.")
    cell_line: list[str] = _concept_names("A name or a Cellosaurus ID.")
    organism: list[str] = _concept_names("A species that the text names.")
    exactly: list[str] = Field(
        [], max_length=_MOST_CONCEPTS, description="A concept without its narrower ones, as in disease:MESH:D003638."
    )
    since: str | None = Field(None, description="New since 2025-01-31 or 2025-01-31T06:00 (UTC), or in the last 7d.")

    @field_validator(*CONCEPT_FIELDS, "exactly", "section")
    @classmethod
    def _without_blank_names(cls, names: list[str]) -> list[str]:
        return [name for name in names if name.strip()]

    @field_validator("since")
    @classmethod
    def _is_a_moment(cls, since: str | None) -> str | None:
        """It stays text, so that 7d in a link or a feed goes on meaning the last week."""
        try:
            if since is not None:
                as_moment(since)
        except GenewireError as error:
            raise ValueError(str(error)) from None
        return since

    @property
    def kept(self) -> dict[str, Any]:
        """Those that are set."""
        return self.model_dump(include=set(Narrowing.model_fields), exclude_defaults=True)

    @property
    def suit_associations(self) -> bool:
        """Whether a table of associations can obey these filters."""
        return not (self.since or self.retracted or self.with_families or self.section)

    @property
    def concept_names(self) -> list[str]:
        return [name for field in (*CONCEPT_FIELDS, "exactly") for name in getattr(self, field)]

    def for_links(self, index: Index, gene_ids: Sequence[int]) -> Self:
        """With the ID of each variant that relies on the one gene, since a link may lead to another gene or to none."""
        if len(gene_ids) != 1 or not self.variant:
            return self
        alone = index.ground(self.variant, "variant")
        tied = index.ground([f"{GENE_PREFIX}{gene_ids[0]} {name}" for name in self.variant], "variant")
        names = [
            own.name if own.concept else with_gene.id or own.name for own, with_gene in zip(alone, tied, strict=True)
        ]
        return self.model_copy(update={"variant": names})

    def query(self, **others: Any) -> Query:
        return Query(**self.kept | others)


class Choosing(Parameters):
    fields: str = Field(
        "",
        max_length=2000,
        description="Only these fields of each hit or row, or of the article, separated by commas. "
        "A dot leads into a field, as in genes.symbol.",
    )


class Paging(Parameters):
    order: Order | None = Field(None, description="relevance, newest (published) or indexed.")
    limit: int = Field(20, ge=1, le=200)
    offset: int = Field(0, ge=0, le=MAX_OFFSET, description="To go deeper, use the changes or `genewire export`.")

    def next_offset(self, more: bool) -> int | None:
        following = self.offset + self.limit
        return following if more and following <= MAX_OFFSET else None


@dataclass
class Asked:
    """A request with its names resolved."""

    found: GeneList
    query: Query
    notes: list[str]
    """How it was read, wherever that is not just as it was written."""


class ListFilters(Narrowing, InSpecies):
    genes: list[str] = Field([], description="Names or IDs: separated by commas, or one to a parameter.")
    all_genes: bool = Field(False, description="Articles with all of the genes, rather than any.")

    @field_validator("genes")
    @classmethod
    def _unless_blank(cls, genes: list[str]) -> list[str]:
        return genes if any(map(str.strip, genes)) else []

    def ask(self, index: Index, order: Order = "relevance") -> Asked:
        """Unless all must match, names that do not resolve are left out, and are the caller's to report."""
        tax_ids = self.tax_ids(index)
        found = index.model.grounder.resolve(self.genes[0] if len(self.genes) == 1 else self.genes, tax_ids)
        if len({row.name for row in found.rows}) > limits.GENE_LIST_NAMES:
            raise GenewireError(f"the gene list is over the limit of {limits.GENE_LIST_NAMES:,} names")
        if self.genes and not found.rows:
            raise GenewireError("the gene list holds no names")
        if self.all_genes and (problems := found.problems()):
            raise GenewireError(" ".join([*problems, "To ask for all of the genes, correct or remove such names."]))
        gene_ids = found.gene_ids if self.genes else None
        query = self.query(genes=gene_ids, species=tax_ids, all_genes=self.all_genes, order=order)
        return Asked(found, query, [*found.notes(), *index.notes(query)])


class Filters(Paging, ListFilters):
    def ask_strictly(self, index: Index) -> Asked:
        """For a program, to which a name that does not resolve is an error."""
        asked = self.ask(index, self.order or ("relevance" if self.genes or self.concept_names else "indexed"))
        if problems := asked.found.problems():
            raise GenewireError(" ".join(problems))
        return asked


class Text(OfTypes, InSpecies):
    text: str | None = Field(None, max_length=limits.REQUEST_TEXT_CHARACTERS, description="Or title and abstract.")
    title: str | None = Field(None, max_length=limits.REQUEST_TEXT_CHARACTERS)
    abstract: str | None = Field(None, max_length=limits.REQUEST_TEXT_CHARACTERS)
    method: Method = "best"
    families: FamilyConvention = "family"
    min_mention_probability: float | None = Field(None, ge=0, le=1)

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.title or self.abstract)

    def options(self, index: Index) -> TagOptions:
        return TagOptions(
            method=self.method,
            families=self.families,
            tax_ids=self.tax_ids(index),
            min_mention_probability=self.min_mention_probability,
            types=type_names(self.types),
        )

    def tagged(self, index: Index) -> Article:
        return tag_text(
            index.model,
            "" if self.is_blank else self.text,
            title=self.title,
            abstract=self.abstract,
            options=self.options(index),
            min_confidence=self.min_confidence,
        )


def known_gene(index: Index, gene_id: int) -> Gene:
    """A retired ID gives its successor."""
    catalog = index.model.catalog
    if gene := catalog.get(catalog.successor(gene_id) or gene_id):
        return gene
    raise HTTPException(404, f"The lexicon has no gene with the ID {gene_id}.")


class NamedGene(NamedTuple):
    gene: Gene
    asked: int
    """The ID to search for. A retired one stays, so that the search says what became of it."""
    notes: list[str]


def named_gene(index: Index, name: str, tax_ids: Sequence[int] = ()) -> NamedGene:
    """By its ID or a name."""
    if name.isdecimal():
        return NamedGene(known_gene(index, int(name)), int(name), [])
    found = index.resolve([name], tax_ids)
    if not (gene := found.rows[0].gene):
        raise HTTPException(404, " ".join(found.problems()) or "Give the name or the ID of one gene.")
    return NamedGene(gene, gene.gene_id, found.notes())


def known_concept(index: Index, type_name: str, name: str) -> Concept:
    """By its ID or a name."""
    kind = type_named(type_name)
    if kind == GENE:
        raise HTTPException(404, "A gene's page is /genes/ID.")
    if concept := index.ground(name, kind.name)[0].concept:
        return concept
    raise HTTPException(404, f"The model knows no {kind.noun} {name[:60]!r}.")


def known_article(index: Index, pmid: int | str, min_confidence: float | None, types: str = ALL_TYPES) -> Article:
    try:
        if article := index.article(pmid, min_confidence=min_confidence, types=types):
            return article
    except NoArticleNameError as error:
        raise HTTPException(422, f"{error}.") from None
    raise HTTPException(404, f"{labelled(pmid)} is not in this index.")
