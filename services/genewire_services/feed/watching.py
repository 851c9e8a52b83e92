"""The feed as a service: round after round, with its health as metrics."""

import time
from collections.abc import Iterator
from typing import NoReturn

import structlog
from prometheus_client import CollectorRegistry, Metric
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from genewire_services.feed.follower import PROBLEM_KINDS, Follower
from genewire_services.feed.full_texts import OUTCOMES
from genewire_services.monitoring.endpoint import expose

FIRST_PAUSE_SECONDS = 60

log = structlog.get_logger(__name__)


class Watch:
    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self._problems: dict[str, str] = {}

    def run(self, interval: float, metrics_address: str | None) -> NoReturn:
        if metrics_address:
            registry = CollectorRegistry()
            registry.register(self)
            expose(registry, metrics_address)
        log.info("following", source=self._follower.source.name, interval=interval)
        pause: float = FIRST_PAUSE_SECONDS
        while True:
            started = time.monotonic()
            problems = self._follower.catch_up(started + interval).problems
            for message in problems.keys() - self._problems.keys():
                log.error(message, kind=problems[message])
            self._problems = problems
            worth_retrying = {"source", "storage", "file"}.intersection(problems.values())
            time.sleep(max(started + (min(pause, interval) if worth_retrying else interval) - time.monotonic(), 0))
            pause = min(pause * 2, interval) if worth_retrying else FIRST_PAUSE_SECONDS

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily(
            "genewire_feed_files_behind", "Listed files that the index lacks.", self._follower.behind
        )
        problems = GaugeMetricFamily("genewire_feed_problems", "What the last round found wrong.", labels=["kind"])
        for kind in PROBLEM_KINDS:
            problems.add_metric([kind], list(self._problems.values()).count(kind))
        yield problems
        if full_texts := self._follower.full_texts:
            asked = CounterMetricFamily("genewire_feed_full_texts", "Full texts asked for.", labels=["outcome"])
            for outcome in OUTCOMES:
                asked.add_metric([outcome], full_texts.outcomes[outcome])
            yield asked
