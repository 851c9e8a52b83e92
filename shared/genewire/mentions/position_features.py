"""The CRF's position features: what a token's neighbours, the names over it and its abbreviation say of it."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_tables import Matches
from genewire.mentions.reading import Reading
from genewire.mentions.word_features import (
    BITS,
    CLUSTER,
    POSITION_COLUMNS,
    SHAPE,
    WORD,
    WORD_COLUMNS,
    bucket_of,
    word_features,
)
from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import inlined, kernel
from genewire.numeric.ragged import Array, positions, ranges, take
from genewire.text.characters import IS_DIGIT, SPACE
from genewire.text.keys import HAS_LOWER

COMMON = (7, 8, 9)
"""The position templates that vary from token to token, and that every token has."""
RARE_ROWS = 5
_SHORT_FORM = 1 << 3
_HYPHEN = ord("-")
_SEPARATES = np.isin(np.arange(256), list(b",."))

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
    """(tokens, 4): each token's gene name, its fame, its MeSH term and its abbreviation."""
    heads: Array
    """For the tokens of short forms only: the head word of the long form."""

    def positions(self, text: int, templates: Array) -> Array:
        """(2, features) of one text by the marked position templates: a token's position in it, and a bucket."""
        return _listed_positions(self, text, template_bits(templates))


def template_bits(templates: Array) -> int:
    return sum(1 << template for template in templates.nonzero()[0].tolist())


@inlined
def bias_bucket(opens_text: bool) -> np.int64:
    """The first position template's, which always counts."""
    return bucket_of(WORD_COLUMNS, opens_text, 0)


@inlined
def common_buckets(known: Context, first: int, last: int, since: int, until: int, out: Array) -> None:
    """Writes the `COMMON` features of tokens `since:until` of the text `first:last`, token by token."""
    characters, start, end, word, _, _, facts, _, _ = known
    previous, own = np.uint32(word[max(since - 1, first)]), np.uint32(word[since])
    previous_word, previous_shape = facts[previous, 0], facts[previous, 1]
    own_word, shape, spaced = facts[own, 0], facts[own, 1], characters[start[since] - 1] <= SPACE
    for t in range(since, until):
        row, following = np.uint64(t - since), np.uint32(word[np.uint64(min(t + 1, last - 1))])
        next_word, next_shape = facts[following, 0], facts[following, 1]
        space = characters[np.uint32(end[np.uint64(t)])] <= SPACE
        shapes = 4 * (np.int64(previous_shape) << BITS | next_shape) + 2 * spaced + space
        out[row, 0] = bucket_of(WORD_COLUMNS + 7, shapes, shape)
        out[row, 1] = bucket_of(WORD_COLUMNS + 8, previous_word, own_word)
        out[row, 2] = bucket_of(WORD_COLUMNS + 9, own_word, next_word)
        previous_word, previous_shape, own_word, shape, spaced = own_word, shape, next_word, next_shape, space


@inlined
def rare_buckets(known: Context, first: int, last: int, since: int, until: int, active: int, out: Array) -> np.uint64:
    """Lists the other features of tokens `since:until` of the text `first:last`, and returns how many there are.

    Rows 0 and 1 of `out` get tokens and buckets. The other three first get the tokens worth a look, as a test that
    is passed at random costs more than the feature.
    """
    characters, start, end, word, _, _, facts, marks, heads = known
    count = by_names = names = others = np.uint64(0)

    def add(count: np.uint64, t: np.uint32, template: int, one: Number, other: Number, has: bool) -> np.uint64:
        out[0, count], out[1, count] = t, bucket_of(WORD_COLUMNS + template, one, other)
        return count + np.uint64(active >> template & has)

    around = marks[max(since - 1, first), 0] << 3 & 63 | marks[since, 0] & 7
    for at in range(since, until):
        t = np.uint32(at)
        around = around << 3 & 511 | marks[np.uint64(min(at + 1, last - 1)), 0] & 7
        dash = (characters[start[t] - 1] == _HYPHEN) | (characters[np.uint32(end[t])] == _HYPHEN)
        out[2, by_names], out[3, names], out[4, others] = (at - since) << 9 | around, t, t << 1 | dash
        by_names += np.uint64(around > 0)
        names += np.uint64(around & 56 > 0)
        others += np.uint64(dash | IS_DIGIT[characters[np.uint32(start[t])]] | (marks[t, 2] | marks[t, 3] > 0))
    for row in range(by_names):
        t = np.uint32(since + (out[2, row] >> 9))
        count = add(count, t, 5, out[2, row] & 511, facts[np.uint32(word[t]), 2], True)
    for row in range(names):
        t = np.uint32(out[3, row])
        count = add(count, t, 3, marks[t, 0], 0, True)
        count = add(count, t, 4, marks[t, 1], facts[np.uint32(word[t]), 1], True)
    for row in range(others):
        t = np.uint32(out[4, row] >> 1)
        gene, term, abbreviation, opening, closing = marks[t, 0], marks[t, 2], marks[t, 3], start[t], end[t]
        count = add(count, t, 1, 0, 0, out[4, row] & 1 > 0)
        count = add(count, t, 6, term, gene & 7, term > 0)
        if IS_DIGIT[characters[opening]]:
            fraction = _SEPARATES[characters[opening - 1]] and IS_DIGIT[characters[opening - 2]]
            whole = _SEPARATES[characters[closing]] and IS_DIGIT[characters[closing + 1]]
            count = add(count, t, 2, 0, 0, fraction or whole)
        if abbreviation:
            count = add(count, t, 10, abbreviation, gene > 0, True)
            if abbreviation & _SHORT_FORM:
                count = add(count, t, 11, facts[heads[t], 0], 0, True)
                count = add(count, t, 12, facts[heads[t], 3], 0, True)
    return count


