"""The score service: candidates into assignments, committed to the index. It also has stale rows rescored."""

from functools import cache

from genewire.ingest.convergence import Convergence
from genewire.models import stages
from genewire_services.workers.process import Process, Service

_convergence = cache(Convergence)


def _converge(process: Process) -> None:
    _convergence(process.settings, process.engine).advance(stopping=process.stopping)


service = Service(
    "score",
    lambda process, job: process.steps.score(job),
    time_limit=900,  # it may wait its turn to write
    warm_up=lambda store: stages.warm_up(store.current()),
    chore=_converge,
)
