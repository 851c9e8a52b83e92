"""The keys that are tried for one name of a disease or chemical, from the whole name down to its parts."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from genewire.lexicon.mesh_keys import meaning_key, spelling_key, stems
from genewire.lexicon.mesh_types import DISEASE

_CACHED = 1 << 15
_MOST_STEMS = 8
_MOST_MEMBERS = 8
_SHORTEST_ENDING = 4
_PREFIX_LENGTHS = range(2, 10)
_DISEASE, _NEOPLASM = stems("disease neoplasm")
_TUMOUR = re.compile(r"omas?\b|cancer|tumou?r|neoplas|malignan", re.IGNORECASE)
_CONJUNCTION = re.compile(r",? (?:and/or|and|or) |, |(?<=[a-z]{3})/(?=[a-z]{3})")


class Route(IntEnum):
    """How a candidate was reached. The first three are by the whole name."""

    SPELLING = 0
    MEANING = 1
    SHORT_FORM = 2
    MEMBER = 3
    HEAD = 4
    PART = 5
    SIMILAR = 6
    SITE = 7
    """The diseases or the neoplasms of an organ that the name has."""
    ENDING = 8
    """Of a compound word, as "macrothrombocytopenia" ends in "thrombocytopenia"."""


class Lookup(NamedTuple):
    key: int
    route: Route
    share: float = 1
    """How much of the name the key stands for."""


@lru_cache(maxsize=_CACHED)
def whole_keys(type_code: int, name: str) -> tuple[int, int, int]:
    """By spelling and by meaning; and the number of stems."""
    own = stems(name)
    return spelling_key(type_code, name), meaning_key(type_code, own), len(own)


def members(name: str) -> Iterator[list[str]]:
    """The stems of what a coordination may list: "breast and ovarian cancer", "cleft lip and palate"."""
    listed = [own for part in _CONJUNCTION.split(name)[:_MOST_MEMBERS] if (own := stems(part))]
    if len(listed) < 2:
        return
    first, last = listed[0], listed[-1]
    yield from listed
    for member in listed[:-1]:
        yield from (member + last[cut:] for cut in range(1, len(last)))
    for member in listed[1:]:
        yield from (first[:cut] + member for cut in range(1, len(first)))


def _parts(own: list[str]) -> Iterator[tuple[list[str], Route]]:
    """Each run of stems, and the name without one of its inner stems."""
    for start in range(len(own)):
        yield from ((own[start:end], Route.PART) for end in range(start + 1, len(own)))
        if start:
            yield own[start:], Route.HEAD
        if 0 < start < len(own) - 1:
            yield own[:start] + own[start + 1 :], Route.HEAD


def _of_diseases(name: str, own: list[str]) -> Iterator[tuple[list[str], Route]]:
    sort = _NEOPLASM if _TUMOUR.search(name) else _DISEASE
    yield from (([stem, sort], Route.SITE) for stem in own if stem != sort)
    for last in own[-1:]:
        yield from (([last[cut:]], Route.ENDING) for cut in _PREFIX_LENGTHS if len(last) - cut >= _SHORTEST_ENDING)


def _respellings(name: str) -> Iterator[str]:
    """In the singular, and as the acid of a salt or the reverse."""
    for ending, other in (("s", ""), ("ic acid", "ate"), ("ate", "ic acid")):
        if name.endswith(ending):
            yield name.removesuffix(ending) + other


@lru_cache(maxsize=_CACHED)
def partial_lookups(type_code: int, name: str) -> tuple[Lookup, ...]:
    """For a name that MeSH does not list."""
    own = stems(name)[-_MOST_STEMS:]
    parts = [*_parts(own), *((member, Route.MEMBER) for member in members(name))]
    parts += _of_diseases(name, own) if type_code == DISEASE.code else ()
    lookups = [Lookup(meaning_key(type_code, set(some)), route, len(some) / len(own)) for some, route in parts]
    if type_code != DISEASE.code:
        lookups += (Lookup(spelling_key(type_code, other), Route.MEANING) for other in _respellings(name))
        lookups += (Lookup(spelling_key(type_code, word), Route.PART, len(word) / len(name)) for word in name.split())
    return tuple(lookups)
