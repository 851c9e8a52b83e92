"""What a long text's confidence and subject are made from: its windows' verdicts, and the sections that they lie in."""

import numpy as np

from genewire.documents.annotations import Table
from genewire.documents.document import SECTIONS
from genewire.linking.shared_senses import WindowLinks
from genewire.numeric.features import FeatureSet
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows, among
from genewire.relevance.odds import log_odds
from genewire.relevance.species_context import SpeciesContext

_SHORT = 3


class Evidence:
    """One row per article and concept. `mentions` are in their documents."""

    def __init__(self, mentions: Table, section: Integers, links: WindowLinks, species: SpeciesContext) -> None:
        self.links, self.linked, self.section = links, mentions[links.mention], section[links.mention]
        self.species = species
        """These have a row for each link."""
        self.of_link = Groups(pair_keys(self.linked["article"], links.concept))
        self.best: Rows = self.of_link.argmax(links.confidence)
        """Each one's surest link."""
        self.article: Rows = self.linked["article"][self.best]
        self.type: Integers = self.linked["type"][self.best]
        self.lacks_its_species: Flags = self.of_link.sum(species.is_named_nearby) == 0
        """Whether none of its mentions has its species named nearby."""
        self.surest: Floats = links.confidence[self.best]
        by_mention = Groups(links.mention)
        self.votes: Floats = self.of_link.sum(links.confidence)
        self.mean: Floats = self.votes / self.of_link.size()
        self.is_kept: Flags = 2 * links.confidence >= by_mention.own_max(links.confidence)
        """For each link: whether it is reported, as its mention has none twice as likely or its concept none surer."""
        self.is_kept[self.best] = True

    def is_in(self, *sections: str) -> Flags:
        """For each link."""
        return among(self.section, [SECTIONS.index(section) for section in sections])

    def mentions_in(self, *sections: str) -> Array:
        return self.of_link.sum(self.is_in(*sections))

    def share_of_mentions(self, flags: Flags) -> Array:
        return np.asarray(self.of_link.sum(flags) / self.of_link.size())

    def is_only_in(self, *sections: str) -> Array:
        return np.equal(self.mentions_in(*sections), self.of_link.size())


EVIDENCE_FEATURES = FeatureSet[Evidence]()
feature = EVIDENCE_FEATURES.declare()


@feature
def constant(table: Evidence) -> Array:
    return np.ones(len(table.best))


@feature
def surest_window(table: Evidence) -> Array:
    return log_odds(table.surest)


@feature
def average_mention(table: Evidence) -> Array:
    return log_odds(table.mean)


@feature
def windows(table: Evidence) -> Array:
    """The logarithm of the number that link it."""
    once = np.zeros(len(table.section))
    once[Groups(table.links.verdict).first] = 1
    return np.asarray(np.log(table.of_link.sum(once).clip(1)))


@feature
def only_in_methods(table: Evidence) -> Array:
    return table.is_only_in("methods")


@feature
def only_in_tables_and_figures(table: Evidence) -> Array:
    return table.is_only_in("table", "figure")


@feature
def only_short_names(table: Evidence) -> Array:
    return table.of_link.max(table.linked["end"] - table.linked["start"]) <= _SHORT


@feature
def articles_links(table: Evidence) -> Array:
    """How sure the windows are of the type's mentions. They are unsure of all in a species that the lexicon lacks."""
    of_type = Groups(pair_keys(table.article, table.type))
    return np.asarray((of_type.own_sum(table.votes) + 1) / (of_type.own_sum(table.of_link.size()) + 2))


@feature
def rival_named_nearby(table: Evidence) -> Array:
    """The share of its mentions that have only other organisms beside them."""
    return table.share_of_mentions(table.species.has_rival_nearby)


@feature
def stray_species(table: Evidence) -> Array:
    """How seldom the article names its species, unless it does so beside the gene."""
    return np.asarray(-np.log(table.species.share[table.best]) * table.lacks_its_species)


@feature
def outside_species(table: Evidence) -> Array:
    """How much the article is about organisms that the lexicon lacks, unless the gene's own is named beside it."""
    return np.asarray(table.species.outside_share[table.best] * table.lacks_its_species)


@feature
def spelt_as_another_species(table: Evidence) -> Array:
    return table.share_of_mentions(table.species.is_spelt_otherwise)
