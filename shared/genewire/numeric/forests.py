"""Applies gradient-boosted trees that are stored as complete binary trees."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from genewire.numeric.features import Columns, ForestPlan
from genewire.numeric.hashing import frozen
from genewire.numeric.instructions import prefetch
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.lanes import LINE, filled, first_on_a_line, load, plus, store, where_above
from genewire.numeric.ragged import Array

DEPTH = 5
BRANCHES = 2**DEPTH - 1
_ONE = np.array(1, np.float32)
_BLOCK = 32
_ROWS = (0,) * _BLOCK
"""A lane for each row of a block."""


class _Trees(NamedTuple):
    """A row for each tree. Node `n` has the children `2n + 1` and `2n + 2`, and the leaves follow the branches."""

    feature: Array
    threshold: Array
    leaf: Array


Subtree = Callable[[Array, _Trees, int, int], Any]
"""From a block of values, a tree and one of its nodes to the leaf that each row reaches from there."""


def matrix(columns: Columns, names: list[str]) -> Array:
    """(features, rows)"""
    return np.concatenate([columns[name] for name in names], dtype=np.float32).reshape(len(names), -1)


@inlined
def _leaves(block: Array, trees: _Trees, tree: int, node: int) -> Any:
    return filled(trees.leaf[tree, node - BRANCHES], _ROWS)


def _of_depth(depth: int) -> Subtree:
    """A kernel cannot inline a recursion, so each level of a tree has a function of its own."""
    below = _of_depth(depth - 1) if depth > 1 else _leaves

    @inlined
    def subtree(block: Array, trees: _Trees, tree: int, node: int) -> Any:
        left, right = below(block, trees, tree, 2 * node + 1), below(block, trees, tree, 2 * node + 2)
        values = load(block, trees.feature[tree, node] * _BLOCK, _ROWS)
        return where_above(values, filled(trees.threshold[tree, node], _ROWS), right, left)

    return subtree


_whole_tree = _of_depth(DEPTH)


@in_place
def _log_odds(values: Array, trees: _Trees, room: Array, totals: Array) -> None:
    """`values` is (features, rows). Every branch is taken for a block of rows at once, which beats walking each."""
    (features, rows), block = values.shape, room[first_on_a_line(room) :]
    for first in range(0, rows, _BLOCK):
        for feature in range(features):
            if first + _BLOCK <= rows:
                store(block, feature * _BLOCK, load(values, feature * rows + first, _ROWS))
                prefetch(values, feature * rows + first + 2 * _BLOCK)
            else:
                for row in range(first, rows):
                    block[feature * _BLOCK + row - first] = values[feature, row]
        total = filled(0, _ROWS)
        for tree in range(len(trees.leaf)):
            total = plus(total, _whole_tree(block, trees, tree, 0))
        store(totals, first, total)


class Forest:
    """Takes its features by name, so that a stored forest outlives the addition of new ones."""

    def __init__(self, arrays: Mapping[str, Array], plan: ForestPlan) -> None:
        self.features: list[str] = arrays[f"{plan.name}.names"].tolist()
        self._trees = _Trees(*(frozen(arrays[f"{plan.name}.{part}"]) for part in _Trees._fields))

    @classmethod
    def if_trained(cls, arrays: Mapping[str, Array], plan: ForestPlan) -> "Forest | None":
        return cls(arrays, plan) if f"{plan.name}.leaf" in arrays else None

    def probability(self, columns: Columns, rows: Array | None = None) -> Array:
        values = matrix(columns, self.features)
        return self.probability_of(values if rows is None else values.take(rows, axis=1))

    def probability_of(self, values: Array) -> Array:
        """From the `matrix` of its features."""
        room = np.empty(len(values) * _BLOCK + LINE, np.float32)
        log_odds = np.empty(values.shape[1] + _BLOCK, np.float32)
        _log_odds(values, self._trees, room, log_odds)
        probability: Array = _ONE / (_ONE + np.exp(-log_odds[:-_BLOCK]))
        return probability
