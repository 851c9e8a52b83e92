"""What tells a gene from its orthologs: its own names, and what the article says of its species."""

import numpy as np

from genewire.lexicon.species import HUMAN, MOUSE, RAT
from genewire.linking.forest_plans import LINK, SPECIES
from genewire.linking.orthologs import Orthologs, announced_species
from genewire.linking.species_votes import IN_THE_SENTENCE, JUST_BEFORE, LAST_NAMED, NEARBY
from genewire.mentions.organisms import MICROBES, OUTSIDE
from genewire.numeric.features import LOWERS, RAISES, FeatureSet
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Groups

ORTHOLOG_FEATURES = FeatureSet[Orthologs]()
RETIRED_FEATURES = FeatureSet[Orthologs]()
"""Computed only for the stored forests that ask for them."""
feature, retired = ORTHOLOG_FEATURES.declare, RETIRED_FEATURES.declare()


# The gene, and its own names


@feature(LINK, SPECIES, direction=RAISES)
def own_fit(genes: Orthologs) -> Array:
    return genes.fit


@feature(SPECIES, direction=RAISES)
def own_fit_margin(genes: Orthologs) -> Array:
    """Over the meaning's other genes in the same species."""
    return Groups(pair_keys(genes.meaning, genes.column)).margin(genes.fit, -1)


@feature(SPECIES, direction=RAISES)
def fit_over_orthologs(genes: Orthologs) -> Array:
    return genes.of_meaning.margin(genes.fit, 0)


@feature(LINK)
def coding(genes: Orthologs) -> Array:
    return genes.meanings.lexicon.coding[genes.gene]


@feature(LINK)
def human(genes: Orthologs) -> Array:
    return np.equal(genes.tax_id, HUMAN)


@feature(LINK)
def viral(genes: Orthologs) -> Array:
    return genes.viral


@feature()
def indexed(genes: Orthologs) -> Array:
    """No corpus has substances to learn their weight from, so the linker weighs them by rule."""
    return genes.indexed


@feature()
def asked_for(genes: Orthologs) -> Array:
    """Whether its species is the only one that the user wants. That too is weighed by rule."""
    return np.full(len(genes.gene), len(genes.wanted) == 1)


# The way that the name is written


@feature(LINK, SPECIES, direction=RAISES)
def same_case(genes: Orthologs) -> Array:
    return genes.same_case


@feature(SPECIES, direction=LOWERS)
def orthologs_case(genes: Orthologs) -> Array:
    return genes.orthologs_case


@feature(SPECIES, direction=RAISES)
def species_case(genes: Orthologs) -> Array:
    """The share of the article's candidates in this species that are written in its letter case."""
    return genes.in_species.own_sum(genes.same_case) / genes.in_species.own_size()


@feature(SPECIES, direction=RAISES)
def prefix(genes: Orthologs) -> Array:
    """1 if the name announces this species, and -1 if another."""
    announced = np.array(list(map(announced_species, genes.meanings.names.texts)), np.int64)[genes.string]
    return np.where(announced == genes.tax_id, 1, -np.sign(announced))


# The whole article. Shares are smoothed toward what they would be if nothing were named.


@feature(SPECIES, direction=RAISES)
def species_named(genes: Orthologs) -> Array:
    return genes.named.own


@feature(SPECIES, direction=LOWERS)
def other_species_named(genes: Orthologs) -> Array:
    return genes.named.others


@feature(SPECIES, direction=RAISES)
def species_signs(genes: Orthologs) -> Array:
    return genes.evidence.own - genes.named.own


@feature(SPECIES, direction=RAISES)
def species_in_title(genes: Orthologs) -> Array:
    return genes.in_title.own


@feature(SPECIES, direction=LOWERS)
def other_species_in_title(genes: Orthologs) -> Array:
    return genes.in_title.others


@feature(SPECIES, direction=RAISES)
def species_in_experiments(genes: Orthologs) -> Array:
    return genes.in_experiments.own


@feature(SPECIES, direction=LOWERS)
def other_species_in_experiments(genes: Orthologs) -> Array:
    return genes.in_experiments.others


@feature(SPECIES, direction=RAISES)
def share_of_experiments(genes: Orthologs) -> Array:
    """A species in the title counts as one in the experiments."""
    own = genes.in_experiments.own + genes.in_title.own
    return np.asarray((own + 0.01) / (own + genes.in_experiments.others + genes.in_title.others + 0.02))


@feature(LINK, SPECIES, direction=RAISES)
def species_share(genes: Orthologs) -> Array:
    return (genes.evidence.own + 0.01) / (genes.all_evidence + 0.02)


