"""Finds the names of species: those of a table, then the short forms that an article makes of them."""

from enum import IntEnum

import numpy as np

from genewire.lexicon.name_tables import Matches, NameTable
from genewire.mentions.listed_mentions import LIKELY, Found
from genewire.mentions.reading import Reading
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Flags, positions, take
from genewire.text.keys import HAS_LOWER, HAS_UPPER

CERTAIN = 255
"""A table stores trust as a byte."""
_FULL_STOP = ord(".")
_APOSTROPHE = ord("'")
_LONGEST_ACRONYM = 5


class Shape(IntEnum):
    """How a name must be written to count."""

    WORDS = 0
    """In any case, but not as one short word in capitals: CAT and MEN are no species."""
    ACRONYM = 1
    """With a capital that is not only the first letter."""
    INITIAL = 2
    """As "S. aureus"."""


def well_written(reading: Reading, table: NameTable) -> Matches:
    tokens, found = reading.tokens, reading.matches(table)
    if not len(found.row):
        return found
    keys, shape = reading.keys(found.first, found.last), table["shape"][found.row]
    opening = tokens.word[found.first]
    in_capitals, is_phrase = keys.traits & HAS_LOWER == 0, keys.words > 1
    opens_with_a_letter = tokens.keys.length[opening] == 1
    is_broken_word = is_phrase & ~table["phrase"][found.row] & opens_with_a_letter
    fits = ~((in_capitals & ~is_phrase & (keys.length <= _LONGEST_ACRONYM)) | is_broken_word)
    if np.count_nonzero(is_acronym := shape == Shape.ACRONYM.value):
        has_capital = keys.traits & HAS_UPPER > 0
        fits = np.where(is_acronym, has_capital & (in_capitals | ~reading.english[opening]), fits)
    if np.count_nonzero(has_initial := shape == Shape.INITIAL.value):
        is_initial = opens_with_a_letter & (tokens.keys.traits[opening] & HAS_UPPER > 0)
        fits = np.where(has_initial, is_initial & (keys.words == 2), fits)
    is_possessive = is_phrase & (tokens.before(found.last - 1) == _APOSTROPHE)  # spelt like the plural
    return Matches(found.first[fits], (found.last - 2 * is_possessive)[fits], found.row[fits])


def _lookup(known: Array, wanted: Array) -> Array:
    """The row of `known` that has each wanted number, or -1."""
    order = known.argsort(kind="stable")
    return take(order, positions(known[order], wanted), -1)


def _with_initials(reading: Reading, found: Found) -> Found:
    """After "Bemisia tabaci", or before it, "B. tabaci" is that species."""
    tokens = reading.tokens
    full = found.at((found.last - found.first == 2) & (found.probability >= LIKELY))
    if not len(full.first):
        return found
    is_epithet = np.zeros(len(tokens.keys.key), bool)
    is_epithet[tokens.word[full.first + 1]] = True
    (epithet,) = is_epithet.take(tokens.word).nonzero()
    epithet = epithet[epithet >= tokens.offsets[tokens.text_of(epithet)] + 2]
    is_initial = tokens.end[epithet - 2] - tokens.start[epithet - 2] == 1
    epithet = epithet[is_initial & (tokens.after(epithet - 2) == _FULL_STOP)]
    if not len(epithet):
        return found

    def spelling(genus: Array, second: Array) -> Array:
        return combine(
            combine(reading.whole_text_of(genus), tokens.characters[tokens.start[genus]]), tokens.word[second]
        )

    source = _lookup(spelling(full.first, full.first + 1), spelling(epithet - 2, epithet))
    epithet, source = epithet[source >= 0], source[source >= 0]
    return Found(epithet - 2, epithet + 1, full.concept[source], full.probability[source]).before(found)


def _with_short_forms(reading: Reading, found: Found, is_acronym: Flags) -> Found:
    """A defined short form is what its long form is, so RSV is no virus where it stands for resveratrol."""
    defined, tokens = reading.abbreviations, reading.tokens
    definition = defined.with_short_form(found.first, found.last)
    probability = found.probability.copy()
    if len(short := (definition >= 0).nonzero()[0]):
        long_forms = reading.strings(defined.long_first[definition[short]], defined.long_last[definition[short]])
        probability[short] *= is_acronym[short] & ["virus" in words.lower() for words in long_forms]
    found = Found(found.first, found.last, found.concept, probability).at(probability > 0)

    long_form = positions(found.last, defined.long_last)
    if not np.count_nonzero(long_form >= 0):
        return found
    is_whole = take(found.first, long_form, len(tokens.word)) <= defined.long_first
    is_likely = take(found.probability, long_form, 0) >= LIKELY
    source = np.where(is_whole & is_likely, long_form, -1)[defined.use_definition]
    used = source >= 0
    uses = found.at(source[used])._replace(first=defined.use_first[used], last=defined.use_last[used])
    return uses.before(found)


def find_species(reading: Reading, table: NameTable) -> Found:
    first, last, row = well_written(reading, table)
    found = Found(first, last, table["concept"][row], table["trust"][row] / np.float32(CERTAIN))
    if not len(row):
        return found
    return _with_initials(reading, _with_short_forms(reading, found, table["shape"][row] == Shape.ACRONYM.value))
