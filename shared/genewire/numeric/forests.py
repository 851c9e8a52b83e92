"""Applies gradient-boosted trees that are stored as complete binary trees."""

from collections.abc import Mapping

import numpy as np

from genewire.numeric.features import Columns, ForestPlan
from genewire.numeric.hashing import frozen
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array

DEPTH = 5
BRANCHES = 2**DEPTH - 1
_BLOCK = 128


def matrix(columns: Columns, names: list[str]) -> Array:
    """(features, rows)"""
    return np.concatenate([columns[name] for name in names], dtype=np.float32).reshape(len(names), -1)


@kernel
def _log_odds(values: Array, feature: Array, threshold: Array, leaf: Array) -> Array:
    """`feature` and `threshold` are (trees, BRANCHES), and node `n` has the children `2n + 1` and `2n + 2`."""
    total = np.zeros(values.shape[1], np.float32)
    for block in range(0, len(total), _BLOCK):
        rows = values[:, block : block + _BLOCK].T.copy()
        for tree in range(len(feature)):
            for row in range(len(rows)):
                node = np.uint64(0)
                for _ in range(DEPTH):
                    node += node + np.uint64(1) + np.uint64(rows[row, feature[tree, node]] > threshold[tree, node])
                total[block + row] += leaf[tree, node - np.uint64(BRANCHES)]
    return total


class Forest:
    """Takes its features by name, so that a stored forest outlives the addition of new ones."""

    def __init__(self, arrays: Mapping[str, Array], plan: ForestPlan) -> None:
        self.features: list[str] = arrays[f"{plan.name}.names"].tolist()
        self._trees = [frozen(arrays[f"{plan.name}.{part}"]) for part in ("feature", "threshold", "leaf")]

    @classmethod
    def if_trained(cls, arrays: Mapping[str, Array], plan: ForestPlan) -> "Forest | None":
        return cls(arrays, plan) if f"{plan.name}.leaf" in arrays else None

    def probability(self, columns: Columns, rows: Array | None = None) -> Array:
        values = matrix(columns, self.features)
        log_odds = _log_odds(values if rows is None else values.take(rows, axis=1), *self._trees)
        probability: Array = 1 / (1 + np.exp(-log_odds))
        return probability
