"""Tables of names under their keys, and the search for them in text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, Buckets, HashTable, find_block, slot, slots
from genewire.numeric.instructions import either, prefetch
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array, Groups
from genewire.text.keys import SpanKeys, join, span_keys
from genewire.text.name_steps import MAX_NAME_TOKENS, NO_HYPHEN, TIGHT_HYPHEN, NameSteps, name_steps, reads_as_one_word
from genewire.text.tokens import Tokens, tokenise

_MAY_GO_ON, _MAY_BE_A_NAME = 1, 2
_BLOCK = 4096
_WORDS_AHEAD = 32


def name_keys(names: Sequence[str]) -> SpanKeys:
    tokens = tokenise(names)
    return span_keys(tokens.word, tokens.keys, tokens.offsets[:-1], tokens.offsets[1:], with_prefixes=True)


def name_key(name: str) -> int:
    return int(name_keys([name]).key[0])


class Matches(NamedTuple):
    """Tokens `first[i]:last[i]` spell the name in row `row[i]` of a table."""

    first: Array
    last: Array
    row: Array


class _Hints(NamedTuple):
    """Two bits for each of `2 ** bits` slots, which rule out most keys without a search."""

    packed: Array
    bits: int


class _Walks(NamedTuple):
    """Room for the names that are being read in a block of tokens, a word at a time."""

    match: Array
    """The row of `Matches` that has the first token."""
    token: Array
    """The last word so far."""
    key: Array
    asked_match: Array
    """The same three for the walks whose keys are looked up, and their rows."""
    asked_token: Array
    asked_key: Array
    asked_row: Array


@inlined
def _hints_of(hints: _Hints, key: np.uint64) -> np.int64:
    place = slot(key, hints.bits)
    return np.int64(hints.packed[np.uint64(place >> 2)]) >> 2 * (place & 3)


@inlined
def _prefetch_hints(hints: _Hints, key: np.uint64) -> None:
    prefetch(hints.packed, slot(key, hints.bits) >> 2)


@inlined
def _step(
    tokens: Tokens, steps: NameSteps, hints: _Hints, walks: _Walks, count: np.int64, first: Array
) -> tuple[np.int64, np.int64]:
    """Adds a word to `count` walks, and keeps those that may go on. Returns how many, and how many are asked."""
    word, keys = tokens.word, tokens.keys
    for at in range(count):
        token = walks.token[at] + steps.distance[walks.token[at]]
        before, w = np.uint32(word[walks.token[at]]), np.uint32(word[token])
        key = join(walks.key[at], keys.traits[before], keys.key[w], keys.scale[w], keys.traits[w])
        walks.token[at], walks.key[at] = token, key
        _prefetch_hints(hints, key)
    kept = asked = np.uint64(0)
    for at in range(count):
        match, token, key = walks.match[at], walks.token[at], walks.key[at]
        hinted, distance = _hints_of(hints, key), steps.distance[token]
        walks.asked_match[asked], walks.asked_token[asked], walks.asked_key[asked] = match, token, key
        walks.match[kept], walks.token[kept], walks.key[kept] = match, token, key
        has_next = (distance > 0) & (np.int64(token + distance) < first[match] + MAX_NAME_TOKENS)
        asked += np.uint64(hinted & _MAY_BE_A_NAME > 0)
        kept += np.uint64(has_next & ((hinted & _MAY_GO_ON > 0) | (steps.hyphen[token] != NO_HYPHEN)))
    return np.int64(kept), np.int64(asked)


@in_place
def _longest_matches(
    tokens: Tokens, steps: NameSteps, word_row: Array, buckets: Buckets, phrase: Array, hints: _Hints,
    opens: Array, room: Array, rows: Array, found: Array,
) -> int:  # fmt: skip
    """Fills `found` with the leftmost longest names, and returns their number. `opens` is room for a flag per word.

    All the names of a block grow together, in `room` and `rows`. One by one, they would wait for memory at each word.
    """
    word, word_key = tokens.word, tokens.keys.key
    first, last, row = found[0], found[1], found[2]
    walks = _Walks(room[0], room[1], room[2], room[3], room[4], room[5], rows)
    for w in range(len(opens)):
        _prefetch_hints(hints, word_key[min(w + _WORDS_AHEAD, len(opens) - 1)])
        opens[w] = (tokens.keys.length[w] > 0) & ((word_row[w] >= 0) | (_hints_of(hints, word_key[w]) & _MAY_GO_ON > 0))
    count, reached = np.uint64(0), 0
    for block in range(0, len(word), _BLOCK):
        begun = count
        for token in range(np.uint64(block), np.uint64(min(block + _BLOCK, len(word)))):
            first[begun] = token
            begun += np.uint64(opens[np.uint32(word[token])] | (steps.hyphen[token] == TIGHT_HYPHEN))
        walking = np.int64(0)
        for match in range(count, begun):
            opening, at = np.uint64(first[match]), np.uint64(walking)
            own = np.uint64(word[opening])
            last[match], row[match] = first[match] + 1, word_row[own]
            walks.match[at], walks.token[at], walks.key[at] = match, opening, word_key[own]
            walking += steps.distance[opening] > 0
        while walking:
            walking, asked = _step(tokens, steps, hints, walks, walking, first)
            find_block(buckets, walks.asked_key, 0, int(asked), walks.asked_row)
            for i in range(asked):
                match, name = walks.asked_match[i], walks.asked_row[i]
                end = np.int64(walks.asked_token[i]) + 1
                if name >= 0 and (phrase[name] or reads_as_one_word(tokens, first[match], end)):
                    last[match], row[match] = end, name
        for match in range(count, begun):
            is_kept = (row[match] >= 0) & (first[match] >= reached)
            reached = either(is_kept, last[match], reached)
            first[count], last[count], row[count] = first[match], last[match], row[match]
            count += np.uint64(is_kept)
    return int(count)


class NameTable(HashTable):
    """One row per key."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        super().__init__(arrays, name)
        self._hints = _Hints(self["prefixes"], bits=(len(self["prefixes"]) * 4).bit_length() - 1)

    @staticmethod
    def build(name: str, names: SpanKeys, **columns: Array) -> dict[str, Array]:
        """Each key gets the highest value that its names have in each column. One-character keys are left out."""
        groups = Groups(names.key)
        kept = names.length[groups.first] > 1
        merged = {key: groups.max(values)[kept] for key, values in {"phrase": names.words > 1, **columns}.items()}
        prefixes = np.unique(names.prefixes[names.prefixes != EMPTY])
        bits = max(len(prefixes).bit_length() + 3, 16)
        marked = np.zeros((2**bits, 2), bool)
        marked[slots(prefixes, bits), 0] = marked[slots(names.key, bits), 1] = True
        arrays = HashTable.arrays(name, names.key[groups.first][kept], **merged)
        return arrays | {f"{name}.prefixes": np.packbits(marked, bitorder="little")}

    def matches(self, tokens: Tokens, steps: NameSteps | None = None, word_row: Array | None = None) -> Matches:
        """The tokens' `steps` and each word's own row need not be worked out again, if that is already done."""
        steps = name_steps(tokens) if steps is None else steps
        word_row = self.find(tokens.keys.key) if word_row is None else word_row
        opens, found = np.empty(len(word_row), bool), np.empty((len(Matches._fields), len(tokens.word)), np.int64)
        walks = min(_BLOCK, len(tokens.word))
        room, rows = np.empty((len(_Walks._fields) - 1, walks), np.uint64), np.empty(walks, np.int64)
        table = self.buckets, self["phrase"], self._hints
        count = _longest_matches(tokens, steps, word_row, *table, opens, room, rows, found)
        found = found[:, :count].copy()
        return Matches(found[0], found[1], found[2])
