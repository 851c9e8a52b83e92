"""The keys that are tried for one name of a disease or chemical, from the whole name down to its parts."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache, partial
from itertools import compress
from struct import Struct
from typing import NamedTuple

import numpy as np

from genewire.lexicon.mesh_keys import (
    NO_KEY,
    SALT,
    key_of_spelling,
    key_of_stems,
    keyed_stems,
    meaning_key,
    read_name,
    spelling_key,
    stems,
    text_key,
)
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE, MESH_TYPES
from genewire.numeric.ragged import Array, Floats, Integers, Rows

_CACHED_NAMES, _CACHED = 1 << 14, 1 << 12
_MOST_STEMS = 8
_MOST_MEMBERS = 8
_SHORTEST_ENDING = 4
_RUN = 4
"""Names that share no run of so many letters have nothing in common."""
_SHORTEST_PREFIX, _LONGEST_PREFIX = 2, 9
_DISEASE, _NEOPLASM = keyed_stems("disease neoplasm").values()
_RESPELLINGS = ("s", ""), ("ic acid", "ate"), ("ate", "ic acid")
_ISOMER_OR_LABEL = re.compile(
    r"(?:(?:[DLRSdls]|DL|dl|\((?:[RS+±-]|\+/?-)\)|\d{1,3}[CHIPSF])-|[(\[]\d{1,3}[CHIPSF][)\]][- ]?)(?=[A-Za-z]{4})"
)
_ONLY_A_PART = re.compile(rf"{SALT}|acids?|esters?|salts?|chloride|phosphate|sulphate|hydrogen|alcohol|ether")
_SALT = re.compile(SALT, re.IGNORECASE)
_PARTS_ONLY = {meaning_key(CHEMICAL.code, [stem]) for stem in stems(_ONLY_A_PART.pattern.replace("|", " "))}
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
        return cls(name, key, np.full(len(key), route.value, np.uint8), np.ones(len(key)) if share is None else share)

    @classmethod
    def joined(cls, *parts: "Lookups") -> "Lookups":
        return cls._make(map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


_WHOLE = np.dtype([("spelt", "<i8"), ("meant", "<i8"), ("stems", "<i8"), ("is_list", "?")])
_WHOLE_ROUTES = np.array([Route.SPELLING, Route.MEANING], np.uint8)
_pack_whole = Struct("<qqq?").pack


def _whole(type_code: int, name: str) -> bytes:
    spelt, repeated = read_name(name)
    own = set(repeated)
    is_list = " and " in name or " or " in name
    return _pack_whole(key_of_spelling(type_code, spelt), key_of_stems(type_code, own), len(own), is_list)


_WHOLE_BY_TYPE = {kind.code: lru_cache(_CACHED_NAMES)(partial(_whole, kind.code)) for kind in MESH_TYPES}


def whole_keys(type_codes: Integers, names: Sequence[str]) -> Array:
    """A record for each name: its keys as `spelt` and as `meant`, its number of `stems`, and whether it `is_list`."""
    records = [_WHOLE_BY_TYPE[code](name) for code, name in zip(type_codes.tolist(), names, strict=True)]
    return np.frombuffer(b"".join(records), _WHOLE)


def whole_lookups(spelt: Integers, meant: Integers) -> Lookups:
    """Of every name, by both of its keys."""
    every = np.arange(len(spelt))
    name, key = np.concatenate((every, every)), np.concatenate((spelt, meant))
    return Lookups(name, key, _WHOLE_ROUTES.repeat(len(every)), np.ones(len(key)))


@lru_cache(maxsize=_CACHED)
def resembles(name: str, other: str) -> bool:
    others = " ".join(stems(other))
    return any(stem[at : at + _RUN] in others for stem in stems(name) for at in range(len(stem) - _RUN + 1))


def _members(name: str) -> Iterator[list[int]]:
    """The stems' keys of what a coordination may list: "breast and ovarian cancer", "cleft lip and palate"."""
    listed = [own for part in _CONJUNCTION.split(name)[:_MOST_MEMBERS] if (own := [*keyed_stems(part).values()])]
    if len(listed) < 2:
        return
    first, last = listed[0], listed[-1]
    yield from listed
    for member in listed[:-1]:
        yield from (member + last[cut:] for cut in range(1, len(last)))
    for member in listed[1:]:
        yield from (first[:cut] + member for cut in range(1, len(first)))


