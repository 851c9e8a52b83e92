"""The keys that are tried for one name of a disease or chemical, from the whole name down to its parts."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from itertools import chain, compress, repeat
from struct import Struct
from typing import NamedTuple

import numpy as np

from genewire.lexicon.mesh_keys import (
    KEYS,
    SALT,
    key_of_spelling,
    meaning_key,
    read_name,
    spelling_key,
    stem_key,
    stems,
)
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.numeric.ragged import Array, Floats, Integers, Rows

_CACHED = 1 << 15
_MOST_STEMS = 8
_MOST_MEMBERS = 8
_SHORTEST_ENDING = 4
_RUN = 4
"""Names that share no run of so many letters have nothing in common."""
_SHORTEST_PREFIX, _LONGEST_PREFIX = 2, 9
_DISEASE, _NEOPLASM = stems("disease neoplasm")
_RESPELLINGS = ("s", ""), ("ic acid", "ate"), ("ate", "ic acid")
_ISOMER_OR_LABEL = re.compile(
    r"(?:(?:[DLRSdls]|DL|dl|\((?:[RS+±-]|\+/?-)\)|\d{1,3}[CHIPSF])-|[(\[]\d{1,3}[CHIPSF][)\]][- ]?)(?=[A-Za-z]{4})"
)
_ONLY_A_PART = re.compile(rf"{SALT}|acids?|esters?|salts?|chloride|phosphate|sulphate|hydrogen|alcohol|ether")
_SALT = re.compile(SALT, re.IGNORECASE)
_PARTS_ONLY = set(stems(_ONLY_A_PART.pattern.replace("|", " ")))
_TUMOUR = re.compile(r"omas?\b|cancer|tumou?r|neoplas|malignan")
_CONJUNCTION = re.compile(r", (?:(?:and/or|and|or) )?| (?:and/or|and|or) |/(?<=[a-z]{3}/)(?=[a-z]{3})")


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
    INDEXED = 9
    """By the headings of other articles that use the name."""


class Lookups(NamedTuple):
    """One row for each key that is tried."""

    name: Rows
    key: Integers
    route: Integers
    share: Floats
    """How much of the name it stands for."""

    @classmethod
    def of(cls, name: Rows, key: Integers, route: Route = Route.MEANING, share: Floats | None = None) -> "Lookups":
        routes, ones = np.empty(len(key), np.int64), np.empty(len(key))
        routes.fill(route)
        ones.fill(1)
        return cls(name, key, routes, ones if share is None else share)

    @classmethod
    def joined(cls, *parts: "Lookups") -> "Lookups":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


_Lookup = tuple[int, Route, float]
_LOOKUP = np.dtype([("key", np.int64), ("route", np.int64), ("share", float)])

_WHOLE = np.dtype([("spelt", "<i8"), ("meant", "<i8"), ("stems", "<i8"), ("is_list", "?")])
_pack_whole = Struct("<qqq?").pack


@lru_cache(maxsize=_CACHED)
def _whole(type_code: int, name: str) -> bytes:
    spelt, repeated = read_name(name)
    own = set(repeated)
    is_list = " and " in name or " or " in name
    return _pack_whole(key_of_spelling(type_code, spelt), meaning_key(type_code, own), len(own), is_list)


def whole_keys(type_codes: Integers, names: Sequence[str]) -> Array:
    """A record for each name: its keys as `spelt` and as `meant`, its number of `stems`, and whether it `is_list`."""
    return np.frombuffer(b"".join(map(_whole, type_codes.tolist(), names)), _WHOLE)


@lru_cache(maxsize=_CACHED)
def resembles(name: str, other: str) -> bool:
    others = " ".join(stems(other))
    return any(stem[at : at + _RUN] in others for stem in stems(name) for at in range(len(stem) - _RUN + 1))


def _members(name: str) -> Iterator[list[str]]:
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


@cache
def _parts(count: int) -> list[tuple[list[bool], Route, float]]:
    """Which of so many stems are in each run of them, and in each choice of all but one of the inner ones."""
    every = list(range(count))
    parts = [(every[start:end], Route.PART) for start in every for end in every[start + 1 :]]
    parts += [(every[start:], Route.HEAD) for start in every[1:]]
    parts += [(every[:gap] + every[gap + 1 :], Route.HEAD) for gap in every[1:-1]]
    return [([at in some for at in every], route, len(some) / count) for some, route in parts]


@lru_cache(maxsize=_CACHED)
def _endings(stem: str) -> tuple[int, ...]:
    cuts = range(_SHORTEST_PREFIX, min(len(stem) - _SHORTEST_ENDING, _LONGEST_PREFIX) + 1)
    return tuple([meaning_key(DISEASE.code, (stem[cut:],)) for cut in cuts])


def _of_a_disease(name: str, own: list[str]) -> list[_Lookup]:
    sort, share = _NEOPLASM if _TUMOUR.search(name.lower()) else _DISEASE, 1 / len(own)
    sites = [(meaning_key(DISEASE.code, (stem, sort)), Route.SITE, 2 * share) for stem in own if stem != sort]
    return sites + list(zip(_endings(own[-1]), repeat(Route.ENDING), repeat(share)))


def _of_a_chemical(name: str) -> list[_Lookup]:
    """In the singular, as the acid of a salt or the reverse, without its isomer, label or salt, and by each word."""
    respelt = [name.removesuffix(ending) + other for ending, other in _RESPELLINGS if name.endswith(ending)]
    respelt += [name[found.end() :]] if (found := _ISOMER_OR_LABEL.match(name)) else []
    words = name.split() if " " in name else []
    telling = [word for word in words if not _ONLY_A_PART.fullmatch(word.lower())]
    respelt += [" ".join(telling)] if telling and any(map(_SALT.fullmatch, words)) else []
    lookups: list[_Lookup] = [(spelling_key(CHEMICAL.code, other), Route.MEANING, 1) for other in respelt]
    return lookups + [(spelling_key(CHEMICAL.code, word), Route.PART, len(word) / len(name)) for word in telling]


def _of_a_name(type_code: int, name: str, name_stems: list[str]) -> list[_Lookup]:
    own = name_stems[-_MOST_STEMS:]
    if not own:
        return []
    lookups = _of_a_disease(name, own) if type_code == DISEASE.code else _of_a_chemical(name)
    if parts := _parts(len(own)):
        if type_code == CHEMICAL.code and not _PARTS_ONLY.isdisjoint(own):
            parts = [part for part in parts if sum(part[0]) > 1 or _PARTS_ONLY.isdisjoint(compress(own, part[0]))]
        keys = list(map(stem_key, own))
        lookups += [(sum(compress(keys, some), type_code) % KEYS, route, share) for some, route, share in parts]
    if _CONJUNCTION.search(name):
        lookups += [(meaning_key(type_code, set(some)), Route.MEMBER, len(some) / len(own)) for some in _members(name)]
    return lookups


def partial_lookups(name: Rows, type_codes: Integers, texts: list[str], their_stems: list[list[str]]) -> Lookups:
    """For names that MeSH does not list."""
    by_name = list(map(_of_a_name, type_codes.tolist(), texts, their_stems))
    table = np.fromiter(chain.from_iterable(by_name), _LOOKUP)
    return Lookups(name.repeat(list(map(len, by_name))), table["key"], table["route"], table["share"])
