"""Grows a disease's span over the word before it, where the two are a known name: "respiratory depression"."""

from functools import lru_cache

import numpy as np

from genewire.lexicon.mesh_concepts import Standing
from genewire.lexicon.mesh_keys import meaning_key, stems
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import DISEASE
from genewire.linking.mesh_candidates import MeshCandidateFinder, OwnAnnotations
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Rows, among

_CACHED = 1 << 15
_NO_KEY = -1
_LIKELY = 0.3
_SHORTEST_MODIFIER = 4
_ENOUGH = 2
"""A descriptor's name is worth this many annotated articles, and any other listed name one."""


def _after_a_modifier(reading: Reading, lexicon: MeshLexicon, spans: Spans) -> Rows:
    """The likely diseases that follow a word of some disease's name, unless that is part of another likely span."""
    tokens = reading.tokens
    word = tokens.word.take(spans.first - 1)
    is_open = tokens.before(spans.first) == ord(" ")
    is_open &= ~among(spans.first, tokens.offsets) & ~among(spans.first, spans.last[spans.either >= _LIKELY])
    (rows,) = (is_open & (spans.own >= _LIKELY) & (tokens.keys.length[word] >= _SHORTEST_MODIFIER)).nonzero()
    return np.asarray(rows[lexicon.fuzzy.terms.find(tokens.keys.key[word[rows]]) >= 0])


@lru_cache(maxsize=_CACHED)
def _key(name: str) -> int:
    """One that no name has, if the first word adds nothing, as "with" does not."""
    modifier, _, rest = name.partition(" ")
    added = set(stems(modifier))
    if not added or added <= (own := set(stems(rest))):
        return _NO_KEY
    return meaning_key(DISEASE.code, added | own)


def with_modifiers(
    reading: Reading, lexicon: MeshLexicon, spans: Spans, finder: MeshCandidateFinder, own: OwnAnnotations | None = None
) -> Spans:
    rows = _after_a_modifier(reading, lexicon, spans)
    wider = reading.strings(spans.first[rows] - 1, spans.last[rows])
    article = reading.tokens.text_of(spans.first[rows])
    hits = finder.hits(article, own, np.arange(len(rows)), np.fromiter(map(_key, wider), np.int64))
    is_descriptor = finder.concepts.standing[hits.concept] == Standing.DESCRIPTOR
    worth = hits.seen + (hits.source > 0) * np.where(is_descriptor, _ENOUGH, 1)
    first = spans.first.copy()
    first[rows[np.unique(hits.name[worth >= _ENOUGH])]] -= 1
    is_covered = np.append(spans.last[:-1] > first[1:], False)[: len(first)]
    return spans._replace(first=first).at(~is_covered)
