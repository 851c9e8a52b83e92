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


_SHORT = np.dtype("<u2")
_SHORT_MENTION = np.dtype(
    [("version", "u1"), ("start", _SHORT), ("end", _SHORT), ("type", "u1"), ("probability", "<f4")]
)
_SHORT_LINK = np.dtype([("mention", _SHORT), ("assignment", _SHORT)])
_FIRST_ASSIGNMENT = np.dtype([("version", "<i4"), ("concept", "<i4"), *ASSIGNMENT.descr[2:]])
_LAYOUTS = (
    _Layout(np.dtype("<i4,<i4,<i4,u1,<f4"), np.dtype("<i4,<i4"), _FIRST_ASSIGNMENT),
    _Layout(_versioned(MENTION), LINK, _versioned(ASSIGNMENT)),
    _Layout(_SHORT_MENTION, _SHORT_LINK, _versioned(ASSIGNMENT)),
)
"""By version. Index revision 0001 wrote the first, in which every concept is a gene."""
_WIDE, _NARROW = 1, 2
"""All but the longest texts fit the narrow layout. There a link has its assignment's position in place of a concept."""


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
    mentions, links, assignments = annotations.mentions, annotations.links.copy(), annotations.assignments
    linked = mentions["article"][links["mention"]]
    bounds = [
        owner.searchsorted(np.arange(count + 1)) for owner in (mentions["article"], linked, assignments["article"])
    ]
    links["mention"] -= bounds[0][linked]
    short_links = links.copy()
    short_links["concept"] = annotations.assignment_of_links() - bounds[2][linked]
    packed = _pack(_NARROW, (mentions, short_links, assignments), bounds)

    most = np.iinfo(_SHORT).max
    too_many = np.maximum(short_links["mention"], short_links["concept"]) > most
    if too_large := {*mentions["article"][mentions["end"] > most].tolist(), *linked[too_many].tolist()}:
        wide = _pack(_WIDE, (mentions, links, assignments), bounds)
        return [wide[article] if article in too_large else packed[article] for article in range(count)]
    return packed


def unpack_annotations(rows: Sequence[Any]) -> Annotations:
    """The annotations of a batch, from anything that has the columns `mentions`, `links` and `assignments`."""
    versions = np.array([(row.mentions or row.assignments or [_NARROW])[0] for row in rows], np.uint8)
    mentions, mentions["article"] = _join(rows, versions, "mentions", MENTION)
    assignments, assignments["article"] = _join(rows, versions, "assignments", ASSIGNMENT)
    links, linked = _join(rows, versions, "links", LINK)
    links["mention"] += mentions["article"].searchsorted(linked)
    is_short = versions[linked] == _NARROW
    assignment = assignments["article"].searchsorted(linked[is_short]) + links["concept"][is_short]
    links["concept"][is_short] = assignments["concept"][assignment]
    return Annotations(mentions, links, assignments)


def unpack_assignments(blob: bytes) -> list[Scores]:
    return list(map(Scores._make, np.frombuffer(blob, _LAYOUTS[blob[0]].assignments).tolist())) if blob else []


def concept_numbers(blob: bytes) -> list[int]:
    """Those of a blob of assignments."""
    return np.frombuffer(blob, _LAYOUTS[blob[0]].assignments)["concept"].tolist() if blob else []


def _pack(version: int, tables: Sequence[Table], bounds: Sequence[NDArray[np.intp]]) -> list[Packed]:
    mentions, links, assignments = (table.astype(dtype) for table, dtype in zip(tables, _LAYOUTS[version], strict=True))
    mentions["version"] = assignments["version"] = version
    return list(map(Packed, *map(_cut, (mentions, links, assignments), bounds)))


def _cut(array: Table, bounds: NDArray[np.intp]) -> list[bytes]:
    raw = array.tobytes()
    return [raw[start:end] for start, end in pairwise((bounds * array.itemsize).tolist())]


def _join(
    rows: Sequence[Any], versions: NDArray[np.uint8], column: str, dtype: np.dtype[np.void]
) -> tuple[Table, NDArray[np.intp]]:
    """What one column's blobs hold, in order, and the row that each entry is from."""
    tables, owners = [np.zeros(0, dtype)], [np.zeros(0, np.intp)]
    for version in set(versions.tolist()):
        (articles,) = (versions == version).nonzero()
        blobs = [getattr(rows[article], column) for article in articles.tolist()]
        stored = getattr(_LAYOUTS[version], column)
        tables.append(np.frombuffer(b"".join(blobs), stored).astype(dtype))
        owners.append(articles.repeat([len(blob) // stored.itemsize for blob in blobs]))
    if len(tables) <= 2:
        return tables[-1], owners[-1]
    owner = np.concatenate(owners)
    order = owner.argsort(kind="stable")
    return np.concatenate(tables)[order], owner[order]
