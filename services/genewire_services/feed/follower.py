"""Brings the index up to what a source lists."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import structlog
from sqlalchemy import Engine

from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError, InputError
from genewire.index.baseline import ImplausibleRemovalError, remove_outdated
from genewire.index.held_types import mixed_notice
from genewire.ingest import local_run
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.convergence import Convergence
from genewire.ingest.mirror import FolderMirror, Listed, StillArrivingError, WebMirror
from genewire.ingest.pmc_bucket import NoBucketError
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.system.downloads import ChecksumError, DownloadError, NotFoundError
from genewire_services.feed import plan
from genewire_services.feed.cleaning import clear_downloads, prune_models
from genewire_services.feed.full_texts import FullTextFeed
from genewire_services.feed.loads import Loads, usual_options
from genewire_services.feed.state import Seen, State

PROBLEM_KINDS = ("source", "file", "gap", "removal", "storage")
AHEAD = 8
"""At most this many updates, and as many baseline files, are fetched and not yet searchable."""
MAX_FAILURES = 3
"""After this many downloads have failed in a row, the server is left alone until the next round."""
ALWAYS_CHECKED = 3
"""The stamps of the newest updates are always asked for: a listing's times cannot show a reissue within the minute."""

log = structlog.get_logger(__name__)


@dataclass
class Round:
    """What one look at the source came to."""

    loaded: int = 0
    problems: dict[str, str] = field(default_factory=dict)
    """The kind of each, by its message."""
    tried: set[Listed] = field(default_factory=set)
    changed: dict[Listed, bool] = field(default_factory=dict)
    """For the files that the index holds, whether the source's have changed since."""
    failures: int = 0


