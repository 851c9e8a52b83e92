"""The record of which files were loaded, and how they rank against each other."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from isal.isal_zlib import crc32
from sqlalchemy import ColumnElement, Connection, case, delete, func, insert, select, update

from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.index.bulk import among
from genewire.index.database import Found, now
from genewire.index.schema import files, set_aside, totals

_NLM_NAME = re.compile(r"(?:pubmed|medline)(\d\d)n(\d{4})\.xml(?:\.gz)?", re.IGNORECASE)
_NAMED = 10

NO_FILE = 0
"""The `file_id` of a tombstone that a new baseline left."""

_identity = case((files.c.year.is_(None), files.c.path), else_=files.c.name)

latest_loads = files.c.id.in_(select(func.max(files.c.id)).group_by(_identity).correlate(None))
"""Leaves out the loads that a later one of the same file has replaced."""


class Arrival(NamedTuple):
    """A file as it is about to be loaded."""

    name: str
    path: str
    year: int | None
    number: int | None
    fingerprint: str | None
    baseline: bool
    options: str
    model: str


def nlm_number(name: str) -> tuple[int, int] | None:
    """(two-digit year, number) if this is the name of one of NLM's files."""
    match = _NLM_NAME.fullmatch(name)
    return (int(match[1]), int(match[2])) if match else None


def nlm_rank(year: int, number: int) -> int:
    """Even, which leaves the odd rank above it to the user's files that are loaded next."""
    return (year * 100_000 + number) * 2


def outdated(rank: int, baseline_year: int) -> bool:
    return rank % 2 == 0 and rank < nlm_rank(baseline_year, 0)


def baseline_year(connection: Connection) -> int:
    """It changes only under `lock_index`."""
    year: int = connection.execute(select(totals.c.baseline_year)).scalar_one()
    return year


def is_outdated(connection: Connection, year: int | None) -> bool:
    """Whether a later year's baseline has replaced NLM's files of this one. An own file has no year."""
    return year is not None and year < baseline_year(connection)


def describe(path: Path, model: str, options: TagOptions, baseline: bool = False) -> Arrival:
    """NLM's files are known by their names, and its baseline by `baseline` or by a folder of that name."""
    path = path.absolute()
    name, shown_path = printable(path.name), printable(str(path))
    encoded = msgspec.json.encode(options).decode()
    numbered = nlm_number(path.name)
    if not numbered:
        return Arrival(name, shown_path, None, None, None, baseline, encoded, model)
    checksum = 0
    try:
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                checksum = crc32(block, checksum)
            fingerprint = f"{stream.tell()}-{checksum:08x}"
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    return Arrival(name, shown_path, *numbered, fingerprint, baseline or path.parent.name == "baseline", encoded, model)


def loaded_as(connection: Connection, arrival: Arrival) -> Found | None:
    """The load, finished or not, that this one would only repeat.

    A user's own file has none, since loading it again puts it above what was loaded in between.
    """
    if arrival.fingerprint is None:
        return None
    latest = select(files).where(files.c.name == arrival.name, files.c.state != "failed").order_by(files.c.id.desc())
    file = connection.execute(latest.limit(1)).first()
    same = file and all(getattr(file, key) == getattr(arrival, key) for key in ("fingerprint", "options", "model"))
    return file if file and same and not file.overwritten and file.state != "incomplete" else None


def register(connection: Connection, arrival: Arrival) -> tuple[int, int]:
    """Record a file as waiting, and return its (rank, id). What an earlier load of it set aside is forgotten."""
    earlier = select(files.c.id).where(files.c.name == arrival.name, _identity.in_((arrival.name, arrival.path)))
    connection.execute(delete(set_aside).where(set_aside.c.file_id.in_(earlier)))
    if arrival.year is not None and arrival.number is not None:
        rank = nlm_rank(arrival.year, arrival.number)
    else:
        highest = select(func.max(files.c.rank)).where((files.c.state != "failed") | files.c.year.is_(None))
        rank = (connection.scalar(highest) or 0) | 1
    values = {"rank": rank, "state": "waiting", "records": 0, "deletions": 0, "arrived_at": now(connection)}
    return rank, connection.execute(insert(files).values(arrival._asdict() | values).returning(files.c.id)).scalar_one()


def set_state(connection: Connection, file_id: int, state: str, **values: object) -> None:
    finished_at = now(connection) if state in ("done", "failed") else None
    connection.execute(
        update(files).where(files.c.id == file_id).values(state=state, finished_at=finished_at, **values)
    )


def files_by_id(connection: Connection, file_ids: Collection[int]) -> dict[int, Found]:
    return {file.id: file for file in connection.execute(select(files).where(among(connection, files.c.id, file_ids)))}


def to_load_again(connection: Connection, *conditions: ColumnElement[bool]) -> list[str]:
    """The names of those of NLM's files of which the index may lack records, in order."""
    current = files.c.year >= select(totals.c.baseline_year).scalar_subquery()
    lacking = files.c.overwritten | (files.c.state == "incomplete")
    names = select(files.c.name).where(latest_loads, current, lacking, *conditions)
    return list(connection.scalars(names.order_by(files.c.rank)))


def name_some(names: Sequence[str]) -> str:
    if len(names) <= _NAMED:
        return ", ".join(names)
    return f"{len(names):,} files from {names[0]} to {names[-1]} (`genewire status --json` lists them)"


def decode_options(encoded: str) -> TagOptions:
    return msgspec.json.decode(encoded, type=TagOptions)


def printable(text: str) -> str:
    """Text that both databases accept."""
    return text.replace("\0", " ").encode(errors="backslashreplace").decode()
