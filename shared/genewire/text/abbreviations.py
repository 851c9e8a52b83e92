"""Abbreviations that an article defines, in either order, by Schwartz and Hearst's letter matching."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array
from genewire.text.characters import FIRST_GREEK, GREEK, IS_ALNUM, IS_DIGIT, IS_UPPER, LOWERED, OTHER_LETTER
from genewire.text.tokens import Tokens

_OPENING, _ENDING, _BREAKS = tuple(b"(["), tuple(b"()[],;"), tuple(b".;:")
_LONGEST_SHORT_FORM = 14
_MOST_TOKENS = 16
_INITIAL = LOWERED.copy()
_INITIAL[FIRST_GREEK:OTHER_LETTER] = [ord(name[0]) for name in GREEK]


class Abbreviations(NamedTuple):
    """Token ranges: one row per definition, then one per use of a short form, the defining one included."""

    short_first: Array
    short_last: Array
    long_first: Array
    long_last: Array
    use_first: Array
    use_definition: Array

    @property
    def use_last(self) -> Array:
        last: Array = self.use_first + (self.short_last - self.short_first)[self.use_definition]
        return last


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
    words = (characters[at:long_end] == 32).sum() + 1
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
    """(2, uses): the first token and the definition of each use. An article's first definition of a form holds."""
    found = np.empty((2, len(word)), np.int64)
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
                found[0, count], found[1, count] = token, best
                count += 1
    return found[:, :count].copy()


def find_abbreviations(tokens: Tokens) -> Abbreviations:
    definitions = _definitions(tokens.characters, tokens.start, tokens.end, tokens.offsets)
    uses = _uses(tokens.word, len(tokens.keys.key), tokens.offsets, definitions[0], definitions[1])
    return Abbreviations(*definitions, *uses)
