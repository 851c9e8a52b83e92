"""What the word profiles say of each candidate. Lift is a form of EP that keeps its scale as the profiles grow."""

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.linking.candidates import Candidates
from genewire.linking.forest_plans import LINK, SUBJECT
from genewire.numeric.features import RAISES, FeatureSet
from genewire.numeric.ragged import Array, Floats
from genewire.relevance.ep import Profiles
from genewire.text.word_sets import Words

_UNKNOWN = -9.0


class Lifts:
    """One row per candidate. A gene is judged by its human ortholog's profile unless its own is the larger."""

    def __init__(self, candidates: Candidates, words: Words, lexicon: Lexicon, profiles: Profiles) -> None:
        genes = lexicon.gene_id[np.concatenate((candidates.gene, candidates.lead))]
        found = profiles.relevance(words, np.concatenate((candidates.article, candidates.article)), genes)
        own, leads = slice(len(candidates.gene)), slice(len(candidates.gene), None)
        self.ep: Floats = found.ep[own]
        self.lift: Floats = np.where(found.articles[own] > found.articles[leads], found.lift[own], found.lift[leads])
        self.lift[np.isnan(self.lift)] = _UNKNOWN
        meanings = candidates.by_meaning
        self.rival: Floats = candidates.rival_meanings.rival(meanings.max(self.lift), _UNKNOWN)[meanings.of_row]


LIFT_FEATURES = FeatureSet[Lifts]()
feature = LIFT_FEATURES.declare


@feature(LINK, SUBJECT, direction=RAISES)
def lift(lifts: Lifts) -> Array:
    return lifts.lift


@feature(LINK)
def rivals_lift(lifts: Lifts) -> Array:
    return lifts.rival


@feature(LINK, direction=RAISES)
def lift_margin(lifts: Lifts) -> Array:
    return lifts.lift - lifts.rival
