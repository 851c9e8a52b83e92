"""What the curators' routes take from a request."""

from typing import Annotated, Any

from pydantic import Field, StrictInt

from genewire.curation.queueing import QueueOrder
from genewire_services.web.parameters import MAX_OFFSET, Choosing, InSpecies, ListFilters, Parameters

MOST_SKIPPED = 1000
_MOST_UNDONE = 1000
_MOST_WORDS = 100

Id = Annotated[StrictInt, Field(ge=1, lt=2**63)]
Name = Annotated[str, Field(max_length=1000)]
Named = Name | StrictInt


class Noted(Parameters):
    note: str = ""


class OfArticle(Noted):
    pmid: Id


class Sighting(InSpecies, OfArticle):
    pass


class OfConcept(InSpecies):
    concept: Named = Field(description="A name or an ID, such as BRCA1, 672 or MESH:D001943.")
    type: Name | None = Field(None, description="The concept's type, where its name alone would mean a gene.")

    def options(self) -> dict[str, Any]:
        """As the methods of `Curation` take them."""
        return self.model_dump() | {"species": self.species_names}


class Decision(OfConcept, OfArticle):
    unless_after: StrictInt | None = Field(
        None,
        ge=0,
        description="The article's latest correction that you know of, or 0. "
        "If another curator has decided otherwise since, the answer is a 409 and nothing is written.",
    )


class Addition(Decision):
    words: list[Name] = Field([], max_length=_MOST_WORDS, description="The article's names for the concept.")


class Replacement(Decision):
    replacement: Named | None = Field(None, description="Without it, the ortholog in `species`.")


class CoveredName(OfConcept):
    name: Name = Field(description="As articles write it.")
    replacement: Named | None = Field(None, description="What the name means instead, if anything.")


class NameCorrection(CoveredName, Noted):
    pass


class Undoing(Noted):
    ids: list[Id] = Field(min_length=1, max_length=_MOST_UNDONE)


class Skipping(Parameters):
    skip: list[Id] = Field([], max_length=MOST_SKIPPED, description="PMIDs that you do not want now.")


class LogFilters(Parameters):
    pmid: int | None = Field(None, ge=1, description="With the corrections of names that changed this article.")
    curator: Name | None = None
    source: Name | None = Field(None, description="The file that they were imported from.")
    history: bool = Field(False, description="Include the undone ones and the undoings.")
    before: int | None = Field(None, ge=1, description="The first correction of a page, for the page before it.")
    limit: int = Field(100, ge=1, le=1000, description="The latest so many.")


class QueueFilters(ListFilters):
    order: QueueOrder = Field("best", description="best first, or the least certain first.")


class QueuePaging(Choosing, QueueFilters):
    limit: int = Field(20, ge=1, le=200)
    offset: int = Field(0, ge=0, le=MAX_OFFSET)
