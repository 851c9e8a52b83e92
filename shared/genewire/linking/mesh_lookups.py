"""The keys that are tried for the name of a disease or chemical, from the whole name down to its parts."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, compress
from struct import Struct
from typing import NamedTuple

import numpy as np

from genewire.documents.concepts import EntityType
from genewire.lexicon.mesh_keys import (
    KEYS,
    NO_KEY,
    SALT,
    key_of_spelling,
    key_of_stems,
    keyed_stems,
    meaning_key,
    read_name,
    spelling_key,
    stems,
)
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.numeric.ragged import Array, Floats, Integers, Rows, among, members, offsets_of

_CACHED_NAMES, _CACHED_STEMS = 1 << 14, 1 << 12
_MOST_STEMS = 8
_PLACES = np.arange(_MOST_STEMS)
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
_PARTS_ONLY = np.array([meaning_key(CHEMICAL.code, [stem]) for stem in stems(_ONLY_A_PART.pattern.replace("|", " "))])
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


_Lookup = tuple[int, int, Route, float]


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
    def listed(cls, rows: Sequence[_Lookup]) -> "Lookups":
        name, key, route, share = zip(*rows, strict=True)
        return cls(np.array(name), np.array(key), np.frombuffer(bytes(route), np.uint8), np.array(share, float))

    @classmethod
    def joined(cls, *parts: "Lookups") -> "Lookups":
        return cls._make(map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


_WHOLE = np.dtype([("spelt", "<i8"), ("meant", "<i8"), ("stems", "<i8"), ("is_list", "?")])
_WHOLE_ROUTES = np.array([Route.SPELLING, Route.MEANING], np.uint8)
_pack_whole = Struct("<qqq?").pack


@lru_cache(maxsize=_CACHED_NAMES)
def _whole(type_code: int, name: str) -> bytes:
    spelt, repeated = read_name(name)
    own = set(repeated)
    is_list = " and " in name or " or " in name
    return _pack_whole(key_of_spelling(type_code, spelt), key_of_stems(type_code, own), len(own), is_list)


def whole_keys(type_codes: Integers, names: Sequence[str]) -> Array:
    """A record for each name: its keys as `spelt` and as `meant`, its number of `stems`, and whether it `is_list`."""
    return np.frombuffer(b"".join(map(_whole, type_codes.tolist(), names)), _WHOLE)


def whole_lookups(spelt: Integers, meant: Integers) -> Lookups:
    """Of every name, by both of its keys."""
    every = np.arange(len(spelt))
    name, key = np.concatenate((every, every)), np.concatenate((spelt, meant))
    return Lookups(name, key, _WHOLE_ROUTES.repeat(len(every)), np.ones(len(key)))


def resembles(name: str, other: str) -> bool:
    others = " ".join(keyed_stems(other))
    for stem in keyed_stems(name):
        for at in range(len(stem) - _RUN + 1):
            if stem[at : at + _RUN] in others:
                return True
    return False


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


def _parts_of(count: int) -> list[tuple[list[int], Route]]:
    """The positions of each run of so many stems, and of all but one of the inner ones."""
    every = list(range(count))
    parts = [(every[start:end], Route.PART) for start in every for end in every[start + 1 :]]
    parts += [(every[start:], Route.HEAD) for start in every[1:]]
    return parts + [(every[:gap] + every[gap + 1 :], Route.HEAD) for gap in every[1:-1]]


_PARTS = [(count, *part) for count in range(_MOST_STEMS + 1) for part in _parts_of(count)]
_PARTS_BY_COUNT = offsets_of(np.array([count for count, _, _ in _PARTS]), _MOST_STEMS + 1)
_PART_HAS_STEM = np.array([[at in some for at in range(_MOST_STEMS)] for _, some, _ in _PARTS], np.int64)
_PART_ROUTE = np.array([route for _, _, route in _PARTS], np.uint8)
_PART_SHARE = np.array([len(some) / count for count, some, _ in _PARTS])


class Unlisted:
    """Names that MeSH does not list. Only the last few stems of each are looked at."""

    def __init__(self, name: Rows, code: Integers, texts: list[str]) -> None:
        self.name, self.code, self.texts = name, code, texts
        self.stems = list(map(keyed_stems, texts))
        own = [[*keyed.values()][-_MOST_STEMS:] for keyed in self.stems]
        self.count: Integers = np.fromiter(map(len, own), np.int64)
        self.keys: Integers = np.zeros((len(own), _MOST_STEMS), np.int64)
        """(names, stems)"""
        self.keys[self.count[:, None] > _PLACES] = np.fromiter(chain.from_iterable(own), np.int64)

    def of_type(self, kind: EntityType) -> Rows:
        """Those that have stems."""
        return np.flatnonzero((self.code == kind.code) & (self.count > 0))


def _by_parts(names: Unlisted) -> Lookups:
    row, part = members(_PARTS_BY_COUNT, names.count)
    key = (np.vecdot(names.keys[row], _PART_HAS_STEM[part]) + names.code[row]) % KEYS
    key[among(key, _PARTS_ONLY)] = NO_KEY
    return Lookups(names.name[row], key, _PART_ROUTE[part], _PART_SHARE[part])


def _by_sites(names: Unlisted, diseases: Rows) -> Lookups:
    sort = np.array([_NEOPLASM if _TUMOUR.search(names.texts[row].lower()) else _DISEASE for row in diseases.tolist()])
    keys = names.keys[diseases]
    at, place = ((keys != NO_KEY) & (keys != sort[:, None])).nonzero()
    key, row = (keys[at, place] + sort[at] + DISEASE.code) % KEYS, diseases[at]
    return Lookups.of(names.name[row], key, Route.SITE, 2 / names.count[row])


@lru_cache(maxsize=_CACHED_STEMS)
def _endings(stem: str) -> list[int]:
    cuts = range(_SHORTEST_PREFIX, min(len(stem) - _SHORTEST_ENDING, _LONGEST_PREFIX) + 1)
    return [meaning_key(DISEASE.code, [stem[cut:]]) for cut in cuts]


def _by_endings(names: Unlisted, diseases: Rows) -> Lookups:
    endings = [_endings(next(reversed(names.stems[row]))) for row in diseases.tolist()]
    key, row = np.fromiter(chain.from_iterable(endings), np.int64), diseases.repeat(list(map(len, endings)))
    return Lookups.of(names.name[row], key, Route.ENDING, 1 / names.count[row])


def _respelt(name: str) -> list[tuple[str, Route, float]]:
    """In the singular, as the acid of a salt or the reverse, without its isomer, label or salt, and by each word."""
    respelt = [name.removesuffix(ending) + other for ending, other in _RESPELLINGS if name.endswith(ending)]
    respelt += [name[found.end() :]] if (found := _ISOMER_OR_LABEL.match(name)) else []
    words = name.split() if " " in name else []
    telling = [word for word in words if not _ONLY_A_PART.fullmatch(word.lower())]
    respelt += [" ".join(telling)] if telling and any(map(_SALT.fullmatch, words)) else []
    by_word = [(word, Route.PART, len(word) / len(name)) for word in telling]
    return [*((other, Route.MEANING, 1) for other in respelt), *by_word]


def _by_other_spellings(names: Unlisted, chemicals: Rows) -> list[_Lookup]:
    return [
        (name, spelling_key(CHEMICAL.code, other), route, share)
        for name, row in zip(names.name[chemicals].tolist(), chemicals.tolist(), strict=True)
        for other, route, share in _respelt(names.texts[row])
    ]


def _by_members(names: Unlisted) -> list[_Lookup]:
    lookups = []
    for row in compress(range(len(names.texts)), map(_CONJUNCTION.search, names.texts)):
        name, code, count = names.name.item(row), names.code.item(row), names.count.item(row)
        for member in _members(names.texts[row]):
            lookups.append((name, key_of_stems(code, set(member)), Route.MEMBER, len(member) / count))
    return lookups


def partial_lookups(names: Unlisted) -> list[Lookups]:
    lookups = []
    if len(diseases := names.of_type(DISEASE)):
        lookups += [_by_sites(names, diseases), _by_endings(names, diseases)]
    if respelt := _by_other_spellings(names, names.of_type(CHEMICAL)):
        lookups.append(Lookups.listed(respelt))
    lookups.append(_by_parts(names))
    if of_members := _by_members(names):
        lookups.append(Lookups.listed(of_members))
    return lookups
