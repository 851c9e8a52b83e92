"""The CRF's position features: what a token's neighbours, the names over it and its abbreviation say of it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from genewire.mentions.reading import Listed, Reading
from genewire.mentions.token_marks import ABBREVIATION, FAME, IS_SHORT_FORM, NAME, PLACE, PLACE_BITS, TERM, token_marks
from genewire.mentions.word_features import BITS, CLUSTER, SHAPE, WORD, WORD_COLUMNS, bucket_of, spelling, word_features
from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import Number, in_place, inlined
from genewire.numeric.ragged import Array
from genewire.text.characters import IS_DIGIT, SPACE, one_of
from genewire.text.tokens import Tokens


class PositionTemplate(IntEnum):
    """Models store hashes of these numbers, so a new template goes at the end."""

    BIAS = 0
    BESIDE_A_DASH = 1
    IN_A_DECIMAL = 2
    LISTED_NAME = 3
    NAMES_FAME = 4
    NAMES_AROUND = 5
    MESH_TERM = 6
    SHAPES_AROUND = 7
    WITH_PREVIOUS = 8
    WITH_NEXT = 9
    ABBREVIATION = 10
    LONG_FORMS_HEAD = 11
    LONG_FORMS_CLUSTER = 12


_T = PositionTemplate
COMMON = (_T.SHAPES_AROUND.value, _T.WITH_PREVIOUS.value, _T.WITH_NEXT.value)
"""The templates that vary from token to token, and that every token has. The others are rare."""
_MOST_RARE = len(PositionTemplate) - len(COMMON)
"""Room for one token's."""
_WORD, _SHAPE, _PUNCTUATION = range(3)
_BESIDE_A_DASH, _IN_A_DECIMAL = 1, 2
_AROUND_BITS = 3 * PLACE_BITS
_AROUND = 2**_AROUND_BITS - 1
"""The places in a name of the previous token, this one and the next."""
_HYPHEN = ord("-")
_SEPARATES = one_of(b",.")


class Surroundings(NamedTuple):
    """What the text alone says of each token, whatever the model."""

    facts: Array
    """(words, 3): the buckets of the word, of its shape, and of its shape if it is punctuation."""
    common: Array
    """(tokens, 3): the buckets of the `COMMON` templates."""
    flags: Array
    """Whether each is beside a dash, and in a decimal number."""


class Context(NamedTuple):
    """A batch's word features, and all that its position features depend on."""

    word: Array
    offsets: Array
    of_word: Array
    """(words, word templates)"""
    surroundings: Surroundings
    marks: Array
    heads: Array

    def rare(self, first_text: int, last_text: int, active: int) -> tuple[Array, Array]:
        """The tokens and buckets of some texts' rare features. `active` has a bit for each template that counts."""
        offsets = self.offsets[first_text : last_text + 1]
        tokens = offsets.item(-1) - offsets.item(0)
        room, found = np.empty((4, tokens), np.uint32), np.empty((2, tokens * _MOST_RARE), np.int32)
        count = _list_rare(self, offsets, active, room, found)
        return found[0, :count], found[1, :count]

    def positions(self, text: int, templates: Array) -> tuple[Array, Array]:
        """The features of one text by the marked position templates: a token's position in it, and a bucket."""
        first, last = self.offsets[text : text + 2]
        token, bucket = self.rare(text, text + 1, template_bits(templates))
        bias = np.where(np.arange(first, last) == first, *bias_buckets())
        usual = np.column_stack((bias, self.surroundings.common[first:last]))[:, templates[[_T.BIAS, *COMMON]]]
        return np.append(token - first, np.indices(usual.shape)[0]), np.append(bucket, usual)


def template_bits(templates: Array) -> int:
    return sum(1 << template for template in templates.nonzero()[0].tolist())


@inlined
def _bucket(template: int, one: Number, other: Number) -> np.int64:
    return bucket_of(WORD_COLUMNS + template, one, other)


@in_place
def bias_buckets() -> tuple[np.int64, np.int64]:
    """Of a text's first token, and of any other."""
    return _bucket(_T.BIAS.value, 1, 0), _bucket(_T.BIAS.value, 0, 0)


@inlined
def _neighbours(previous_shape: Number, next_shape: Number, space_before: bool, space_after: bool) -> np.int64:
    return 4 * (np.int64(previous_shape) << BITS | np.int64(next_shape)) + 2 * space_before + space_after


@inlined
def _in_a_decimal(characters: Array, start: int, end: int) -> bool:
    fraction = _SEPARATES[characters[start - 1]] and IS_DIGIT[characters[start - 2]]
    return bool(fraction or (_SEPARATES[characters[end]] and IS_DIGIT[characters[end + 1]]))


