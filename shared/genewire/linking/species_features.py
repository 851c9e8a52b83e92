"""What an article says of each candidate's species: in all, and near the candidate's mentions."""

import numpy as np

from genewire.mentions.organisms import MICROBES, OUTSIDE, Organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Array, Groups
from genewire.text.characters import SPACE

_NEARBY_TOKENS = 15
_FULL_STOP = ord(".")


def article_columns(organisms: Organisms, article: Array, column: Array, orthologs: Groups) -> dict[str, Array]:
    named, signs, title = (counts[article] for counts in (organisms.named, organisms.signs, organisms.in_title))
    own_named, own_signs, own_title = (counts[np.arange(len(article)), column] for counts in (named, signs, title))
    evidence = named + signs
    own, total = own_named + own_signs, evidence[:, :MICROBES].sum(axis=1)
    return {
        "species named": own_named,
        "species' signs": own_signs,
        "species in title": own_title,
        "other species in title": title[:, :MICROBES].sum(axis=1) - own_title,
        "species' share": (own + 0.01) / (total + 0.02),
        "orthologs' share": (orthologs.sum(own)[orthologs.of_row] + 0.02) / (total + 0.02),
        "other species named": named[:, :OUTSIDE].sum(axis=1) - own_named,
        "other species": total - own,
        "outside species": evidence[:, OUTSIDE],
        "outside share": evidence[:, OUTSIDE] / (total + 0.5),
        "microbes": evidence[:, MICROBES] / (total + 1),
    }


def _in_same_sentence(reading: Reading, organisms: Organisms, first: Array) -> Array:
    """(mentions, columns): whether the sentence of each first token names the species."""
    tokens, width = reading.tokens, organisms.named.shape[1]
    stops = (tokens.characters == _FULL_STOP).nonzero()[0]
    stops = stops[tokens.characters[stops + 1] == SPACE]
    token = np.concatenate((first, organisms.first))
    sentence = stops.searchsorted(tokens.start[token]) + tokens.text_of(token)
    named = np.zeros((len(stops) + len(reading.texts), width), bool)
    named[sentence[len(first) :], organisms.column] = True
    return np.asarray(named[sentence[: len(first)]])


def mention_columns(
    reading: Reading, organisms: Organisms, mentions: Spans, forms: Groups, form: Array, column: Array
) -> dict[str, Array]:
    """Each mention votes for species. A candidate gets its form's votes for its own species, and for the others."""
    before, nearest, distance = organisms.around(reading, mentions.first, mentions.last)
    width, labels = organisms.named.shape[1], ("just before", "nearby", "last named", "in the sentence")
    mention, named = _in_same_sentence(reading, organisms, mentions.first).nonzero()
    ballots = (np.where(distance == 0, nearest, -1), np.where(distance <= _NEARBY_TOKENS, nearest, -1), before, named)
    voters = (forms.of_row, forms.of_row, forms.of_row, forms.of_row[mention])
    votes = np.array([  # the first column is for no species
        np.bincount(voter * (width + 1) + ballot + 1, None, len(forms) * (width + 1))
        for voter, ballot in zip(voters, ballots, strict=True)
    ]).reshape(len(labels), -1, width + 1)[:, :, 1:]  # fmt: skip
    own = votes[:, form, column]
    others = votes.sum(axis=2)[:, form] - own
    return {
        **{f"species {label}": counts for label, counts in zip(labels, own, strict=True)},
        **{f"other species {label}": counts for label, counts in zip(labels, others, strict=True)},
        "species' share of last named": (own[2] + 0.01) / (own[2] + others[2] + 0.03),
    }
