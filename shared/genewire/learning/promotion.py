"""The one way in which a stored version comes to serve: training, learning, switching and upgrading all end here."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from genewire.learning.round_outcome import Outcome
from genewire.models import starter
from genewire.models.model_store import ModelStore

if TYPE_CHECKING:
    from genewire.learning.check_evidence import Evidence


def promote(
    store: ModelStore,
    version: str,
    evidence: Callable[[], "Evidence"],
    *,
    expected: str | None = None,
    force: bool = False,
) -> Outcome:
    """Make a version current if it passes the check. `expected` is the version that it was built on."""
    current, candidate = store.current(), store.open(version, thorough=True)
    if candidate.version == current.version:
        return Outcome("done", current.version)
    if obstacle := store.decisions().pin_against(candidate.version):
        return Outcome("refused", candidate.version, obstacle)
    if force:
        return Outcome("done", store.switch(version, expected=expected))

    from genewire.learning.model_check import check

    baseline = store.baseline()
    verdict = check(current, candidate, evidence(), baseline)
    if verdict.faults:
        reason = "; ".join(verdict.faults)
        store.note_refusal(candidate.version, reason)
        return Outcome("refused", candidate.version, reason, verdict.measures)
    kept = None if verdict.better or candidate.version == starter.version() else baseline.version
    store.switch(version, expected=expected or current.version, baseline=kept)
    return Outcome("done", candidate.version, measures=verdict.measures)
