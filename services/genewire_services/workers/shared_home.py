"""Makes sure that all who hand each other files have one GENEWIRE_HOME, wherever each has mounted it."""

import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import uuid4

import msgspec
from filelock import FileLock
from sqlalchemy import Engine, select

from genewire.errors import GenewireError
from genewire.index import following, jobs, schema
from genewire.index.bulk import put
from genewire.index.database import now, open_index, take_lock, writing
from genewire.index.files import printable
from genewire.settings import Settings
from genewire.system.atomic import write_whole

if TYPE_CHECKING:
    from genewire_services.workers.broker import Broker

IDENTITY_FILE = "home.id"
ANNOUNCEMENT = "genewire.home"
_ADOPT = "or start a worker with --adopt-home if this one replaces it"
_POLL_SECONDS = 0.2


class Home(NamedTuple):
    identity: str
    """Drawn when the folder is first used, and kept in it."""
    path: str

    @classmethod
    def at(cls, folder: Path) -> "Home":
        if not _identity_of(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "home.lock"):
                if not _identity_of(folder):
                    write_whole(folder / IDENTITY_FILE, [uuid4().hex.encode()])
        return cls(_identity_of(folder), printable(str(folder)))

    def is_in_reach(self) -> bool:
        return _identity_of(Path(self.path)) == self.identity

    def is_same(self, other: "Home") -> bool:
        """A copy has the same identity, and can be told from its original only where both are in reach."""
        return self.identity == other.identity and not (other.is_in_reach() and not self._is_at(other.path))

    def _is_at(self, path: str) -> bool:
        return path == self.path or Path(path).samefile(self.path)


def announce_home(settings: Settings, broker: "Broker") -> None:
    """Running workers repeat this, so that it lapses when the last has gone."""
    broker.announce(ANNOUNCEMENT, msgspec.json.encode(Home.at(settings.home)), settings.lease_seconds / 2)


def require_shared_home(settings: Settings, engine: Engine, *, adopt: bool = False) -> None:
    """Refuse a home that is not the one of the running workers, or of the index unless that one is lost."""
    from genewire_services.workers.broker import Broker, BrokerUnavailableError

    with suppress(BrokerUnavailableError):  # which leaves the index to say
        _compare_with_workers(settings, Broker(settings, engine))
    if settings.db:  # otherwise the index lies in the home
        _compare_with_index(Home.at(settings.home), engine, adopt)


def foreign_home(settings: Settings) -> GenewireError | None:
    """What is wrong if the index's services use another home. This records nothing, and needs no broker."""
    with suppress(GenewireError), ExitStack() as stack:  # the command itself says if it cannot open the index
        engine = open_index(settings)
        stack.callback(engine.dispose)
        connection = stack.enter_context(engine.connect())
        if row := connection.execute(select(following.home)).first():
            mine = Home(_identity_of(settings.home), printable(str(settings.home)))
            recorded = Home(row.identity, row.path)
            running = select(schema.workers).where(schema.workers.c.seen_at > now(connection) - settings.lease_seconds)
            in_use = recorded.is_in_reach() or (recorded.path != mine.path and connection.execute(running).first())
            if in_use and not mine.is_same(recorded):
                return _mismatch(mine, recorded, "this index uses", _ADOPT)
    return None


def _compare_with_workers(settings: Settings, broker: "Broker") -> None:
    """Another home's announcement may be left from workers that have stopped: wait until it lapses or is renewed."""
    before = None
    while announced := broker.announced(ANNOUNCEMENT):
        text, seconds_left = announced
        mine, theirs = Home.at(settings.home), msgspec.json.decode(text, type=Home)
        if mine.is_same(theirs):
            return
        if before is not None and seconds_left > before:
            raise _mismatch(mine, theirs, "the running workers use", "or use another GENEWIRE_BROKER")
        before = seconds_left
        time.sleep(_POLL_SECONDS)


def _compare_with_index(mine: Home, engine: Engine, adopt: bool) -> None:
    with writing(engine) as connection:
        take_lock(connection, "home")
        row = connection.execute(select(following.home)).first()
        if row and not adopt and not mine.is_same(recorded := Home(row.identity, row.path)):
            holds_work = recorded.path != mine.path and jobs.count(connection, schema.jobs.c.file_id.is_not(None))
            if recorded.is_in_reach() or holds_work:
                raise _mismatch(mine, recorded, "this index uses", _ADOPT)
        put(connection, following.home, id=following.ONLY_ROW, **mine._asdict())


def _mismatch(mine: Home, theirs: Home, users: str, remedy: str) -> GenewireError:
    place = "another disk at the same path" if mine.path == theirs.path else theirs.path
    return GenewireError(
        f"GENEWIRE_HOME is {mine.path}, which is not the folder that {users} ({place}); "
        f"give every host and command that one folder, {remedy}"
    )


def _identity_of(folder: Path) -> str:
    try:
        return (folder / IDENTITY_FILE).read_text(errors="replace").strip()
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return ""
