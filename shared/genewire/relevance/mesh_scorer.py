"""The score stage of diseases and chemicals: each assignment's EP, and whether it is its article's subject."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, LINK, Annotations, Table
from genewire.documents.concepts import Concept
from genewire.lexicon.mesh_concepts import MeshConcepts
from genewire.lexicon.mesh_types import section
from genewire.numeric.arrays import Arrays
from genewire.numeric.features import EITHER, Columns, ForestPlan
from genewire.numeric.forests import Forest
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Rows
from genewire.relevance.ep import Profiles
from genewire.relevance.subject_features import SUBJECT_FEATURES, Prominence
from genewire.text.word_sets import Words

MESH_SUBJECT = ForestPlan("subject", 40, 0.15, dict.fromkeys([*SUBJECT_FEATURES.functions, "type"], EITHER))
_CACHED = 1 << 14
_HEADING_ODDS = 8
"""How many times likelier an assignment is held to be where the record has the concept as a MeSH heading."""


def with_odds_times(probability: Floats, factor: Array | float) -> Array:
    raised = probability * factor
    return np.asarray(raised / (raised + (1 - probability)))


def with_heading(probability: Floats, headed: Flags) -> Array:
    return with_odds_times(probability, np.where(headed, _HEADING_ODDS, 1))


@dataclass(frozen=True)
class MeshFindings:
    """What the tag stage hands on. A concept is a position among the model's."""

    mentions: Table
    place: Floats
    last_words: Array
    """Where each mention's last word starts."""
    mention: Rows
    """This and the next have a row for each link, in order of mention; the rest, for each pair."""
    pair: Rows
    article: Rows
    concept: Rows
    confidence: Floats
    headed: Flags
    words: Words

    def subject_columns(self) -> Columns:
        links = Groups(self.pair)
        kind = self.mentions["type"][self.mention[links.first]]
        table = Prominence(pair_keys(self.article, kind), self.confidence, links, self.place[self.mention])
        return SUBJECT_FEATURES.columns(table) | {"type": kind}


class MeshScorer:
    def __init__(self, arrays: Arrays) -> None:
        self.concepts, self.profiles = MeshConcepts(section(arrays, "concepts")), Profiles(section(arrays, "profiles"))
        self.subject = Forest(arrays, MESH_SUBJECT)
        self._numbered = lru_cache(maxsize=_CACHED)(self._with_number)

    def _with_number(self, position: int) -> tuple[int, Concept]:
        concept = self.concepts[position]
        return concept.number, concept

    def score(self, found: MeshFindings) -> Annotations:
        if not len(found.concept):
            return Annotations(found.mentions)
        by_concept = Groups(found.concept)
        concepts = dict(map(self._numbered, found.concept[by_concept.first].tolist()))
        assignments = np.zeros(len(found.concept), ASSIGNMENT)
        assignments["article"], assignments["concept"] = found.article, np.array(list(concepts))[by_concept.of_row]
        assignments["mentions"] = np.bincount(found.pair)
        assignments["ep"] = self.profiles.relevance(found.words, found.article, found.concept).ep
        assignments["confidence"] = found.confidence
        subject = with_heading(self.subject.probability(found.subject_columns()), found.headed)
        assignments["subject"] = subject * found.confidence
        links = np.empty(len(found.mention), LINK)
        links["mention"], links["concept"] = found.mention, assignments["concept"][found.pair]
        assignments = assignments.take(np.lexsort((assignments["concept"], assignments["article"])))
        return Annotations(found.mentions, links, assignments, concepts)
