"""What the linker knows of each meaning: how well the name fits, how the gene is used, and how it beats its rivals."""

import numpy as np

from genewire.lexicon.variants import Variant
from genewire.linking.forest_plans import CONFIDENCE, LINK
from genewire.linking.meanings import Meanings
from genewire.numeric.features import LOWERS, RAISES, FeatureSet
from genewire.numeric.ragged import Array
from genewire.text.keys import CASE, HAS_DIGIT

MEANING_FEATURES = FeatureSet[Meanings]()
feature = MEANING_FEATURES.declare


# How the name, and its long or short form, fit the gene


@feature(LINK, direction=RAISES)
def fit(meanings: Meanings) -> Array:
    return meanings.support.fit


@feature(LINK)
def human_fit(meanings: Meanings) -> Array:
    return meanings.support.human_fit


@feature(LINK, direction=RAISES)
def local_fit(meanings: Meanings) -> Array:
    return meanings.support.local_fit


@feature(LINK, direction=RAISES)
def local_fit_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.support.local_fit)


@feature(LINK)
def partners_fit(meanings: Meanings) -> Array:
    return meanings.support.partners_fit


@feature(LINK)
def partners_human_fit(meanings: Meanings) -> Array:
    return meanings.support.partners_human_fit


@feature(LINK)
def long_forms_words(meanings: Meanings) -> Array:
    return meanings.long_forms_words


@feature(LINK, direction=RAISES)
def promise(meanings: Meanings) -> Array:
    return meanings.promise


# What the rest of the article says of the gene


@feature(LINK, direction=RAISES)
def names_words(meanings: Meanings) -> Array:
    return meanings.overlaps.full_name


@feature(LINK, direction=RAISES)
def all_names_words(meanings: Meanings) -> Array:
    return meanings.overlaps.any_name


@feature(LINK)
def other_names_fit(meanings: Meanings) -> Array:
    return meanings.allies.rival(np.maximum(meanings.support.fit, meanings.support.partners_fit), 0)


@feature(LINK, direction=RAISES)
def other_names(meanings: Meanings) -> Array:
    close = np.maximum(meanings.support.fit, meanings.support.partners_fit) >= Variant.REPHRASED.value
    return meanings.allies.own_sum(close)


@feature(LINK)
def articles_tokens(meanings: Meanings) -> Array:
    return meanings.reading.tokens.lengths(meanings.article)


# How the gene and the name are used in the literature. A name that was never seen gets the usual shares.


@feature(LINK, direction=RAISES)
def fame(meanings: Meanings) -> Array:
    return meanings.support.fame


@feature(LINK)
def annotated(meanings: Meanings) -> Array:
    return meanings.support.annotated


@feature(LINK)
def linked(meanings: Meanings) -> Array:
    return meanings.support.linked


@feature(LINK)
def partners_usage(meanings: Meanings) -> Array:
    return meanings.support.partners_usage


@feature(LINK, direction=RAISES)
def annotated_share(meanings: Meanings) -> Array:
    return (meanings.support.annotated + 0.25) / (meanings.strings.annotated[meanings.string] + 0.5)


@feature(LINK, direction=RAISES)
def linked_share(meanings: Meanings) -> Array:
    return (meanings.support.linked + 0.25) / (meanings.strings.linked[meanings.string] + 1)


# Against the name's other meanings


@feature(LINK)
def rivals(meanings: Meanings) -> Array:
    return meanings.rivals.own_size()


@feature(LINK, direction=RAISES)
def fit_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.support.fit)


@feature(LINK, direction=RAISES)
def partners_fit_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.support.partners_fit)


@feature(LINK, direction=RAISES)
def fame_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.support.fame)


@feature(LINK, direction=RAISES)
def promise_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.promise)


@feature(LINK, direction=RAISES)
def names_words_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.overlaps.full_name)


@feature(LINK, direction=RAISES)
def all_names_words_margin(meanings: Meanings) -> Array:
    return meanings.rivals.margin(meanings.overlaps.any_name)


@feature(LINK, direction=RAISES)
def linked_margin(meanings: Meanings) -> Array:
    return np.asarray((meanings.support.linked + 1) / (meanings.rivals.rival(meanings.support.linked, 0) + 1))


# The name itself, and its mentions


@feature(LINK)
def numbered_members(meanings: Meanings) -> Array:
    return meanings.lexicon.numbered_members(meanings.strings.key)[meanings.string]


@feature(LINK)
def length(meanings: Meanings) -> Array:
    return meanings.strings.length[meanings.string]


@feature(LINK)
def words(meanings: Meanings) -> Array:
    return meanings.strings.words[meanings.string]


@feature(LINK)
def english(meanings: Meanings) -> Array:
    return meanings.reading.english[meanings.reading.tokens.word[meanings.forms.last - 1]][meanings.form]


@feature(LINK)
def digit(meanings: Meanings) -> Array:
    return meanings.strings.traits[meanings.string] & HAS_DIGIT > 0


@feature(LINK)
def case(meanings: Meanings) -> Array:
    return meanings.strings.traits[meanings.string] & CASE


@feature(LINK)
def names_in_form(meanings: Meanings) -> Array:
    return np.bincount(meanings.names.form)[meanings.form]


@feature(LINK)
def mentions(meanings: Meanings) -> Array:
    return meanings.forms.uses[meanings.form]


@feature(LINK, CONFIDENCE, direction=RAISES)
def best_mention(meanings: Meanings) -> Array:
    return meanings.best_mention


@feature(LINK, direction=RAISES)
def mean_mention(meanings: Meanings) -> Array:
    forms = meanings.forms
    return (forms.mentions.sum(forms.spans.own) / forms.uses)[meanings.form]


@feature(LINK, direction=LOWERS)
def mean_as_kindred(meanings: Meanings) -> Array:
    forms = meanings.forms
    return (forms.mentions.sum(forms.spans.kindred) / forms.uses)[meanings.form]
