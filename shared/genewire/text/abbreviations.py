"""Abbreviations that an article defines, in either order, by Schwartz and Hearst's letter matching."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.kernels import kernel
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Rows, positions, take
from genewire.text.characters import FIRST_GREEK, GREEK, IS_ALNUM, IS_DIGIT, IS_UPPER, LOWERED, OTHER_LETTER, SPACE
from genewire.text.keys import HAS_LOWER
from genewire.text.tokens import Tokens

_OPENING, _ENDING, _BREAKS = tuple(b"(["), tuple(b"()[],;"), tuple(b".;:")
_LONGEST_SHORT_FORM = 14
_MOST_TOKENS = 16
_INITIAL = LOWERED.copy()
_INITIAL[FIRST_GREEK:OTHER_LETTER] = [ord(name[0]) for name in GREEK]


class Abbreviations(NamedTuple):
    """Token ranges: one row per definition, then one per use of a short form, the defining one included."""

    short_first: Rows
    short_last: Rows
    long_first: Rows
    long_last: Rows
    head: Rows
    """The long form's last real word: "kinase" in "kinase 2 alpha"."""
    use_first: Rows
    use_last: Rows
    use_definition: Rows

    def with_short_form(self, first: Rows, last: Rows) -> Array:
        """The definition whose short form each range is, or -1."""
        use = positions(pair_keys(self.use_first, self.use_last), pair_keys(first, last))
        return take(self.use_definition, use, -1)

    def with_long_form(self, last: Rows) -> Array:
        """The definition whose long form ends where each range does, or -1."""
        order = self.long_last.argsort(kind="stable")
        return take(order, positions(self.long_last[order], last), -1)


@kernel
def _long_form_start(characters: Array, short_start: int, short_end: int, earliest: int, long_end: int) -> int:
    """Where the text before `long_end` that holds the short form's letters in order begins, or -1."""
    capitals = digits = letters = 0
    for character in characters[short_start:short_end]:
        capitals += IS_UPPER[character]
        digits += IS_DIGIT[character]
        letters += IS_ALNUM[character] and not IS_DIGIT[character]
    if letters < 2 or capitals + digits == 0 or short_end - short_start > _LONGEST_SHORT_FORM:
        return -1
    at = long_end
    for position in range(short_end - 1, short_start - 1, -1):
        wanted, found = _INITIAL[characters[position]], at - 1
        if IS_ALNUM[wanted]:
            while found >= earliest and (
                _INITIAL[characters[found]] != wanted or (position == short_start and IS_ALNUM[characters[found - 1]])
            ):
                found -= 1
            if found >= earliest:
                at = found
            elif not IS_DIGIT[wanted] or position == short_start:
                return -1
    words = 1
    for character in characters[at:long_end]:
        words += character == SPACE
    fits = long_end - at > short_end - short_start + 2 and words <= min(letters + digits + 4, 2 * (letters + digits))
    return at if fits and IS_ALNUM[characters[short_start]] else -1


@kernel
def _definitions(characters: Array, start: Array, end: Array, offsets: Array) -> Array:
    """(4, definitions): the short form's first and last token, then the long form's."""
    found = np.empty((4, len(start)), np.int64)
    count = 0
    for text in range(len(offsets) - 1):
        for bracket in range(offsets[text] + 1, offsets[text + 1] - 2):
            if characters[start[bracket]] not in _OPENING:
                continue
            close, limit = bracket + 2, min(offsets[text + 1], bracket + _MOST_TOKENS)
            while close < limit and characters[start[close]] not in _ENDING:
                close += 1
            if close == limit or characters[start[close]] in _OPENING:
                continue
            first = bracket - 1
            while first > max(offsets[text], bracket - _MOST_TOKENS) and not (
                characters[start[first - 1]] in _BREAKS and start[first] > end[first - 1]
            ):
                first -= 1
            at = _long_form_start(characters, start[bracket + 1], end[close - 1], start[first], end[bracket - 1])
            if at >= 0:
                while start[first] < at:
                    first += 1
                found[0, count], found[1, count], found[2, count], found[3, count] = bracket + 1, close, first, bracket
                count += 1
                continue
            short = bracket - 1
            while short > first and start[short] == end[short - 1]:
                short -= 1
            if _long_form_start(characters, start[short], end[bracket - 1], start[bracket + 1], end[close - 1]) >= 0:
                found[0, count], found[1, count], found[2, count], found[3, count] = short, bracket, bracket + 1, close
                count += 1
    return found[:, :count].copy()


@kernel
def _uses(word: Array, words: int, offsets: Array, short_first: Array, short_last: Array) -> Array:
    """(3, uses): the first and last token and the definition of each use. A form's first definition holds."""
    found = np.empty((3, len(word)), np.int64)
    by_first_word = np.full(words, -1)
    following = np.full(len(short_first), -1)
    count = done = 0
    for text in range(len(offsets) - 1):
        first = done
        while done < len(short_first) and short_first[done] < offsets[text + 1]:
            done += 1
        for definition in range(done - 1, first - 1, -1):
            following[definition] = by_first_word[word[short_first[definition]]]
            by_first_word[word[short_first[definition]]] = definition
        for token in range(offsets[text], offsets[text + 1]):
            definition, best, longest, tried = by_first_word[word[token]], -1, 0, 0
            while definition >= first and tried < _MOST_TOKENS:
                size = short_last[definition] - short_first[definition]
                same = size > longest and token + size <= offsets[text + 1]
                for i in range(1, size):
                    same = same and word[token + i] == word[short_first[definition] + i]
                if same:
                    best, longest = definition, size
                definition, tried = following[definition], tried + 1
            if best >= 0:
                found[0, count], found[1, count], found[2, count] = token, token + longest, best
                count += 1
    return found[:, :count].copy()


@kernel
def _heads(word: Array, length: Array, traits: Array, long_first: Array, long_last: Array) -> Array:
    heads = long_last - 1
    for definition in range(len(heads)):
        for token in range(long_first[definition], long_last[definition]):
            if length[word[token]] > 2 and traits[word[token]] & HAS_LOWER:
                heads[definition] = token
    return heads


def find_abbreviations(tokens: Tokens) -> Abbreviations:
    word, keys = tokens.word, tokens.keys
    definitions = _definitions(tokens.characters, tokens.start, tokens.end, tokens.offsets)
    short_first, short_last, long_first, long_last = definitions
    heads = _heads(word, keys.length, keys.traits, long_first, long_last)
    uses = _uses(word, len(keys.key), tokens.offsets, short_first, short_last)
    return Abbreviations(short_first, short_last, long_first, long_last, heads, *uses)
