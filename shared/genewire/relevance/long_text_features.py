"""What a long text's confidence and subject are made from: its windows' verdicts, and the sections that they lie in."""

import numpy as np

from genewire.documents.annotations import Table
from genewire.documents.document import SECTIONS
from genewire.linking.shared_senses import WindowLinks
from genewire.numeric.features import FeatureSet
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows, among

_SUREST = 0.99
_SHORT = 3
_A_VOTE = 1e-6
"""Keeps a share defined where the dictionary tagger's links have no confidence at all."""


class Evidence:
    """One row per article and concept. `mentions` are in their documents, and `verdicts` in their windows."""

    def __init__(self, mentions: Table, section: Integers, links: WindowLinks, verdicts: Table) -> None:
        self.links, self.linked, self.section = links, mentions[links.mention], section[links.mention]
        """These have a row for each link."""
        self.of_link = Groups(pair_keys(self.linked["article"], links.concept))
        self.best: Rows = self.of_link.argmax(links.confidence)
        """Each one's surest link."""
        self.article: Rows = self.linked["article"][self.best]
        self.type: Integers = self.linked["type"][self.best]
        self.tax_id: Integers = verdicts["tax_id"][links.verdict[self.best]]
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

    def is_only_in(self, *sections: str) -> Array:
        return np.equal(self.mentions_in(*sections), self.of_link.size())


def log_odds(probability: Floats) -> Array:
    bounded = probability.clip(1 - _SUREST, _SUREST)
    return np.asarray(np.log(bounded / (1 - bounded)))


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
def only_in_background(table: Evidence) -> Array:
    """Where other studies, in other species, are discussed."""
    return table.is_only_in("introduction", "discussion")


@feature
def only_short_names(table: Evidence) -> Array:
    return table.of_link.max(table.linked["end"] - table.linked["start"]) <= _SHORT


@feature
def species_share(table: Evidence) -> Array:
    """Of the votes for the article's genes, those for its species."""
    of_type = pair_keys(table.article, table.type)
    alike = Groups(pair_keys(Groups(of_type).of_row, table.tax_id)).own_sum(table.votes)
    return np.asarray((alike + _A_VOTE) / (Groups(of_type).own_sum(table.votes) + _A_VOTE))


@feature
def articles_links(table: Evidence) -> Array:
    """How sure the windows are of the type's mentions. They are unsure of all in a species that the lexicon lacks."""
    of_type = Groups(pair_keys(table.article, table.type))
    return np.asarray((of_type.own_sum(table.votes) + 1) / (of_type.own_sum(table.of_link.size()) + 2))


@feature
def share_among_orthologs(table: Evidence) -> Array:
    senses = Groups(pair_keys(table.article, table.links.sense[table.best]))
    return np.asarray((table.votes + _A_VOTE) / (senses.own_sum(table.votes) + _A_VOTE))
