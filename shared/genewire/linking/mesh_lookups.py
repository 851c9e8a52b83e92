"""The keys that are tried for one name of a disease or chemical, from the whole name down to its parts."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache

from genewire.lexicon.mesh_keys import KEYS, SALT, meaning_key, spelling_key, stem_key, stems
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE

_CACHED = 1 << 15
_MOST_STEMS = 8
_MOST_MEMBERS = 8
_SHORTEST_ENDING = 4
_RUN = 4
"""Names that share no run of so many letters have nothing in common."""
_PREFIX_LENGTHS = range(2, 10)
_DISEASE, _NEOPLASM = stems("disease neoplasm")
_RESPELLINGS = ("s", ""), ("ic acid", "ate"), ("ate", "ic acid")
_ISOMER_OR_LABEL = re.compile(
    r"(?:(?:[DLRSdls]|DL|dl|\((?:[RS+±-]|\+/?-)\)|\d{1,3}[CHIPSF])-|[(\[]\d{1,3}[CHIPSF][)\]][- ]?)(?=[A-Za-z]{4})"
)
_ONLY_A_PART = re.compile(rf"{SALT}|acids?|esters?|salts?|chloride|phosphate|sulphate|hydrogen|alcohol|ether")
_SALT = re.compile(SALT, re.IGNORECASE)
_PARTS_ONLY = set(stems(_ONLY_A_PART.pattern.replace("|", " ")))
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
    INDEXED = 9
    """By the headings of other articles that use the name."""


Lookup = tuple[int, Route, float]
"""A key, and how much of the name it stands for."""


@lru_cache(maxsize=_CACHED)
def whole_keys(type_code: int, name: str) -> tuple[int, int, int]:
    """By spelling and by meaning; and the number of stems."""
    own = stems(name)
    return spelling_key(type_code, name), meaning_key(type_code, own), len(own)


def is_coordinated(name: str) -> bool:
    return " and " in name or " or " in name


def _letter_runs(name: str) -> set[str]:
    return {stem[at : at + _RUN] for stem in stems(name) for at in range(len(stem) - _RUN + 1)}


@lru_cache(maxsize=_CACHED)
def resembles(name: str, other: str) -> bool:
    return not _letter_runs(name).isdisjoint(_letter_runs(other))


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
def _parts(count: int) -> list[tuple[list[int], Route, float]]:
    """The positions of each run of so many stems, and of all but one of the inner ones."""
    every = list(range(count))
    parts = [(every[start:end], Route.PART) for start in every for end in every[start + 1 :]]
    parts += [(every[start:], Route.HEAD) for start in every[1:]]
    parts += [(every[:gap] + every[gap + 1 :], Route.HEAD) for gap in every[1:-1]]
    return [(some, route, len(some) / count) for some, route in parts]


@lru_cache(maxsize=_CACHED)
def _endings(stem: str) -> list[int]:
    cuts = (cut for cut in _PREFIX_LENGTHS if len(stem) - cut >= _SHORTEST_ENDING)
    return [meaning_key(DISEASE.code, [stem[cut:]]) for cut in cuts]


def _of_a_disease(name: str, own: list[str]) -> list[Lookup]:
    sort = _NEOPLASM if _TUMOUR.search(name) else _DISEASE
    sites = [(meaning_key(DISEASE.code, (stem, sort)), Route.SITE, 2 / len(own)) for stem in own if stem != sort]
    return sites + [(key, Route.ENDING, 1 / len(own)) for key in _endings(own[-1])]


def _of_a_chemical(name: str) -> list[Lookup]:
    """In the singular, as the acid of a salt or the reverse, without its isomer, label or salt, and by each word."""
    respelt = [name.removesuffix(ending) + other for ending, other in _RESPELLINGS if name.endswith(ending)]
    respelt += [name[found.end() :]] if (found := _ISOMER_OR_LABEL.match(name)) else []
    words = name.split() if " " in name else []
    telling = [word for word in words if not _ONLY_A_PART.fullmatch(word.lower())]
    respelt += [" ".join(telling)] if telling and any(map(_SALT.fullmatch, words)) else []
    lookups: list[Lookup] = [(spelling_key(CHEMICAL.code, other), Route.MEANING, 1) for other in respelt]
    return lookups + [(spelling_key(CHEMICAL.code, word), Route.PART, len(word) / len(name)) for word in telling]


def partial_lookups(type_code: int, name: str, name_stems: list[str]) -> list[Lookup]:
    """For a name that MeSH does not list."""
    own = name_stems[-_MOST_STEMS:]
    if not own:
        return []
    lookups = _of_a_disease(name, own) if type_code == DISEASE.code else _of_a_chemical(name)
    key_at = list(map(stem_key, own)).__getitem__
    parts = _parts(len(own))
    if type_code == CHEMICAL.code:
        parts = [part for part in parts if len(part[0]) > 1 or own[part[0][0]] not in _PARTS_ONLY]
    lookups += [(sum(map(key_at, some), type_code) % KEYS, route, share) for some, route, share in parts]
    if _CONJUNCTION.search(name):
        lookups += [(meaning_key(type_code, set(some)), Route.MEMBER, len(some) / len(own)) for some in _members(name)]
    return lookups
