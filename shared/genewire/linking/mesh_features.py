"""What the link forest knows of each candidate of a disease or chemical. A value of -1 means "not by that route"."""

import numpy as np

from genewire.linking.mesh_candidates import MeshCandidates
from genewire.linking.mesh_lookups import Route
from genewire.mentions.mesh_span_features import MOLECULAR, word_counts, word_keys
from genewire.numeric.features import LOWERS, RAISES, FeatureSet, ForestPlan
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups
from genewire.text.keys import CASE

MESH_LINK = ForestPlan("link", trees=60, learning_rate=0.15)
LINK_FEATURES = FeatureSet[MeshCandidates]()
feature = LINK_FEATURES.declare(MESH_LINK)
raising = LINK_FEATURES.declare(MESH_LINK, direction=RAISES)
lowering = LINK_FEATURES.declare(MESH_LINK, direction=LOWERS)

_OF_SIDE_EFFECTS = word_keys("induced drug dose administration administered adverse toxicity mg")


def _whole(by_route: Array) -> Array:
    return np.asarray(np.maximum(by_route[Route.SPELLING], by_route[Route.MEANING]))


def _parts(by_route: Array) -> Array:
    return np.asarray(np.maximum(by_route[Route.HEAD], by_route[Route.PART]))


# How the name reaches the concept


@raising
def spelt(table: MeshCandidates) -> Array:
    return np.asarray(table.belief[Route.SPELLING])


@raising
def meant(table: MeshCandidates) -> Array:
    return np.asarray(table.belief[Route.MEANING])


@raising
def source(table: MeshCandidates) -> Array:
    return table.best(table.hits.source.astype(int), table.hits.route <= Route.MEANING.value)


@raising
def annotated(table: MeshCandidates) -> Array:
    return table.best(table.hits.annotated, table.hits.route <= Route.MEANING.value)


@raising
def by_short_form(table: MeshCandidates) -> Array:
    return np.asarray(table.belief[Route.SHORT_FORM])


@raising
def by_member(table: MeshCandidates) -> Array:
    return np.asarray(table.strength[Route.MEMBER])


@raising
def by_completed_member(table: MeshCandidates) -> Array:
    """Of more than one stem."""
    is_completed = table.hits.share * table.stems[table.of_hits.of_row] > 1.5
    return table.best(table.hit_belief * is_completed, table.hits.route == Route.MEMBER.value)


@raising
def by_head(table: MeshCandidates) -> Array:
    return np.asarray(table.share[Route.HEAD])


@raising
def by_part(table: MeshCandidates) -> Array:
    return np.asarray(table.share[Route.PART])


@raising
def parts_strength(table: MeshCandidates) -> Array:
    return _parts(table.strength)


@raising
def by_site(table: MeshCandidates) -> Array:
    return np.asarray(table.strength[Route.SITE])


@raising
def by_ending(table: MeshCandidates) -> Array:
    return np.asarray(table.strength[Route.ENDING])


@raising
def similarity(table: MeshCandidates) -> Array:
    return np.asarray(table.share[Route.SIMILAR])


@raising
def similar_strength(table: MeshCandidates) -> Array:
    return np.asarray(table.strength[Route.SIMILAR])


@raising
def above_the_whole(table: MeshCandidates) -> Array:
    return _whole(table.broader_belief)


@raising
def above_a_part(table: MeshCandidates) -> Array:
    return np.asarray(np.maximum(_parts(table.broader_strength), table.broader_strength[Route.SIMILAR]))


@raising
def by_habit(table: MeshCandidates) -> Array:
    return np.asarray(table.share[Route.INDEXED])


@raising
def support(table: MeshCandidates) -> Array:
    return table.of_hits.sum(table.hit_belief * table.hits.share * table.hits.share / (1 + table.hits.broader))


# Its rivals


@raising
def support_margin(table: MeshCandidates) -> Array:
    return table.by_name.margin(support(table))


@lowering
def rivals_whole(table: MeshCandidates) -> Array:
    return table.by_name.rival(_whole(table.belief), -1)


@lowering
def rivals_part(table: MeshCandidates) -> Array:
    return table.by_name.rival(_parts(table.share), -1)


@lowering
def rivals_similarity(table: MeshCandidates) -> Array:
    return table.by_name.rival(similarity(table), -1)


@lowering
def rivals_habit(table: MeshCandidates) -> Array:
    return table.by_name.rival(by_habit(table), -1)


@feature
def rivals(table: MeshCandidates) -> Array:
    return table.by_name.own_size()


@raising
def named_elsewhere(table: MeshCandidates) -> Array:
    """By another name in the same article."""
    return Groups(pair_keys(table.article, table.concept)).rival(_whole(table.belief), -1)


# The concept, and the name


@raising
def usage(table: MeshCandidates) -> Array:
    """It must only raise: in training a right concept counts one less, and a free forest learns just that."""
    return table.usage


@feature
def indexed(table: MeshCandidates) -> Array:
    return np.asarray(table.concepts.articles[table.concept])


@feature
def standing(table: MeshCandidates) -> Array:
    return np.asarray(table.concepts.standing[table.concept])


@feature
def depth(table: MeshCandidates) -> Array:
    return np.asarray(table.concepts.depth[table.concept])


@feature
def type_code(table: MeshCandidates) -> Array:
    return table.names.code[table.name]


@feature
def stems(table: MeshCandidates) -> Array:
    return table.stems


@feature
def is_list(table: MeshCandidates) -> Array:
    return table.names.is_list[table.name]


@feature
def case(table: MeshCandidates) -> Array:
    return table.names.traits[table.name] & CASE


# The article


@feature
def molecular_words(table: MeshCandidates) -> Array:
    return np.asarray(word_counts(table.names.reading, MOLECULAR)[table.article])


@feature
def side_effect_words(table: MeshCandidates) -> Array:
    """Only among these does "parkinsonism" mean the kind that drugs cause."""
    return np.asarray(word_counts(table.names.reading, _OF_SIDE_EFFECTS)[table.article])
