"""Parts a span that joins two genes' names, as EWS-FLI1 and BCR::ABL1 do."""

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Flags, Rows
from genewire.text.characters import one_of
from genewire.text.keys import INNER_UPPER

_JOINS = one_of(b"-:")
_MOST_TOKENS = len(["BCR", ":", ":", "ABL1"])
_SHORTEST_PART = 3
_KNOWN, _WELL_KNOWN = 5, 7
"""The fame that each part needs, and that it needs if it is no official symbol."""


def _is_a_symbol(reading: Reading, lexicon: Lexicon, token: Rows) -> Flags:
    keys, word = reading.tokens.keys, reading.tokens.word[token]
    name = lexicon.names.find(keys.key[word])
    is_known = lexicon.fame(name) >= np.where(lexicon.is_symbol(name), _KNOWN, _WELL_KNOWN)
    return np.asarray(is_known & (keys.traits[word] & INNER_UPPER > 0))


def _may_be_fusions(reading: Reading, spans: Spans) -> Rows:
    """The spans of two words, neither very short, with a hyphen or colons between them."""
    tokens = reading.tokens
    (rows,) = (_JOINS[tokens.after(spans.first)] & (spans.last - spans.first > 2)).nonzero()
    if not len(rows):
        return rows
    head, tail = spans.first[rows], spans.last[rows] - 1
    shortest = np.minimum(*(tokens.keys.length[tokens.word[token]] for token in (head, tail)))
    return np.asarray(rows[_JOINS[tokens.before(tail)] & (tail - head < _MOST_TOKENS) & (shortest >= _SHORTEST_PART)])


def _are_two_genes(reading: Reading, lexicon: Lexicon, spans: Spans) -> Flags:
    """Not an official symbol, as PAX8-AS1 is, nor two names of one gene."""
    head, tail = (lexicon.names.find(reading.keys(token, token + 1).key) for token in (spans.first, spans.last - 1))
    whole = lexicon.names.find(reading.keys(spans.first, spans.last).key)
    return np.asarray(~lexicon.is_symbol(whole) & (lexicon.most_cited(head) != lexicon.most_cited(tail)))


def fusions_parted(reading: Reading, lexicon: Lexicon, spans: Spans) -> Spans:
    """Each part is a gene's mention, as likely as the whole was a gene's or a family's."""
    rows = _may_be_fusions(reading, spans)
    for token in spans.first, spans.last - 1:
        if len(rows):
            rows = rows[_is_a_symbol(reading, lexicon, token[rows])]
    if not len(rows):
        return spans
    rows = rows[_are_two_genes(reading, lexicon, spans.at(rows))]
    fused, others = spans.at(rows), spans.at(np.delete(np.arange(len(spans.first)), rows))
    token, own = np.concatenate((fused.first, fused.last - 1)), np.tile(np.minimum(fused.either, 1), 2)
    return others.joined(Spans(token, token + 1, own, np.zeros_like(own)))
