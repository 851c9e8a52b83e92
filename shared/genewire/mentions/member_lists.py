"""Widens a span over a loosely written list, such as "cyclin D1 and D2", if the lexicon has every member."""

import re

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.variants import GREEK, enumerated
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Flags, Groups, Rows

_ENDING = rf"-?(?:[A-Z]?\d\d?[A-Za-z]?|[IVX]{{2,4}}|[A-Z]|{GREEK})"
_JOINT = r"(?:, (?:and |or )?| and | or | & |/|,)"
_NO_COUNT = (
    r"(?=[,.;:)](?!\d)| ?$| (?:and|or|are|is|was|were|genes?|proteins?|mRNAs?|expression|levels?|activit\w+|activation"
    r"|receptors?|signal\w+|pathways?|isoforms|phosphorylation|mutations?)\b)"
)
"""What may follow a list. "CD4 and 8 others" is none."""
_REST_OF_A_LIST = re.compile(rf"(?: {_ENDING})?(?:{_JOINT}{_ENDING}|/[a-z]){{1,8}}{_NO_COUNT}")
_SHORTEST_STEM, _LONGEST_ENDING = 3, 3
_REACH = np.arange(3)[:, None]
"""The tokens after a span within which its list's second member starts."""
_KNOWN = 4
"""The fame that each member needs."""


def _before_an_ending(reading: Reading, spans: Spans) -> Rows:
    """The spans that have a very short word soon after them. Only those are worth reading."""
    word = reading.tokens.word.take(spans.last + _REACH, mode="clip")
    length = reading.tokens.keys.length[word]
    is_short = (length == 1) | ((length > 1) & (length <= _LONGEST_ENDING) & ~reading.english[word])
    is_near: Flags = np.logical_or.reduce(is_short)
    return is_near.nonzero()[0]


def _members(text: str) -> tuple[str, ...]:
    """None unless they share a stem: "CRK and C3G" are two mentions."""
    names = enumerated(text)
    return names if len(names) > 1 and len({name[:_SHORTEST_STEM] for name in names}) == 1 else ()


def over_member_lists(reading: Reading, lexicon: Lexicon, spans: Spans) -> Spans:
    """Such a list names single genes, even where its first words are a family's name: "claudins 1, 4 and 7"."""
    if not len(rows := _before_an_ending(reading, spans)):
        return spans
    article, start, end = reading.locate(spans.first[rows], spans.last[rows])
    lists, members = list[int](), list[str]()
    for at, (text, offset) in enumerate(zip(article.tolist(), end.tolist(), strict=True)):
        rest = _REST_OF_A_LIST.match(reading.texts[text], offset)
        if rest and (names := _members(reading.texts[text][start[at] : rest.end()])):
            lists += [at] * len(names)
            members += names
            end[at] = rest.end()
    if not lists:
        return spans
    of_list = Groups(np.array(lists))
    is_unknown = lexicon.fame(lexicon.names.find(name_keys(members).key)) < _KNOWN
    sound = np.array(lists)[of_list.first][of_list.sum(is_unknown) == 0]
    last, own, kindred, widened = spans.last.copy(), spans.own.copy(), spans.kindred.copy(), rows[sound]
    last[widened] = reading.touched(article[sound], start[sound], end[sound])[1]
    own[widened], kindred[widened] = np.minimum(spans.either[widened], 1), 0
    return Spans(spans.first, last, own, kindred)
