"""How far the index has come with each of a source's files."""

from sqlalchemy import Engine, select

from genewire.documents.tag_options import TagOptions
from genewire.index.database import Found
from genewire.index.files import to_load_again
from genewire.index.held_types import usual_types
from genewire.index.schema import files
from genewire.ingest.mirror import Listed


def usual_options(engine: Engine) -> TagOptions:
    """Those for new files, if the user gave none: the index keeps the types that it has."""
    with engine.connect() as connection:
        return TagOptions(types=usual_types(connection))


class Loads:
    """A snapshot. NLM's files are known by their numbers, and others by their paths."""

    def __init__(self, engine: Engine) -> None:
        with engine.connect() as connection:
            rows = connection.execute(select(files).order_by(files.c.id))
            self._latest = {row.path if row.year is None else (row.year, row.number): row for row in rows}
            self._lacking = set(to_load_again(connection))

    def latest(self, file: Listed) -> Found | None:
        """Its row of `files`."""
        return self._latest.get(file.number or file.shown)

    def done(self, file: Listed) -> bool:
        """One that the user has unloaded needs no more work either. One whose records were replaced does."""
        if not (row := self.latest(file)):
            return False
        return bool(row.state == "unloaded" or (row.state == "done" and row.name not in self._lacking))

    def busy(self, file: Listed) -> bool:
        return self._state(file) in ("waiting", "parsed")

    def failure(self, file: Listed) -> Found | None:
        return self.latest(file) if self._state(file) == "failed" else None

    def numbers(self, *, updates_only: bool = False) -> set[tuple[int, int]]:
        """Those of NLM's files that are loaded or loading."""
        return {
            key
            for key, row in self._latest.items()
            if isinstance(key, tuple) and row.state != "failed" and not (updates_only and row.baseline)
        }

    def _state(self, file: Listed) -> str | None:
        return row.state if (row := self.latest(file)) else None
