"""Two numbers as one key, so that pairs can be sorted, grouped and looked up like single numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_SECONDS = np.array(2**32)
_SECOND_BITS, _SECOND = np.array(32), np.array(2**32 - 1)


def pair_keys(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    """Keys sort as their pairs do. Neither number is negative, and both fit in 32 bits."""
    keys: NDArray[Any] = first * _SECONDS + second
    return keys


def unpair(keys: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return keys >> _SECOND_BITS, keys & _SECOND
