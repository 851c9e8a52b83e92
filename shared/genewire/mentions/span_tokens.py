"""What a span's tokens say of it, taken together."""

from typing import NamedTuple

import numpy as np

from genewire.mentions.crf import Posterior
from genewire.mentions.spans import OWN, Spans
from genewire.mentions.tag_scheme import OUTSIDE, begin_label
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Floats
from genewire.text.tokens import Tokens

_BRACKET = np.zeros(256, np.int8)
_BRACKET[list(b"([")], _BRACKET[list(b")]")] = 1, -1
_BEGINS_OWN = begin_label(OWN)


class SpanTokens(NamedTuple):
    """One row per span."""

    open_brackets: Floats
    mean_own: Floats
    """Of the tokens' probabilities of being in a mention of the tagger's own type."""
    most_outside: Floats
    """The highest of their probabilities of being in no mention."""
    best_rival: Floats
    """The probability of the likeliest other span that has one of them, or 0."""


@in_place
def _fill(
    characters: Array, start: Array, marginals: Array, first: Array, last: Array, probability: Array, top_two: Array,
    out: Array,
) -> None:  # fmt: skip
    """`out` has a row for each field. `top_two` starts as zeros, for the likeliest spans over each token."""
    for span in range(len(first)):
        for token in range(np.uint64(first[span]), np.uint64(last[span])):
            top_two[token, 1] = max(top_two[token, 1], min(top_two[token, 0], probability[span]))
            top_two[token, 0] = max(top_two[token, 0], probability[span])
    for span in range(len(first)):
        brackets, own, outside, rival = 0, 0.0, np.float32(0), np.float32(0)
        for token in range(np.uint64(first[span]), np.uint64(last[span])):
            brackets += _BRACKET[characters[start[token]]]
            own += marginals[token, _BEGINS_OWN] + marginals[token, _BEGINS_OWN + 1]
            outside = max(outside, marginals[token, OUTSIDE])
            rival = max(rival, top_two[token, int(probability[span] == top_two[token, 0])])
        out[0, span], out[1, span] = brackets, own / (last[span] - first[span])
        out[2, span], out[3, span] = outside, rival


def span_tokens(tokens: Tokens, posterior: Posterior, spans: Spans) -> SpanTokens:
    top_two = np.zeros((len(tokens.word), 2), np.float32)
    out = np.empty((len(SpanTokens._fields), len(spans.first)), np.float32)
    _fill(tokens.characters, tokens.start, posterior.marginals, spans.first, spans.last, spans.either, top_two, out)
    return SpanTokens(out[0], out[1], out[2], out[3])
