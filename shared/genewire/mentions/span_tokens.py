"""What a span's tokens say of it, taken together."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_tables import Matches
from genewire.mentions.crf import Posterior
from genewire.mentions.spans import OWN, Spans
from genewire.mentions.tag_scheme import OUTSIDE, begin_label
from genewire.numeric.instructions import ROWS_AHEAD, prefetch
from genewire.numeric.kernels import in_place, inlined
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
    name_is_longer_by: Floats
    """The listed name that has them all, in tokens; -1 if there is none."""


@inlined
def _last_up_to(ordered: Array, highest: int, near: int) -> int:
    """The position of the last value that is not above `highest`, or -1. It is sought from a position near it."""
    while near >= 0 and ordered[near] > highest:
        near -= 1
    while near + 1 < len(ordered) and ordered[near + 1] <= highest:
        near += 1
    return near


@in_place
def _fill(
    characters: Array, start: Array, marginals: Array, first: Array, last: Array, probability: Array,
    name_first: Array, name_last: Array, top_two: Array, out: Array,
) -> None:  # fmt: skip
    """`out` has a row for each field. `top_two` starts as zeros, for the likeliest spans over each token."""
    name = -1
    for span in range(len(first)):
        name = _last_up_to(name_first, first[span], name)
        is_inside = name >= 0 and name_last[name] >= last[span]
        out[4, span] = name_last[name] - name_first[name] - (last[span] - first[span]) if is_inside else -1
        for token in range(np.uint64(first[span]), np.uint64(last[span])):
            top_two[token, 1] = max(top_two[token, 1], min(top_two[token, 0], probability[span]))
            top_two[token, 0] = max(top_two[token, 0], probability[span])
    for span in range(len(first)):
        coming = first[min(span + ROWS_AHEAD, len(first) - 1)]
        prefetch(marginals, coming * marginals.shape[1])
        prefetch(start, coming)
        brackets, own, outside, rival = 0, 0.0, np.float32(0), np.float32(0)
        for token in range(np.uint64(first[span]), np.uint64(last[span])):
            brackets += _BRACKET[characters[start[token]]]
            own += marginals[token, _BEGINS_OWN] + marginals[token, _BEGINS_OWN + 1]
            outside = max(outside, marginals[token, OUTSIDE])
            rival = max(rival, top_two[token, int(probability[span] == top_two[token, 0])])
        out[0, span], out[1, span] = brackets, own / (last[span] - first[span])
        out[2, span], out[3, span] = outside, rival


def span_tokens(tokens: Tokens, names: Matches, posterior: Posterior, spans: Spans) -> SpanTokens:
    top_two = np.zeros((len(tokens.word), 2), np.float32)
    out = np.empty((len(SpanTokens._fields), len(spans.first)), np.float32)
    _fill(
        tokens.characters, tokens.start, posterior.marginals, spans.first, spans.last, spans.either,
        names.first, names.last, top_two, out,
    )  # fmt: skip
    return SpanTokens(out[0], out[1], out[2], out[3], out[4])
