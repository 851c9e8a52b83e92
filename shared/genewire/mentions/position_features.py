"""The CRF's position features: what a token's neighbours, the names over it and its abbreviation say of it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from genewire.mentions import word_features as words
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.token_marks import ABBREVIATION, FAME, IS_SHORT_FORM, NAME, PLACE, PLACE_BITS, TERM, token_marks
from genewire.mentions.word_features import BITS, WORD_COLUMNS, bucket_of, word_features
from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array
from genewire.text.characters import IS_DIGIT, SPACE, one_of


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
RARE_TOKEN, RARE_BUCKET, _NEAR_NAMES, _IN_NAMES, _OTHERS, RARE_ROWS = range(6)
"""The rows of the array that `rare_buckets` fills. The last three are its scratch space."""
_WORD, _SHAPE, _PUNCTUATION, _CLUSTER = range(4)
_AROUND_BITS = 3 * PLACE_BITS
_AROUND = 2**_AROUND_BITS - 1
"""The places in a name of the previous token, this one and the next."""
_HYPHEN = ord("-")
_SEPARATES = one_of(b",.")

Number = int | np.integer


class Context(NamedTuple):
    """A batch's word features, and all that its position features depend on."""

    characters: Array
    start: Array
    end: Array
    word: Array
    offsets: Array
    of_word: Array
    """(words, word templates)"""
    facts: Array
    """(words, 4): from those, the word, its shape, its shape if it is punctuation, and its cluster."""
    marks: Array
    heads: Array

    def positions(self, text: int, templates: Array) -> Array:
        """(2, features) of one text by the marked position templates: a token's position in it, and a bucket."""
        return _listed_positions(self, text, template_bits(templates))


def template_bits(templates: Array) -> int:
    return sum(1 << template for template in templates.nonzero()[0].tolist())


@inlined
def is_active(bits: int, template: int) -> int:
    return bits >> template & 1


@inlined
def _bucket(template: PositionTemplate, one: Number, other: Number) -> np.int64:
    return bucket_of(WORD_COLUMNS + template.value, one, other)


@inlined
def bias_bucket(opens_text: bool) -> np.int64:
    return _bucket(_T.BIAS, opens_text, 0)


@inlined
def _surroundings(previous_shape: Number, next_shape: Number, space_before: bool, space_after: bool) -> np.int64:
    return 4 * (np.int64(previous_shape) << BITS | next_shape) + 2 * space_before + space_after


@inlined
def _in_a_decimal(characters: Array, start: int, end: int) -> bool:
    fraction = _SEPARATES[characters[start - 1]] and IS_DIGIT[characters[start - 2]]
    return bool(fraction or (_SEPARATES[characters[end]] and IS_DIGIT[characters[end + 1]]))


@inlined
def common_buckets(known: Context, first: int, last: int, since: int, until: int, out: Array) -> None:
    """Writes the `COMMON` features of tokens `since:until` of the text `first:last`, token by token."""
    characters, start, end, word, _, _, facts, _, _ = known
    previous, own = np.uint32(word[max(since - 1, first)]), np.uint32(word[since])
    previous_word, previous_shape = facts[previous, _WORD], facts[previous, _SHAPE]
    own_word, shape, spaced = facts[own, _WORD], facts[own, _SHAPE], characters[start[since] - 1] <= SPACE
    for t in range(since, until):
        row, following = np.uint64(t - since), np.uint32(word[np.uint64(min(t + 1, last - 1))])
        next_word, next_shape = facts[following, _WORD], facts[following, _SHAPE]
        space = characters[np.uint32(end[np.uint64(t)])] <= SPACE
        out[row, 0] = _bucket(_T.SHAPES_AROUND, _surroundings(previous_shape, next_shape, spaced, space), shape)
        out[row, 1] = _bucket(_T.WITH_PREVIOUS, previous_word, own_word)
        out[row, 2] = _bucket(_T.WITH_NEXT, own_word, next_word)
        previous_word, previous_shape, own_word, shape, spaced = own_word, shape, next_word, next_shape, space