@kernel
def _listed_positions(known: Context, text: int, active: int) -> Array:
    first, last = known.offsets[text], known.offsets[text + 1]
    out = np.empty((RARE_ROWS, (last - first) * POSITION_COLUMNS + 1), np.int32)
    if first == last:
        return out[:2, :0]
    count = np.int64(rare_buckets(known, first, last, first, last, active, out))
    common = np.empty((last - first, len(COMMON)), np.int32)
    common_buckets(known, first, last, first, last, common)
    for t in range(first, last):
        out[0, count], out[1, count] = t, bias_bucket(t == first)
        count += active & 1
        for at, template in enumerate(COMMON):
            out[0, count], out[1, count] = t, common[t - first, at]
            count += active >> template & 1
    out[0] -= first
    return out[:2, :count]


@kernel
def _mark(marks: Array, column: int, first: Array, last: Array, values: Array, which: Array) -> None:
    """Write each range's value, and whether the token is its only, first, inner or last one."""
    for row in range(len(first)):
        value, opening, closing = values[np.uint64(which[row])] << 3, first[row], last[row] - 1
        marks[np.uint64(opening), column] = value | 2 + 2 * (opening == closing)
        for token in range(opening + 1, closing + 1):
            marks[token, column] = value | 1 + 2 * (token == closing)


def _ending_with(matches: Matches, first: Array, last: Array) -> tuple[Array, Array]:
    """The row of the name that ends where each range does (or -1), and whether it covers the range."""
    match = positions(matches.last, last)
    return take(matches.row, match, -1), (match >= 0) & (take(matches.first, match) <= first)


def head_tokens(reading: Reading) -> Array:
    """Each long form's last real word: "kinase" in "kinase 2 alpha"."""
    found, keys = reading.abbreviations, reading.tokens.keys
    definition, token = ranges(found.long_first, found.long_last)
    word = reading.tokens.word[token]
    real = (keys.length[word] > 2) & (keys.traits[word] & HAS_LOWER > 0)
    head = found.long_last - 1
    head[definition[real]] = token[real]
    return head


def _marks(reading: Reading) -> tuple[Array, Array]:
    lexicon, genes, terms, found = reading.lexicon, reading.genes, reading.terms, reading.abbreviations
    word, category = reading.tokens.word, reading.vocabulary.terms["category"]
    marks, heads = np.zeros((len(word), 4), np.uint16), np.empty(len(word), np.int32)

    def mark(column: int, first: Array, last: Array, values: Array, which: Array | None = None) -> None:
        rows = np.arange(len(first)) if which is None else which
        _mark(marks, column, first, last, values.astype(np.uint16), rows)

    # Most names are one word, and so are judged once for each distinct word.
    keys, longer = reading.tokens.keys, (genes.last - genes.first > 1).nonzero()[0]
    opening, row = word.take(genes.first).astype(np.int64), np.concatenate((reading.word_row, genes.row[longer]))
    cased = np.concatenate((keys.cased, reading.keys(genes.first[longer], genes.last[longer]).cased))
    same_case = lexicon.same_case(row, cased)
    english = np.concatenate((reading.english, reading.english[opening[longer]]))
    opening[longer] = np.arange(len(reading.word_row), len(row))
    mark(0, genes.first, genes.last, lexicon.kind(row) << 2 | same_case << 1 | english, opening)
    mark(1, genes.first, genes.last, lexicon.fame(row) // 3 << 1 | same_case, opening)
    mark(2, terms.first, terms.last, category.take(terms.row))
    gene, whole = _ending_with(genes, found.long_first, found.long_last)
    term, _ = _ending_with(terms, found.long_first, found.long_last)
    meaning = np.where(whole, 1, 2 + (gene >= 0) + 2 * take(category, term).astype(np.int64))
    short, _ = _ending_with(genes, found.short_first, found.short_last)
    use_last = found.use_last
    mark(3, found.long_first, found.long_last, (lexicon.kind(short) << 1 | whole) << 1)
    mark(3, found.use_first, use_last, meaning << 1 | 1, found.use_definition)
    use, token = ranges(found.use_first, use_last)
    heads[token] = word[head_tokens(reading)][found.use_definition[use]]
    return marks, heads


def context(reading: Reading, clusters: HashTable) -> Context:
    tokens, of_word = reading.tokens, word_features(reading, clusters)
    located = tokens.characters, tokens.start, tokens.end, tokens.word, tokens.offsets
    columns = of_word.take((WORD, SHAPE, SHAPE, CLUSTER), axis=1)
    columns[:, 2] *= tokens.keys.length == 0
    return Context(*located, of_word, columns, *_marks(reading))
