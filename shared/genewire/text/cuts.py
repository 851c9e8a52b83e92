"""Cuts a few tokens in two, without tokenising their batch again."""

from itertools import pairwise

import numpy as np

from genewire.numeric.ragged import Array, Groups, Rows
from genewire.text.keys import Keys, word_keys
from genewire.text.tokens import Tokens, spell, written_hashes


def _with_words(tokens: Tokens, start: Array, end: Array) -> tuple[Tokens, Rows]:
    """The same tokens with any new words among these ranges of characters, and the word of each range."""
    written, known = (
        np.concatenate((tokens.written, written_hashes(tokens.characters, start, end))),
        len(tokens.written),
    )
    words = Groups.of_hashes(written)
    new = words.first[known:] - known
    letters, offsets = spell(tokens.characters, start[new], end[new])
    more = tokens._replace(
        written=written[words.first],
        letters=np.concatenate((tokens.letters, letters)),
        letter_offsets=np.concatenate((tokens.letter_offsets, offsets[1:] + len(tokens.letters))),
        keys=Keys(*map(np.concatenate, zip(tokens.keys, word_keys(letters, offsets), strict=True))),
    )
    return more, words.of_row[known:]


def cut_tokens(tokens: Tokens, token: Rows, at: Array) -> Tokens:
    """Each of these tokens, which are distinct and in order, is cut before the character `at`."""
    heads, cut = token + np.arange(len(token)), token.tolist()
    stretches = [slice(first, last + 1) for first, last in pairwise([0, *cut, len(tokens.word)])]
    columns = tokens.start, tokens.end, tokens.word
    start, end, word = (np.concatenate([column[stretch] for stretch in stretches]) for column in columns)
    end[heads] = start[heads + 1] = at
    pieces = np.concatenate((heads, heads + 1))
    tokens, word[pieces] = _with_words(tokens, start[pieces], end[pieces])
    return tokens._replace(start=start, end=end, word=word, offsets=tokens.offsets + token.searchsorted(tokens.offsets))
