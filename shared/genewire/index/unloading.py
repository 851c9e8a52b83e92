"""Taking one of the user's own files back out of the index."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, delete, select, union, update

from genewire.errors import InputError
from genewire.index import full_texts
from genewire.index.annotator import Annotator
from genewire.index.bulk import among
from genewire.index.database import Found, take_lock
from genewire.index.files import name_some, nlm_number, printable, to_load_again
from genewire.index.schema import citations, files, layers, set_aside, totals
from genewire.index.turns import lock_index
from genewire.index.writes import withdraw

STEP = 2000


class Unloaded(NamedTuple):
    paths: list[str]
    """As the files were named when they were loaded."""
    articles: int
    """Those that they had a say in."""
    removed: int
    overwritten: list[str]
    """NLM's files that must be loaded again, since an earlier release kept none of their records under these."""


def unload(connection: Connection, path: Path, annotator: Annotator, *, force: bool = False) -> Unloaded:
    """Undo every load of a file, or of a folder's files, within the caller's `writing` transaction."""
    take_lock(connection, "intake")
    lock_index(connection)
    before = connection.execute(select(totals)).one()
    loads = _loads(connection, path)
    if busy := [file.path for file in loads if file.state in ("waiting", "parsed")]:
        raise InputError(busy[0], "is still being loaded; unload it when `genewire status` shows it as done")
    overwritten = _overwritten(connection, loads)
    if overwritten and not force:
        raise InputError(
            path,
            "may have replaced NLM's records under an earlier release, so unloading it could remove their articles. "
            f"First `genewire run` these again: {name_some(overwritten)}. If they cannot be had, add --force",
        )
    file_ids = {file.id for file in loads}
    pmids = withdraw_files(connection, file_ids, annotator)
    connection.execute(delete(set_aside).where(among(connection, set_aside.c.file_id, file_ids)))
    connection.execute(update(files).where(among(connection, files.c.id, file_ids)).values(state="unloaded"))
    removed = before.articles - connection.execute(select(totals.c.articles)).scalar_one()
    return Unloaded(sorted({file.path for file in loads}), len(pmids), removed, overwritten)


def _loads(connection: Connection, path: Path) -> list[Found]:
    """The file need not exist any longer. A name alone will do, if only one loaded file has it."""
    own = connection.execute(select(files).where(files.c.year.is_(None), files.c.state != "unloaded")).all()
    wanted = Path(printable(os.path.realpath(path)))
    if found := [file for file in own if Path(os.path.realpath(file.path)).is_relative_to(wanted)]:
        return found
    if nlm_number(path.name):
        raise InputError(path, "is one of NLM's files, which cannot be unloaded")
    namesakes = [file for file in own if file.name == printable(path.name)]
    places = sorted({file.path for file in namesakes})
    if places and str(path) == path.name:
        if len(places) > 1:
            raise InputError(path, f"is the name of several of your files; give one of {', '.join(places)}")
        return namesakes
    hint = f"; of that name it holds {', '.join(places)}" if places else ""
    raise InputError(path, f"is not one of your files in the index{hint}")


def withdraw_files(connection: Connection, file_ids: Collection[int], annotator: Annotator) -> list[int]:
    """Take out what these loads still have a say in, and return its PMIDs in order."""
    lock_index(connection)
    parts = [select(table.c.pmid).where(among(connection, table.c.file_id, file_ids)) for table in (citations, layers)]
    pmids = sorted({*connection.scalars(union(*parts)), *full_texts.remove(connection, file_ids)})
    for start in range(0, len(pmids), STEP):
        withdraw(connection, pmids[start : start + STEP], file_ids, annotator)
    return pmids


def _overwritten(connection: Connection, loads: list[Found]) -> list[str]:
    rank = max((file.rank for file in loads if file.overwritten), default=0)
    return to_load_again(connection, files.c.overwritten, files.c.rank < rank)
