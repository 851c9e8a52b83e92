"""Curators' decisions on articles' genes, and what they show that the articles' names mean."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_key, name_keys
from genewire.lexicon.usage import SEEN
from genewire.lexicon.variants import enumerated
from genewire.linking.link_features import fit, partners_fit
from genewire.mentions.organisms import find_organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.models.gene_tagger import GeneTagger
from genewire.numeric.ragged import positions

Uses = set[tuple[int, int]]
"""One article's share of a tally of usage: (a name's key, its lead's ID or `SEEN`)."""


@dataclass(frozen=True)
class Curated:
    citation: Document
    right: frozenset[int]
    """Gene IDs, like `wrong`."""
    wrong: frozenset[int] = frozenset()
    complete: bool = False
    """Whether a curator has seen the whole article, so that every gene which is not right is wrong."""
    words: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The article's names for some of the genes."""

    def decides(self, gene_id: int) -> bool:
        return self.complete or gene_id in self.right or gene_id in self.wrong


class _Sense(NamedTuple):
    """Something that a name in an article may mean."""

    key: int
    lead: int
    rank: int


_FITS_BEST, _FITS, _FAMILY_MEMBER, _MARKED = range(4)
"""The ranks of senses. A gene is taken to go by the names that have the lowest for it."""


def _leads(lexicon: Lexicon, gene_ids: Iterable[int]) -> set[int]:
    """The IDs of their leads. A gene that the lexicon lacks has none."""
    rows = positions(lexicon.gene_id, np.fromiter(gene_ids, np.int64))
    return set(lexicon.gene_id[lexicon.lead[rows[rows >= 0]]].tolist())


def _senses(tagger: GeneTagger, reading: Reading, spans: Spans) -> dict[int, list[_Sense]]:
    """By article. Every span is looked up, however weak, for a curator may have meant any."""
    lexicon, senses = tagger.lexicon, defaultdict(list)
    every = np.ones(len(spans.first), bool)
    if candidates := tagger.findings(reading, tagger.select(spans)._replace(linkable=every)).candidates:
        closeness = np.maximum(candidates[fit], candidates[partners_fit])
        rank = np.where(closeness > candidates.by_name.own_max(closeness) - 1, _FITS_BEST, _FITS)
        columns = candidates.article, candidates.key, lexicon.gene_id[candidates.lead], rank
        for article, *sense in zip(*(column.tolist() for column in columns), strict=True):
            senses[article].append(_Sense(*sense))
    assert tagger.families
    found = tagger.families.recognise(reading, lexicon, find_organisms(reading, lexicon), spans, kindred=every)
    places = reading.tokens.text_of(spans.first), reading.keys(spans.first, spans.last).key, found.family
    for article, key, family in zip(*(column.tolist() for column in places), strict=True):
        members = tagger.families.families[family].members if family >= 0 else ()
        senses[article] += [_Sense(key, lead, _FAMILY_MEMBER) for lead in (SEEN, *members)]
    return senses


def _marked(article: Curated, lexicon: Lexicon) -> list[_Sense]:
    """By the words that the corrections rest on. A list such as ERK1/2 is no one gene's name."""
    return [
        _Sense(key, lead, _MARKED)
        for gene_id, words in article.words.items()
        for lead in _leads(lexicon, [gene_id])
        for key in name_keys([name for name in words if len(enumerated(name)) == 1]).key.tolist()
    ]


def _uses(article: Curated, senses: list[_Sense], lexicon: Lexicon) -> Uses:
    right, decided = _leads(lexicon, article.right), _leads(lexicon, article.right | article.wrong)
    by_lead = defaultdict(list)
    for sense in (*senses, *_marked(article, lexicon)):
        if sense.lead in decided:
            by_lead[sense.lead].append(sense)
    uses = {(sense.key, SEEN) for sense in senses} if article.complete else set()
    for lead, possible in by_lead.items():
        lowest = min(sense.rank for sense in possible)
        keys = {sense.key for sense in possible if sense.rank == lowest}
        uses |= {(key, SEEN) for key in keys} | {(key, lead) for key in keys if lead in right}
    return uses


def curated_uses(tagger: GeneTagger, reading: Reading, articles: Sequence[Curated]) -> list[Uses]:
    """For each of the reading's articles. A rejection counts as a use of the name for something else."""
    senses = _senses(tagger, reading, tagger.spans(reading))
    return [_uses(article, senses[at], tagger.lexicon) for at, article in enumerate(articles)]


def uses_of_name(name: str, meant: Iterable[int], lexicon: Lexicon) -> Uses:
    """Those of a correction that covers a name, which counts as one article."""
    key = name_key(name)
    return {(key, lead) for lead in (SEEN, *_leads(lexicon, meant))}
