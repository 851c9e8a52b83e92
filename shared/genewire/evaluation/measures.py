"""Precision and recall, at one cutoff and at all of them, and calibration."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]

CALIBRATION_BINS = 10


@dataclass
class Counts:
    hits: int = 0
    false: int = 0
    missed: int = 0

    def rates(self) -> dict[str, float]:
        return {
            "precision": round(self.hits / max(self.hits + self.false, 1), 4),
            "recall": round(self.hits / max(self.hits + self.missed, 1), 4),
            "f1": round(2 * self.hits / max(2 * self.hits + self.false + self.missed, 1), 4),
        }


@dataclass(frozen=True)
class Point:
    cutoff: float | None
    """None where nothing is cut off, or where no cutoff gives what was asked."""
    precision: float
    recall: float


class Curve:
    """Precision and recall at each distinct score, from the highest down. A NaN score ranks below all others."""

    def __init__(self, scores: Scores, good: Flags, total: int | None = None) -> None:
        """Recall is over `total`, or else over the good items among those scored."""
        ranked = np.where(np.isnan(scores), -np.inf, scores)
        order = np.argsort(-ranked)
        ends = np.flatnonzero(np.append(ranked[order][1:] != ranked[order][:-1], len(order) > 0))
        hits = np.cumsum(good[order])[ends]
        self.cutoffs = ranked[order][ends]
        self.precision = hits / (ends + 1)
        self.recall = hits / max(int(good.sum()) if total is None else total, 1)

    def average_precision(self) -> float:
        return round(float(np.diff(self.recall, prepend=0) @ self.precision), 4)

    def at_cutoff(self, cutoff: float) -> Point:
        point = self._last(self.cutoffs >= self.cutoffs.dtype.type(cutoff))
        return Point(cutoff, point.precision, point.recall)

    def at_precision(self, precision: float) -> Point:
        """The most recall that can be had with at least this precision."""
        return self._last(self.precision >= precision)

    def _last(self, allowed: Flags) -> Point:
        if not allowed.any():
            return Point(None, 0.0, 0.0)
        at = np.flatnonzero(allowed)[-1]
        cutoff = float(self.cutoffs[at]) if np.isfinite(self.cutoffs[at]) else None
        return Point(cutoff, round(float(self.precision[at]), 4), round(float(self.recall[at]), 4))


@dataclass(frozen=True)
class Bin:
    confidence: float
    right: float
    assignments: int


def calibration(confidence: Scores, right: Flags) -> list[Bin]:
    """The mean confidence and the share that is right, in each occupied bin of equal width."""
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    members = (bins == number for number in np.unique(bins))
    return [Bin(float(confidence[m].mean()), float(right[m].mean()), int(m.sum())) for m in members]


def expected_calibration_error(bins: list[Bin]) -> float:
    gaps = sum(abs(b.confidence - b.right) * b.assignments for b in bins)
    return gaps / max(sum(b.assignments for b in bins), 1)
