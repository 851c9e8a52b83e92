"""Which articles' full texts the feed should ask for, and what came of asking."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, exists, select, update

from genewire.index.bulk import among, put
from genewire.index.database import now
from genewire.index.following import full_text_fetches
from genewire.index.schema import citations, files

DAY = 86_400
LONGEST_WAIT_DAYS = 32
"""The wait for an article that is not there doubles from one day up to this. Embargoes last up to a year."""
RECHECK_DAYS = 90
"""A text that was fetched is compared with the source after this long."""

_fetch, _cited = full_text_fetches.c, citations.c


class Wanted(NamedTuple):
    pmcid: int
    pmid: int
    baseline: bool
    """Whether its citation came with a baseline file."""
    stamp: str | None
    """Of the text that the index got earlier."""
    file_id: int | None
    misses: int | None


def due(connection: Connection, below: int | None, limit: int, *conditions: ColumnElement[bool]) -> list[int]:
    """PMCIDs that have not been asked for of late: the highest, and so the latest, first.

    Without `conditions` on the citations, this reads indexes alone.
    """
    resting = exists().where(_fetch.pmcid == _cited.pmcid, _fetch.due_at > now(connection))
    ahead = _cited.pmcid.is_not(None) if below is None else _cited.pmcid < below
    pmcids = select(_cited.pmcid).where(ahead, ~resting, *conditions).order_by(_cited.pmcid.desc())
    return list(connection.scalars(pmcids.limit(limit)))


def wanted(connection: Connection, pmcids: Collection[int]) -> list[Wanted]:
    """Their articles, the highest PMCID first, but for those that have a text from an own file."""
    load = files.alias("load")
    statement = (
        select(_cited.pmcid, _cited.pmid, files.c.baseline, _fetch.stamp, load.c.id, _fetch.misses)
        .select_from(citations)
        .outerjoin(files, files.c.id == _cited.file_id)
        .outerjoin(full_text_fetches, _fetch.pmcid == _cited.pmcid)
        .outerjoin(load, load.c.id == _fetch.file_id)
        .where(among(connection, _cited.pmcid, pmcids), _cited.live)
        .where(_cited.full_text_file.is_(None) | (_cited.full_text_file <= _fetch.file_id))
    )
    found = map(Wanted._make, connection.execute(statement.order_by(_cited.pmcid.desc(), _cited.pmid)))
    by_pmcid = {one.pmcid: one if one.file_id else one._replace(stamp=None) for one in found}
    return list(by_pmcid.values())


def record_held(connection: Connection, stamps: Sequence[tuple[int, str]], file_id: int | None) -> None:
    """The index has the source's texts of these PMCIDs, each with its stamp, from this load."""
    due_at = now(connection) + RECHECK_DAYS * DAY
    for pmcid, stamp in stamps:
        put(connection, full_text_fetches, pmcid=pmcid, stamp=stamp, file_id=file_id, misses=0, due_at=due_at)


def record_miss(connection: Connection, article: Wanted, *, failed: bool) -> None:
    """It is not there, or `failed` to arrive. A first failure is tried again at the next look."""
    misses = article.misses or 0
    days = 0 if failed and not misses else min(2**misses, LONGEST_WAIT_DAYS)
    put(connection, full_text_fetches, pmcid=article.pmcid, misses=misses + 1, due_at=now(connection) + days * DAY)


def want_again(connection: Connection, state: str) -> None:
    """Fetch anew the texts whose loads are in this state, such as `failed`."""
    if loads := connection.scalars(select(files.c.id).where(files.c.state == state)).all():
        lost = update(full_text_fetches).where(among(connection, _fetch.file_id, loads), _fetch.stamp.is_not(None))
        connection.execute(lost.values(stamp=None, due_at=0))


def make_all_due(connection: Connection) -> None:
    want_again(connection, "unloaded")
    connection.execute(update(full_text_fetches).values(due_at=0))
