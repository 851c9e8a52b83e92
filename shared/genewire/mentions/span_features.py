"""What the second pass knows of each plausible span. A value of -1 means that the question does not arise."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from genewire.lexicon.descriptions import Overlaps
from genewire.lexicon.families import Families
from genewire.lexicon.species import PRESUMED_NAMES_OF
from genewire.mentions.crf import Posterior
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.span_tokens import span_tokens
from genewire.mentions.spans import KINDRED, OWN, Spans
from genewire.numeric.features import FeatureSet, ForestPlan
from genewire.numeric.hashing import combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Integers, Rows, among, positions, take
from genewire.text.keys import CASE, ENDS_WITH_DIGIT, HAS_DIGIT, HAS_GREEK

OWN_FOREST = ForestPlan("own", trees=100, learning_rate=0.14)
KINDRED_FOREST = ForestPlan("kindred", trees=60, learning_rate=0.14)

_NO_LONG_FORM = -20


class SpanTable:
    """One row per span."""

    def __init__(self, reading: Reading, listed: Listed, posterior: Posterior, spans: Spans) -> None:
        self.reading, self.listed, self.posterior, self.spans = reading, listed, posterior, spans
        self.tokens, self.lexicon, self.abbreviations = reading.tokens, listed.lexicon, reading.abbreviations
        self.article: Rows = self.tokens.text_of(spans.first)
        self.keys = reading.keys(spans.first, spans.last)
        self.name: Rows = self.lexicon.names.find(self.keys.key)
        self.same_name = Groups.of_hashes(combine(reading.opening[self.article], self.keys.key))
        """The spans of one article that have one key."""
        self.uses: Integers = self.same_name.own_size()
        self.mean_own: Floats = self.same_name.own_sum(spans.own) / self.uses
        self.size: Integers = spans.last - spans.first
        self.last_word: Rows = self.tokens.word[spans.last - 1]
        self.short_of: Rows = self.abbreviations.with_short_form(spans.first, spans.last)
        self.long_of: Rows = self.abbreviations.with_long_form(spans.last)
        self.of_tokens = span_tokens(self.tokens, listed.matches, posterior, spans)

        self.named: Rows = (self.name >= 0).nonzero()[0]
        """The spans that are listed names; the next two have a row for each."""

    @cached_property
    def most_cited(self) -> Rows:
        return self.lexicon.most_cited(self.name[self.named])

    @cached_property
    def overlaps(self) -> Overlaps:
        return self.lexicon.descriptions.in_articles(self.tokens, self.article[self.named], self.most_cited)

    def where_named(self, values: Array) -> Array:
        spread = np.full(len(self.name), -1, np.float32)
        spread[self.named] = values
        return spread


class SpanUsage(NamedTuple):
    """For each span, the training articles in which its name is plausible, and in which it is of each type."""

    seen: Floats
    own: Floats
    kindred: Floats


SPAN_FEATURES, USAGE_FEATURES = FeatureSet[SpanTable](), FeatureSet[SpanUsage]()
feature = SPAN_FEATURES.declare(OWN_FOREST, KINDRED_FOREST)
usage_feature = USAGE_FEATURES.declare(OWN_FOREST, KINDRED_FOREST)


# What the CRF says of the span, and of the same name elsewhere in the article


@feature
def crf_own(table: SpanTable) -> Array:
    return table.spans.own


@feature
def crf_kindred(table: SpanTable) -> Array:
    return table.spans.kindred


@feature
def uses(table: SpanTable) -> Array:
    return table.uses


@feature
def articles_tokens(table: SpanTable) -> Array:
    return table.tokens.lengths(table.article)


@feature
def mean_own(table: SpanTable) -> Array:
    return table.mean_own


@feature
def mean_kindred(table: SpanTable) -> Array:
    return table.same_name.own_sum(table.spans.kindred) / table.uses


@feature
def best_other_own(table: SpanTable) -> Array:
    return table.same_name.rival(table.spans.own, -1)


@feature
def best_other_kindred(table: SpanTable) -> Array:
    return table.same_name.rival(table.spans.kindred, -1)


@feature
def other_names_in_article(table: SpanTable) -> Array:
    """The expected number of mentions of other names, per token."""
    every = np.bincount(table.article, table.spans.own)[table.article]
    itself = table.mean_own * table.uses
    if table.reading.has_windows:
        # Divided and multiplied as above, so that an abstract gets the same figure in a batch with a long text.
        in_window = Groups.of_hashes(combine(table.article, table.keys.key))
        itself = in_window.own_sum(table.spans.own) / in_window.own_size() * in_window.own_size()
    return np.asarray((every - itself).round(3) / articles_tokens(table))


# Its spelling, and what the lexicon says of it


@feature
def kind(table: SpanTable) -> Array:
    return table.lexicon.kind(table.name)


@feature
def fame(table: SpanTable) -> Array:
    return table.lexicon.fame(table.name)


@feature
def numbered_members(table: SpanTable) -> Array:
    return table.lexicon.numbered_members(table.keys.key)


@feature
def same_case(table: SpanTable) -> Array:
    return table.lexicon.same_case(table.name, table.keys.cased)


@feature
def local_kind(table: SpanTable) -> Array:
    """What the name is to a gene of a species that the article names, other than those whose names all articles use."""
    lexicon, organisms = table.lexicon, table.reading.organisms
    taxon = table.reading.vocabulary.organisms["tax_id"][organisms.row]
    (unusual,) = (~among(taxon, PRESUMED_NAMES_OF)).nonzero()
    kinds = np.zeros(len(table.name), np.uint8)
    if not len(unusual):
        return kinds
    article = table.tokens.text_of(organisms.first[unusual])
    spans = table.named[among(table.article[table.named], article)]
    at, entry = lexicon.entries(table.name[spans])
    of_entry = pair_keys(table.article[spans[at]], lexicon.tax_id[lexicon.entry_gene[entry]])
    (local,) = among(of_entry, pair_keys(article, taxon[unusual])).nonzero()
    np.maximum.at(kinds, spans[at[local]], lexicon.entry_kind[entry[local]])
    return kinds


@feature
def term(table: SpanTable) -> Array:
    return table.reading.vocabulary.terms.get("category", table.keys.key)


@feature
def english(table: SpanTable) -> Array:
    return table.reading.english[table.last_word]


@feature
def length(table: SpanTable) -> Array:
    return table.keys.length


@feature
def digit(table: SpanTable) -> Array:
    return table.keys.traits & (HAS_DIGIT | HAS_GREEK) > 0


@feature
def case(table: SpanTable) -> Array:
    return table.keys.traits & CASE


@feature
def plural(table: SpanTable) -> Array:
    return np.asarray(table.tokens.characters[table.tokens.end[table.spans.last - 1] - 1] == ord("s"))


@feature
def names_words(table: SpanTable) -> Array:
    return table.where_named(table.overlaps.full_name)


@feature
def all_names_words(table: SpanTable) -> Array:
    return table.where_named(table.overlaps.any_name)


@feature
def members_share(table: SpanTable) -> Array:
    """If the name is the stem of other names, its most cited concept's share of their citations."""
    numbered = table.tokens.keys.traits[table.last_word[table.named]] & ENDS_WITH_DIGIT > 0
    names = Groups.of_hashes(pair_keys(table.name[table.named], numbered).view(np.uint64))
    families = Families.of(table.lexicon, table.keys.key[table.named[names.first]], numbered[names.first])
    return table.where_named(families.shares(np.arange(len(names)), table.most_cited[names.first])[names.of_row])


