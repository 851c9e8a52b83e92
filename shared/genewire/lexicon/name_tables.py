"""Tables of names under their keys, and the search for them in text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import EMPTY, HashTable, find, slot, slots
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array, Groups
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_UPPER, Keys, SpanKeys, join, span_keys
from genewire.text.tokens import Tokens, tokenise

MAX_NAME_TOKENS = 20
_MAY_GO_ON, _MAY_BE_A_NAME = 1, 2
_SYMBOLIC = HAS_UPPER | HAS_DIGIT | HAS_GREEK
_HYPHEN, _FULL_STOP, _OPENING_BRACKET = b"-.("


def name_keys(names: Sequence[str]) -> SpanKeys:
    tokens = tokenise(names)
    return span_keys(tokens.word, tokens.keys, tokens.offsets[:-1], tokens.offsets[1:])


def name_key(name: str) -> int:
    return int(name_keys([name]).key[0])


class Matches(NamedTuple):
    """Tokens `first[i]:last[i]` spell the name in row `row[i]` of a table."""

    first: Array
    last: Array
    row: Array


@inlined
def _hints(prefixes: Array, bits: int, key: np.uint64) -> np.int64:
    place = slot(key, bits)
    return np.int64(prefixes[place >> 2]) >> 2 * (place & 3)


@kernel
def _longest_matches(
    characters: Array, start: Array, end: Array, word: Array, offsets: Array, keys: Keys, word_row: Array,
    hashes: Array, directory: Array, bits: int, phrase: Array, prefixes: Array, prefix_bits: int,
) -> Matches:  # fmt: skip
    """The leftmost longest names. `word_row` is each word's own row, and `prefixes` has two hints per slot."""
    word_key, scale, length, traits = keys.key, keys.scale, keys.length, keys.traits
    opens = np.zeros(len(word_key), np.bool_)
    for w in range(len(word_key)):
        opens[w] = length[w] > 0 and (word_row[w] >= 0 or _hints(prefixes, prefix_bits, word_key[w]) & _MAY_GO_ON != 0)
    found = np.empty((3, len(word)), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        last, limit = offsets[text], offsets[text + 1]
        for first in range(offsets[text], limit):
            w = word[first]
            if first < last or not (opens[w] or (characters[end[first]] == _HYPHEN and length[w] > 0)):
                continue
            row, key, previous, spaced = word_row[w], word_key[w], traits[w], False
            last, symbol_like = first + 1, previous & _SYMBOLIC != 0
            hints = _MAY_GO_ON * opens[w]
            for token in range(first + 1, min(limit, first + MAX_NAME_TOKENS)):
                w, mark, gap = word[token], characters[start[token]], start[token] > end[token - 1]
                after_word = length[word[token - 1]] > 0
                if after_word and mark != _HYPHEN and not hints & _MAY_GO_ON:
                    break
                if gap and characters[start[token - 1]] == _FULL_STOP and length[word[token - 2]] > 1:
                    break
                spaced |= gap
                if length[w] == 0:
                    symbol_like &= mark == _HYPHEN or (not gap and mark != _OPENING_BRACKET)
                    continue
                key, previous = join(key, previous, word_key[w], scale[w], traits[w]), traits[w]
                hints = _hints(prefixes, prefix_bits, key)
                at = find(hashes, directory, bits, key) if hints & _MAY_BE_A_NAME else -1
                # "PKC alpha" is PKCA, but "in a" is not INA and "ATP, 6" is not ATP6.
                suffix = symbol_like and after_word and previous & _SYMBOLIC != 0 and length[w] <= 2
                if at >= 0 and (phrase[at] or not spaced or suffix):
                    last, row = token + 1, at
            if row >= 0:
                found[0, count], found[1, count], found[2, count] = first, last, row
                count += 1
    return Matches(found[0, :count], found[1, :count], found[2, :count])


class NameTable(HashTable):
    """One row per key."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        super().__init__(arrays, name)
        self._prefix_bits = (len(self["prefixes"]) * 4).bit_length() - 1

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

    def matches(self, tokens: Tokens, word_row: Array | None = None) -> Matches:
        """`word_row` saves looking up each word, if that is already done."""
        word_row = self.find(tokens.keys.key) if word_row is None else word_row
        return _longest_matches(
            tokens.characters, tokens.start, tokens.end, tokens.word, tokens.offsets, tokens.keys,
            word_row, self.hashes, self.directory, self.bits, self["phrase"], self["prefixes"],
            self._prefix_bits,
        )  # fmt: skip
