"""Widens a span that stops short of its name."""

import numpy as np

from genewire.lexicon.name_index import Kind
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, take
from genewire.text.characters import IS_ALNUM, SPACE
from genewire.text.keys import ENDS_WITH_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER

_HYPHEN, _SLASH, _COMMA, _UNDERSCORE = b"-/,_"
_AND, _OR = name_keys(["and", "or"]).key
_RNA_PREFIXES = name_keys(["lnc", "linc", "circ"]).key
_IS_JOINT = np.isin(np.arange(256), list(b"-."))
_MOST_MEMBERS = 8


def whole_symbols(reading: Reading, first: Array, last: Array) -> tuple[Array, Array]:
    """An official symbol in two parts: PAX8-AS1, not PAX8 or AS1."""
    tokens, genes = reading.tokens, reading.genes
    match = genes.first.searchsorted(first, "right") - 1
    start, end = take(genes.first, match), take(genes.last, match)
    official = reading.lexicon.kind(take(genes.row, match, -1)) == Kind.SYMBOL
    head = (start == first) & (end == last + 2) & _IS_JOINT[tokens.characters[tokens.end[last - 1]]]
    tail = (start == first - 2) & (end == last) & _IS_JOINT[tokens.characters[tokens.start[first] - 1]]
    whole = official & (head | (tail & (tokens.keys.length[tokens.word[start]] > 2)))  # p-Rb1 is not PRB1
    return np.where(whole, start, first), np.where(whole, end, last)


def whole_rna_names(reading: Reading, first: Array) -> Array:
    """The new first tokens: lnc-ISG20 is an RNA that is named after its neighbour ISG20."""
    tokens = reading.tokens
    joined = (first > 1) & (tokens.characters[tokens.start[first] - 1] == _HYPHEN)
    rows = joined.nonzero()[0]
    before = first[rows] - 2
    joined[rows] = (tokens.keys.key[tokens.word[before], None] == _RNA_PREFIXES).any(axis=1)
    joined[rows] &= tokens.end[before] == tokens.start[before + 1]
    return np.where(joined, first - 2, first)


def whole_identifiers(reading: Reading, last: Array) -> Array:
    """The new last tokens, with whatever an underscore joins on: hsa_circ_0000520, not hsa."""
    tokens, last = reading.tokens, last.copy()
    rows = np.arange(len(last))
    for _ in range(_MOST_MEMBERS):
        end = tokens.end[last[rows] - 1]
        rows = rows[tokens.characters[end] == _UNDERSCORE]
        rows = rows[IS_ALNUM[tokens.characters[tokens.end[last[rows]]]]]
        if not len(rows):
            break
        last[rows] += 2
    return last


def whole_lists(reading: Reading, last: Array) -> Array:
    """The new last tokens, with further numbers or Greek letters after a slash or hyphen: ERK1/2; TIMP-1, -2 and -3."""
    tokens, keys, last = reading.tokens, reading.tokens.keys, last.copy()
    rows = (keys.traits[tokens.word[last - 1]] & (ENDS_WITH_DIGIT | HAS_GREEK)).nonzero()[0]
    for _ in range(_MOST_MEMBERS):
        if not len(rows):
            break
        ahead = np.minimum(last[rows] + np.arange(4)[:, None], len(tokens.word) - 1)
        mark, word, each = tokens.characters[tokens.start[ahead]], tokens.word[ahead], np.arange(len(rows))
        comma = (mark[0] == _COMMA).astype(np.int64)
        joint = comma + ((keys.key[word[comma, each]] == _AND) | (keys.key[word[comma, each]] == _OR))
        member = ahead[joint + 1, each]
        ending, traits = keys.traits[tokens.word[last[rows] - 1]], keys.traits[tokens.word[member]]
        kind = np.where(ending & ENDS_WITH_DIGIT, ENDS_WITH_DIGIT, HAS_GREEK)
        listed = mark[joint, each] == np.where(joint, _HYPHEN, _SLASH)
        listed &= (tokens.characters[tokens.start[member] - 1] > SPACE) & (keys.length[tokens.word[member]] <= 2)
        listed &= traits & (ENDS_WITH_DIGIT | HAS_GREEK | HAS_LOWER | HAS_UPPER) == kind
        listed &= (member == last[rows] + joint + 1) & (tokens.text_of(member) == tokens.text_of(last[rows] - 1))
        listed &= (kind != HAS_GREEK) | (tokens.characters[tokens.end[member]] != _HYPHEN)  # GSK-3β/β-catenin
        rows = rows[listed]
        last[rows] = member[listed] + 1
    return last
