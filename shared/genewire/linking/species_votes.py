"""Each mention votes, in four ways, for the species that stand near it."""

import numpy as np

from genewire.linking.forms import Forms
from genewire.mentions.organisms import Organisms
from genewire.mentions.reading import Reading
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array

JUST_BEFORE, NEARBY, LAST_NAMED, IN_THE_SENTENCE = _BALLOTS = tuple(range(4))
_NEARBY_TOKENS = 15
_NOWHERE = 10_000


@in_place
def _vote(
    first: Array, last: Array, form: Array, text: Array, sentence: Array, following: Array, named_first: Array,
    named_last: Array, named_column: Array, voted_by: Array, votes: Array,
) -> None:  # fmt: skip
    """`text` and `sentence` are (2, mentions): token ranges. `following` is the first organism from each mention on.

    `voted_by` has the last mention that voted for each column.
    """
    for at in range(len(first)):
        after, before = following[at], following[at] - 1
        behind = ahead = _NOWHERE
        if before >= 0 and named_first[before] >= text[0, at]:
            behind = max(first[at] - named_last[before], 0)
            votes[LAST_NAMED, form[at], named_column[before]] += 1
        if after < len(named_first) and named_first[after] < text[1, at]:
            ahead = max(named_first[after] - last[at] + 1, 0)
        if min(behind, ahead) <= _NEARBY_TOKENS:
            nearest = named_column[before if behind <= ahead else after]
            votes[NEARBY, form[at], nearest] += 1
            votes[JUST_BEFORE, form[at], nearest] += min(behind, ahead) == 0
        while before >= 0 and named_first[before] >= sentence[0, at]:
            before -= 1
        for organism in range(before + 1, len(named_first)):
            if named_first[organism] >= sentence[1, at]:
                break
            column = named_column[organism]
            votes[IN_THE_SENTENCE, form[at], column] += voted_by[column] != at
            voted_by[column] = at


def species_votes(reading: Reading, organisms: Organisms, forms: Forms) -> Array:
    """(ballots, forms, the organisms' columns)"""
    votes = np.zeros((len(_BALLOTS), len(forms), organisms.named.shape[1]))
    if not len(organisms.first):
        return votes
    first, last, form, tokens = forms.spans.first, forms.spans.last, forms.mentions.of_row, reading.tokens
    article = forms.article[form]
    text = np.array((tokens.offsets[article], tokens.offsets[article + 1]))
    earliest, beyond = organisms.first.searchsorted(text)
    starts = np.concatenate((reading.sentences(article[earliest < beyond]), tokens.offsets[-1:]))
    after = starts.searchsorted(first, "right")
    sentence = np.array((np.maximum(starts[after - 1], text[0]), np.minimum(starts[after], text[1])))
    following, voted_by = organisms.first.searchsorted(first), np.full(votes.shape[2], -1)
    named = organisms.first, organisms.last, organisms.column
    _vote(first, last, form, text, sentence, following, *named, voted_by, votes)
    return votes
