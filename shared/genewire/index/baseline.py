"""The yearly rollover: once a new baseline has loaded whole, what is left of NLM's earlier files goes."""

from sqlalchemy import ColumnElement, Engine, func, select, update

from genewire.errors import GenewireError
from genewire.index.annotator import Annotator
from genewire.index.database import writing
from genewire.index.files import NO_FILE, baseline_year, nlm_rank
from genewire.index.rows import Row
from genewire.index.schema import citations, files, totals
from genewire.index.turns import lock_index
from genewire.index.writes import write_rows

PLAUSIBLE_SHARE = 0.01
PLAUSIBLE_COUNT = 100
STEP = 2000


class ImplausibleRemovalError(GenewireError):
    """More would go than a new baseline ever drops."""


def remove_outdated(engine: Engine, year: int, annotator: Annotator, *, force: bool = False) -> int:
    """Delete the citations that only NLM's files from before `year` (two digits) hold, and return their number.

    The caller has made sure that the baseline is whole. It can be repeated, and resumes if it was interrupted.
    Files of the earlier years have no effect afterwards.
    """
    with engine.connect() as connection:
        pending = select(func.count()).where(
            files.c.year == year, files.c.baseline, files.c.state.in_(("waiting", "parsed"))
        )
        if connection.execute(pending).scalar_one():
            raise GenewireError(f"the baseline of 20{year:02} is still loading")
        before = connection.execute(select(totals)).one()
        count = connection.execute(select(func.count()).where(*_outdated(year))).scalar_one()
    approved = force or before.baseline_year >= year
    if not approved and count > max(PLAUSIBLE_COUNT, PLAUSIBLE_SHARE * before.articles):
        raise ImplausibleRemovalError(
            f"the baseline of 20{year:02} lacks {count:,} citations of an index of {before.articles:,}, "
            "which is implausibly many; nothing was removed"
        )
    with writing(engine) as connection:
        lock_index(connection)
        connection.execute(update(totals).where(totals.c.baseline_year < year).values(baseline_year=year))
    removed = 0
    while True:
        with writing(engine) as connection:
            lock_index(connection)
            rank = nlm_rank(baseline_year(connection), 0)
            keys = connection.execute(
                select(citations.c.pmid, citations.c.version).where(*_outdated(year)).limit(STEP)
            ).all()
            if not keys:
                return removed
            tombstones = [Row(pmid, version, rank, NO_FILE, 0, deleted=True) for pmid, version in keys]
            write_rows(connection, tombstones, annotator)
        removed += len(keys)


def _outdated(year: int) -> tuple[ColumnElement[bool], ...]:
    return citations.c.file_id.in_(select(files.c.id).where(files.c.year < year)), ~citations.c.deleted
