"""One citation's annotations as the three binary columns of `citations`, and back.

A blob is a little-endian array. Each mention and each assignment starts with the version of its layout, in place of
its article. A change to the arrays of `genewire.documents.annotations` needs a new version here.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations, Table


class _Layout(NamedTuple):
    mentions: np.dtype[np.void]
    links: np.dtype[np.void]
    assignments: np.dtype[np.void]


def _versioned(dtype: np.dtype[np.void]) -> np.dtype[np.void]:
    return np.dtype([("version", "u1"), *dtype.descr[1:]])


_LAYOUTS = (
    _Layout(np.dtype("<i4,<i4,<i4,u1,<f4"), np.dtype("<i4,<i4"), np.dtype("<i4,<i4,<i4,<i4,<f8,<f4,<f4")),
    _Layout(_versioned(MENTION), LINK, _versioned(ASSIGNMENT)),
)
"""By version. Index revision 0001 wrote the first, in which every concept is a gene."""
_VERSION, _CURRENT = len(_LAYOUTS) - 1, _LAYOUTS[-1]


class Packed(NamedTuple):
    mentions: bytes = b""
    links: bytes = b""
    assignments: bytes = b""


class Scores(NamedTuple):
    """One stored assignment."""

    version: int
    concept: int
    tax_id: int
    mentions: int
    ep: float
    confidence: float
    subject: float


def pack_annotations(annotations: Annotations, count: int) -> list[Packed]:
    """Cut the annotations of a batch of `count` citations into each one's own."""
    articles = annotations.mentions["article"]
    owners = articles, articles[annotations.links["mention"]], annotations.assignments["article"]
    bounds = [np.searchsorted(owner, np.arange(count + 1)) for owner in owners]
    mentions = annotations.mentions.astype(_CURRENT.mentions)
    assignments = annotations.assignments.astype(_CURRENT.assignments)
    mentions["version"] = assignments["version"] = _VERSION
    links = annotations.links.copy()
    links["mention"] -= bounds[0][owners[1]]
    return list(map(Packed, *map(_cut, (mentions, links, assignments), bounds)))


def unpack_annotations(rows: Sequence[Any]) -> Annotations:
    """The annotations of a batch, from anything that has the columns `mentions`, `links` and `assignments`."""
    blobs = list(map(_in_current_layout, rows))
    mentions, mentions["article"] = _join([blob.mentions for blob in blobs], _CURRENT.mentions, MENTION)
    links, owner = _join([blob.links for blob in blobs], _CURRENT.links, LINK)
    links["mention"] += np.searchsorted(mentions["article"], owner)
    assignments, assignments["article"] = _join([blob.assignments for blob in blobs], _CURRENT.assignments, ASSIGNMENT)
    return Annotations(mentions, links, assignments)


def unpack_assignments(blob: bytes) -> list[Scores]:
    return list(map(Scores._make, np.frombuffer(blob, _LAYOUTS[blob[0]].assignments).tolist())) if blob else []


def _in_current_layout(row: Any) -> Any:
    version = (row.mentions or row.assignments or [_VERSION])[0]
    if version == _VERSION:
        return row
    blobs = zip((row.mentions, row.links, row.assignments), _LAYOUTS[version], _CURRENT, strict=True)
    return Packed(*(np.frombuffer(blob, old).astype(new).tobytes() for blob, old, new in blobs))


def _cut(array: Table, bounds: NDArray[np.intp]) -> list[bytes]:
    raw = array.tobytes()
    return [raw[start:end] for start, end in pairwise((bounds * array.itemsize).tolist())]


def _join(blobs: list[bytes], stored: np.dtype[np.void], dtype: np.dtype[np.void]) -> tuple[Table, NDArray[np.intp]]:
    """The rows, and the blob that each is from."""
    sizes = np.array([len(blob) // stored.itemsize for blob in blobs], np.intp)
    return np.frombuffer(b"".join(blobs), stored).astype(dtype), np.arange(len(blobs)).repeat(sizes)
