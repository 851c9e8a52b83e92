"""One worker's metrics, summed over its child processes."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from genewire.documents.annotations import Table
from genewire.documents.concepts import GENE, type_codes
from genewire.models.type_taggers import types_by_code
from genewire_services.monitoring.endpoint import expose

SECONDS_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200)
SCORE_BUCKETS = {
    "ep": (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1),
    "confidence": (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1),
}


class WorkerMetrics:
    """Create one in the worker's main process, before it forks. With no address, nothing is served."""

    def __init__(self, stage: str, address: str | None) -> None:
        if address:
            self._folder = tempfile.TemporaryDirectory(prefix="genewire-metrics-")
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = self._folder.name
        # prometheus_client reads that variable once, on import.
        from prometheus_client import CollectorRegistry, Counter, Histogram, multiprocess

        def counter(name: str, meaning: str) -> Counter:
            return Counter(f"genewire_{name}", meaning, ["stage"], registry=None).labels(stage)

        self._records = counter("records", "Records that the stage has finished.")
        self._mentions = counter("mentions", "Mentions in those records.")
        self._assignments = counter("assignments", "Assignments of genes in those records.")
        by_type = Counter("genewire_concept_assignments", "Assignments of each entity type.", ["type"], registry=None)
        scored = types_by_code() if stage == "score" else {}
        self._by_type = {code: by_type.labels(kind.name) for code, kind in scored.items()}
        self._failures = counter("failures", "Tasks that ended in an error.")
        self._retries = counter("retries", "Tasks that were started again after an error or a lost worker.")
        self._seconds = Histogram(
            "genewire_batch_seconds", "Time spent on a task.", ["stage"], buckets=SECONDS_BUCKETS, registry=None
        ).labels(stage)
        # Cumulative counters stand in for histograms, which take only one value at a time.
        self._distributions = {}
        for score, bounds in SCORE_BUCKETS.items() if stage == "score" else ():
            family = Counter(f"genewire_{score}", f"Assignments whose {score} is at most `le`.", ["le"], registry=None)
            self._distributions[score] = {bound: family.labels(str(bound)) for bound in bounds}
            self._distributions[score][np.inf] = family.labels("+Inf")

        if address:
            registry = CollectorRegistry()
            multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
            expose(registry, address)

    @contextmanager
    def task(self, *, retry: bool = False) -> Iterator[None]:
        self._retries.inc(retry)
        with self._failures.count_exceptions(), self._seconds.time():
            yield

    def finished(self, records: int, mentions: int = 0, assignments: Table | None = None) -> None:
        """Call once for each batch, after the commit that records it, so that a repeated message counts nothing."""
        self._records.inc(records)
        self._mentions.inc(mentions)
        if assignments is not None:
            codes = type_codes(assignments["concept"])
            for code, of_type in self._by_type.items():
                of_type.inc(int(np.count_nonzero(codes == code)))
            genes = assignments[codes == GENE.code]
            self._assignments.inc(len(genes))
            for score, buckets in self._distributions.items():
                for bound, bucket in buckets.items():
                    bucket.inc(int(np.count_nonzero(genes[score] <= bound)))
