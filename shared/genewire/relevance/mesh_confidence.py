"""What the confidence forest knows of each pair of an article and a disease or chemical."""

import numpy as np

from genewire.lexicon.mesh_concepts import Branch
from genewire.linking import mesh_features as link
from genewire.linking.mesh_candidates import MeshCandidates
from genewire.numeric.features import RAISES, Columns, FeatureSet, ForestPlan
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Rows
from genewire.relevance.mesh_scorer import with_odds_times

MESH_CONFIDENCE = ForestPlan("confidence", trees=60)
_IN_THE_RUNNING = 0.15
_WEAKEST_LINK = 0.03
_CHEMICAL_ODDS = 1.6
"""The forest learns from older articles, and is too cautious by about this much on the recent ones of the dev set."""
_WORTH_REPORTING = 0.42
"""A pair raises the expected F1 if its probability is over half of that F1."""
_NEAR_THE_CUTOFF = 0.3, 0.7


def adjusted(probability: Floats, is_chemical: Flags, cutoff: float) -> Floats:
    """The cutoff is chosen for genes. Figures near it are raised, so that a pair worth reporting reaches it."""
    raised = with_odds_times(probability, np.where(is_chemical, _CHEMICAL_ODDS, 1))
    low, high = _NEAR_THE_CUTOFF
    reached = min(max(cutoff, _WORTH_REPORTING), high)
    return np.asarray(np.interp(raised, [0, low, _WORTH_REPORTING, high, 1], [0, low, reached, high, 1]), np.float32)


class MeshPairs:
    """One row per pair. A link is a candidate that is likely, or else the best that its name has."""

    def __init__(self, candidates: MeshCandidates, columns: Columns, probability: Floats) -> None:
        is_best = np.zeros(len(probability), bool)
        is_best[candidates.by_name.argmax(probability)] = True
        self.link: Rows = (probability >= np.where(is_best, _WEAKEST_LINK, _IN_THE_RUNNING)).nonzero()[0]
        self.candidates, self.link_columns = candidates, columns
        self.name: Rows = candidates.name[self.link]
        """This and the next four have a row for each link."""
        self.probability = probability[self.link]
        self.margin = candidates.by_name.margin(probability)[self.link]
        self.span = candidates.names.probability[self.name]
        self.mentions = candidates.names.mentions.size()[self.name]
        self.of_link = Groups(pair_keys(candidates.article, candidates.concept)[self.link])
        self.best: Rows = self.of_link.argmax(self.probability * self.span)
        """Each pair's strongest link."""
        self.article: Rows = candidates.article[self.link[self.best]]
        self.concept: Rows = candidates.concept[self.link[self.best]]

    def columns(self) -> Columns:
        best = self.link[self.best]
        return PAIR_FEATURES.columns(self) | {name: self.link_columns[name][best] for name in _OF_BEST_LINK}


PAIR_FEATURES = FeatureSet[MeshPairs]()
feature = PAIR_FEATURES.declare(MESH_CONFIDENCE)
raising = PAIR_FEATURES.declare(MESH_CONFIDENCE, direction=RAISES)
_OF_BEST_LINK = [one.__name__ for one in (link.source, link.annotated, link.usage, link.type_code, link.stems)]
_OF_BEST_LINK += [link.molecular_words.__name__, link.side_effect_words.__name__]
MESH_CONFIDENCE.features.update({name: link.MESH_LINK.features[name] for name in _OF_BEST_LINK})


@raising
def strongest(pairs: MeshPairs) -> Array:
    return np.asarray((pairs.probability * pairs.span)[pairs.best])


@raising
def together(pairs: MeshPairs) -> Array:
    return pairs.of_link.sum(pairs.probability * pairs.span)


@raising
def best_link(pairs: MeshPairs) -> Array:
    return pairs.probability[pairs.best]


@raising
def best_span(pairs: MeshPairs) -> Array:
    return pairs.span[pairs.best]


@raising
def best_margin(pairs: MeshPairs) -> Array:
    return pairs.margin[pairs.best]


@raising
def mentions(pairs: MeshPairs) -> Array:
    return pairs.of_link.sum(pairs.mentions * pairs.probability)


def _is_in(branch: Branch, pairs: MeshPairs) -> Array:
    return np.asarray(pairs.candidates.concepts.arrays["branches"][pairs.concept] & branch.value > 0)


@feature
def is_drug_class(pairs: MeshPairs) -> Array:
    return _is_in(Branch.DRUG_CLASS, pairs)


@feature
def is_protein(pairs: MeshPairs) -> Array:
    return _is_in(Branch.PROTEIN, pairs)


@feature
def is_residue(pairs: MeshPairs) -> Array:
    return _is_in(Branch.RESIDUE, pairs)


@feature
def is_inorganic(pairs: MeshPairs) -> Array:
    return _is_in(Branch.INORGANIC, pairs)


@feature
def is_lipid_or_sugar(pairs: MeshPairs) -> Array:
    return _is_in(Branch.LIPID_OR_SUGAR, pairs)