@dataclass
class Follower:
    settings: Settings
    engine: Engine
    source: WebMirror | FolderMirror
    latest: int | None
    """How many updates a newcomer starts with. None for all."""
    options: TagOptions | None = None
    """None for the index's usual ones."""
    full_texts: FullTextFeed | None = None
    round: Round = field(default_factory=Round)
    behind: int = 0
    """How many of the wanted files were not searchable at the last look."""
    refused: dict[tuple[Listed, str], str] = field(default_factory=dict)
    """Why a file with this stamp could not be loaded here. A new process tries it again."""

    def __post_init__(self) -> None:
        self.state = State(self.engine)
        self.state.take_over(self.settings.home)
        self._convergence = Convergence(self.settings, self.engine)

    def start_at(self, first: plan.Number) -> None:
        """Under --baseline every listed file is wanted, so there it only gives up the gaps before `first`."""
        self.state.start_at(self.source.name, first)
        if self.state.baseline:
            self.state.give_up_gaps_before(first)

    def catch_up(self, deadline: float = math.inf) -> Round:
        """Load what is new until none is left, or until `deadline`, before which it also waits for the workers."""
        self.round = Round()
        with self._reporting():
            self.state = State(self.engine)
            files = self._wanted()
            while self._load_all(files, deadline):
                while math.isfinite(deadline) and time.monotonic() < deadline and any(map(self._loads().busy, files)):
                    time.sleep(1)
                files = self._wanted()
            self._conclude(files)
        with self._reporting():
            if obstacle := self._convergence.obstacle():
                raise GenewireError(obstacle)
            if not self.settings.broker:  # otherwise the score service does it
                self._convergence.advance(deadline)
            prune_models(self.settings, self.engine)
        if self.full_texts:
            self.round.failures = 0
            with self._reporting():
                self.full_texts.catch_up(deadline, self._reporting_file)
        return self.round

    def confirm_removal(self, year: int) -> int:
        if self._loaded_baseline(self._wanted(), self._loads()) != year % 100:
            raise GenewireError(f"the baseline of 20{year % 100:02} has not loaded whole, so nothing was removed")
        return self._remove_outdated(year % 100, force=True)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (GenewireError, OSError) as error:
            self.round.problems[str(error)] = "source" if isinstance(error, InputError) else "storage"

    @contextmanager
    def _reporting_file(self) -> Iterator[None]:
        """A fault of one file stops no other, unless the server seems to be down."""
        try:
            yield
        except StillArrivingError as error:
            log.debug("left for later", reason=str(error))
        except NoBucketError:
            raise
        except InputError as error:
            self.round.problems[str(error)] = "file"
            if isinstance(error, DownloadError) and not isinstance(error, ChecksumError | NotFoundError):
                self.round.failures += 1
                if self.round.failures >= MAX_FAILURES:
                    raise
        else:
            self.round.failures = 0

    @property
    def _start(self) -> plan.Number:
        return self.state.starts.get(self.source.name, plan.BEGINNING)

    def _loads(self) -> Loads:
        return Loads(self.engine)

    def _options(self) -> TagOptions:
        return self.options or usual_options(self.engine)

    def _wanted(self) -> list[Listed]:
        listing = self.source.listing(baseline=bool(self.state.baseline))
        starts = self.state.starts
        if self.latest and self.source.name not in starts:
            start = plan.starting_point(listing, self.latest, starts.values(), self._loads())
            if start:
                self.state.start_at(self.source.name, start)
        return plan.wanted(listing, self._start)

    def _load_all(self, files: list[Listed], deadline: float) -> bool:
        """False if nothing was loaded or handed over."""
        before = self.round.loaded
        self._look_for_changes(files)
        while True:
            loads = self._loads()
            self.behind = sum(not loads.done(file) for file in files)
            clear_downloads(self.settings, loads)
            due = [file for file in files if file not in self.round.tried and self._is_due(file, loads)]
            if not due:
                return self.round.loaded > before and time.monotonic() < deadline
            if self.round.tried and time.monotonic() > deadline:
                return False
            busy = [file.baseline for file in files if self.settings.broker and loads.busy(file)]
            updates, baseline = ([file for file in due if file.baseline is kind] for kind in (False, True))
            group = updates[: max(AHEAD - busy.count(False), 0)] or baseline[: max(AHEAD - busy.count(True), 0)]
            if not group:
                if time.monotonic() > deadline:
                    return False
                time.sleep(1)
            elif self.settings.broker:
                self._submit(group, loads)
            else:
                self._load_here(group, loads)

    def _is_due(self, file: Listed, loads: Loads) -> bool:
        return self.round.changed.get(file) or not (loads.done(file) or loads.busy(file))

    def _look_for_changes(self, files: list[Listed]) -> None:
        loads = self._loads()
        newest = [file for file in files if file.number and not file.baseline][-ALWAYS_CHECKED:]
        for file in files:
            load = loads.latest(file)
            if not load or loads.failure(file) or file in self.round.tried or file in self.round.changed:
                continue
            seen = self.state.seen.get(file.shown)
            self.round.changed[file] = False
            if seen and file.mark and seen.mark == file.mark and file not in newest:
                continue
            with self._reporting_file():
                stamp = self.source.stamp(file)
                if (stamp != seen.stamp) if seen else self.source.differs(file, load):
                    self.round.changed[file] = True
                else:
                    self.state.remember(file.shown, Seen(stamp, file.mark))

    def _fetch(self, group: list[Listed], loads: Loads) -> Iterator[tuple[Listed, str, Path]]:
        """Each file that arrives whole, with its stamp and its path."""
        for file in group:
            self.round.tried.add(file)
            if file.number:
                self.state.expect(file.shown)
            path = None
            with self._reporting_file():
                stamp = self.source.stamp(file)
                failure, seen = loads.failure(file), self.state.seen.get(file.shown)
                if failure and seen and seen.stamp == stamp and Path(failure.path).exists():  # or losing it was why
                    raise _failed(file, failure.error)
                if (file, stamp) in self.refused:
                    self.round.problems[self.refused[file, stamp]] = "file"
                else:
                    path = self.source.fetch(file, stamp)
            if path:
                yield file, stamp, path

    def _submit(self, group: list[Listed], loads: Loads) -> None:
        from genewire_services.workers.submitting import submit

        for file, stamp, path in self._fetch(group, loads):
            try:
                submit(self.settings, self.engine, path, self._options(), baseline=file.baseline)
            except InputError as error:
                self.round.problems[str(error)] = "file"
            else:
                self._record(file, stamp)
                log.info("handed to the workers", file=file.name)

    def _load_here(self, group: list[Listed], loads: Loads) -> None:
        fetched = {path: (file, stamp) for file, stamp, path in self._fetch(group, loads)}
        if not fetched:
            return
        options = self._options()
        self.engine.dispose()
        for outcome in local_run.load(self.settings, list(fetched), options, baseline=group[0].baseline):
            if outcome.error:
                self.round.problems[outcome.error] = "file"
                self.refused[fetched[outcome.path]] = outcome.error
            else:
                self._record(*fetched[outcome.path])
                log.info("loaded", file=outcome.path.name, records=outcome.records, deletions=outcome.deletions)

    def _record(self, file: Listed, stamp: str) -> None:
        self.round.loaded += 1
        self.state.remember(file.shown, Seen(stamp, file.mark))

    def _conclude(self, files: list[Listed]) -> None:
        loads = self._loads()
        self.behind = sum(not loads.done(file) for file in files)
        for file in files:
            if file in self.round.tried and (failure := loads.failure(file)):
                self.round.problems[str(_failed(file, failure.error))] = "file"
        if self.round.loaded:
            self._mind_mixed_types()
        for year, first, last in self._gaps(files, loads):
            span = plan.name_of(year, first) + (f" to {plan.name_of(year, last)}" if last > first else "")
            self.round.problems[f"there is a gap in the numbering: {self.source.name} lacks {span}"] = "gap"
        if (baseline := self._loaded_baseline(files, loads)) is None:
            return
        if not plan.baseline_is_complete(files, loads.numbers()):
            log.info("nothing is removed, since no update follows on the baseline's last file", year=2000 + baseline)
            return
        try:
            if removed := self._remove_outdated(baseline):
                log.info("removed what the new baseline lacks", year=2000 + baseline, citations=removed)
        except ImplausibleRemovalError as error:
            advice = f"if that is right, run `genewire follow --confirm-removal {2000 + baseline}`"
            self.round.problems[f"{error}; {advice}"] = "removal"

    def _mind_mixed_types(self) -> None:
        types = self._options().types
        with self.engine.connect() as connection:
            if notice := mixed_notice(connection, types):
                log.warning(notice)

    def _remove_outdated(self, year: int, *, force: bool = False) -> int:
        annotator = annotator_of(ModelStore(self.settings.models).current())
        return remove_outdated(self.engine, year, annotator, force=force)

    def _gaps(self, files: list[Listed], loads: Loads) -> list[tuple[int, int, int]]:
        year = plan.baseline_year(files)
        start = self._start if year is None else max(min(self._start, (year, 1)), self.state.gaps_from)
        return list(plan.gaps(files, loads.numbers(), start, self.state.once_listed()))

    def _loaded_baseline(self, files: list[Listed], loads: Loads) -> int | None:
        """The baseline's year, once all of that year's files have loaded: its updates bring what it was cut without."""
        year = plan.baseline_year(files)
        of_year = [file for file in files if file.number and file.number[0] == year]
        return year if not self._gaps(of_year, loads) and all(map(loads.done, of_year)) else None


def _failed(file: Listed, error: str) -> InputError:
    return InputError(file.name, f"failed ({error}); `genewire retry` tries it again")
