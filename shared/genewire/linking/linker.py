"""How likely each name is to mean each of its candidates, and which of them stay in the running."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genewire.linking.candidates import Candidates
from genewire.linking.forest_plans import LINK, SPECIES
from genewire.linking.species_features import asked_for, indexed, own_fit, own_fit_margin
from genewire.numeric.features import Columns
from genewire.numeric.forests import Forest
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups

_WEAKEST_LINK, _STRONG_LINK = 0.02, 0.25
_PER_STEP_OF_FIT = 0.03
_INDEXED_ODDS, _PASSED_OVER_ODDS = 30, 0.2
"""How the odds change of a gene that the indexers name, and of its orthologs that they do not."""
_ASKED_FOR_ODDS = 3
"""Whoever asks for one species expects the articles to be about it, though they may name only another."""


@dataclass(frozen=True)
class Links:
    """The linker's verdict on each candidate."""

    candidates: Candidates
    features: Columns
    """The candidates' own, and those that the score stage adds."""
    right_lead: Floats
    right_species: Floats

    @cached_property
    def probability(self) -> Floats:
        return self.right_lead * self.right_species


def _with_odds(probability: Floats, *rules: tuple[Flags, float]) -> Floats:
    """Each rule multiplies the odds of some rows."""
    factors = [np.where(applies, factor, 1) for applies, factor in rules if np.count_nonzero(applies)]
    if not factors:
        return probability
    odds = np.prod(factors, axis=0)
    return np.asarray(probability * odds / (1 + probability * (odds - 1)), np.float32)


class Linker:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._link, self._species = Forest(arrays, LINK), Forest(arrays, SPECIES)

    def judge(self, candidates: Candidates, features: Columns) -> Links:
        meanings, is_indexed = candidates.by_meaning, candidates[indexed]
        has_indexed = meanings.own_sum(is_indexed) > 0
        right_species = _with_odds(
            self._species.probability(features),
            (is_indexed, _INDEXED_ODDS),
            (has_indexed & ~is_indexed, _PASSED_OVER_ODDS),
            (candidates[asked_for], _ASKED_FOR_ODDS),
        )
        right_lead = self._link.probability(features, meanings.argmax(right_species))
        right_lead = _with_odds(right_lead[meanings.of_row], (has_indexed, _INDEXED_ODDS))
        return Links(candidates, features, right_lead, right_species)


def _preference(links: Links) -> Array:
    """The probability. Among likely genes, one that no rule withholds comes first, and a closer name breaks a tie.

    ERK1 and ERK2 are nearly always named together, so the forests can hardly tell which is which.
    """
    candidates, is_strong = links.candidates, links.probability >= _STRONG_LINK
    return np.asarray(links.probability + is_strong * (candidates.sound + _PER_STEP_OF_FIT * candidates[own_fit]))


def in_the_running(links: Links) -> Array:
    """A name keeps its likeliest gene, and that gene's likeliest ortholog in each other species.

    Of an ortholog's paralogs, only those count that the name fits best.
    """
    candidates, probability, preference = links.candidates, links.probability, _preference(links)
    top = candidates.by_name.argmax(preference)[candidates.by_name.of_row]
    is_top = np.arange(len(top)) == top
    is_ortholog = (candidates.lead == candidates.lead[top]) & (candidates[own_fit_margin] >= 0)
    (rows,) = ((is_top | is_ortholog) & (probability >= _WEAKEST_LINK)).nonzero()
    in_one_species = Groups(pair_keys(candidates.name[rows], candidates.tax_id[rows]))
    running = np.zeros(len(top), bool)
    running[rows[in_one_species.argmax(preference[rows])]] = True
    return running
