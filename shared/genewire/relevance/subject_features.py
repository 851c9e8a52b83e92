"""What the subject forest knows of each assignment: where and how often its article names the gene."""

from genewire.linking.forest_plans import SUBJECT
from genewire.numeric.features import FeatureSet
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows
from genewire.relevance.findings import IN_TITLE

LIKELY = 0.5


class Prominence:
    """One row per assignment. `place` has a row for each of their mentions, and `mentions` groups those."""

    def __init__(self, article: Rows, confidence: Floats, mentions: Groups, place: Floats) -> None:
        self.mentions, self.place = mentions, place
        self.articles = Groups(article)
        self.likely: Flags = confidence >= LIKELY
        self.count: Integers = mentions.size()
        self.likely_count: Integers = self.count * self.likely


SUBJECT_FEATURES = FeatureSet[Prominence]()
feature = SUBJECT_FEATURES.declare(SUBJECT)


@feature
def mentions(table: Prominence) -> Array:
    return table.count


@feature
def first_place(table: Prominence) -> Array:
    return -table.mentions.max(-table.place)


@feature
def last_place(table: Prominence) -> Array:
    return table.mentions.max(table.place)


@feature
def share_of_mentions(table: Prominence) -> Array:
    return table.count / (table.articles.own_sum(table.likely_count) - table.likely_count + table.count)


@feature
def most_mentions_of_another(table: Prominence) -> Array:
    return table.articles.rival(table.likely_count, 0)


@feature
def genes(table: Prominence) -> Array:
    return table.articles.own_sum(table.likely)


@feature
def genes_in_title(table: Prominence) -> Array:
    return table.articles.own_sum((table.mentions.sum(table.place == IN_TITLE) > 0) & table.likely)
