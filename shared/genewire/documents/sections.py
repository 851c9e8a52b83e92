"""The sections of an article, and which of them name each concept."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from genewire.documents.annotations import Annotations
from genewire.documents.document import SECTIONS, Document
from genewire.numeric.pairs import pair_keys

_BITS = {name: 1 << place for place, name in enumerate(SECTIONS)}
"""The index stores these."""
_OPENING = _BITS["title"] | _BITS["abstract"]
"""The sections that a citation has too."""

Outline = Sequence[tuple[int, int]]
"""The offset of each passage of a document, and the bit of its section."""


def section_bits(names: Iterable[str]) -> int:
    return sum({_BITS[name] for name in names})


@cache
def section_names(bits: int) -> tuple[str, ...]:
    return tuple(name for name, bit in _BITS.items() if bits & bit)


def is_body_only(bits: Any) -> Any:
    """For one assignment's bits, or for an array of them. An assignment that no section names is not."""
    return (bits != 0) & (bits & _OPENING == 0)


def outline_of(document: Document) -> Outline:
    if not document.body:
        return (0, _BITS["title"]), (len(document.title) + 1, _BITS["abstract"])
    return [(passage.start, _BITS.get(passage.section, _BITS["other"])) for passage in document.passages]


def assignment_sections(annotations: Annotations, outlines: Sequence[Outline]) -> NDArray[np.int16]:
    """For each assignment, the bits of the sections that name its concept. There is an outline for each article."""
    starts, bits = np.fromiter(chain.from_iterable(chain.from_iterable(outlines)), np.int64).reshape(-1, 2).T
    owners = np.arange(len(outlines)).repeat([len(outline) for outline in outlines])
    linked = annotations.links["mention"]
    places = pair_keys(annotations.mentions["article"][linked], annotations.mentions["start"][linked])
    passages = pair_keys(owners, starts).searchsorted(places, "right") - 1
    sections = np.zeros(len(annotations.assignments), np.int16)
    np.bitwise_or.at(sections, annotations.assignment_of_links(), bits[passages].astype(np.int16))
    return sections
