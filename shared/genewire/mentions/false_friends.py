"""The names that are a gene's in one article and something else in the next, and what tells them apart."""

import re

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.false_genes import called_a_gene
from genewire.mentions.homonyms import Homonyms, defined_as_genes
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Flags, Groups, Hashes, Rows, among, take
from genewire.text.characters import one_of

_ODDS_AGAINST, _PER_ODDS_OF_THE_SPAN = 4.0, 2.0
"""The log odds of another sense that drop a name: so much, and so much more for each unit of its spans' log odds."""
_SURE_GENE, _SUREST = 0.9, 0.99
_MOST_WORDS = 0.6
_LISTS = one_of(b",/")

_PEOPLE = "patients patient children individuals families subjects adults infants people persons"
_SUFFERERS, (_WITH,) = name_keys(_PEOPLE.split()).key, name_keys(["with"]).key
_ENDS_THE_PHRASE = re.compile(r"[.;:]| (?:were|was|are|is|have|had|has|who|underwent|received|show|present)")

_COMPONENTS = name_keys([f"{stem}{rank}" for stem in ("PC", "PCo", "PCA", "RDA", "Dim") for rank in range(1, 10)]).key
_OF_COMPONENTS = re.compile(
    r"(?i)principal[- ]co|\bPCo?A\b|(?:%|percent) of (?:the )?(?:\w+ )?varia(?:nce|tion|bility)"
)


def _diagnoses(reading: Reading, spans: Spans) -> Flags:
    """As in "patients with CMT1A were". A gene often lists its diseases among its synonyms."""
    tokens = reading.tokens
    one_before, two_before = (tokens.keys.key[tokens.word.take(spans.first - back, mode="clip")] for back in (1, 2))
    (rows,) = ((one_before == _WITH) & among(two_before, _SUFFERERS)).nonzero()
    first, last = spans.first[rows], spans.last[rows]
    article, _, end = reading.locate(first, last)
    ends = [bool(_ENDS_THE_PHRASE.match(reading.texts[at], offset)) for at, offset in zip(article, end, strict=True)]
    is_diagnosis = np.zeros(len(spans.first), bool)
    is_diagnosis[rows] = np.array(ends, bool) & (tokens.text_of(first - 2) == article)
    return is_diagnosis


def _components(reading: Reading, spans: Spans, keys: Hashes) -> Flags:
    """PC1 and PC2, in an article on principal components or on shares of variance."""
    is_component = among(keys, _COMPONENTS)
    articles = reading.tokens.text_of(spans.first[is_component]).tolist()
    verdicts = {at: bool(_OF_COMPONENTS.search(reading.texts[at])) for at in set(articles)}
    is_component[is_component] = [verdicts[at] for at in articles]
    return is_component


def _in_another_sense(reading: Reading, spans: Spans, names: Groups, homonyms: Homonyms) -> Flags:
    """The surer the spans are on their own, the more it takes. Families' names are left to their own linker."""
    own, kindred = (names.own_sum(values) / names.own_size() for values in (spans.own, spans.kindred))
    mean = np.clip(own + kindred, 1 - _SUREST, _SUREST)
    needed = _ODDS_AGAINST + _PER_ODDS_OF_THE_SPAN * np.log(mean / (1 - mean))
    return np.asarray((own > kindred) & (homonyms.odds_of_other(reading, spans) > needed))


def _beside_a_gene(reading: Reading, spans: Spans) -> Flags:
    """Whether a comma or a slash alone parts each span from a sure gene's, as in "IL1B, MET"."""
    is_paired = (spans.first[1:] == spans.last[:-1] + 1) & _LISTS[reading.tokens.after(spans.last[:-1] - 1)]
    is_paired &= np.diff(reading.tokens.text_of(spans.first)) == 0
    is_sure, is_beside = spans.own >= _SURE_GENE, np.zeros(len(spans.first), bool)
    is_beside[1:] |= is_paired & is_sure[:-1]
    is_beside[:-1] |= is_paired & is_sure[1:]
    return is_beside


def _spelt_out(reading: Reading, lexicon: Lexicon, article: Rows, name: Rows) -> Flags:
    """Whether each article has most words of the full name of the name's best-known gene."""
    (listed,) = (name >= 0).nonzero()
    overlaps = lexicon.descriptions.in_articles(reading.tokens, article[listed], lexicon.most_cited(name[listed]))
    is_spelt_out = np.zeros(len(name), bool)
    is_spelt_out[listed] = overlaps.full_name >= _MOST_WORDS
    return is_spelt_out


def without_false_friends(reading: Reading, listed: Listed, spans: Spans, homonyms: Homonyms | None) -> Spans:
    """A name has one sense in an article. It stays a gene's if the article calls, defines or lists it as one."""
    if not len(spans.first):
        return spans
    lexicon, keys, article = listed.lexicon, reading.keys(spans.first, spans.last), reading.tokens.text_of(spans.first)
    names, name = Groups(combine(article, keys.cased)), lexicon.names.find(keys.key)
    kind = lexicon.kind(name)
    is_doubtful = (_diagnoses(reading, spans) & (kind == Kind.SYNONYM)) | _components(reading, spans, keys.key)
    if homonyms and len(rows := _in_another_sense(reading, spans, names, homonyms).nonzero()[0]):
        is_doubtful[rows] |= ~_spelt_out(reading, lexicon, article[rows], name[rows])
    if not is_doubtful.any():
        return spans
    is_called = called_a_gene(reading, spans)
    if homonyms:
        is_called &= (kind == Kind.SYMBOL) | ~homonyms.are_seldom_genes(keys.cased)  # "m6A genes" are not called m6A
    is_defined = take(defined_as_genes(reading, spans), reading.abbreviations.with_short_form(spans.first, spans.last))
    is_gene = is_called | is_defined | (_beside_a_gene(reading, spans) & (kind == Kind.SYMBOL))
    return spans.at((names.own_sum(is_doubtful) == 0) | (names.own_sum(is_gene) > 0))