@in_place
def _fill_surroundings(tokens: Tokens, out: Surroundings) -> None:
    characters, start, end, word, offsets = tokens.characters, tokens.start, tokens.end, tokens.word, tokens.offsets
    facts, common, flags = out
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        if first == last:
            continue
        previous_word = own_word = facts[word[first], _WORD]
        previous_shape = shape = facts[word[first], _SHAPE]
        for token in range(first, last):
            t, following = np.uint64(token), np.uint64(word[np.uint64(min(token + 1, last - 1))])
            next_word, next_shape = facts[following, _WORD], facts[following, _SHAPE]
            before, after = characters[start[t] - 1], characters[np.uint64(end[t])]
            neighbours = _neighbours(previous_shape, next_shape, before <= SPACE, after <= SPACE)
            common[t, 0] = _bucket(_T.SHAPES_AROUND.value, neighbours, shape)
            common[t, 1] = _bucket(_T.WITH_PREVIOUS.value, previous_word, own_word)
            common[t, 2] = _bucket(_T.WITH_NEXT.value, own_word, next_word)
            flags[t] = _BESIDE_A_DASH * ((before == _HYPHEN) | (after == _HYPHEN))
            if IS_DIGIT[characters[np.uint64(start[t])]]:
                flags[t] |= _IN_A_DECIMAL * _in_a_decimal(characters, start[t], end[t])
            previous_word, previous_shape, own_word, shape = own_word, shape, next_word, next_shape


def _surroundings(reading: Reading) -> Surroundings:
    tokens, facts = reading.tokens, reading.once(spelling).buckets.take((WORD, SHAPE, SHAPE), axis=1)
    facts[:, _PUNCTUATION] *= tokens.keys.length == 0
    count = len(tokens.word)
    found = Surroundings(facts, np.empty((count, len(COMMON)), np.int32), np.empty(count, np.uint8))
    _fill_surroundings(tokens, found)
    return found


@inlined
def _add(
    found: Array, count: np.uint64, active: int, t: Number, template: int, one: Number, other: Number
) -> np.uint64:
    """Lists a token's feature if its template is active, and returns the new count."""
    found[0, count], found[1, count] = t, _bucket(template, one, other)
    return count + np.uint64(active >> template & 1)


@in_place
def _list_rare(known: Context, offsets: Array, active: int, room: Array, found: Array) -> int:
    """Fills (2, features) with tokens and buckets, and returns their number. `room` is (4, tokens).

    It first lists the tokens that are worth a look, as a test that is passed at random costs more than the feature.
    """
    word, _, of_word, (facts, _, flags), marks, heads = known
    near_name, places, in_name, other = room[0], room[1], room[2], room[3]
    count = near_names = in_names = others = np.uint64(0)
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        own = marks[first, NAME] & PLACE if first < last else 0
        around = own << PLACE_BITS | own
        for t in range(first, last):
            at = np.uint64(t)
            around = around << PLACE_BITS & _AROUND | marks[np.uint64(min(t + 1, last - 1)), NAME] & PLACE
            near_name[near_names], places[near_names], in_name[in_names], other[others] = t, around, t, t
            near_names += np.uint64(around > 0)
            in_names += np.uint64(marks[at, NAME] > 0)
            others += np.uint64(flags[at] | marks[at, TERM] | marks[at, ABBREVIATION] > 0)
    for row in range(near_names):
        t = near_name[row]
        punctuation = facts[np.uint64(word[t]), _PUNCTUATION]
        count = _add(found, count, active, t, _T.NAMES_AROUND.value, places[row], punctuation)
    for row in range(in_names):
        t = in_name[row]
        count = _add(found, count, active, t, _T.LISTED_NAME.value, marks[t, NAME], 0)
        count = _add(found, count, active, t, _T.NAMES_FAME.value, marks[t, FAME], facts[np.uint64(word[t]), _SHAPE])
    for row in range(others):
        t = other[row]
        name, term, abbreviation = marks[t, NAME], marks[t, TERM], marks[t, ABBREVIATION]
        count = _add(found, count, active * (flags[t] & _BESIDE_A_DASH > 0), t, _T.BESIDE_A_DASH.value, 0, 0)
        count = _add(found, count, active * (term > 0), t, _T.MESH_TERM.value, term, name & PLACE)
        count = _add(found, count, active * (flags[t] & _IN_A_DECIMAL > 0), t, _T.IN_A_DECIMAL.value, 0, 0)
        if abbreviation:
            count = _add(found, count, active, t, _T.ABBREVIATION.value, abbreviation, name > 0)
        if abbreviation & IS_SHORT_FORM:
            count = _add(found, count, active, t, _T.LONG_FORMS_HEAD.value, of_word[heads[t], WORD], 0)
            count = _add(found, count, active, t, _T.LONG_FORMS_CLUSTER.value, of_word[heads[t], CLUSTER], 0)
    return int(count)


def context(reading: Reading, listed: Listed, clusters: HashTable) -> Context:
    tokens, of_word = reading.tokens, word_features(reading, listed, clusters)
    return Context(tokens.word, tokens.offsets, of_word, reading.once(_surroundings), *token_marks(reading, listed))
