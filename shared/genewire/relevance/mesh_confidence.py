"""What the confidence forest knows of each pair of an article and a disease or chemical."""

import numpy as np

from genewire.linking import mesh_features as link
from genewire.linking.mesh_candidates import MeshCandidates
from genewire.numeric.features import RAISES, Columns, FeatureSet, ForestPlan
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Rows

MESH_CONFIDENCE = ForestPlan("confidence", trees=80)
_IN_THE_RUNNING = 0.15
_WEAKEST_LINK = 0.03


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
