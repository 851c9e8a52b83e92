"""Probabilities on the scale on which evidence adds up."""

import numpy as np

from genewire.numeric.ragged import Array, Floats

_MOST_DOUBT = 0.01


def log_odds(probability: Floats, doubt: float = _MOST_DOUBT) -> Array:
    """Nothing is taken for certain, so that it can still be moved."""
    probability = probability.astype(np.float64).clip(doubt, 1 - doubt)
    return np.asarray(np.log(probability / (1 - probability)))
