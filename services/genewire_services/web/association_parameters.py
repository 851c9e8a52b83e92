"""What the API and the pages take for a ranking or an enrichment, and the one way in which both ask for each."""

from dataclasses import replace

from pydantic import Field

from genewire import limits
from genewire.errors import GenewireError
from genewire.grounding.groundings import GeneList
from genewire.search import Index
from genewire.search.association_questions import NETWORK_TYPES
from genewire.search.association_results import DEFAULT_PMIDS, ConceptRanking, Enrichment, GeneRanking, KnownGenes
from genewire_services.web.parameters import InSpecies, ListFilters, Narrowing, Parameters

MOST_ROWS = 1000
MOST_PMIDS = 100
MOST_OFFSET = 1_000_000


class WithPmids(Parameters):
    pmids: int = Field(DEFAULT_PMIDS, ge=0, le=MOST_PMIDS, description="How many each row lists, best first.")


class RowPaging(WithPmids):
    limit: int = Field(20, ge=1, le=MOST_ROWS)
    offset: int = Field(0, ge=0, le=MOST_OFFSET)


class SubjectFilters(ListFilters):
    @property
    def has_subject(self) -> bool:
        return bool(self.concept_names or self.topic.strip() or self.mesh.strip())


class RankingFilters(RowPaging, SubjectFilters):
    first_year_from: int | None = Field(
        None, ge=1, le=9999, description="Only the genes whose first article with it is of this year or later."
    )

    def ranking(self, index: Index) -> tuple[GeneList, GeneRanking]:
        asked = self.ask(index)
        page = {"limit": self.limit, "offset": self.offset, "pmids": self.pmids}
        found = index.genes(asked.query, first_year_from=self.first_year_from, **page)
        return asked.found, replace(found, notes=[*asked.found.problems(), *found.notes, *asked.found.notes()])


class KnownFilters(WithPmids, SubjectFilters):
    def known(self, index: Index) -> tuple[GeneList, KnownGenes]:
        asked = self.ask(index)
        return asked.found, index.known(asked.query, listed=asked.found if self.genes else None, pmids=self.pmids)


class RankingDownload(RankingFilters):
    limit: int = Field(MOST_ROWS, ge=1, le=MOST_ROWS)
    pmids: int = Field(limits.TABLE_PMIDS, ge=0, le=limits.TABLE_PMIDS)


class KnownDownload(KnownFilters):
    pmids: int = Field(limits.TABLE_PMIDS, ge=0, le=limits.TABLE_PMIDS)


class AssociatedFilters(RowPaging, Narrowing):
    types: str = Field(",".join(NETWORK_TYPES), max_length=200, description="`limit` holds for each of them.")

    def associated(self, index: Index, gene_id: int) -> ConceptRanking:
        query = self.query(genes=[gene_id])
        return index.associated(query, self.types, limit=self.limit, offset=self.offset, pmids=self.pmids)


class EnrichmentParameters(InSpecies):
    genes: list[str] = Field([], description="Names or IDs: separated by commas, or one to a parameter.")
    background: list[str] = Field([], description="The genes that could have been in the list; by default all.")
    types: str = Field("disease,chemical", max_length=200, description="One of the two, or both.")
    limit: int = Field(50, ge=1, le=MOST_ROWS)

    @property
    def has_background(self) -> bool:
        return any(map(str.strip, self.background))

    def enrichment(self, index: Index) -> tuple[GeneList, Enrichment]:
        listed = ListFilters.model_validate(self.model_dump(include={"genes", "species"})).ask(index).found
        if not listed.gene_ids:
            raise GenewireError(" ".join(listed.problems()) or "give the genes of the list")
        background = self.background[0] if len(self.background) == 1 else self.background
        found = index.enrich(
            listed,
            species=self.tax_ids(index),
            background=background if self.has_background else None,
            types=self.types,
            limit=self.limit,
        )
        return listed, found
