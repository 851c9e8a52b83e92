"""What lies over each token, for the CRF: a listed name, a MeSH term, or a form of an abbreviation.

A mark is a few facts about that range in the bits of one number, and below them the token's place in the range.
Models store hashes of marks, so their layout never changes.
"""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_tables import Matches
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, Rows, positions, ranges, take

NAME, FAME, TERM, ABBREVIATION = _COLUMNS = range(4)
INNER, FIRST, LAST, ONLY = range(1, 5)
PLACE_BITS = 3
PLACE = 2**PLACE_BITS - 1
IS_SHORT_FORM = 1 << PLACE_BITS
_FAME_STEP = 3


class Marks(NamedTuple):
    of_token: Array
    """(tokens, columns); 0 where nothing lies."""
    heads: Array
    """For the tokens of short forms only: the head word of the long form."""


def _with_flags(number: Array, *flags: Array | bool) -> Array:
    """The number, with one more bit at its end for each flag."""
    for flag in flags:
        number = number << 1 | flag
    return number


@kernel
def _mark(marks: Array, column: int, first: Array, last: Array, facts: Array, which: Array) -> None:
    """Marks range `i` with `facts[which[i]]`."""
    for row in range(len(first)):
        value, opening, closing = facts[np.uint64(which[row])] << PLACE_BITS, first[row], last[row] - 1
        marks[np.uint64(opening), column] = value | (ONLY if opening == closing else FIRST)
        for token in range(opening + 1, closing + 1):
            marks[token, column] = value | (LAST if token == closing else INNER)


def _write(marks: Array, column: int, first: Rows, last: Rows, facts: Array, which: Rows | None = None) -> None:
    _mark(marks, column, first, last, facts.astype(np.uint16), np.arange(len(first)) if which is None else which)


def _mark_names(marks: Array, reading: Reading, listed: Listed) -> None:
    """Most names are one word, and so are judged once for each distinct word. The longer ones follow those."""
    lexicon, word_row, (first, last, row) = listed
    longer = (last - first > 1).nonzero()[0]
    which = reading.tokens.word.take(first).astype(np.int64)
    rows = np.concatenate((word_row, row[longer]))
    cased = np.concatenate((reading.tokens.keys.cased, reading.keys(first[longer], last[longer]).cased))
    english = np.concatenate((reading.english, reading.english[which[longer]]))
    which[longer] = np.arange(len(word_row), len(rows))
    same_case = lexicon.same_case(rows, cased)
    _write(marks, NAME, first, last, _with_flags(lexicon.kind(rows), same_case, english), which)
    _write(marks, FAME, first, last, _with_flags(lexicon.fame(rows) // _FAME_STEP, same_case), which)


def _ending_at(matches: Matches, last: Rows) -> tuple[Array, Array]:
    """The row and the first token of the name that ends where each range does; -1 if none does."""
    match = positions(matches.last, last)
    return take(matches.row, match, -1), take(matches.first, match, -1)


def _mark_abbreviations(marks: Array, heads: Array, reading: Reading, listed: Listed) -> None:
    """A long form is marked with what its short form is, and each use of a short form with what its long form is."""
    found = reading.abbreviations
    name, name_first = _ending_at(listed.matches, found.long_last)
    term, _ = _ending_at(reading.terms, found.long_last)
    short_name, _ = _ending_at(listed.matches, found.short_last)
    is_a_name = (name >= 0) & (name_first <= found.long_first)
    category = take(reading.vocabulary.terms["category"], term).astype(np.int64)
    meaning = np.where(is_a_name, 1, _with_flags(1 + category, name >= 0))
    of_long = _with_flags(listed.lexicon.kind(short_name), is_a_name, False)
    _write(marks, ABBREVIATION, found.long_first, found.long_last, of_long)
    _write(marks, ABBREVIATION, found.use_first, found.use_last, _with_flags(meaning, True), found.use_definition)
    use, token = ranges(found.use_first, found.use_last)
    heads[token] = reading.tokens.word[found.head][found.use_definition[use]]


def token_marks(reading: Reading, listed: Listed) -> Marks:
    tokens, terms = len(reading.tokens.word), reading.terms
    marks, heads = np.zeros((tokens, len(_COLUMNS)), np.uint16), np.empty(tokens, np.int32)
    _mark_names(marks, reading, listed)
    _write(marks, TERM, terms.first, terms.last, reading.vocabulary.terms["category"], terms.row)
    if len(reading.abbreviations.long_first):
        _mark_abbreviations(marks, heads, reading, listed)
    return Marks(marks, heads)