@inlined
def rare_buckets(known: Context, first: int, last: int, since: int, until: int, active: int, out: Array) -> np.uint64:
    """Lists the other features of tokens `since:until` of the text `first:last`, and returns how many there are.

    It first lists the tokens that are worth a look, as a test that is passed at random costs more than the feature.
    """
    characters, start, end, word, _, _, facts, marks, heads = known
    count = near_names = in_names = others = np.uint64(0)

    def add(
        count: np.uint64, t: Number, template: PositionTemplate, one: Number, other: Number, has: bool
    ) -> np.uint64:
        out[RARE_TOKEN, count], out[RARE_BUCKET, count] = t, _bucket(template, one, other)
        return count + np.uint64(is_active(active, template.value) & has)

    def beside_a_dash(t: Number) -> bool:
        return bool((characters[start[t] - 1] == _HYPHEN) | (characters[np.uint32(end[t])] == _HYPHEN))

    around = (marks[max(since - 1, first), NAME] & PLACE) << PLACE_BITS | marks[since, NAME] & PLACE
    for at in range(since, until):
        t = np.uint32(at)
        around = around << PLACE_BITS & _AROUND | marks[np.uint64(min(at + 1, last - 1)), NAME] & PLACE
        out[_NEAR_NAMES, near_names] = (at - since) << _AROUND_BITS | around
        out[_IN_NAMES, in_names] = out[_OTHERS, others] = t
        marked = marks[t, TERM] | marks[t, ABBREVIATION] > 0
        near_names += np.uint64(around > 0)
        in_names += np.uint64(around >> PLACE_BITS & PLACE > 0)
        others += np.uint64(beside_a_dash(t) | IS_DIGIT[characters[np.uint32(start[t])]] | marked)
    for row in range(near_names):
        t, around = np.uint32(since + (out[_NEAR_NAMES, row] >> _AROUND_BITS)), out[_NEAR_NAMES, row] & _AROUND
        count = add(count, t, _T.NAMES_AROUND, around, facts[np.uint32(word[t]), _PUNCTUATION], True)
    for row in range(in_names):
        t = np.uint32(out[_IN_NAMES, row])
        count = add(count, t, _T.LISTED_NAME, marks[t, NAME], 0, True)
        count = add(count, t, _T.NAMES_FAME, marks[t, FAME], facts[np.uint32(word[t]), _SHAPE], True)
    for row in range(others):
        t = np.uint32(out[_OTHERS, row])
        name, term, abbreviation = marks[t, NAME], marks[t, TERM], marks[t, ABBREVIATION]
        count = add(count, t, _T.BESIDE_A_DASH, 0, 0, beside_a_dash(t))
        count = add(count, t, _T.MESH_TERM, term, name & PLACE, term > 0)
        if IS_DIGIT[characters[start[t]]]:
            count = add(count, t, _T.IN_A_DECIMAL, 0, 0, _in_a_decimal(characters, start[t], end[t]))
        if abbreviation:
            count = add(count, t, _T.ABBREVIATION, abbreviation, name > 0, True)
            if abbreviation & IS_SHORT_FORM:
                count = add(count, t, _T.LONG_FORMS_HEAD, facts[heads[t], _WORD], 0, True)
                count = add(count, t, _T.LONG_FORMS_CLUSTER, facts[heads[t], _CLUSTER], 0, True)
    return count


_MOST_PER_TOKEN = len(PositionTemplate)


@kernel
def _listed_positions(known: Context, text: int, active: int) -> Array:
    first, last = known.offsets[text], known.offsets[text + 1]
    out = np.empty((RARE_ROWS, (last - first) * _MOST_PER_TOKEN + 1), np.int32)
    if first == last:
        return out[: RARE_BUCKET + 1, :0]
    count = np.int64(rare_buckets(known, first, last, first, last, active, out))
    common = np.empty((last - first, len(COMMON)), np.int32)
    common_buckets(known, first, last, first, last, common)
    for t in range(first, last):
        out[RARE_TOKEN, count], out[RARE_BUCKET, count] = t, bias_bucket(t == first)
        count += is_active(active, _T.BIAS.value)
        for at, template in enumerate(COMMON):
            out[RARE_TOKEN, count], out[RARE_BUCKET, count] = t, common[t - first, at]
            count += is_active(active, template)
    out[RARE_TOKEN] -= first
    return out[: RARE_BUCKET + 1, :count]


def context(reading: Reading, listed: Listed, clusters: HashTable) -> Context:
    tokens, of_word = reading.tokens, word_features(reading, listed, clusters)
    facts = of_word.take((words.WORD, words.SHAPE, words.SHAPE, words.CLUSTER), axis=1)
    facts[:, _PUNCTUATION] *= tokens.keys.length == 0
    located = tokens.characters, tokens.start, tokens.end, tokens.word, tokens.offsets
    return Context(*located, of_word, facts, *token_marks(reading, listed))
