"""Whether a round of learning is due, and running one. Asking imports nothing heavy."""

from collections.abc import Callable

import structlog
from filelock import FileLock, Timeout
from msgspec.structs import replace
from sqlalchemy import Connection, Engine, func, select

from genewire.errors import GenewireError
from genewire.index.database import now, open_index
from genewire.index.files import printable
from genewire.index.schema import corrections, files
from genewire.index.staleness import versions_in_use
from genewire.learning.learning_plan import Plan
from genewire.learning.round_outcome import LastRound, Outcome
from genewire.models.decisions import Decisions
from genewire.settings import Settings

_DAY = 86_400
log = structlog.get_logger()


def is_due(settings: Settings, engine: Engine) -> bool:
    """Never while files are loading, so that a baseline is counted once rather than after every few files.

    Files are counted, not dated, and a time in the future is as far off as one in the past, since clocks go wrong.
    """
    plan, last = Plan.from_env(), LastRound.read(settings.models)
    with engine.connect() as connection:
        loading = connection.scalar(select(func.count()).where(files.c.state.in_(("waiting", "parsed"))))
        first = connection.scalar(select(func.min(files.c.finished_at)).where(files.c.state == "done"))
        if loading or first is None or Decisions.read(settings.models).hold:
            return False
        new_files = abs(_files_loaded(connection) - last.files)  # there are fewer after a restore
        waited = abs(now(connection) - (last.began or first))
        corrected = _last_correction(connection) != last.correction
    news = new_files or corrected or (settings.home / "sources").is_dir()
    return bool(0 < plan.files <= new_files or (news and 0 < plan.days * _DAY <= waited))


def _files_loaded(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(files.c.state == "done")).scalar_one()


def _last_correction(connection: Connection) -> int:
    return connection.scalar(select(func.max(corrections.c.id))) or 0


def learn(settings: Settings, plan: Plan | None = None, report: Callable[[str], None] = log.info) -> Outcome:
    engine = open_index(settings)
    try:
        with FileLock(settings.models / "learning", blocking=False):
            return _recorded_round(settings, engine, plan, report)
    except Timeout:
        raise GenewireError("another round of learning is running") from None
    finally:
        engine.dispose()


def _recorded_round(settings: Settings, engine: Engine, plan: Plan | None, report: Callable[[str], None]) -> Outcome:
    """The attempt is recorded before anything can fail, so that a failing round is not repeated at once."""
    with engine.connect() as connection:
        record = replace(
            LastRound.read(settings.models),
            began=now(connection),
            files=_files_loaded(connection),
            correction=_last_correction(connection),
        )
    record.write(settings.models)

    from genewire.learning.rounds import run_round
    from genewire.lexicon.gene_sources import Sources
    from genewire.models.model_store import ModelStore

    store, sources = ModelStore(settings.models), Sources(settings.home / "sources")
    try:
        outcome = run_round(engine, store, sources, plan or Plan.from_env(), report)
    except Exception as error:
        replace(record, outcome=Outcome("failed", reason=printable(str(error)))).write(settings.models)
        raise
    replace(record, outcome=outcome).write(settings.models)
    with engine.connect() as connection:
        store.prune(in_use=versions_in_use(connection))
    return outcome
