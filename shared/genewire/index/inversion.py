"""Turns articles' terms into each term's places. It has no kernel, so that `run` can write without numba."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from genewire.index.postings import PAST_ALL_LETTERS, REPEAT_MARK, Array, Postings, places_of
from genewire.index.terms import MARKS
from genewire.numeric.pairs import pair_keys, unpair

_SPACE = ord(" ")
_PIECE = np.dtype(np.uint64).itemsize
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_PIECE + 1)], np.uint64)
"""For each count, the mask that keeps so many bytes of a piece."""
_SPREADING, _HALF = np.uint64(0x9E3779B97F4A7C15), 32


def inverted(articles: Sequence[tuple[int, str]]) -> Postings:
    """Of (PMID, terms). A PMID that comes twice leaves the places in which its two lists of terms differ."""
    lines = [terms.encode() for _, terms in articles]
    text = np.frombuffer(b" ".join([b"", *lines, b" " * _PIECE]), np.uint8)
    is_space = text == _SPACE
    starts, ends = ((is_space[:-1] != is_space[1:]).nonzero()[0] + 1).reshape(-1, 2).T
    terms, term = _numbered(text, starts.copy(), ends - starts)

    line_bounds = starts.searchsorted(np.cumsum([0, *(len(line) + 1 for line in lines)]))
    line_of_token = np.arange(len(lines), dtype=np.int32).repeat(np.diff(line_bounds))
    term, token = unpair(np.sort(pair_keys(term, np.arange(len(term)))))
    line = line_of_token.take(token)
    is_repeat = np.concatenate([[False], (term[1:] == term[:-1]) & (line[1:] == line[:-1])])
    is_word = _are_words(terms).take(term)
    pmids = np.array([pmid for pmid, _ in articles], np.int32)
    places = places_of(pmids.take(line), (token - line_bounds.take(line)) * is_word)

    firsts, repeats = (~is_repeat).nonzero()[0], (is_repeat & is_word).nonzero()[0]
    of_firsts = Postings.of(terms, term.take(firsts), places.take(firsts))
    of_repeats = Postings.of(terms, term.take(repeats), places.take(repeats))
    return Postings(
        of_firsts.terms + [REPEAT_MARK + term for term in of_repeats.terms],
        np.concatenate([of_firsts.sizes, of_repeats.sizes]),
        np.concatenate([of_firsts.places, of_repeats.places]),
    )


def _numbered(text: Array, starts: Array, lengths: Array) -> tuple[list[bytes], Array]:
    """The distinct tokens in ascending order, and each token's position among them."""
    pieces = np.ndarray(len(text) - _PIECE + 1, "<u8", text, strides=1)
    alike = _representatives(_hashes(pieces, starts, lengths))
    distinct = (alike == np.arange(len(alike))).nonzero()[0]
    distinct = distinct[pieces[starts[distinct]].byteswap().argsort()]  # nearly in order, which saves Python time
    spelt = _spelt(text, starts[distinct], lengths[distinct])
    order = sorted(range(len(spelt)), key=spelt.__getitem__)
    ranks = np.empty(len(alike), np.int32)
    ranks[distinct[order]] = np.arange(len(order))
    return list(map(spelt.__getitem__, order)), ranks.take(alike)


def _hashes(pieces: Array, starts: Array, lengths: Array) -> Array:
    """`pieces` has the eight bytes from each offset of the text."""
    hashes: Array = pieces[starts] & _FIRST_BYTES.take(lengths, mode="clip")
    if len(longer := (lengths > _PIECE).nonzero()[0]):
        hashes[longer] += _hashes(pieces, starts.take(longer) + _PIECE, lengths.take(longer) - _PIECE)
    hashes *= _SPREADING
    hashes ^= hashes >> _HALF
    hashes *= _SPREADING
    return hashes


def _representatives(hashes: Array) -> Array:
    """For each, the position of one that stands for all its equals. Those that lose their slot try again."""
    bits = len(hashes).bit_length()
    slots = (hashes >> (2 * _HALF - bits)).view(np.int64)
    holders = np.empty(1 << bits, np.int32)
    holders[slots] = np.arange(len(hashes), dtype=np.int32)
    alike = holders.take(slots)
    if len(losers := (hashes.take(alike) != hashes).nonzero()[0]):
        alike[losers] = losers.take(_representatives(hashes.take(losers) * _SPREADING))
    return alike


def _spelt(text: Array, starts: Array, lengths: Array) -> list[bytes]:
    with_space = lengths + 1
    shifts = starts - (with_space.cumsum() - with_space)
    return bytes(text.take(np.arange(with_space.sum()) + shifts.repeat(with_space))).split()


def _are_words(terms: list[bytes]) -> Array:
    """No phrase has any other term, so only a word has a position and repeats."""
    flags = np.ones(len(terms), bool)
    for mark in map(str.encode, MARKS):
        flags[bisect_left(terms, mark) : bisect_left(terms, mark + PAST_ALL_LETTERS)] = False
    return flags
