"""Fits the adapter to curators' decisions. Where they say little, it leaves the scorer's confidence as it is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

from genewire.linking.forest_plans import CONFIDENCE, LINK, SPECIES
from genewire.numeric.features import ForestPlan, rows_of
from genewire.numeric.hashing import combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Hashes, among
from genewire.relevance.adapter import damped
from genewire.relevance.adapter_features import ADAPTER, Contenders
from genewire.training.curated_articles import Curated
from genewire.training.forest_training import Lesson, fit_forest

_OWN_PENALTY, _BORROWED_PENALTY = 30.0, 150.0
"""On the squared weight of a standardised feature: one of the adapter's own, and one of the scorer's forests'."""
_EFFECT_PENALTY = 2.0
_LEAST_SPREAD = 0.1
"""So that a feature which hardly varies is not magnified."""
_ITERATIONS = 100


class Decided(NamedTuple):
    """Some pairs, and what the curators made of them."""

    lesson: Lesson
    identities: Array
    setting: Hashes
    """Of the article and the species."""


def _plan() -> ForestPlan:
    return replace(ADAPTER, features=LINK.features | SPECIES.features | CONFIDENCE.features | ADAPTER.features)


def decided(contenders: Contenders, articles: Sequence[Curated]) -> Decided:
    """The articles must be complete, so that a gene which is not right is wrong."""
    pairs, allowed = contenders.pairs, contenders.allowed
    right = np.array([(at, gene) for at, one in enumerate(articles) for gene in one.right], np.int64).reshape(-1, 2)
    truth = among(pair_keys(pairs.article, pairs.gene_id), pair_keys(*right.T))[allowed]
    columns = rows_of(contenders.columns(list(_plan().features)), allowed)
    pmid = np.array([article.citation.pmid for article in articles], np.uint64)[pairs.article]
    setting = combine(pmid, pairs.tax_id.astype(np.int64))
    lesson = Lesson(columns, truth, np.ones(len(truth), bool), contenders.start[allowed])
    return Decided(lesson, contenders.identities()[:, allowed], setting[allowed])


def fit_adapter(some: Sequence[Decided]) -> dict[str, Array]:
    """Nothing, unless some pairs are right and some wrong."""
    lessons = [one.lesson for one in some]
    if len({truth for lesson in lessons for truth in lesson.truth.tolist()}) < 2:
        return {}
    return fit_forest(_plan(), lessons, seed=0) | _linear(some)


def _indicators(groups: Groups, rows: int) -> sparse.csr_array:
    """(rows, groups), of groups whose keys were laid end to end, `rows` at a time."""
    row = np.arange(len(groups.of_row)) % rows
    return sparse.csr_array((np.ones(len(row)), (row, groups.of_row)), (rows, len(groups)))


def _linear(some: Sequence[Decided]) -> dict[str, Array]:
    """An article's genes of one species are mostly right or wrong together.

    So each such setting gets a weight too, which is then dropped, lest one article of many genes count as many.
    """
    names, lessons = list(_plan().features), [one.lesson for one in some]
    values = np.hstack([damped(lesson.columns, names) for lesson in lessons]).T.astype(np.float64)
    mean, scale = values.mean(axis=0), 1 / np.maximum(values.std(axis=0), _LEAST_SPREAD)
    hashes = np.hstack([one.identities for one in some]).ravel()
    identities, settings = Groups(hashes), Groups(np.concatenate([one.setting for one in some]))
    dense = np.column_stack(((values - mean) * scale, np.ones(len(values))))
    effects = sparse.hstack([_indicators(groups, len(values)) for groups in (identities, settings)], "csr")
    penalties = [_OWN_PENALTY if name in ADAPTER.features else _BORROWED_PENALTY for name in names]
    penalties += [_OWN_PENALTY, *[_EFFECT_PENALTY] * effects.shape[1]]

    start = np.concatenate([lesson.start for lesson in lessons if lesson.start is not None])
    fitted = _logistic(dense, effects, np.array(penalties), start, np.concatenate([one.truth for one in lessons]))
    weights, bias, of_identities, _ = np.split(fitted, np.cumsum([len(names), 1, len(identities)]))
    return {
        "adapter.weights": weights * scale,
        "adapter.bias": bias - (weights * scale * mean).sum(),
        "adapter.ranges": np.array((values.min(axis=0), values.max(axis=0)), np.float32),
        "adapter.identities": hashes[identities.first],
        "adapter.effects": of_identities,
    }


def _logistic(dense: Array, effects: sparse.csr_array, penalties: Floats, start: Floats, truth: Array) -> Array:
    """The weights of the columns of both tables, in a ridge regression that begins from the log odds `start`."""

    def loss(weights: Array) -> tuple[float, Array]:
        of_dense, of_effects = np.split(weights, [dense.shape[1]])
        odds = start + dense @ of_dense + effects @ of_effects
        residual = expit(odds) - truth
        total = (np.logaddexp(0, odds) - truth * odds).sum() + (penalties * weights**2).sum() / 2
        return total, np.concatenate((residual @ dense, residual @ effects)) + penalties * weights

    with threadpool_limits(1):
        fitted = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    return np.asarray(fitted.x)
