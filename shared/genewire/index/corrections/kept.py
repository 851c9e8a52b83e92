"""The column `corrected` of a citation: what the model said of it, and which concepts the corrections decide.

It is NULL unless a correction bears on the citation. It is a stored format: MessagePack, in the order of the fields.
"""

from typing import Any

import msgspec

from genewire.index.annotation_blobs import Packed


class Kept(msgspec.Struct, array_like=True, frozen=True):
    uncorrected: Packed
    curated: list[int]
    """The numbers of the concepts that the article has, or lacks, because of a correction."""


_decode = msgspec.msgpack.Decoder(Kept).decode


def pack_kept(uncorrected: Packed, curated: set[int]) -> bytes:
    return msgspec.msgpack.encode(Kept(uncorrected, sorted(curated)))


def uncorrected(row: Any) -> Packed:
    """The model's own annotations, from anything that has the three columns of annotations and `corrected`."""
    return _decode(row.corrected).uncorrected if row.corrected else Packed(row.mentions, row.links, row.assignments)


def curated_concepts(corrected: bytes | None) -> list[int]:
    return _decode(corrected).curated if corrected else []
