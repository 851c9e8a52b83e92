"""Grows a disease's span over the word before it, where the two are a known name: "respiratory depression"."""

import numpy as np

from genewire.lexicon.mesh_concepts import Standing
from genewire.lexicon.mesh_keys import NO_KEY, key_of_stems, read_name
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import DISEASE
from genewire.linking.mesh_candidates import MeshCandidateFinder, OwnAnnotations
from genewire.linking.mesh_lookups import Lookups
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Rows, among

_LIKELY = 0.3
_SHORTEST_MODIFIER = 4
_ENOUGH = 2
"""A descriptor's name is worth this many annotated articles, and any other listed name one."""


def _after_a_modifier(reading: Reading, lexicon: MeshLexicon, spans: Spans) -> Rows:
    """The likely diseases that follow a word of some disease's name, unless that is part of another likely span."""
    tokens = reading.tokens
    (rows,) = ((spans.own >= _LIKELY) & (tokens.before(spans.first) == ord(" "))).nonzero()
    first = spans.first[rows]
    word = tokens.word.take(first - 1)
    is_taken = among(first, np.concatenate((tokens.offsets, spans.last[spans.either >= _LIKELY])))
    is_word = (tokens.keys.length[word] >= _SHORTEST_MODIFIER) & (lexicon.fuzzy.terms.find(tokens.keys.key[word]) >= 0)
    return np.asarray(rows[is_word & ~is_taken])


def _key(name: str) -> int:
    """`NO_KEY` if the first word adds nothing, as "with" does not."""
    modifier, _, rest = name.partition(" ")
    if not (added := read_name(modifier)[1]):
        return NO_KEY
    own = set(read_name(rest)[1])
    return NO_KEY if own.issuperset(added) else key_of_stems(DISEASE.code, own.union(added))


def with_modifiers(
    reading: Reading, lexicon: MeshLexicon, spans: Spans, finder: MeshCandidateFinder, own: OwnAnnotations | None = None
) -> Spans:
    rows = _after_a_modifier(reading, lexicon, spans)
    if not len(rows):
        return spans
    wider = reading.strings(spans.first[rows] - 1, spans.last[rows])
    article = reading.tokens.text_of(spans.first)
    hits = finder.hits(Lookups.of(rows, np.fromiter(map(_key, wider), np.int64)), article, own)
    if not len(hits.name):
        return spans
    is_descriptor = finder.concepts.standing[hits.concept] == Standing.DESCRIPTOR.value
    worth = hits.seen + (hits.source > 0) * np.where(is_descriptor, _ENOUGH, 1)
    first = spans.first.copy()
    first[hits.name[worth >= _ENOUGH]] -= 1
    is_kept = np.ones(len(first), bool)
    is_kept[:-1] = spans.last[:-1] <= first[1:]
    return spans._replace(first=first).at(is_kept)
