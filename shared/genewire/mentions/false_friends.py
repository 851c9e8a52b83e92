"""The names that are a gene's in one article and something else in the next, and what tells them apart."""

import re

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.cue_words import CueWords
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

_SUFFERERS = CueWords("patients patient children individuals families subjects adults infants people persons")
_WITH = CueWords("with")
_ENDS_THE_PHRASE = re.compile(r"[.;:]| (?:were|was|are|is|have|had|has|who|underwent|received|show|present)")

_COMPONENTS = name_keys([f"{stem}{rank}" for stem in ("PC", "PCo", "PCA", "RDA", "Dim") for rank in range(1, 10)]).key
_OF_COMPONENTS = re.compile(
    r"(?i)principal[- ]co|\bPCo?A\b|(?:%|percent) of (?:the )?(?:\w+ )?varia(?:nce|tion|bility)"
)


def _diagnoses(reading: Reading, spans: Spans, lexicon: Lexicon) -> Rows:
    """As in "patients with CMT1A were". A gene often lists its diseases among its synonyms."""
    tokens = reading.tokens
    (rows,) = _SUFFERERS.are_at(tokens, spans.first - 2).nonzero()
    if not len(rows):
        return rows
    first, last = spans.first[rows], spans.last[rows]
    article, _, end = reading.locate(first, last)
    ends = [bool(_ENDS_THE_PHRASE.match(reading.texts[at], offset)) for at, offset in zip(article, end, strict=True)]
    is_synonym = lexicon.kind(lexicon.names.find(reading.keys(first, last).key)) == Kind.SYNONYM.value
    follows = _WITH.are_at(tokens, first - 1) & (tokens.text_of(first - 2) == article)
    return np.asarray(rows[follows & ends & is_synonym])


def _components(reading: Reading, article: Rows, keys: Hashes) -> Rows:
    """PC1 and PC2, in an article on principal components or on shares of variance."""
    (rows,) = among(keys, _COMPONENTS).nonzero()
    if not len(rows):
        return rows
    articles = article[rows].tolist()
    verdicts = {at: bool(_OF_COMPONENTS.search(reading.texts[at])) for at in set(articles)}
    return np.asarray(rows[[verdicts[at] for at in articles]])


def _in_another_sense(reading: Reading, spans: Spans, cased: Hashes, names: Groups, homonyms: Homonyms) -> Rows:
    """The first span of each such name. The surer its spans are on their own, the more it takes.

    Families' names are left to their own linker.
    """
    (contested,) = homonyms.are_contested(cased[names.first]).nonzero()
    if not len(contested):
        return contested
    rows, uses = names.first[contested], names.size()[contested]
    own, kindred = names.sum(spans.own)[contested] / uses, names.sum(spans.kindred)[contested] / uses
    mean = (own + kindred).clip(1 - _SUREST, _SUREST)
    needed = _ODDS_AGAINST + _PER_ODDS_OF_THE_SPAN * np.log(mean / (1 - mean))
    odds = homonyms.odds_of_other(reading, spans.first[rows], cased[rows])
    return np.asarray(rows[(own > kindred) & (odds > needed)])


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
    names = Groups.of_hashes(combine(article, keys.cased))
    doubtful = [_diagnoses(reading, spans, lexicon), _components(reading, article, keys.key)]
    if homonyms and len(rows := _in_another_sense(reading, spans, keys.cased, names, homonyms)):
        doubtful.append(rows[~_spelt_out(reading, lexicon, article[rows], lexicon.names.find(keys.key[rows]))])
    if not any(map(len, doubtful)):
        return spans
    is_doubtful = among(names.of_row, names.of_row[np.concatenate(doubtful)])
    is_called, is_symbol = called_a_gene(reading, spans), lexicon.is_symbol(lexicon.names.find(keys.key))
    if homonyms:
        is_called &= is_symbol | ~homonyms.are_seldom_genes(keys.cased)  # "m6A genes" are not called m6A
    is_defined = take(defined_as_genes(reading, spans), reading.abbreviations.with_short_form(spans.first, spans.last))
    is_gene = is_called | is_defined | (_beside_a_gene(reading, spans) & is_symbol)
    return spans.at(~is_doubtful | (names.own_sum(is_gene) > 0))
