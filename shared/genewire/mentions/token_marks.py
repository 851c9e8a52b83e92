"""What lies over each token, for the CRF: a listed name, a MeSH term, or a form of an abbreviation.

A mark is a few facts about that range in the bits of one number, and below them the token's place in the range.
Models store hashes of marks, so their layout never changes.
"""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_tables import Matches
from genewire.mentions.reading import Listed, Reading
from genewire.numeric.instructions import either
from genewire.numeric.kernels import Number, in_place, inlined
from genewire.numeric.ragged import Array

NAME, FAME, TERM, ABBREVIATION = _COLUMNS = range(4)
INNER, FIRST, LAST, ONLY = range(1, 5)
PLACE_BITS = 3
PLACE = 2**PLACE_BITS - 1
IS_SHORT_FORM = 1 << PLACE_BITS
_FAME_STEP = 3
_NAME_FLAGS = 2
"""In the mark of a name, below its kind."""


class Marks(NamedTuple):
    of_token: Array
    """(tokens, columns); 0 where nothing lies."""
    heads: Array
    """For the tokens of short forms only: the head word of the long form."""


class _Names(NamedTuple):
    """One row for each word, and then one for each name of several tokens. Most names are one word."""

    kind: Array
    fame: Array
    same_case: Array


@inlined
def _with_flag(number: Number, flag: Number) -> np.int64:
    """The number, with one more bit at its end."""
    return np.int64(number) << 1 | np.int64(flag)


@inlined
def _mark(marks: Array, column: int, first: int, last: int, facts: Number) -> None:
    value = np.int64(facts) << PLACE_BITS
    marks[np.uint64(first), column] = value | either(first + 1 == last, ONLY, FIRST)
    for token in range(first + 1, last):
        marks[token, column] = value | either(token + 1 == last, LAST, INNER)


@in_place
def _mark_matches(
    marks: Array, word: Array, english: Array, matches: Matches, names: _Names, terms: Matches, category: Array
) -> None:
    longer = len(english)
    for at in range(len(matches.row)):
        first, last = matches.first[at], matches.last[at]
        name = either(last - first > 1, longer, word[first])
        longer += last - first > 1
        same_case = names.same_case[name]
        _mark(marks, NAME, first, last, _with_flag(_with_flag(names.kind[name], same_case), english[word[first]]))
        _mark(marks, FAME, first, last, _with_flag(names.fame[name] // _FAME_STEP, same_case))
    for at in range(len(terms.row)):
        _mark(marks, TERM, terms.first[at], terms.last[at], category[terms.row[at]])


@inlined
def _ending_at(marks: Array, column: int, last: int) -> np.int64:
    """The facts of what ends where a range does, or 0."""
    mark = np.int64(marks[last - 1, column])
    return either((mark & PLACE == LAST) | (mark & PLACE == ONLY), mark >> PLACE_BITS, 0)


@inlined
def _ends_a_name(marks: Array, first: int, last: int) -> bool:
    """Whether a range is a listed name, or the end of one."""
    is_inside = _ending_at(marks, NAME, last) > 0
    for token in range(first + 1, last):
        is_inside &= (marks[token, NAME] & PLACE == INNER) | (marks[token, NAME] & PLACE == LAST)
    return bool(is_inside)


@in_place
def _mark_abbreviations(
    marks: Array, heads: Array, word: Array, definitions: tuple[Array, ...], uses: tuple[Array, ...]
) -> None:
    """A long form is marked with what its short form is, and each use of a short form with what its long form is."""
    (short_last, long_first, long_last, head), (use_first, use_last, use_definition) = definitions, uses
    for at in range(len(head)):
        first, last = long_first[at], long_last[at]
        short_kind = _ending_at(marks, NAME, short_last[at]) >> _NAME_FLAGS
        meaning = _with_flag(short_kind, _ends_a_name(marks, first, last))
        _mark(marks, ABBREVIATION, first, last, _with_flag(meaning, False))
    for use, at in enumerate(use_definition):
        first, last = long_first[at], long_last[at]
        of_words = _with_flag(1 + _ending_at(marks, TERM, last), _ending_at(marks, NAME, last) > 0)
        meaning = either(_ends_a_name(marks, first, last), np.int64(1), of_words)
        _mark(marks, ABBREVIATION, use_first[use], use_last[use], _with_flag(meaning, True))
        for token in range(use_first[use], use_last[use]):
            heads[token] = word[head[at]]


def _names(reading: Reading, listed: Listed) -> _Names:
    lexicon, word_row, (first, last, row) = listed
    (longer,) = (last - first > 1).nonzero()
    rows = np.concatenate((word_row, row[longer]))
    cased = np.concatenate((reading.tokens.keys.cased, reading.keys(first[longer], last[longer]).cased))
    return _Names(lexicon.kind(rows), lexicon.fame(rows), lexicon.same_case(rows, cased))


def token_marks(reading: Reading, listed: Listed) -> Marks:
    word, found, category = reading.tokens.word, reading.abbreviations, reading.vocabulary.terms["category"]
    marks, heads = np.zeros((len(word), len(_COLUMNS)), np.uint16), np.empty(len(word), np.int32)
    _mark_matches(marks, word, reading.english, listed.matches, _names(reading, listed), reading.terms, category)
    definitions = found.short_last, found.long_first, found.long_last, found.head
    _mark_abbreviations(marks, heads, word, definitions, (found.use_first, found.use_last, found.use_definition))
    return Marks(marks, heads)
