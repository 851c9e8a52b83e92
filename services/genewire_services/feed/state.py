"""What the feed remembers. It is kept in the index, so that it outlives the home and is restored with the rest."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from sqlalchemy import Engine, Table, select

from genewire.errors import InputError
from genewire.index.bulk import put
from genewire.index.database import writing
from genewire.index.files import nlm_number
from genewire.index.following import ONLY_ROW, feed, feed_files, feed_starts
from genewire_services.feed.plan import BEGINNING, Number


class Seen(NamedTuple):
    """A file as it was when it was loaded."""

    stamp: str
    mark: str


_NOT_LOADED = Seen(stamp="", mark="")


class _StateFile(msgspec.Struct):
    """`follow.json`, as release 0.2.0 wrote it."""

    baseline: bool = False
    starts: dict[str, Number] = {}
    stamps: dict[str, str] = {}


class State:
    """A snapshot, whose changes are written at once."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        with engine.connect() as connection:
            choices = connection.execute(select(feed)).first()
            self.starts = {row.source: (row.year, row.number) for row in connection.execute(select(feed_starts))}
            tried = {row.location: Seen(row.stamp, row.mark) for row in connection.execute(select(feed_files))}
        self.seen = {location: seen for location, seen in tried.items() if seen != _NOT_LOADED}
        self._tried = set(tried)
        self.baseline: bool | None = choices.baseline if choices else None
        self.gaps_from: Number = BEGINNING
        if choices and choices.gaps_from_year is not None:
            self.gaps_from = choices.gaps_from_year, choices.gaps_from_number

    def choose_baseline(self, baseline: bool) -> None:
        self._put(feed, id=ONLY_ROW, baseline=baseline)
        self.baseline = baseline

    def start_at(self, source: str, start: Number) -> None:
        self._put(feed_starts, source=source, year=start[0], number=start[1])
        self.starts[source] = start

    def give_up_gaps_before(self, file: Number) -> None:
        self._put(feed, id=ONLY_ROW, gaps_from_year=file[0], gaps_from_number=file[1])
        self.gaps_from = file

    def expect(self, location: str) -> None:
        """Note a file before it is fetched, so that it is missed if it fails and the source then withdraws it."""
        if location not in self._tried and location not in self.seen:
            self._put(feed_files, location=location, **_NOT_LOADED._asdict())
            self._tried.add(location)

    def once_listed(self) -> set[Number]:
        """NLM's files that the feed has tried to load, from any source."""
        numbers = (nlm_number(location.rpartition("/")[2]) for location in self._tried)
        return set(filter(None, numbers))

    def remember(self, location: str, seen: Seen) -> None:
        if self.seen.get(location) != seen:
            self._put(feed_files, location=location, **seen._asdict())
            self.seen[location] = seen

    def take_over(self, home: Path) -> None:
        """Add what an earlier release kept in the home. The index has the last word, so this can be repeated."""
        path = home / "follow.json"
        try:
            earlier = msgspec.json.decode(path.read_bytes(), type=_StateFile)
        except FileNotFoundError:
            return
        except msgspec.DecodeError as error:
            advice = "delete it to go on from the newest file loaded"
            raise InputError(path, f"cannot be read ({error}); {advice}") from error
        if self.baseline is None:
            self.choose_baseline(earlier.baseline)
        for source in earlier.starts.keys() - self.starts.keys():
            self.start_at(source, earlier.starts[source])
        for location in earlier.stamps.keys() - self.seen.keys():
            self.remember(location, Seen(earlier.stamps[location], mark=""))

    def _put(self, table: Table, **values: object) -> None:
        with writing(self._engine) as connection:
            put(connection, table, **values)
