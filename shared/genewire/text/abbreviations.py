"""Abbreviations that an article defines, in either order, by Schwartz and Hearst's letter matching."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array, Rows
from genewire.text.characters import (
    FIRST_GREEK,
    GREEK,
    IS_ALNUM,
    IS_DIGIT,
    IS_UPPER,
    LOWERED,
    OTHER_LETTER,
    SPACE,
    one_of,
)
from genewire.text.keys import HAS_LOWER
from genewire.text.tokens import Tokens

_OPENS, _ENDS, _BREAKS = one_of(b"(["), one_of(b"()[],;"), one_of(b".;:")
_LONGEST_SHORT_FORM = 14
_MOST_TOKENS = 16
_NONE = np.array(-1)
_INITIAL = LOWERED.copy()
_INITIAL[FIRST_GREEK:OTHER_LETTER] = [ord(name[0]) for name in GREEK]


@dataclass
class Abbreviations:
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
    tokens: int
    """In the batch."""

    @cached_property
    def _uses(self) -> tuple[Array, Array]:
        """By first token: the definition of the short form that is used there, or -1, and its last token."""
        definition, last = np.full(self.tokens + 1, -1, np.int32), np.zeros(self.tokens + 1, np.int32)
        definition[self.use_first], last[self.use_first] = self.use_definition, self.use_last
        return definition, last

    @cached_property
    def _long_forms(self) -> Array:
        """By last token: the first definition whose long form ends there, or -1."""
        definition = np.full(self.tokens + 1, -1, np.int32)
        definition[self.long_last[::-1]] = np.arange(len(self.long_last))[::-1]
        return definition

    def with_short_form(self, first: Rows, last: Rows) -> Array:
        """The definition whose short form each range is, or -1."""
        definition, use_last = self._uses
        return np.where(use_last[first] == last, definition[first], _NONE)

    def with_long_form(self, last: Rows) -> Array:
        """The definition whose long form ends where each range does, or -1."""
        return self._long_forms[last].astype(np.int64)


@in_place
def _long_form_start(characters: Array, short_start: int, short_end: int, earliest: int, long_end: int) -> int:
    """Where the text before `long_end` that holds the short form's letters in order begins, or -1."""
    capitals = digits = letters = 0
    for position in range(short_start, short_end):
        character = characters[position]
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
    for position in range(at, long_end):
        words += characters[position] == SPACE
    fits = long_end - at > short_end - short_start + 2 and words <= min(letters + digits + 4, 2 * (letters + digits))
    return at if fits and IS_ALNUM[characters[short_start]] else -1


@inlined
def _head(tokens: Tokens, first: int, last: int) -> int:
    head = last - 1
    for token in range(first, last):
        if tokens.keys.length[tokens.word[token]] > 2 and tokens.keys.traits[tokens.word[token]] & HAS_LOWER:
            head = token
    return head


@in_place
def _definitions(tokens: Tokens, found: Array) -> int:
    """Fills (5, definitions): the short form's first and last token, the long form's, and its head."""
    characters, start, end, offsets = tokens.characters, tokens.start, tokens.end, tokens.offsets
    count = 0
    for text in range(len(offsets) - 1):
        for bracket in range(offsets[text] + 1, offsets[text + 1] - 2):
            if not _OPENS[characters[np.uint32(start[np.uint64(bracket)])]]:
                continue
            close, limit = bracket + 2, min(offsets[text + 1], bracket + _MOST_TOKENS)
            while close < limit and not _ENDS[characters[start[close]]]:
                close += 1
            if close == limit or _OPENS[characters[start[close]]]:
                continue
            first = bracket - 1
            while first > max(offsets[text], bracket - _MOST_TOKENS) and not (
                _BREAKS[characters[start[first - 1]]] and start[first] > end[first - 1]
            ):
                first -= 1
            at = _long_form_start(characters, start[bracket + 1], end[close - 1], start[first], end[bracket - 1])
            if at >= 0:
                while start[first] < at:
                    first += 1
                short_first, short_last, long_first, long_last = bracket + 1, close, first, bracket
            else:
                short = bracket - 1
                while short > first and start[short] == end[short - 1]:
                    short -= 1
                if _long_form_start(characters, start[short], end[bracket - 1], start[bracket + 1], end[close - 1]) < 0:
                    continue
                short_first, short_last, long_first, long_last = short, bracket, bracket + 1, close
            found[0, count], found[1, count] = short_first, short_last
            found[2, count], found[3, count] = long_first, long_last
            found[4, count] = _head(tokens, long_first, long_last)
            count += 1
    return count


@in_place
def _uses(
    word: Array, offsets: Array, short_first: Array, short_last: Array, by_first_word: Array, following: Array,
    found: Array,
) -> int:  # fmt: skip
    """Fills (3, uses): the first and last token and the definition of each use. A form's first definition holds.

    The definitions of a text are chained, from `by_first_word`, which starts as -1, through `following`.
    """
    count = done = 0
    for text in range(len(offsets) - 1):
        first = done
        while done < len(short_first) and short_first[done] < offsets[text + 1]:
            done += 1
        for definition in range(done - 1, first - 1, -1):
            following[definition] = by_first_word[word[short_first[definition]]]
            by_first_word[word[short_first[definition]]] = definition
        for token in range(offsets[text], offsets[text + 1] if done > first else 0):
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
    return count


def find_abbreviations(tokens: Tokens) -> Abbreviations:
    room = np.empty((5, len(tokens.word)), np.int64)
    short_first, short_last, long_first, long_last, head = room[:, : _definitions(tokens, room)].copy()
    chains = np.full(len(tokens.written), -1, np.int32), np.empty(len(short_first), np.int32)
    count = _uses(tokens.word, tokens.offsets, short_first, short_last, *chains, room)
    use_first, use_last, use_definition = room[:3, :count].copy()
    return Abbreviations(
        short_first, short_last, long_first, long_last, head, use_first, use_last, use_definition, len(tokens.word)
    )
