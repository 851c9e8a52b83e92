"""Fits boosted trees with scikit-learn, and lays them out for `genewire.numeric.forests`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

from genewire.errors import GenewireError
from genewire.numeric.forests import BRANCHES, DEPTH, Columns, matrix
from genewire.numeric.ragged import Array

_RATE = 0.08

# Features that may only raise, or only lower, a probability: the corpora are small and noisy.
_RAISING = {
    *("fit", "own fit", "own fit margin", "fit margin", "partner's fit margin", "promise", "promise margin", "fame"),
    *("fame margin", "annotated share", "linked share", "linked margin", "other names", "lift", "lift margin"),
    *(
        "name's words",
        "name's words margin",
        "all names' words",
        "all names' words margin",
        "same case",
        "prefix",
        "orthologs' share",
    ),
    *("species named", "species' signs", "species in title", "species' share", "species' prior", "species' case"),
    *("species just before", "species nearby", "species last named", "species' share of last named"),
    *("species in the sentence", "species' annotated prior", "is a gene", "mean is a gene", "best link", "all links"),
}
_LOWERING = {
    *("other species", "other species named", "other species in title", "other species just before", "is a family"),
    *("other species nearby", "other species last named", "other species in the sentence", "outside species"),
    *("outside share", "outside prior", "outside annotated prior", "ortholog's case", "rival"),
}


def booster(*, trees: int, seed: int, rate: float = _RATE) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=trees, max_depth=DEPTH, learning_rate=rate, min_samples_leaf=30, l2_regularization=5.0,
        max_features=0.4, early_stopping=False, random_state=seed,
    )  # fmt: skip


def fit_forest(
    name: str, columns: Columns, truth: Array, *, trees: int, seed: int, rate: float = _RATE
) -> dict[str, Array]:
    if truth.all() or not truth.any():
        raise GenewireError(f"too little training data: the {name} model needs both right and wrong examples")
    names = list(columns)
    directions = [(name in _RAISING) - (name in _LOWERING) for name in names]
    with threadpool_limits(1):
        fitted = (
            booster(trees=trees, seed=seed, rate=rate)
            .set_params(monotonic_cst=directions)
            .fit(matrix(columns, names).T, truth)
        )
    feature = np.zeros((trees, BRANCHES), np.uint8)
    threshold = np.full((trees, BRANCHES), np.inf, np.float32)
    leaf = np.zeros((trees, BRANCHES + 1), np.float32)
    for tree, (predictor,) in enumerate(fitted._predictors):
        pending = [(0, predictor.nodes[0])]
        while pending:
            at, node = pending.pop()
            if at >= BRANCHES:
                leaf[tree, at - BRANCHES] = node["value"]
            elif node["is_leaf"]:
                pending.append((2 * at + 1, node))
            else:
                rounded = np.float32(node["num_threshold"])
                feature[tree, at] = node["feature_idx"]
                threshold[tree, at] = np.nextafter(rounded, -np.inf) if rounded > node["num_threshold"] else rounded
                pending += [(2 * at + 1, predictor.nodes[node["left"]]), (2 * at + 2, predictor.nodes[node["right"]])]
    leaf[0] += fitted._baseline_prediction.item()
    parts = {"names": np.array(names), "feature": feature, "threshold": threshold, "leaf": leaf}
    return {f"{name}.{part}": values for part, values in parts.items()}


def stacked(parts: Sequence[Columns]) -> dict[str, Array]:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


class Judged(NamedTuple):
    probability: Array
    right: Array
    total: int
    """How many things there were to find."""

    def rates(self, threshold: float) -> dict[str, float]:
        ranked = self.right[(-self.probability).argsort(kind="stable")]
        claimed, total = int((self.probability >= threshold).sum()), max(self.total, 1)
        hits = ranked[:claimed].sum()
        return {
            "precision": hits / max(claimed, 1),
            "recall": hits / total,
            "f1": 2 * hits / (claimed + total),
            "average_precision": (ranked.cumsum() / np.arange(1, len(ranked) + 1))[ranked].sum() / total,
        }


def best_threshold(judged: Callable[[float], Judged], slack: float) -> tuple[float, dict[str, float]]:
    """The highest threshold whose F1 is within `slack` of the best, and its rates."""
    rates = {percent / 100: judged(percent / 100).rates(percent / 100) for percent in range(20, 81, 5)}
    enough = max(found["f1"] for found in rates.values()) - slack
    best = max(threshold for threshold, found in rates.items() if found["f1"] >= enough)
    return best, {name: round(float(value), 4) for name, value in rates[best].items()}
