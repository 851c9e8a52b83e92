"""The table of corrections. Rows are only ever added: a correction is taken back by a later row that undoes it."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, insert, select

from genewire.documents.concepts import Concept
from genewire.errors import GenewireError
from genewire.index.bulk import among
from genewire.index.database import Found, now
from genewire.index.files import printable
from genewire.index.schema import corrections
from genewire.models.type_taggers import type_named

Action = Literal["accept", "reject", "add", "replace", "seen", "undo"]
ANY_ARTICLE = 0
"""The `pmid` of a correction that covers a name."""

_PLAIN_FIELDS = (
    *("pmid", "action", "curator", "name", "tax_id", "subject"),
    *("model", "confidence", "note", "source", "undoes"),
)
_later = corrections.alias("later")
_UNDONE_BY = select(_later.c.id).where(_later.c.undoes == corrections.c.id).scalar_subquery()
STANDS = corrections.c.undoes.is_(None) & ~exists().where(_later.c.undoes == corrections.c.id)
"""It is no undoing, and has not been undone."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    action: Action
    curator: str
    pmid: int = ANY_ARTICLE
    name: str = ""
    """The name that it covers in every article; empty for a correction of one article."""
    concept: Concept | None = None
    replacement: Concept | None = None
    tax_id: int = 0
    """The species of the gene that it accepts, adds or puts in another's place. For `seen`, the only species, or 0."""
    subject: float = 0
    """The least subject score of that concept."""
    words: tuple[str, ...] = ()
    """The article's names for the concept, on which the correction rests. For `seen`, those known to be gone."""
    former_ids: Mapping[int, int] = field(default_factory=dict)
    """The retired IDs of its genes, each with its successor, for a model that still uses them."""
    shown: tuple[int, ...] = ()
    """For `seen`: the numbers of the concepts that the model had at or above its cutoff."""
    model: str = ""
    """The version that had tagged the article."""
    confidence: float | None = None
    """What that version said of `concept`; None if it had not assigned it."""
    note: str = ""
    source: str = ""
    """The file that it was imported from, if any."""
    undoes: int | None = None
    id: int = 0
    made_at: datetime | None = None
    undone_by: int | None = None

    @property
    def stands(self) -> bool:
        return self.undoes is None and self.undone_by is None

    @property
    def verdicts(self) -> list["Verdict"]:
        if self.concept is None or self.action == "undo":
            return []
        if self.replacement:
            return [Verdict(self.concept, False, self), Verdict(self.replacement, True, self)]
        return [Verdict(self.concept, self.action != "reject", self)]


class Verdict(NamedTuple):
    """What a correction says of one concept. A replacement says two things."""

    concept: Concept
    is_right: bool
    correction: Correction


def checked_text(text: str, what: str, most_characters: int) -> str:
    """What a curator has typed, as both databases accept it."""
    if len(text) > most_characters:
        raise GenewireError(f"{what} is over the limit of {most_characters:,} characters")
    return printable(text).strip()


def append(connection: Connection, made: Sequence[Correction]) -> list[Correction]:
    """Returns them with their IDs and times. The caller holds the locks of their articles."""
    if not made:
        return []
    moment = _moment(now(connection))
    dated = [replace(correction, made_at=correction.made_at or moment) for correction in made]
    statement = insert(corrections).returning(corrections.c.id, sort_by_parameter_order=True)
    ids = connection.scalars(statement, list(map(_columns, dated)))
    return [replace(correction, id=id) for correction, id in zip(dated, ids, strict=True)]


def read(connection: Connection, *conditions: ColumnElement[bool], last: int | None = None) -> list[Correction]:
    """In the order in which they were made. `last` limits them to the latest."""
    statement = select(corrections, _UNDONE_BY.label("undone_by")).where(*conditions)
    rows = connection.execute(statement.order_by(corrections.c.id.desc()).limit(last)).all()
    return list(map(_correction, reversed(rows)))


def by_article(connection: Connection, pmids: Collection[int]) -> dict[int, list[Correction]]:
    """The standing corrections of each of these PMIDs that has ever had one, in order."""
    found: dict[int, list[Correction]] = {}
    for correction in read(connection, among(connection, corrections.c.pmid, pmids)):
        standing = found.setdefault(correction.pmid, [])
        if correction.stands:
            standing.append(correction)
    return found


def has_any(connection: Connection) -> bool:
    return connection.execute(select(corrections.c.id).limit(1)).first() is not None


def verdicts_of(made: Iterable[Correction]) -> list[Verdict]:
    return [verdict for correction in made for verdict in correction.verdicts]


def _columns(correction: Correction) -> dict[str, object]:
    concept, replacement = correction.concept, correction.replacement
    return {
        **{name: getattr(correction, name) for name in _PLAIN_FIELDS},
        "made_at": correction.made_at and correction.made_at.timestamp(),
        "type": concept.type.name if concept else "",
        "concept_id": concept.id if concept else "",
        "concept_name": concept.name if concept else "",
        "replacement_id": replacement.id if replacement else "",
        "replacement_name": replacement.name if replacement else "",
        "words": json.dumps(correction.words),
        "shown": json.dumps(correction.shown),
        "former_ids": json.dumps(list(correction.former_ids.items())),
    }


def _correction(row: Found) -> Correction:
    return Correction(
        id=row.id,
        made_at=_moment(row.made_at),
        **{name: getattr(row, name) for name in _PLAIN_FIELDS},
        concept=_concept(row.type, row.concept_id, row.concept_name),
        replacement=_concept(row.type, row.replacement_id, row.replacement_name),
        words=tuple(json.loads(row.words)),
        shown=tuple(json.loads(row.shown)),
        former_ids=dict(json.loads(row.former_ids)),
        undone_by=row.undone_by,
    )


def _concept(type_name: str, concept_id: str, name: str) -> Concept | None:
    return Concept(type_named(type_name), concept_id, name) if concept_id else None


def _moment(clock: float) -> datetime:
    return datetime.fromtimestamp(clock, UTC)