@feature(SPECIES, direction=RAISES)
def evidence_over_orthologs(genes: Orthologs) -> Array:
    return genes.of_meaning.margin(genes.evidence.own, 0)


@feature(SPECIES, direction=RAISES)
def orthologs_share(genes: Orthologs) -> Array:
    return np.asarray((genes.of_meaning.own_sum(genes.evidence.own) + 0.02) / (genes.all_evidence + 0.02))


@feature(SPECIES, direction=LOWERS)
def other_species(genes: Orthologs) -> Array:
    return genes.evidence.others


@feature(SPECIES, direction=LOWERS)
def outside_species(genes: Orthologs) -> Array:
    return genes.organisms.evidence[:, OUTSIDE][genes.article]


@feature(SPECIES, direction=LOWERS)
def outside_share(genes: Orthologs) -> Array:
    return np.asarray(outside_species(genes) / (genes.all_evidence + 0.5))


# Near the form's mentions


@feature(SPECIES, direction=RAISES)
def species_just_before(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.own[JUST_BEFORE])


@feature(SPECIES, direction=LOWERS)
def other_species_just_before(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.others[JUST_BEFORE])


@feature(SPECIES, direction=RAISES)
def species_nearby(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.own[NEARBY])


@feature(SPECIES, direction=LOWERS)
def other_species_nearby(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.others[NEARBY])


@feature(SPECIES, direction=RAISES)
def species_last_named(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.own[LAST_NAMED])


@feature(SPECIES, direction=LOWERS)
def other_species_last_named(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.others[LAST_NAMED])


@feature(SPECIES, direction=RAISES)
def species_share_of_last_named(genes: Orthologs) -> Array:
    own = species_last_named(genes)
    return np.asarray((own + 0.01) / (own + other_species_last_named(genes) + 0.03))


@feature(SPECIES, direction=RAISES)
def species_in_the_sentence(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.own[IN_THE_SENTENCE])


@feature(SPECIES, direction=LOWERS)
def other_species_in_the_sentence(genes: Orthologs) -> Array:
    return np.asarray(genes.votes.others[IN_THE_SENTENCE])


# The article's other names. Its genes are mostly of one species.


@feature(SPECIES, direction=RAISES)
def names_last_named(genes: Orthologs) -> Array:
    return genes.mean_over_names(species_share_of_last_named(genes))


@feature(SPECIES, direction=RAISES)
def names_in_the_sentence(genes: Orthologs) -> Array:
    return genes.mean_over_names(np.sign(species_in_the_sentence(genes) - other_species_in_the_sentence(genes)))


@feature(SPECIES, direction=RAISES)
def names_case(genes: Orthologs) -> Array:
    """Above 0 if they are written as this species' genes are and their orthologs are not."""
    return genes.names_case


@feature(SPECIES, direction=RAISES)
def names_case_over_orthologs(genes: Orthologs) -> Array:
    return genes.of_meaning.margin(genes.names_case, 0)


# The article's other words


@feature(LINK, direction=RAISES)
def species_prior(genes: Orthologs) -> Array:
    return genes.prior.own


@feature(SPECIES, direction=RAISES)
def prior_if_silent(genes: Orthologs) -> Array:
    """Where the article points to no species. Elsewhere a prior would outweigh the rarer species that it does name."""
    prior = np.full(len(genes.gene), 0.5)
    if len(silent := (genes.all_evidence == 0).nonzero()[0]):
        prior[silent] = (genes.prior.own[silent] + genes.annotated_prior(silent).own) / 2
    return prior


# Only models of format 2 use these. Today's know a species by its evidence, so that any can be added.


@retired
def orthologs(genes: Orthologs) -> Array:
    return genes.of_meaning.own_size()


@retired
def mouse(genes: Orthologs) -> Array:
    return np.equal(genes.tax_id, MOUSE)


@retired
def rat(genes: Orthologs) -> Array:
    return np.equal(genes.tax_id, RAT)


@retired
def microbes(genes: Orthologs) -> Array:
    return np.asarray(genes.organisms.evidence[genes.article, MICROBES] / (genes.all_evidence + 1))


@retired
def outside_prior(genes: Orthologs) -> Array:
    return genes.prior.outside


@retired
def likeliest_species_prior(genes: Orthologs) -> Array:
    return genes.prior.likeliest


@retired
def species_annotated_prior(genes: Orthologs) -> Array:
    return genes.annotated_prior().own


@retired
def outside_annotated_prior(genes: Orthologs) -> Array:
    return genes.annotated_prior().outside


@retired
def likeliest_species_annotated_prior(genes: Orthologs) -> Array:
    return genes.annotated_prior().likeliest
