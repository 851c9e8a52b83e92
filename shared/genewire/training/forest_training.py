"""Fits boosted trees with LightGBM, and lays them out for `genewire.numeric.forests`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from genewire.errors import GenewireError
from genewire.evaluation.measures import Counts, Curve
from genewire.numeric.features import Columns, ForestPlan, rows_of
from genewire.numeric.forests import BRANCHES, DEPTH, Forest, matrix
from genewire.numeric.ragged import Array, Flags, Floats

if TYPE_CHECKING:
    from lightgbm import Booster

_PARAMETERS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "min_data_in_leaf": 30,
    "lambda_l2": 5.0,
    "feature_fraction_bynode": 0.4,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}
_THRESHOLDS = [percent / 100 for percent in range(20, 81, 5)]


class Lesson(NamedTuple):
    """Rows for a forest to learn from, or to be tried on."""

    columns: Columns
    truth: Flags
    known: Flags
    """Whether each row's truth can be relied on. Only those are learnt."""
    start: Floats | None = None
    """The log odds of each row, if the forest is only to learn what to add to them."""


def fit_booster(plan: ForestPlan, lessons: Sequence[Lesson], seed: int) -> "Booster":
    try:
        import lightgbm
    except OSError as error:
        raise GenewireError(
            "training needs the OpenMP library, without which LightGBM cannot be loaded: "
            "run `brew install libomp` on macOS, or `apt install libgomp1` on Debian and Ubuntu"
        ) from error
    truth = np.concatenate([lesson.truth[lesson.known] for lesson in lessons])
    if truth.all() or not truth.any():
        raise GenewireError(f"too little training data: the {plan.name} model needs both right and wrong examples")
    values = np.hstack([matrix(rows_of(lesson.columns, lesson.known), list(plan.features)) for lesson in lessons])
    directions = list(map(int, plan.features.values()))
    parameters = _PARAMETERS | {"learning_rate": plan.learning_rate, "monotone_constraints": directions, "seed": seed}
    starts = [lesson.start[lesson.known] for lesson in lessons if lesson.start is not None]
    dataset = lightgbm.Dataset(values.T, truth, init_score=np.concatenate(starts) if starts else None)
    return lightgbm.train(parameters, dataset, plan.trees)


def _lay_out(node: dict[str, Any], at: int, feature: Array, threshold: Array, leaf: Array) -> None:
    """A leaf above the last level is reached by always going left."""
    if at >= BRANCHES:
        leaf[at - BRANCHES] = node["leaf_value"]
    elif "leaf_value" in node:
        _lay_out(node, 2 * at + 1, feature, threshold, leaf)
    else:
        rounded = np.float32(node["threshold"])
        feature[at] = node["split_feature"]
        threshold[at] = np.nextafter(rounded, -np.inf) if float(rounded) > node["threshold"] else rounded
        _lay_out(node["left_child"], 2 * at + 1, feature, threshold, leaf)
        _lay_out(node["right_child"], 2 * at + 2, feature, threshold, leaf)


def fit_forest(plan: ForestPlan, lessons: Sequence[Lesson], seed: int) -> dict[str, Array]:
    trees = fit_booster(plan, lessons, seed).dump_model()["tree_info"]
    feature = np.zeros((len(trees), BRANCHES), np.uint8)
    threshold = np.full((len(trees), BRANCHES), np.inf, np.float32)
    leaf = np.zeros((len(trees), BRANCHES + 1), np.float32)
    for at, tree in enumerate(trees):
        _lay_out(tree["tree_structure"], 0, feature[at], threshold[at], leaf[at])
    parts = {"names": np.array(list(plan.features)), "feature": feature, "threshold": threshold, "leaf": leaf}
    return {f"{plan.name}.{part}": values for part, values in parts.items()}


def cross_fit(plan: ForestPlan, folds: Sequence[Lesson], seed: int) -> tuple[dict[str, Array], list[Array]]:
    """A forest of all the folds, and each fold's probabilities by a forest of the others."""
    unseen = [Forest(fit_forest(plan, [other for other in folds if other is not fold], seed), plan) for fold in folds]
    probabilities = [forest.probability(fold.columns) for forest, fold in zip(unseen, folds, strict=True)]
    return fit_forest(plan, folds, seed), probabilities


class Judged(NamedTuple):
    """What cross-validation claims, and what there was to find."""

    probability: Floats
    right: Flags
    claimed_in: Array
    """The PMID of each claim's article."""
    wanted_in: Array
    """That of each thing to find."""

    @classmethod
    def joined(cls, parts: Sequence["Judged"]) -> "Judged":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def rates(self, threshold: float) -> dict[str, float]:
        claimed, total = self.right[self.probability >= threshold], len(self.wanted_in)
        hits = int(claimed.sum())
        counts = Counts(hits, false=len(claimed) - hits, missed=total - hits)
        return counts.rates() | {"average_precision": Curve(self.probability, self.right, total).average_precision()}


def best_threshold(judged: Callable[[float], Judged], slack: float) -> float:
    """The highest threshold whose F1 is within `slack` of the best."""
    f1 = {threshold: judged(threshold).rates(threshold)["f1"] for threshold in _THRESHOLDS}
    return max(threshold for threshold in f1 if f1[threshold] >= max(f1.values()) - slack)
