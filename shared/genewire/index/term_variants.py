"""The ways in which authors write one name, such as TNF-α, TNFα and TNF-alpha, or IL-6 and IL6."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, product
from math import prod

MAX_VARIANTS = 100

# Not from `text.characters`, which would load the compiler for every search.
_ALPHABET = map(chr, range(ord("α"), ord("ω") + 1))
_NAMES = {letter: unicodedata.name(letter).split()[-1].lower() for letter in _ALPHABET} | {"λ": "lambda"}
_LETTERS = {name: letter for letter, name in _NAMES.items()}
_LONG_NAMES = [name for name in _LETTERS if len(name) > len("tau")]
"""The short ones are also parts of words and words of their own, as tau and Rho are."""
_PIECE = re.compile(rf"( |\d+|[α-ω]|{'|'.join(_LONG_NAMES)})")
_K_FOR_KAPPA = re.compile(r"\b(nf ?|i)k(?=b)")
_SMALL_WORDS = frozenset("a an and as at be by for in is no of on or the to was with".split())  # noqa: SIM905


def variants(terms: tuple[str, ...]) -> list[tuple[str, ...]]:
    """A phrase as it was given, and then with Greek letters and their names exchanged and its parts joined or apart."""
    text = _K_FOR_KAPPA.sub(r"\1κ", " ".join(terms))
    pieces, joints = _cut(text)
    if len(pieces) == 1 and text in _LETTERS and text not in _LONG_NAMES:
        return [terms]
    choices = [_forms(pieces[0], "")]
    for joint, (left, right) in zip(joints, pairwise(pieces), strict=True):
        choices += [(joint, "" if joint else " ") if _is_loose(left, right) else (joint,), _forms(right, left)]
    written = product(*choices) if prod(map(len, choices)) <= MAX_VARIANTS else _with_one_change(choices)
    return list(dict.fromkeys([terms, *(tuple("".join(chosen).split()) for chosen in written)]))


def _with_one_change(choices: list[tuple[str, ...]]) -> Iterator[Sequence[str]]:
    """For a long phrase, which is likely to be quoted as it stands."""
    given = [forms[0] for forms in choices]
    changed = ([*given[:at], form, *given[at + 1 :]] for at, forms in enumerate(choices) for form in forms[1:])
    return islice(changed, MAX_VARIANTS)


def _cut(text: str) -> tuple[list[str], list[str]]:
    """The numbers, Greek letters and runs of other letters, and the space or nothing between each two."""
    pieces: list[str] = []
    joints: list[str] = []
    for before, piece in pairwise(["", *filter(None, _PIECE.split(text))]):
        if piece != " ":
            pieces.append(piece)
            joints.append(" " if before == " " else "")
    return pieces, joints[1:]


def _forms(piece: str, before: str) -> tuple[str, ...]:
    other = _NAMES.get(piece) or _LETTERS.get(piece)
    if not other:
        return (piece,)
    return (piece, other, "k") if "κ" in (piece, other) and before in ("nf", "i") else (piece, other)


def _is_loose(left: str, right: str) -> bool:
    """Whether a space may come or go. AT1 is not "at 1", nor 3D "3 d", nor Aβ "a β"."""
    if left.endswith("*") or right == "*" or left in _SMALL_WORDS or right in _SMALL_WORDS:
        return False
    if any(piece in _NAMES or piece in _LETTERS for piece in (left, right)):
        return True
    letters = [piece for piece in (left, right) if not piece.isdecimal()]
    return len(letters) == 1 and len(letters[0]) > 1