@cache
def _parts(count: int) -> tuple[list[list[bool]], bytes, list[float]]:
    """Each run of so many stems, and all but one of the inner ones: which stems it has, its route and its share."""
    every = list(range(count))
    parts = [(every[start:end], Route.PART) for start in every for end in every[start + 1 :]]
    parts += [(every[start:], Route.HEAD) for start in every[1:]]
    parts += [(every[:gap] + every[gap + 1 :], Route.HEAD) for gap in every[1:-1]]
    has_stem = [[at in some for at in every] for some, _ in parts]
    return has_stem, bytes(route for _, route in parts), [len(some) / count for some, _ in parts]


@lru_cache(maxsize=_CACHED)
def _endings(stem: str) -> list[int]:
    """The keys of the stems that it may end in."""
    cuts = range(_SHORTEST_PREFIX, min(len(stem) - _SHORTEST_ENDING, _LONGEST_PREFIX) + 1)
    return [key_of_stems(DISEASE.code, [text_key(stem[cut:])]) for cut in cuts]


class _Tried:
    """The columns of `Lookups`, as they grow."""

    def __init__(self) -> None:
        self.keys: list[int] = []
        self.routes = bytearray()
        self.shares: list[float] = []

    def add(self, keys: list[int], route: Route, share: float) -> None:
        self.keys += keys
        self.routes += route.to_bytes() * len(keys)
        self.shares += [share] * len(keys)


def _try_as_disease(tried: _Tried, name: str, own: list[int], last_stem: str) -> None:
    sort = _NEOPLASM if _TUMOUR.search(name.lower()) else _DISEASE
    tried.add([key_of_stems(DISEASE.code, (stem, sort)) for stem in own if stem != sort], Route.SITE, 2 / len(own))
    tried.add(_endings(last_stem), Route.ENDING, 1 / len(own))


def _try_as_chemical(tried: _Tried, name: str) -> None:
    """In the singular, as the acid of a salt or the reverse, without its isomer, label or salt, and by each word."""
    respelt = [name.removesuffix(ending) + other for ending, other in _RESPELLINGS if name.endswith(ending)]
    respelt += [name[found.end() :]] if (found := _ISOMER_OR_LABEL.match(name)) else []
    words = name.split() if " " in name else []
    telling = [word for word in words if not _ONLY_A_PART.fullmatch(word.lower())]
    respelt += [" ".join(telling)] if telling and any(map(_SALT.fullmatch, words)) else []
    for other in respelt:
        tried.add([spelling_key(CHEMICAL.code, other)], Route.MEANING, 1)
    for word in telling:
        tried.add([spelling_key(CHEMICAL.code, word)], Route.PART, len(word) / len(name))


def _try_parts(tried: _Tried, type_code: int, own: list[int]) -> None:
    has_stem, routes, shares = _parts(len(own))
    keys = [key_of_stems(type_code, compress(own, some)) for some in has_stem]
    tried.keys += [NO_KEY if key in _PARTS_ONLY else key for key in keys] if type_code == CHEMICAL.code else keys
    tried.routes += routes
    tried.shares += shares


def partial_lookups(name: Rows, type_codes: Integers, texts: list[str], their_stems: list[dict[str, int]]) -> Lookups:
    """For names that MeSH does not list."""
    tried, counts = _Tried(), []
    for type_code, text, keyed in zip(type_codes.tolist(), texts, their_stems, strict=True):
        before, own = len(tried.keys), [*keyed.values()][-_MOST_STEMS:]
        if own and type_code == DISEASE.code:
            _try_as_disease(tried, text, own, next(reversed(keyed)))
        elif own:
            _try_as_chemical(tried, text)
        if len(own) > 1:
            _try_parts(tried, type_code, own)
        if _CONJUNCTION.search(text):
            for member in _members(text):
                tried.add([key_of_stems(type_code, set(member))], Route.MEMBER, len(member) / len(own))
        counts.append(len(tried.keys) - before)
    key, route = np.fromiter(tried.keys, np.int64), np.frombuffer(tried.routes, np.uint8)
    return Lookups(name.repeat(counts), key, route, np.fromiter(tried.shares, float))
