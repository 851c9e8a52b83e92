"""Folds text to one byte per code point, so that offsets hold and look-alike characters are the same."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from genewire.numeric.ragged import Array

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu"),
    *("xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
)
FIRST_GREEK = 128
OTHER_LETTER = FIRST_GREEK + len(GREEK)
OTHER_SYMBOL = OTHER_LETTER + 1
SPACE = 32
QUESTION_MARK = np.uint8(ord("?"))
PADDING = 16
"""A kernel may read this many characters at once."""

# Typesetters use the sharp s for beta, and the open e and Latin alpha for their Greek twins.
_LOOK_ALIKES = str.maketrans("ßɛɑ∆−‘’′“”", "βεαδ-'''\"\"")

IS_ALNUM = np.array([chr(c).isalnum() if c < FIRST_GREEK else c <= OTHER_LETTER for c in range(256)])
IS_DIGIT = np.array([48 <= c <= 57 for c in range(256)])
IS_UPPER = np.array([65 <= c <= 90 for c in range(256)])
IS_LOWER = np.array([97 <= c <= 122 for c in range(256)])
LOWERED = (np.arange(256) + 32 * IS_UPPER).astype(np.uint8)


def one_of(characters: bytes) -> Array:
    """For each folded character, whether it is one of these."""
    return np.isin(np.arange(256), list(characters))


@lru_cache(maxsize=8192)
def _folded(written: str) -> int:
    original = written.translate(_LOOK_ALIKES)
    character = unicodedata.normalize("NFKD", original)[0]
    category = unicodedata.category(original)
    if category == "Pd" or original == "\N{SOFT HYPHEN}" or character == "−":
        return ord("-")
    if category[0] in "ZC":
        return SPACE
    if "α" <= character.lower() <= "ω":
        return FIRST_GREEK + ord(character.lower()) - ord("α")
    if character.isascii() and character.isalnum() == original.isalnum():
        return ord(character)
    return OTHER_LETTER if original.isalnum() or category[0] == "M" else OTHER_SYMBOL


class Narrowed(NamedTuple):
    """Texts with a byte for each code point."""

    characters: Array
    """The texts end to end, a space after each, and `PADDING` more. All that are not ASCII are question marks."""
    origins: Array
    """Where each text starts."""
    marks: Array
    """Where the question marks are."""
    originals: list[str]
    """What each of them stands for."""


def narrowed(texts: Sequence[str]) -> Narrowed:
    joined = bytearray(b" ").join([*[text.encode("ascii", "replace") for text in texts], b" " * PADDING])
    characters = np.frombuffer(joined, np.uint8)
    origins = np.array([0, *accumulate([len(text) + 1 for text in texts])], np.int64)
    (marks,) = (characters == QUESTION_MARK).nonzero()
    if not len(marks):
        return Narrowed(characters, origins, marks, [])
    text = origins.searchsorted(marks, "right") - 1
    places = zip(text.tolist(), (marks - origins[text]).tolist(), strict=True)
    return Narrowed(characters, origins, marks, [texts[text][at] for text, at in places])


def fold(narrow: Narrowed) -> Array:
    """The folded characters, in the same places."""
    if not narrow.originals:
        return narrow.characters
    characters = narrow.characters.copy()
    characters[narrow.marks] = list(map(_folded, narrow.originals))
    return characters
