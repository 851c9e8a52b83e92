"""Turns articles' terms into each term's places."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from genewire.index.postings import PAST_ALL_LETTERS, REPEAT_MARK, Array, Postings, places_of
from genewire.index.terms import MARKS
from genewire.numeric.hashing import EMPTY, extend, slot
from genewire.numeric.kernels import kernel

_SPACE, _LINE_END = b" \n"
_SLOT_BITS = 32
_NO_LIST = -1


class _Numbering(NamedTuple):
    """Arrays that `_number_terms` fills."""

    term: Array
    """For each term of the text, twice the number of its spelling, plus one if its line has had it before."""
    line_ends: Array
    """For each line, the number of terms up to its end."""
    spelling: Array
    """The distinct terms as they came, each with the space after it."""
    is_repeated: Array
    """For each of those, whether a line has it twice."""


def inverted(articles: Sequence[tuple[int, str]]) -> Postings:
    """Of (PMID, terms). A PMID that comes twice leaves the places in which its two lists of terms differ."""
    text = np.frombuffer(b"\n".join([*(terms.encode() for _, terms in articles), b""]), np.uint8)
    most = int(np.count_nonzero(text <= _SPACE))
    found = _Numbering(np.empty(most, np.int32), np.empty(len(articles), np.int64), text.copy(), np.zeros(most, bool))
    slots = np.zeros(1 << (most + most // 4).bit_length(), np.int32)
    spelt = _number_terms(text, slots, np.empty(most + 1, np.uint64), np.empty(most + 1, np.int32), found)

    as_met = found.spelling[:spelt].tobytes().split()
    order = _in_order(as_met)
    terms = list(map(as_met.__getitem__, order.tolist()))
    is_word = _are_words(terms)
    has_repeats = is_word & found.is_repeated[order]
    repeated = [REPEAT_MARK + term for term in compress(terms, has_repeats.tolist())]
    lists = np.full((len(terms), 2), _NO_LIST, np.int32)
    lists[order, 0], lists[order[has_repeats], 1] = np.arange(len(terms)), len(terms) + np.arange(len(repeated))
    term = lists.take(found.term[: found.line_ends[-1]])

    sizes = np.diff(found.line_ends, prepend=0)
    positions = np.arange(len(term), dtype=np.int32)
    positions -= (found.line_ends - sizes).astype(np.int32).repeat(sizes)
    positions *= np.append(is_word, np.ones(len(repeated), bool)).take(term)
    places = places_of(np.array([pmid for pmid, _ in articles], np.int32).repeat(sizes), positions)
    kept = term != _NO_LIST
    return Postings.of([*terms, *repeated], term[kept], places[kept])


def _in_order(terms: list[bytes]) -> Array:
    """Their positions. NumPy sorts them by their first bytes, which leaves Python little to do."""
    nearly = np.array(terms, "S8").view(">u8").astype(np.uint64).argsort()
    return np.array(sorted(nearly.tolist(), key=terms.__getitem__), np.int64)


def _are_words(terms: list[bytes]) -> Array:
    """No phrase has any other term, so only a word has a position and repeats."""
    flags = np.ones(len(terms), bool)
    for mark in map(str.encode, MARKS):
        flags[bisect_left(terms, mark) : bisect_left(terms, mark + PAST_ALL_LETTERS)] = False
    return flags


@kernel
def _number_terms(text: Array, slots: Array, hashes: Array, last_line: Array, found: _Numbering) -> int:
    """Returns the length of the spelling.

    `slots` is an empty hash table whose size is a power of two. It counts the distinct terms from 1, as do `hashes`
    and `last_line`.
    """
    count = spelt = distinct = line = start = 0
    hashed = EMPTY
    for at in range(len(text)):
        if text[at] > _SPACE:
            hashed = extend(hashed, text[at])
            continue
        if at > start:
            entry = slot(hashed, _SLOT_BITS) & (len(slots) - 1)
            while slots[entry] and hashes[slots[entry]] != hashed:
                entry = (entry + 1) & (len(slots) - 1)
            if not slots[entry]:
                distinct += 1
                slots[entry], hashes[distinct], last_line[distinct] = distinct, hashed, -1
                for letter in range(start, at + 1):
                    found.spelling[spelt] = text[letter]
                    spelt += 1
            term = slots[entry]
            is_repeat, last_line[term] = last_line[term] == line, line
            found.is_repeated[term - 1] |= is_repeat
            found.term[count] = 2 * (term - 1) + is_repeat
            count += 1
        if text[at] == _LINE_END:
            found.line_ends[line] = count
            line += 1
        start, hashed = at + 1, EMPTY
    return spelt
