"""Parts a span that joins two genes' names, as EWS-FLI1 and BCR::ABL1 do."""

import re

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Flags, Rows
from genewire.text.keys import INNER_UPPER

_JOINT = re.compile(r"\w+(?:[-\u2010-\u2015:]|::)\w+")
_TOKENS = range(3, 5)
_SHORTEST_PART = 3
_KNOWN, _WELL_KNOWN = 5, 7
"""The fame that each part needs, and that it needs if it is no official symbol."""


def _is_a_symbol(reading: Reading, lexicon: Lexicon, token: Rows) -> Flags:
    keys, word = reading.tokens.keys, reading.tokens.word[token]
    name = lexicon.names.find(keys.key[word])
    is_known = lexicon.fame(name) >= np.where(lexicon.kind(name) == Kind.SYMBOL, _KNOWN, _WELL_KNOWN)
    return np.asarray(is_known & (keys.length[word] >= _SHORTEST_PART) & (keys.traits[word] & INNER_UPPER > 0))


def _are_two_genes(reading: Reading, lexicon: Lexicon, spans: Spans) -> Flags:
    """Not an official symbol, as PAX8-AS1 is, nor two names of one gene."""
    head, tail = (lexicon.names.find(reading.keys(token, token + 1).key) for token in (spans.first, spans.last - 1))
    whole = lexicon.names.find(reading.keys(spans.first, spans.last).key)
    is_joined = np.array([bool(_JOINT.fullmatch(text)) for text in reading.strings(spans.first, spans.last)], bool)
    return np.asarray(
        is_joined & (lexicon.kind(whole) != Kind.SYMBOL) & (lexicon.most_cited(head) != lexicon.most_cited(tail))
    )


def fusions_parted(reading: Reading, lexicon: Lexicon, spans: Spans) -> Spans:
    """Each part is a gene's mention, as likely as the whole was a gene's or a family's."""
    (rows,) = np.isin(spans.last - spans.first, _TOKENS).nonzero()
    rows = rows[
        _is_a_symbol(reading, lexicon, spans.first[rows]) & _is_a_symbol(reading, lexicon, spans.last[rows] - 1)
    ]
    rows = rows[_are_two_genes(reading, lexicon, spans.at(rows))]
    fused = spans.at(rows)
    token, own = np.concatenate((fused.first, fused.last - 1)), np.tile(np.minimum(fused.either, 1), 2)
    return spans.at(np.delete(np.arange(len(spans.first)), rows)).joined(
        Spans(token, token + 1, own, np.zeros_like(own))
    )
