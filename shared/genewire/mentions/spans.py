"""A second pass over the spans that the CRF finds plausible, with evidence from the whole article."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from genewire.lexicon.families import family_members, member_shares
from genewire.mentions.crf import BEGIN_FAMILY, BEGIN_GENE, Posterior, likely_spans, span_probabilities
from genewire.mentions.dictionary_tagger import called_genes
from genewire.mentions.position_features import head_tokens
from genewire.mentions.reading import Reading
from genewire.mentions.widening import whole_identifiers, whole_lists, whole_rna_names, whole_symbols
from genewire.numeric.forests import Forest
from genewire.numeric.hashing import HashTable, combine
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, Groups, distinct, positions, ranges, take
from genewire.text.keys import ENDS_WITH_DIGIT, HAS_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER, INNER_UPPER

PLAUSIBLE = 0.02
WEAKEST = 0.1
"""A span below this probability is not even tried against the lexicon."""

_CALLED = 0.8
"""The probability given to a name that the dictionary's rules vouch for."""

_BRACKET = np.zeros(256, np.int8)
_BRACKET[list(b"([")], _BRACKET[list(b")]")] = 1, -1


class Spans(NamedTuple):
    first: Array
    last: Array
    gene: Array
    """The probability that just these tokens name a gene."""
    family: Array

    def at(self, rows: Array) -> "Spans":
        return Spans(*(column[rows] for column in self))


def crf_spans(posterior: Posterior, first: Array, last: Array) -> Spans:
    return Spans(first, last, *span_probabilities(posterior, first, last))


def range_keys(first: Array, last: Array) -> Array:
    keys: Array = first << 32 | last
    return keys


def plausible_spans(reading: Reading, posterior: Posterior) -> Spans:
    """The CRF's own, and the other places in the article where one of those stands as a name or a short form."""
    likely, found = likely_spans(posterior, PLAUSIBLE), reading.abbreviations
    first = np.concatenate((likely[0], reading.genes.first, found.use_first))
    last = np.concatenate((likely[1], reading.genes.last, found.use_last))
    named = combine(reading.tokens.text_of(first), reading.keys(first, last).cased)
    kept = positions(np.sort(named[: likely.shape[1]]), named) >= 0
    keys = distinct(range_keys(first[kept], last[kept]))
    return crf_spans(posterior, keys >> 32, keys & 0xFFFFFFFF)


def definitions_of(reading: Reading, first: Array, last: Array) -> tuple[Array, Array]:
    """The definition whose short form each range is, and the one whose long form it ends with; or -1."""
    found = reading.abbreviations
    use = positions(range_keys(found.use_first, found.use_last), range_keys(first, last))
    order = found.long_last.argsort(kind="stable")
    return take(found.use_definition, use, -1), take(order, positions(found.long_last[order], last), -1)


def _abbreviation_columns(reading: Reading, posterior: Posterior, spans: Spans, mean: Array) -> dict[str, Array]:
    found, lexicon = reading.abbreviations, reading.lexicon
    short_of, long_of = definitions_of(reading, spans.first, spans.last)
    head = posterior.marginals[head_tokens(reading)]
    long_row = lexicon.names.find(reading.keys(found.long_first, found.long_last).key)
    short_row = lexicon.names.find(reading.keys(found.short_first, found.short_last).key)
    short_span = positions(range_keys(spans.first, spans.last), range_keys(found.short_first, found.short_last))
    either = np.maximum(short_of, long_of)
    return {
        "long form is a gene": take(head[:, BEGIN_GENE] + head[:, BEGIN_GENE + 1], short_of, -1),
        "long form is a family": take(head[:, BEGIN_FAMILY] + head[:, BEGIN_FAMILY + 1], short_of, -1),
        "long form's kind": take(lexicon.kind(long_row).astype(int), either, -1),
        "short form's fame": take(lexicon.fame(short_row).astype(int), long_of, -1),
        "short form is a gene": take(take(mean, short_span), long_of, -1),
        "start from long form's": np.where(long_of >= 0, spans.first - take(found.long_first, long_of), -20),
    }


def _boundary_columns(reading: Reading, posterior: Posterior, spans: Spans) -> dict[str, Array]:
    tokens, genes, first, last = reading.tokens, reading.genes, spans.first, spans.last
    span, token = ranges(first, last)
    inside, sizes = Groups(span), last - first
    is_gene = posterior.marginals[token, BEGIN_GENE] + posterior.marginals[token, BEGIN_GENE + 1]
    covering = genes.first.searchsorted(first, "right") - 1
    match_first, match_last = take(genes.first, covering, -1), take(genes.last, covering, -1)
    overlaps = Groups(token).rival((spans.gene + spans.family)[span], 0)
    return {
        "tokens": sizes,
        "open brackets": inside.sum(_BRACKET[tokens.characters[tokens.start[token]]]),
        "tokens are genes": inside.sum(is_gene) / sizes,
        "tokens are outside": inside.max(posterior.marginals[token, 0]),
        "best overlapping": inside.max(overlaps),
        "inside a longer name": np.where(match_last >= last, match_last - match_first - sizes, -1),
        "joined on the left": tokens.characters[tokens.start[first] - 1] == ord("-"),
        "joined on the right": tokens.characters[tokens.end[last - 1]] == ord("-"),
    }


