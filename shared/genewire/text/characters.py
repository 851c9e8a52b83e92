"""Folds text to one byte per code point, so that offsets hold and look-alike characters are the same."""

import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from genewire.numeric.ragged import Array, offsets_from

GREEK = (
    *("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu"),
    *("xi", "omicron", "pi", "rho", "sigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega"),
)
FIRST_GREEK = 128
OTHER_LETTER = FIRST_GREEK + len(GREEK)
OTHER_SYMBOL = OTHER_LETTER + 1
SPACE = 32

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
def _folded(code: int) -> int:
    original = chr(code).translate(_LOOK_ALIKES)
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


def code_points(texts: Sequence[str]) -> tuple[Array, Array]:
    """The texts end to end, a space after each, and where each starts."""
    joined = " ".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
    return np.frombuffer(joined, np.uint32), offsets_from([len(text) + 1 for text in texts])


def beyond_ascii(codes: Array, convert: Callable[[int], int]) -> tuple[Array, Array]:
    """The positions of the few code points past ASCII, and each one converted."""
    where = (codes > 127).nonzero()[0]
    if not len(where):
        return where, np.zeros(0, np.uint32)
    distinct, inverse = np.unique(codes[where], return_inverse=True)
    return where, np.array([convert(code) for code in distinct.tolist()], np.uint32)[inverse]


def fold(codes: Array) -> Array:
    folded = codes.astype(np.uint8)
    where, replacements = beyond_ascii(codes, _folded)
    folded[where] = replacements
    return folded
