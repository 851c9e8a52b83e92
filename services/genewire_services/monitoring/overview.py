"""The whole pipeline as metrics, read afresh from SQL, the model store and the disk at each scrape."""

import math
import shutil
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, product
from typing import Any

import structlog
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Connection, Engine, func, select

from genewire.errors import GenewireError
from genewire.index.database import now
from genewire.index.jobs import STAGES
from genewire.index.schema import files, jobs, set_aside, workers
from genewire.index.status import stale_citations, status
from genewire.learning.curated_precision import curated_precision
from genewire.learning.round_outcome import LastRound
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.settings import Settings

MAX_MEASURES = 40
OUTCOMES = ("done", "refused", "failed")

log = structlog.get_logger(__name__)


class Overview:
    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._store = ModelStore(settings.models)

    def collect(self) -> Iterator[Metric]:
        disk = shutil.disk_usage(self._settings.home)
        yield _gauge("disk_free_bytes", "Free space under GENEWIRE_HOME.", disk.free)
        yield _gauge("disk_size_bytes", "The size of that disk.", disk.total)
        model = self._store.current()
        yield _gauges("model_info", "The current model.", "model", {model.version: 1})
        measures = dict(islice(_measures(model.manifest.quality | {"learning": None}), MAX_MEASURES))
        yield _gauges("model_quality", "The scores and sizes that its training run measured.", "measure", measures)
        yield from self._learning()
        try:
            with self._engine.connect() as connection:
                from_index = [*self._work(connection, model), *_files(connection), *_curators(connection, model)]
        except GenewireError as error:
            log.error(str(error))
            from_index = []
        yield _gauge("index_up", "Whether the database answers.", bool(from_index))
        yield from from_index

    def _work(self, connection: Connection, model: Model) -> Iterator[Metric]:
        summary = status(connection, model.cutoff, self._settings.lease_seconds, limit=0)
        yield _gauge("index_articles", "Live articles.", summary.holdings.articles)
        yield _gauge(
            "index_assignments", "Their assignments, down to the confidence floor.", summary.holdings.stored_assignments
        )
        for kind in ("citations", "assignments"):
            counts = {version: getattr(rows, kind) for version, rows in summary.models.items()}
            yield _gauges(f"model_{kind}", f"Stored {kind}, by the model that made them.", "model", counts)
        stale = stale_citations(connection, model.version)
        yield _gauge("stale_citations", "Citations that the current model has yet to tag.", stale)
        states = dict.fromkeys(("waiting", "parsed", "done", "failed"), 0) | summary.files
        yield _gauges("files", "Files by state.", "state", states)
        for name, meaning, attribute in (
            ("queue_depth", "Tasks that wait: files for parse, batches for tag and score.", "waiting"),
            ("queue_oldest_seconds", "How long the oldest of them has waited.", "oldest_seconds"),
            ("tasks_running", "Tasks that a worker holds.", "running"),
            ("live_workers", "Worker processes whose heartbeat is fresh.", "workers"),
        ):
            values = {stage: getattr(of_stage, attribute) or 0 for stage, of_stage in summary.stages.items()}
            yield _gauges(name, meaning, "stage", values)

        serving = GaugeMetricFamily("genewire_model_workers", "Live workers by model.", labels=["stage", "model"])
        live = workers.c.seen_at > now(connection) - self._settings.lease_seconds, workers.c.model.is_not(None)
        by_model = select(workers.c.stage, workers.c.model, func.count()).where(*live).group_by("stage", "model")
        for stage, model, count in connection.execute(by_model):
            serving.add_metric([stage, model], count)
        yield serving

        aside = connection.execute(select(set_aside.c.stage, func.count()).group_by("stage"))
        yield _gauges("set_aside_records", "Records set aside.", "stage", _counts(STAGES[:-1], aside))
        runs = connection.execute(select(jobs.c.state, func.count()).where(jobs.c.stage == "train").group_by("state"))
        outcomes = _counts(OUTCOMES, runs)
        yield _gauges("training_runs", "The train service's runs.", "outcome", outcomes)

    def _learning(self) -> Iterator[Metric]:
        """From the store, which records a round whether the train service or `genewire learn` ran it."""
        yield _gauge("model_held", "Whether a pin or a rollback holds the model.", bool(self._store.decisions().hold))
        last = LastRound.read(self._settings.models).outcome
        ended = {state: bool(last and last.state == state) for state in OUTCOMES}
        yield _gauges("last_learning", "1 for the way that the last round of learning ended.", "outcome", ended)
        meaning = "How the last round of learning judged the model that served and its candidate."
        scores = GaugeMetricFamily("genewire_training_score", meaning, labels=["measure", "of"])
        for measure, side in product(last.measures if last else (), ("current", "candidate")):
            scores.add_metric([measure.name, side], getattr(measure, side))
        yield scores


def _files(connection: Connection) -> Iterator[Metric]:
    done = select(*files.c["name", "arrived_at", "finished_at"]).where(files.c.state == "done").limit(1)
    if last := connection.execute(done.order_by(files.c.finished_at.desc())).first():
        latency = last.finished_at - last.arrived_at
        yield _gauge("file_latency_seconds", "From arrival to searchable, for the last file to finish.", latency)
    of_nlm = done.where(files.c.year.is_not(None))
    if newest := connection.execute(of_nlm.order_by(files.c.rank.desc(), files.c.id)).first():
        yield _gauges("newest_file_info", "The highest-numbered Medline file loaded.", "name", {newest.name: 1})
        yield _gauge("newest_file_timestamp_seconds", "When it became searchable.", newest.finished_at)


def _curators(connection: Connection, model: Model) -> Iterator[Metric]:
    curated = curated_precision(connection, model.cutoff)
    genes = {"kept": curated.kept, "rejected": curated.rejected, "missed": curated.missed}
    yield _gauges("curated_genes", "The genes of the articles that curators decided on last.", "verdict", genes)
    precision = math.nan if curated.precision is None else curated.precision
    yield _gauge("curated_precision", "Of those that the model showed, the share that they kept.", precision)


def _measures(quality: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in quality.items():
        if isinstance(value, Mapping):
            yield from _measures(value, f"{prefix}{name}.")
        elif isinstance(value, int | float):
            yield prefix + name, value


def _counts(zero_if_absent: Iterable[str], rows: Iterable[Any]) -> dict[str, int]:
    return dict.fromkeys(zero_if_absent, 0) | dict(list(rows))


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"genewire_{name}", meaning, value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"genewire_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
