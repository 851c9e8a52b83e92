"""How a name may run on from one word of a text to the next, whichever table it is sought in."""

from typing import NamedTuple

import numpy as np

from genewire.numeric.instructions import either
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array
from genewire.text.characters import IS_ALNUM, SPACE
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_UPPER
from genewire.text.tokens import Tokens

MAX_NAME_TOKENS = 20
NO_HYPHEN, TIGHT_HYPHEN = 0, 2
_SYMBOLIC = HAS_UPPER | HAS_DIGIT | HAS_GREEK
_LONGEST_SUFFIX = 2
_HYPHEN, _FULL_STOP, _OPENING_BRACKET = b"-.("


class NameSteps(NamedTuple):
    """One row per token. Those of punctuation mean nothing, but have no hyphen."""

    distance: Array
    """To the next token that is no punctuation; 0 if a sentence ends first, or if that is too far for a name."""
    hyphen: Array
    """Whether the next token is one (1), and also touches this one (2)."""


@in_place
def _fill_steps(tokens: Tokens, steps: NameSteps) -> None:
    characters, start, end, offsets = tokens.characters, tokens.start, tokens.end, tokens.offsets
    for text in range(len(offsets) - 1):
        distance, next_mark = MAX_NAME_TOKENS, SPACE
        for token in range(offsets[text + 1] - 1, offsets[text] - 1, -1):
            at = np.uint64(token)
            mark, after = characters[np.uint32(start[at])], characters[np.uint32(end[at])]
            steps.distance[at] = either(distance < MAX_NAME_TOKENS, distance, 0)
            steps.hyphen[at] = IS_ALNUM[mark] * ((next_mark == _HYPHEN) + (after == _HYPHEN))
            distance, next_mark = either(IS_ALNUM[mark], 1, distance + 1), mark
            if mark == _FULL_STOP and after <= SPACE and tokens.keys.length[tokens.word[token - 1]] > 1:
                distance = MAX_NAME_TOKENS


def name_steps(tokens: Tokens) -> NameSteps:
    steps = NameSteps(np.empty(len(tokens.word), np.uint8), np.empty(len(tokens.word), np.uint8))
    _fill_steps(tokens, steps)
    return steps


@inlined
def reads_as_one_word(tokens: Tokens, first: int, last: np.int64) -> bool:
    """Whether they may spell a name of one word: "PKC alpha" is PKCA, but "in a" is not INA, nor "ATP, 6" ATP6."""
    word, length, traits = tokens.word, tokens.keys.length, tokens.keys.traits
    is_spaced, is_symbol = False, traits[word[first]] & _SYMBOLIC > 0
    for token in range(first + 1, last):
        mark, has_gap = tokens.characters[tokens.start[token]], tokens.start[token] > tokens.end[token - 1]
        is_spaced |= has_gap
        is_symbol &= IS_ALNUM[mark] | (mark == _HYPHEN) | ((not has_gap) & (mark != _OPENING_BRACKET))
    suffix = word[last - 1]
    has_suffix = (length[word[last - 2]] > 0) & (traits[suffix] & _SYMBOLIC > 0) & (length[suffix] <= _LONGEST_SUFFIX)
    return bool((not is_spaced) | (is_symbol & has_suffix))
