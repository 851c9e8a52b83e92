"""Moves the scorer's confidence toward what curators decide.

A linear model and a forest each say how far the log odds should move, and their mean is taken. The linear model also
has a weight for each gene that curators have decided on, and for each of its names.
"""

import numpy as np

from genewire.lexicon.usage import Usage
from genewire.numeric.arrays import Arrays
from genewire.numeric.features import Columns
from genewire.numeric.forests import Forest, matrix
from genewire.numeric.ragged import Array, Floats, positions, take
from genewire.relevance.adapter_features import ADAPTER, Contenders
from genewire.relevance.odds import log_odds

_ROUNDING = 1e-6


def adapter_arrays(taught: Arrays) -> dict[str, Array]:
    """Those of a taught part that are its adapter's; none if it has none."""
    return {name: values for name, values in taught.items() if name.startswith(f"{ADAPTER.name}.")}


def damped(columns: Columns, names: list[str]) -> Array:
    """(features, rows), with counts on a logarithmic scale."""
    return np.arcsinh(matrix(columns, names))


class Adapter:
    def __init__(self, taught: Arrays) -> None:
        self.usage = Usage(taught)
        self._forest = Forest(taught, ADAPTER)
        self._weights, self._bias = taught["adapter.weights"], taught["adapter.bias"]
        self._lowest, self._highest = taught["adapter.ranges"][:, :, None]
        """Of each feature in the curated articles. Articles of another kind are not moved further than those were."""
        self._identities, self._effects = taught["adapter.identities"], taught["adapter.effects"]

    @classmethod
    def if_trained(cls, taught: Arrays) -> "Adapter | None":
        return cls(taught) if adapter_arrays(taught) else None

    def confidence(self, contenders: Contenders) -> Floats:
        columns = contenders.columns(self._forest.features)
        by_forest = log_odds(self._forest.probability(columns), _ROUNDING)
        values = damped(columns, self._forest.features).clip(self._lowest, self._highest)
        by_weights = (values * self._weights[:, None]).sum(axis=0) + self._bias
        for hashes in contenders.identities():
            by_weights += take(self._effects, positions(self._identities, hashes))
        moved = contenders.start + (by_forest + by_weights) / 2
        return np.asarray(contenders.allowed / (1 + np.exp(-moved)), np.float32)
