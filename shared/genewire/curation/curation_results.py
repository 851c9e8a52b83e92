"""What curators' questions return."""

from dataclasses import dataclass, field

from genewire.documents.concepts import Concept
from genewire.documents.results import Result, ResultList, first_of
from genewire.documents.tables import Table
from genewire.index.corrections.log import Correction
from genewire.search.search_results import Hit, Hits
from genewire.text.wording import counted

CORRECTION_COLUMNS = (
    *("correction", "made_at", "curator", "action", "pmid", "covered_name", "type", "id", "name"),
    *("replacement_id", "replacement_name", "words", "model", "confidence", "note", "source", "undoes", "undone_by"),
)


class Corrections(ResultList[Correction]):
    def caption(self) -> str:
        return counted(len(self), "correction")

    def tables(self) -> dict[str, Table]:
        return {"corrections": Table(CORRECTION_COLUMNS, map(correction_row, self))}


def correction_row(one: Correction) -> tuple[object, ...]:
    """The CORRECTION_COLUMNS."""
    concept, replacement = one.concept, one.replacement
    return (
        *(one.id, one.made_at, one.curator, one.action, one.pmid or None, one.name),
        *((concept.type.name, concept.id, concept.name) if concept else ("", "", "")),
        *((replacement.id, replacement.name) if replacement else ("", "")),
        *(list(one.words), one.model, one.confidence and round(one.confidence, 4)),
        *(one.note, one.source, one.undoes, one.undone_by),
    )


@dataclass(slots=True, repr=False)
class NamePreview(Result):
    """What a correction of a name would change today."""

    name: str
    concept: Concept
    replacement: Concept | None
    pmids: list[int]

    def caption(self) -> str:
        touched = counted(len(self.pmids), "article") + first_of(list(map(str, self.pmids)))
        return f"{self.name} is taken for {self.concept.name} in {touched}"

    def tables(self) -> dict[str, Table]:
        return {"articles": Table(("pmid",), ((pmid,) for pmid in self.pmids))}


@dataclass(slots=True, repr=False)
class Queue(Result):
    hits: list[Hit]
    """A page of the new articles that nobody has seen."""
    total: int
    """Of those, on all pages."""
    second_looks: list[Correction]
    """The corrections whose words a revision has removed."""
    notes: list[str] = field(default_factory=list)

    def caption(self) -> str:
        unseen = f"{len(self.hits):,} of {counted(self.total, 'unseen article')}"
        return f"{unseen}, and {counted(len(self.second_looks), 'correction')} to look at again"

    def tables(self) -> dict[str, Table]:
        return {**Hits(self.hits).tables(), "second_looks": Corrections(self.second_looks).tables()["corrections"]}

    def footnotes(self) -> list[str]:
        return self.notes
