"""When NLM reissues a file, the records and deletions that only an earlier issue held are taken back."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, exists, select, update

from genewire.index.annotator import Annotator
from genewire.index.bulk import among
from genewire.index.database import Found
from genewire.index.files import is_outdated, latest_loads
from genewire.index.schema import files, set_aside
from genewire.index.unloading import withdraw_files


class TakenBack(NamedTuple):
    articles: int = 0
    incomplete_files: int = 0
    """The earlier files that must be loaded again, since the index keeps no record that a later one replaced."""


def take_back_earlier_issues(connection: Connection, file_id: int, annotator: Annotator) -> TakenBack:
    """Call it when a load is done. An issue with a record set aside takes nothing back: it may have held any PMID."""
    loads = _loads(connection, file_id)
    earlier = {load.id for load in loads if load.fingerprint != loads[-1].fingerprint}
    if not earlier or not _is_whole(connection, loads[-1]):
        return TakenBack()
    pmids = withdraw_files(connection, earlier, annotator)
    beneath = select(files).where(latest_loads, files.c.year.is_not(None), files.c.rank < loads[-1].rank)
    incomplete = [
        file.id
        for file in connection.execute(beneath.where(files.c.state == "done")).all()
        if _may_hold(file, pmids) and not is_outdated(connection, file.year)
    ]
    connection.execute(update(files).where(among(connection, files.c.id, incomplete)).values(state="incomplete"))
    return TakenBack(len(pmids), len(incomplete))


def is_reissued(connection: Connection, file_id: int) -> bool:
    """Then a transaction that may finish the file has to begin with `lock_index`."""
    return len({load.fingerprint for load in _loads(connection, file_id)}) > 1


def _loads(connection: Connection, file_id: int) -> Sequence[Found]:
    """All those of one of NLM's files, in order."""
    name = select(files.c.name).where(files.c.id == file_id).correlate(None).scalar_subquery()
    issues = select(files).where(files.c.name == name, files.c.year.is_not(None))
    return connection.execute(issues.order_by(files.c.id)).all()


def _is_whole(connection: Connection, load: Found) -> bool:
    lacks_records = connection.scalar(select(exists().where(set_aside.c.file_id == load.id)))
    return load.state == "done" and not lacks_records and not is_outdated(connection, load.year)


def _may_hold(file: Found, pmids: list[int]) -> bool:
    """`pmids` are sorted."""
    if file.lowest_pmid is None:
        return bool(pmids and (file.records or file.deletions))
    return bisect_left(pmids, file.lowest_pmid) < bisect_left(pmids, file.highest_pmid + 1)
