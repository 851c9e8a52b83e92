"""The CRF's labels: outside, and then a begin and a continue label for each of its types."""

from collections.abc import Sequence

import numpy as np

from genewire.numeric.ragged import Array

OUTSIDE = 0

Labels = tuple[int, ...]
"""The labels' numbers. Kernels take them as a tuple, and so are compiled for that many."""


def label_names(types: Sequence[str]) -> list[str]:
    return ["outside", *(f"{place} {name}" for name in types for place in ("begin", "continue"))]


def begin_label(type_number: int) -> int:
    return 1 + 2 * type_number


def continuing(labels: Array) -> Array:
    """The label that carries on the mention of each of these."""
    following: Array = labels + labels % 2
    return following


def labelled_spans(labels: Array, offsets: Array) -> tuple[Array, Array]:
    """The first and last tokens of the mentions in a label sequence."""
    inside = labels != OUTSIDE
    continues = np.zeros(len(labels) + 1, bool)
    continues[1:-1] = inside[1:] & (labels[1:] == continuing(labels[:-1]))
    continues[offsets] = False
    return (inside & ~continues[:-1]).nonzero()[0], (inside & ~continues[1:]).nonzero()[0] + 1
