"""How a feature is declared: once, as a function from a table to one number for each row.

    @MEANING_FEATURES.declare(LINK, direction=RAISES)
    def fit_margin(meanings: Meanings) -> Array: ...

The function's name is the feature's name, in stored forests and in the ablation.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Generic, TypeVar

from genewire.numeric.ragged import Array

Table = TypeVar("Table")
Feature = Callable[[Table], Array]
Columns = dict[str, Array]
"""The values of some features, by name."""


class Direction(IntEnum):
    """Which way a higher value may move a forest's probability. The corpora are too small to be trusted with it."""

    LOWERS = -1
    EITHER = 0
    RAISES = 1


LOWERS, EITHER, RAISES = Direction


@dataclass(frozen=True)
class ForestPlan:
    """A forest that is to be trained, and the features that have been declared for it."""

    name: str
    trees: int
    learning_rate: float = 0.08
    features: dict[str, Direction] = field(default_factory=dict)

    def without(self, names: Collection[str]) -> "ForestPlan":
        return replace(self, features={name: way for name, way in self.features.items() if name not in names})


class FeatureSet(Generic[Table]):
    """The features of one kind of table."""

    def __init__(self) -> None:
        self.functions: dict[str, Feature[Table]] = {}

    def declare(
        self, *forests: ForestPlan, direction: Direction = EITHER
    ) -> Callable[[Feature[Table]], Feature[Table]]:
        def declared(function: Feature[Table]) -> Feature[Table]:
            for forest in forests:
                if function.__name__ in forest.features:
                    raise ValueError(f"the {forest.name} forest already has a feature {function.__name__}")
                forest.features[function.__name__] = direction
            self.functions[function.__name__] = function
            return function

        return declared

    def columns(self, table: Table) -> Columns:
        return {name: function(table) for name, function in self.functions.items()}


def rows_of(columns: Columns, rows: Array) -> Columns:
    return {name: values[rows] for name, values in columns.items()}
