"""What curators' questions return."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from genewire.documents.concepts import Concept
from genewire.documents.results import Result, ResultList, first_of
from genewire.documents.tables import Table
from genewire.index.corrections.log import Correction
from genewire.search.search_results import Hit, Hits
from genewire.text.wording import counted

_EXAMPLES = 3
CORRECTION_COLUMNS = (
    *("correction", "made_at", "curator", "action", "pmid", "covered_name", "type", "id", "name"),
    *("replacement_id", "replacement_name", "words", "model", "confidence", "note", "source", "undoes", "undone_by"),
    "species",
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
        (one.tax_id or None) if one.action == "seen" else None,
    )


@dataclass(slots=True, repr=False)
class NamePreview(Result):
    """What a correction of a name would change today."""

    name: str
    concept: Concept
    replacement: Concept | None
    pmids: list[int]
    notes: list[str] = field(default_factory=list)
    """How the concept's name was read, and which other spellings the articles have."""

    def caption(self) -> str:
        touched = counted(len(self.pmids), "article") + first_of(list(map(str, self.pmids)))
        return f"{self.name} is taken for {self.concept.name} in {touched}"

    def tables(self) -> dict[str, Table]:
        return {"articles": Table(("pmid",), ((pmid,) for pmid in self.pmids))}

    def footnotes(self) -> list[str]:
        return self.notes


@dataclass(slots=True, repr=False)
class Queue(Result):
    hits: list[Hit]
    """A page of the new articles that nobody has seen."""
    total: int
    """Of those, on all pages."""
    second_looks: list[Correction]
    """The corrections whose words a revision has removed."""
    notes: list[str] = field(default_factory=list)
    species: int | None = None
    """The taxonomy ID of the queue's genes, if they are all of one species."""

    def caption(self) -> str:
        unseen = f"{len(self.hits):,} of {counted(self.total, 'unseen article')}"
        return f"{unseen}, and {counted(len(self.second_looks), 'correction')} to look at again"

    def tables(self) -> dict[str, Table]:
        return {**Hits(self.hits).tables(), "second_looks": Corrections(self.second_looks).tables()["corrections"]}

    def footnotes(self) -> list[str]:
        return self.notes


@dataclass(slots=True, repr=False)
class ImportReport(Result):
    source: str
    """The file's name, by which its corrections can be listed and undone."""
    dry_run: bool
    made: Counter[str] = field(default_factory=Counter)
    """The corrections that were made, or would be, by action."""
    articles: int = 0
    passed_over: Counter[str] = field(default_factory=Counter)
    """By the reason."""
    examples: dict[str, list[str]] = field(default_factory=dict)
    """The first few for each reason."""
    readings: dict[str, set[str]] = field(default_factory=dict)
    """What was taken for each name that is neither an ID nor a concept's own name."""
    species: Counter[str] = field(default_factory=Counter)
    """The corrections of genes, by the gene's species."""
    unread_columns: list[str] = field(default_factory=list)
    listed: list[Correction] | None = None
    """The corrections themselves, if they were asked for."""

    def pass_over(self, reason: str, example: str = "") -> None:
        self.pass_over_all(reason, [example], 1)

    def pass_over_all(self, reason: str, places: Iterable[str], count: int) -> None:
        """Only as many `places` are read as are needed for examples."""
        if not count:
            return
        self.passed_over[reason] += count
        examples = self.examples.setdefault(reason, [])
        for place in places:
            if len(examples) == _EXAMPLES:
                break
            if place and place not in examples:
                examples.append(place)

    def caption(self) -> str:
        actions = first_of([f"{count:,} {action}" for action, count in self.made.items()])
        made = f"{counted(self.made.total(), 'correction')}{actions} on {counted(self.articles, 'article')}"
        return f"{self.source} {'would make' if self.dry_run else 'made'} {made}"

    def tables(self) -> dict[str, Table]:
        return {"outcomes": Table(("outcome", "rows"), [*self.made.items(), *self.passed_over.items()])}

    def footnotes(self) -> list[str]:
        sentences = [f"Column {heading!r} was not read." for heading in self.unread_columns]
        if self.species:
            shares = ", ".join(f"{count:,} {species}" for species, count in self.species.most_common())
            sentences.append(f"The genes by species: {shares}.")
        sentences += [f"{name} is taken as {' or '.join(sorted(taken))}." for name, taken in self.readings.items()]
        for reason, count in self.passed_over.items():
            examples = "; ".join(example.rstrip(".") for example in self.examples.get(reason, ()))
            rows = "1 row" if count == 1 else f"{count:,} rows, each"
            sentences.append(f"Passed over {rows} because {reason}{f' ({examples})' if examples else ''}.")
        return sentences


@dataclass(slots=True)
class NextArticle:
    pmid: int | None
    """None if all that wait have been skipped or are open with other curators."""
    unseen: int
    second_looks: int
    """The number of articles whose corrections need another look."""
    species: int | None = None
    """The taxonomy ID for which to mark the article as seen, if the queue is of one species."""