def _gene_columns(reading: Reading, spans: Spans, article: Array, key: Array, row: Array) -> dict[str, Array]:
    """Of the most cited gene that has each span as a name; -1 if none has."""
    lexicon, tokens, listed = reading.lexicon, reading.tokens, (row >= 0).nonzero()[0]
    lead = lexicon.most_cited(row[listed])
    numbered = tokens.keys.traits[tokens.word[spans.last[listed] - 1]] & ENDS_WITH_DIGIT > 0
    columns = lexicon.descriptions.in_articles(tokens, article[listed], lead) | {
        "member's share": member_shares(
            lexicon, family_members(lexicon, key[listed], numbered), np.arange(len(listed)), lead
        ),
        "genes": lexicon.entry_counts(row[listed]),
    }
    values = np.full((len(columns), len(row)), -1, np.float32)
    values[:, listed] = list(columns.values())
    return dict(zip(columns, values, strict=True))


def span_columns(reading: Reading, posterior: Posterior, spans: Spans) -> dict[str, Array]:
    """All that the second pass knows of each span, but for how the training corpora use its name."""
    lexicon, tokens, terms = reading.lexicon, reading.tokens, reading.vocabulary.terms
    keys, article = reading.keys(spans.first, spans.last), tokens.text_of(spans.first)
    row, same = lexicon.names.find(keys.key), Groups(combine(article, keys.key))
    uses, length = same.size()[same.of_row], tokens.lengths(article)
    mean = same.sum(spans.gene)[same.of_row] / uses
    mass = np.bincount(article, spans.gene, len(reading.texts))
    return {
        "crf gene": spans.gene,
        "crf family": spans.family,
        "uses": uses,
        "article's tokens": length,
        "mean gene": mean,
        "mean family": same.sum(spans.family)[same.of_row] / uses,
        "best other gene": same.rival(spans.gene, -1),
        "best other family": same.rival(spans.family, -1),
        "other genes in article": (mass[article] - mean * uses).round(3) / length,
        "kind": lexicon.kind(row),
        "fame": lexicon.fame(row),
        "numbered members": lexicon.numbered_members(keys.key),
        "same case": lexicon.same_case(row, keys.cased),
        "term": terms.get("category", keys.key),
        "english": reading.english[tokens.word[spans.last - 1]],
        "length": keys.length,
        "digit": keys.traits & (HAS_DIGIT | HAS_GREEK) > 0,
        "case": keys.traits & (HAS_UPPER | INNER_UPPER | HAS_LOWER),
        "plural": tokens.characters[tokens.end[spans.last - 1] - 1] == ord("s"),
        **_gene_columns(reading, spans, article, keys.key, row),
        **_boundary_columns(reading, posterior, spans),
        **_abbreviation_columns(reading, posterior, spans, mean),
    }


def usage_columns(usage: HashTable, keys: Array) -> dict[str, Array]:
    seen, gene, family = usage.get("articles", keys).T
    return {"seen": seen, "seen as gene": (gene + 0.5) / (seen + 1), "seen as family": (family + 0.2) / (seen + 1)}


@kernel
def _without_overlaps(first: Array, last: Array, order: Array, tokens: int) -> Array:
    taken = np.zeros(tokens, np.bool_)
    chosen = np.zeros(len(first), np.bool_)
    for span in order:
        if not taken[first[span] : last[span]].any():
            taken[first[span] : last[span]] = chosen[span] = True
    return chosen


def best_spans(reading: Reading, spans: Spans) -> Spans:
    """The likeliest spans that do not overlap."""
    first, last = whole_symbols(reading, spans.first, spans.last)
    widened = spans._replace(
        first=whole_rna_names(reading, first), last=whole_lists(reading, whole_identifiers(reading, last))
    )
    first, last = called_genes(reading)
    called = Spans(first, last, np.full(len(first), _CALLED, np.float32), np.zeros(len(first), np.float32))
    spans = Spans(*map(np.concatenate, zip(widened, called, strict=True)))
    spans = spans.at(spans.first.argsort(kind="stable"))
    strength = spans.gene + spans.family
    order = (-strength).argsort(kind="stable")
    order = order[strength[order] >= WEAKEST]
    return spans.at(_without_overlaps(spans.first, spans.last, order, len(reading.tokens.word)))


class SecondPass:
    """Where the corpus was too small to learn a forest, or had no families, the CRF's probability stands."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._forests = {name: Forest(arrays, name) for name in ("gene", "family") if f"{name}.leaf" in arrays}
        self._usage = HashTable(arrays, "usage") if self._forests else None

    def rescored(self, reading: Reading, posterior: Posterior, spans: Spans) -> Spans:
        if self._usage is None or not len(spans.first):
            return spans
        columns = span_columns(reading, posterior, spans)
        columns |= usage_columns(self._usage, reading.keys(spans.first, spans.last).key)
        return spans._replace(**{name: forest.probability(columns) for name, forest in self._forests.items()})
