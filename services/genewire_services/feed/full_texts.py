"""Fetches the full texts of indexed articles, and loads them in packages, as any own file is loaded."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import msgspec
import structlog
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Engine, select

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError, InputError
from genewire.index import fetches, jobs, schema
from genewire.index.database import writing
from genewire.index.fetches import Wanted
from genewire.ingest import local_run
from genewire.ingest.pmc_bucket import Bucket, NoBucketError
from genewire.models.model_store import ModelStore
from genewire.search.query import Query
from genewire.search.query_resolving import selection_of
from genewire.settings import Settings
from genewire.system.atomic import write_whole
from genewire_services.feed.loads import usual_options

PACKAGE_ARTICLES = 250
"""So many are asked for before those that were found are loaded. It takes about a minute."""
AHEAD = 16
"""Nothing is fetched while the workers have this many jobs on full texts."""
OUTCOMES = ("fetched", "unchanged", "absent", "failed")
_POLL_SECONDS = 0.5
_FILES = schema.files.c

Reporting = Callable[[], AbstractContextManager[None]]
"""Notes an article's fault, and lets it through only if the source should be left alone."""

log = structlog.get_logger(__name__)


class Fetched(NamedTuple):
    wanted: Wanted
    stamp: str
    text: Document


def package_folder(settings: Settings) -> Path:
    return settings.downloads / "full-texts"


@dataclass
class FullTextFeed:
    settings: Settings
    engine: Engine
    bucket: Bucket
    only: Query | None = None
    """The articles that are wanted; None for all."""
    options: TagOptions | None = None
    """None for the index's usual ones."""
    outcomes: Counter[str] = field(default_factory=Counter)
    """How many articles have had each of the OUTCOMES in this process."""

    def catch_up(self, deadline: float, reporting: Reporting) -> None:
        """Ask once for each article that is due, until `time.monotonic()` passes `deadline`."""
        self.bucket.stop_retrying_at(deadline)
        with writing(self.engine) as connection:
            fetches.want_again(connection, "failed")
        below = None
        while self._wait_for_workers(deadline):
            self._clear_packages()
            with self.engine.connect() as connection:
                if not (pmcids := fetches.due(connection, below, PACKAGE_ARTICLES, *self._chosen(connection))):
                    return
                group = fetches.wanted(connection, pmcids)
            below, arrived = pmcids[-1], list[Fetched]()
            try:
                for fetched in self._fetch_all(group, deadline, reporting):
                    arrived.append(fetched)
            except InputError:
                self._load_all(arrived)
                raise
            self._load_all(arrived)

    def _chosen(self, connection: Connection) -> list[ColumnElement[bool]]:
        if not self.only:
            return []
        selection = selection_of(connection, ModelStore(self.settings.models).current(), self.only)
        matching = select(selection.rows.c.pmid).where(*selection.conditions(connection))
        return [schema.citations.c.pmid.in_(matching)]

    def _wait_for_workers(self, deadline: float) -> bool:
        """Until they have indexed the abstracts and have room for full texts. False once the deadline has passed."""
        job, told = schema.jobs.c, False
        abstracts = job.file_id.is_not(None), job.priority != int(jobs.Priority.FULL_TEXT)
        while time.monotonic() < deadline:
            with self.engine.connect() as connection:
                has_room = jobs.count(connection, job.priority == int(jobs.Priority.FULL_TEXT)) < AHEAD
                if not self.settings.broker or (has_room and not jobs.count(connection, *abstracts)):
                    return True
            if not told:
                log.info("full texts wait for the workers")
                told = True
            time.sleep(_POLL_SECONDS)
        return False

    def _fetch_all(self, group: list[Wanted], deadline: float, reporting: Reporting) -> Iterator[Fetched]:
        for wanted in group:
            if time.monotonic() > deadline:
                return
            fetched = None
            with reporting():
                try:
                    fetched = self._fetch(wanted)
                except NoBucketError:
                    raise
                except InputError:
                    self._miss(wanted, "failed")
                    raise
            if fetched:
                yield fetched

    def _fetch(self, wanted: Wanted) -> Fetched | None:
        offer = self.bucket.offer(f"PMC{wanted.pmcid}")
        if offer and offer.stamp == wanted.stamp:
            self.outcomes["unchanged"] += 1
            with writing(self.engine) as connection:
                fetches.record_held(connection, [(wanted.pmcid, offer.stamp)], wanted.file_id)
            return None
        if not offer or not (text := self.bucket.fetch(offer)).body:  # PMC has only the front matter of some
            self._miss(wanted, "absent")
            return None
        # Where NLM's two records disagree, the PMCID alone decides, so that the text moves when one is corrected.
        pmid = wanted.pmid if offer.pmid in (None, wanted.pmid) else offer.pmcid
        return Fetched(wanted, offer.stamp, replace(text, pmid=pmid))

    def _miss(self, wanted: Wanted, outcome: str) -> None:
        self.outcomes[outcome] += 1
        with writing(self.engine) as connection:
            fetches.record_miss(connection, wanted, failed=outcome == "failed")

    def _load_all(self, arrived: list[Fetched]) -> None:
        """The text of an article from a baseline is no more news than its citation was."""
        for baseline in (False, True):
            if some := [fetched for fetched in arrived if bool(fetched.wanted.baseline) is baseline]:
                path = package_folder(self.settings) / f"pmc-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.jsonl"
                write_whole(path, (_as_line(fetched.text) for fetched in some))
                file_id = self._load(path, baseline)
                with writing(self.engine) as connection:
                    fetches.record_held(connection, [(one.wanted.pmcid, one.stamp) for one in some], file_id)
                self.outcomes["fetched"] += len(some)
                log.info("fetched full texts", file=path.name, articles=len(some))

    def _load(self, path: Path, baseline: bool) -> int:
        """Returns the load's ID."""
        options = self.options or usual_options(self.engine)
        if self.settings.broker:
            from genewire_services.workers.submitting import submit

            return submit(
                self.settings, self.engine, path, options, baseline=baseline, priority=jobs.Priority.FULL_TEXT
            )
        self.engine.dispose()
        (outcome,) = local_run.load(self.settings, [path], options, baseline=baseline)
        if outcome.error:
            raise GenewireError(outcome.error)
        with self.engine.connect() as connection:
            file_id: int = connection.execute(select(_FILES.id).where(_FILES.name == path.name)).scalar_one()
        return file_id

    def _clear_packages(self) -> None:
        """One stays while the workers may need it again."""
        with self.engine.connect() as connection:
            busy = set(connection.scalars(select(_FILES.name).where(_FILES.state.in_(("waiting", "parsed")))))
        for path in package_folder(self.settings).glob("*"):
            if path.name not in busy:
                path.unlink()


def _as_line(text: Document) -> bytes:
    """In the layout of `genewire tag --format jsonl`."""
    names = ["pmid", "title", "abstract", "year", "journal", "first_author", "doi", "pmcid", "licence", "passages"]
    names += ["publication_types", "keywords"]
    return msgspec.json.encode({name: getattr(text, name) for name in names}) + b"\n"