@feature
def concepts(table: SpanTable) -> Array:
    return table.where_named(table.lexicon.entry_counts(table.name[table.named]))


# Its boundaries


@feature
def tokens(table: SpanTable) -> Array:
    return table.size


@feature
def open_brackets(table: SpanTable) -> Array:
    return table.of_tokens.open_brackets


@feature
def tokens_are_own(table: SpanTable) -> Array:
    return table.of_tokens.mean_own


@feature
def tokens_are_outside(table: SpanTable) -> Array:
    return table.of_tokens.most_outside


@feature
def best_overlapping(table: SpanTable) -> Array:
    return table.of_tokens.best_rival


@feature
def inside_a_longer_name(table: SpanTable) -> Array:
    return table.of_tokens.name_is_longer_by


@feature
def joined_on_the_left(table: SpanTable) -> Array:
    return np.asarray(table.tokens.before(table.spans.first) == ord("-"))


@feature
def joined_on_the_right(table: SpanTable) -> Array:
    return np.asarray(table.tokens.after(table.spans.last - 1) == ord("-"))


# Its long or short form


def _long_form_keys(reading: Reading) -> Array:
    return reading.keys(reading.abbreviations.long_first, reading.abbreviations.long_last).key


def _short_form_keys(reading: Reading) -> Array:
    return reading.keys(reading.abbreviations.short_first, reading.abbreviations.short_last).key


@feature
def long_form_is_own(table: SpanTable) -> Array:
    return take(table.posterior.inside(table.abbreviations.head, OWN), table.short_of, -1)


@feature
def long_form_is_kindred(table: SpanTable) -> Array:
    return take(table.posterior.inside(table.abbreviations.head, KINDRED), table.short_of, -1)


@feature
def long_forms_kind(table: SpanTable) -> Array:
    name = table.lexicon.names.find(table.reading.once(_long_form_keys))
    return take(table.lexicon.kind(name).astype(int), np.maximum(table.short_of, table.long_of), -1)


@feature
def short_forms_fame(table: SpanTable) -> Array:
    name = table.lexicon.names.find(table.reading.once(_short_form_keys))
    return take(table.lexicon.fame(name).astype(int), table.long_of, -1)


@feature
def short_form_is_own(table: SpanTable) -> Array:
    found = table.abbreviations
    short_span = positions(table.spans.keys, pair_keys(found.short_first, found.short_last))
    return take(take(table.mean_own, short_span), table.long_of, -1)


@feature
def start_from_long_forms(table: SpanTable) -> Array:
    offset = table.spans.first - take(table.abbreviations.long_first, table.long_of)
    return np.where(table.long_of >= 0, offset, _NO_LONG_FORM)


# Its use in the training corpora. A name that they lack gets the usual shares.


@usage_feature
def seen(usage: SpanUsage) -> Array:
    return usage.seen


@usage_feature
def seen_as_own(usage: SpanUsage) -> Array:
    return (usage.own + 0.5) / (usage.seen + 1)


@usage_feature
def seen_as_kindred(usage: SpanUsage) -> Array:
    return (usage.kindred + 0.2) / (usage.seen + 1)


OF_GENES_ALONE = [
    one.__name__ for one in (numbered_members, local_kind, names_words, all_names_words, members_share, concepts)
]
