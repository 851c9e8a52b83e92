"""Cuts a few tokens in two, without tokenising their batch again."""

import numpy as np

from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Groups, Rows, among, positions, take
from genewire.text.keys import Keys, word_keys
from genewire.text.tokens import Tokens, spell


def _spellings(keys: Keys, letters: Array, offsets: Array) -> Array:
    """Keys ignore the case of a Greek letter's name. Its letters' sum tells Δ, spelt "delta", from the gene Delta."""
    sums = np.append(0, letters.cumsum(dtype=np.int64))[offsets]
    return combine(combine(keys.cased, keys.lowered), np.diff(sums))


def _with_words(tokens: Tokens, start: Array, end: Array) -> tuple[Tokens, Rows]:
    """The same tokens with any new words among these ranges of characters, and the word of each range."""
    spelt = spell(tokens.characters, start, end)
    pieces = _spellings(word_keys(*spelt), *spelt)
    alike, old = Groups(pieces), _spellings(tokens.keys, tokens.letters, tokens.letter_offsets)
    (same,) = among(old, pieces).nonzero()
    same = same[old[same].argsort(kind="stable")]
    word = take(same, positions(old[same], pieces[alike.first]), -1)
    new = alike.first[word < 0]
    word[word < 0] = len(old) + np.arange(len(new))
    letters, offsets = spell(tokens.characters, start[new], end[new])
    more = tokens._replace(
        letters=np.concatenate((tokens.letters, letters)),
        letter_offsets=np.concatenate((tokens.letter_offsets, offsets[1:] + len(tokens.letters))),
        keys=Keys(*map(np.concatenate, zip(tokens.keys, word_keys(letters, offsets), strict=True))),
    )
    return more, word[alike.of_row]


def cut_tokens(tokens: Tokens, token: Rows, at: Array) -> Tokens:
    """Each of these tokens, which are distinct and in order, is cut before the character `at`."""
    start, end = np.insert(tokens.start, token + 1, at), np.insert(tokens.end, token, at)
    heads = token + np.arange(len(token))
    pieces = np.concatenate((heads, heads + 1))
    word = np.insert(tokens.word, token, 0)
    tokens, word[pieces] = _with_words(tokens, start[pieces], end[pieces])
    return tokens._replace(start=start, end=end, word=word, offsets=tokens.offsets + token.searchsorted(tokens.offsets))
