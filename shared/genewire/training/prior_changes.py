"""Moves a trained species prior toward some more articles, without the articles that it was trained on."""

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from threadpoolctl import threadpool_limits

from genewire.linking.taught_evidence import PRIOR_CHANGE
from genewire.numeric.arrays import Arrays
from genewire.numeric.ragged import Array, positions
from genewire.training.prior_training import SpeciesShares

_PENALTY, _ITERATIONS, _LEAST_CHANGE = 1.0, 20, 0.005
_ANCHORS_PER_ARTICLE = 10
"""Fewer anchors count for more each."""
_WORD_ONE_IN = 2000
"""The weights of a word that is in a smaller share of the articles are not changed."""


def prior_changes(
    confidence: Arrays, name: str, shares: SpeciesShares | None, anchors: sparse.csr_array | None = None
) -> dict[str, Array]:
    """What to add to the weights of the prior `name`. `anchors` has the words of articles whose odds are to stay.

    Without them, curators who work on mice alone would make every word a sign of mice.
    """
    if not shares or f"{name}.taxa" not in confidence:
        return {}
    taxa, words = confidence[f"{name}.taxa"], shares.words
    used = (np.bincount(words.indices) > len(shares.share) // _WORD_ONE_IN).nonzero()[0]
    if anchors is not None:
        words = sparse.vstack((words, anchors), "csr")
    start = words @ confidence[f"{name}.weights"].T + confidence[f"{name}.bias"]
    wanted = softmax(start, axis=1)
    if anchored := len(wanted) - len(shares.share):
        wanted *= max(1, _ANCHORS_PER_ARTICLE * shares.share.sum() / anchored)
    wanted[: len(shares.share)] = (
        np.eye(len(taxa))[np.maximum(positions(taxa, shares.taxon), 0)] * shares.share[:, None]
    )
    weights = _softmax_ridge(words[:, used].astype(np.float64), start, wanted)

    word, species = (abs(weights) >= _LEAST_CHANGE).nonzero()
    changes = np.empty(len(word), PRIOR_CHANGE)
    changes["tax_id"], changes["bucket"], changes["weight"] = taxa[species], used[word], weights[word, species]
    return {f"{name}.changes": changes}


def _softmax_ridge(words: sparse.csr_array, start: Array, wanted: Array) -> Array:
    """(words, species): the weights of a multinomial regression that begins from the scores `start`.

    A row of `wanted` adds up to what its article counts for.
    """
    shape, counts = (words.shape[1], start.shape[1]), wanted.sum(axis=1, keepdims=True)

    def loss(flat: Array) -> tuple[float, Array]:
        logs = log_softmax(start + words @ flat.reshape(shape), axis=1)
        slope = words.T @ (counts * np.exp(logs) - wanted)
        return _PENALTY * (flat**2).sum() / 2 - (wanted * logs).sum(), slope.ravel() + _PENALTY * flat

    with threadpool_limits(1):
        fitted = minimize(loss, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
    return np.asarray(fitted.x).reshape(shape)
