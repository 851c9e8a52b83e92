"""Gives each mention its candidate genes, with all that the text and the lexicon say for and against each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from genewire.linking.forest_plans import CONFIDENCE, LINK, SPECIES, SUBJECT
from genewire.linking.forms import Forms
from genewire.linking.link_features import MEANING_FEATURES
from genewire.linking.link_rules import RULES
from genewire.linking.meanings import Meanings
from genewire.linking.orthologs import Orthologs
from genewire.linking.senses import Thesaurus
from genewire.linking.species_features import ORTHOLOG_FEATURES, RETIRED_FEATURES
from genewire.linking.species_priors import SpeciesPrior
from genewire.mentions.organisms import Organisms
from genewire.mentions.reading import Reading
from genewire.numeric.arrays import Arrays
from genewire.numeric.features import Columns, Feature, rows_of
from genewire.numeric.forests import Forest
from genewire.numeric.ragged import Array, Flags, Groups, Hashes, Integers, Rows


@dataclass(frozen=True)
class Candidates:
    """One row per name and gene."""

    article: Rows
    form: Rows
    name: Rows
    meaning: Rows
    key: Hashes
    """The name's."""
    lead: Rows
    gene: Rows
    tax_id: Integers
    sound: Flags
    """Whether no rule withholds the link."""
    chosen: Flags
    """Whether the dictionary tagger has decided on the link."""
    features: Columns

    def __getitem__(self, feature: Feature[Any]) -> Array:
        return self.features[feature.__name__]

    @cached_property
    def by_name(self) -> Groups:
        return Groups(self.name)

    @cached_property
    def by_meaning(self) -> Groups:
        """The candidates of one name that are orthologs."""
        return Groups(self.meaning)

    @cached_property
    def rival_meanings(self) -> Groups:
        """Groups the groups of `by_meaning` by name."""
        return Groups(self.name[self.by_meaning.first])


def retired_features(confidence: Arrays) -> tuple[Feature[Orthologs], ...]:
    """Those that the forests of a model's part ask for."""
    forests = (Forest.if_trained(confidence, plan) for plan in (LINK, SPECIES, CONFIDENCE, SUBJECT))
    names = {name for forest in forests if forest for name in forest.features}
    return tuple(feature for name, feature in RETIRED_FEATURES.functions.items() if name in names)


@dataclass(frozen=True)
class CandidateFinder:
    thesaurus: Thesaurus
    priors: tuple[SpeciesPrior, SpeciesPrior]
    rules: tuple[Callable[[Meanings], Array], ...] = RULES
    retired_features: tuple[Feature[Orthologs], ...] = ()

    def find(
        self, reading: Reading, organisms: Organisms, forms: Forms, tax_ids: tuple[int, ...], chosen: Rows | None
    ) -> Candidates:
        """`chosen` has the gene that the dictionary tagger gives each form."""
        meanings = Meanings(reading, self.thesaurus, forms, organisms, tax_ids, chosen)
        genes = Orthologs(meanings, organisms, self.priors, tax_ids, chosen)
        withheld = np.zeros(len(meanings.name), bool)
        for rule in self.rules:
            withheld |= rule(meanings)
        features = rows_of(MEANING_FEATURES.columns(meanings), genes.meaning) | ORTHOLOG_FEATURES.columns(genes)
        return Candidates(
            article=genes.article,
            form=genes.form,
            name=meanings.name[genes.meaning],
            meaning=genes.meaning,
            key=meanings.strings.key[genes.string],
            lead=meanings.lead[genes.meaning],
            gene=genes.gene,
            tax_id=genes.tax_id,
            sound=~withheld[genes.meaning],
            chosen=np.equal(genes.gene, -1 if chosen is None else chosen[genes.form]),
            features=features | {feature.__name__: feature(genes) for feature in self.retired_features},
        )
