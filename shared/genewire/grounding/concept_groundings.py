"""What a name was taken for among the concepts of a type other than genes."""

import re
from dataclasses import dataclass
from typing import ClassVar

from genewire.documents.concepts import GENE_PREFIX, Concept
from genewire.documents.results import Result, ResultList, shortened
from genewire.documents.tables import Table
from genewire.grounding.groundings import SHOWN_RIVALS, Status, by_status

_OF_A_GENE = re.compile(rf"{GENE_PREFIX}(\d+):")


def gene_of_variant(concept_id: str) -> int | None:
    found = _OF_A_GENE.match(concept_id)
    return int(found[1]) if found else None


def described(concept: Concept) -> str:
    return concept.name if concept.name == concept.id else f"{concept.name} ({concept.id})"


@dataclass(slots=True, frozen=True, repr=False)
class ConceptGrounding(Result):
    """The answer for one name."""

    COLUMNS: ClassVar = ("name", "status", "id", "gene_id", "symbol", "type", "rivals", "why")

    name: str
    """As given; empty for a missing value."""
    type: str
    status: Status
    why: str
    concept: Concept | None = None
    rivals: tuple[Concept, ...] = ()
    """The other concepts that the name could mean, likeliest first."""

    @property
    def id(self) -> str | None:
        return self.concept.id if self.concept else None

    @property
    def symbol(self) -> str | None:
        """The concept's own name."""
        return self.concept.name if self.concept else None

    @property
    def gene_id(self) -> int | None:
        """A variant's gene."""
        return gene_of_variant(self.id or "")

    def note(self) -> str:
        """A sentence on what was taken; empty if the choice was exact, or if nothing was taken."""
        if not self.concept or self.status == "exact":
            return ""
        also = f"; it also names {', '.join(map(described, self.rivals[:SHOWN_RIVALS]))}" if self.rivals else ""
        return f"{self.name} is taken as {described(self.concept)}{also}."

    def to_dict(self) -> dict[str, object]:
        """The COLUMNS, as plain values for JSON or a data frame."""
        rivals = [{"id": rival.id, "symbol": rival.name} for rival in self.rivals]
        return {column: getattr(self, column) for column in self.COLUMNS} | {"rivals": rivals}

    def values(self) -> list[object]:
        """The COLUMNS, with the rivals as one text."""
        return list((self.to_dict() | {"rivals": "|".join(map(described, self.rivals))}).values())

    def cells(self) -> list[str]:
        """The COLUMNS as text."""
        return ["" if value is None else str(value) for value in self.values()]

    def caption(self) -> str:
        meant = described(self.concept) if self.concept else f"no {self.type}"
        return f"{shortened(self.name)!r} is {meant}, {self.status}"

    def tables(self) -> dict[str, Table]:
        return ConceptGroundings([self]).tables()


class ConceptGroundings(ResultList[ConceptGrounding]):
    def caption(self) -> str:
        return by_status([row.status for row in self])

    def tables(self) -> dict[str, Table]:
        return {"names": Table(ConceptGrounding.COLUMNS, (row.values() for row in self))}
