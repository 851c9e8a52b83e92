"""Finds cell lines: listed names, and unlisted ones that the article calls cells."""

import re
from enum import IntEnum
from functools import lru_cache

import numpy as np

from genewire.lexicon.name_tables import Matches, NameTable
from genewire.mentions.cell_line_cues import cued_names
from genewire.mentions.listed_mentions import Found
from genewire.mentions.reading import Reading
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Flags, among, distinct
from genewire.text.keys import HAS_DIGIT, HAS_UPPER

_CUED, _UNCUED, _UNLISTED = 0.98, 0.9, 0.75
"""The probabilities of a listed name that the article calls cells, of one that it does not, and of an unlisted one."""
_NO_LINE = re.compile(
    r"(?i:T[hcr]|TFH|ILC|[cp]?DC|NKT?|CD|type|AT|AEC|Vδ|Vγ|V(?:delta|gamma|beta|alpha)|[MNBGSPFE](?=-?[0-4]\b))"
    r"-?\d{1,3}(?:[a-z]{0,4}|[A-Z])(?:[-/.].*)?|.*(?:-/-|[-/](?:KO|KD|OE|WT|null|low|hi|neg|pos|CAR|T|NK|Cre\w*))"
    r"|s[ih][-A-Z].*|[a-z]{3}.*|[cp]\..*|IL-?\d.*|M[12][a-d]"
    r"|[CEIL][CD]50|H2O2|[A-Z]\d{3,4}[A-Z](?:/.*)?"
)
_BREAK = re.compile(r"[=<>,(\[]")
"""A table's keys ignore marks, but "PC = -3" is not PC-3."""
_NONE = Found(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))
_LINE_LIKE = re.compile(r"(?=.*[A-Z])(?=.*\d).{3,20}")


class Standing(IntEnum):
    """What a listed name needs in order to count."""

    UNDEFINED_AND_CUED = 0
    """It is also an everyday abbreviation, as NPC is."""
    CUED = 1
    NOTHING = 2


@lru_cache(maxsize=1 << 14)
def looks_like_a_line(name: str) -> bool:
    """With a capital and a digit, and not a kind of cell (Th17), a marker (CD34), a treatment or a variant."""
    return bool(_LINE_LIKE.fullmatch(name)) and not _NO_LINE.fullmatch(name)


def _in_article(reading: Reading, first: Array, last: Array) -> Array:
    """One number for each spelling in each article."""
    spelling = combine(reading.keys(first, last).cased, last - first)  # HK-2 cells say nothing of the gene HK2
    return combine(reading.tokens.text_of(first), spelling)


def listed_names(reading: Reading, table: NameTable) -> Matches:
    first, last, row = found = reading.matches(table)
    if not len(row):
        return found
    is_name = reading.keys(first, last).traits & (HAS_UPPER | HAS_DIGIT) > 0
    if len(long := (is_name & (last - first > 1)).nonzero()[0]):
        is_name[long] = [not _BREAK.search(name) for name in reading.strings(first[long], last[long])]
    return Matches(first[is_name], last[is_name], row[is_name])


def listed_lines(reading: Reading, table: NameTable, names: Matches, cued: tuple[Array, Array]) -> tuple[Found, Flags]:
    """Each of the names, with the probability 0 where it does not count, and whether the article calls it cells."""
    first, last, row = names
    spelling, standing = _in_article(reading, first, last), table["standing"][row]
    is_cued = among(spelling, spelling[among(first, cued[0]) | among(last, cued[1])])
    is_defined = reading.abbreviations.with_short_form(first, last) >= 0
    needs_no_cue, may_be_defined = standing == Standing.NOTHING.value, standing != Standing.UNDEFINED_AND_CUED.value
    counts = np.where(is_defined, is_cued & may_be_defined, is_cued | needs_no_cue)
    probability = (np.where(is_cued, _CUED, _UNCUED) * counts).astype(np.float32)
    return Found(first, last, table["concept"][row], probability), is_cued


def unlisted_lines(reading: Reading, cued: tuple[Array, Array], listed: Found) -> Found:
    """Each with its other mentions in the article. A listed line's derivative, as A549/DDP is, is left to the list."""
    tokens, (first, last) = reading.tokens, cued
    is_new = listed.last.searchsorted(first, "right") == listed.first.searchsorted(last)
    first, last = first[is_new], last[is_new]
    is_line = np.array(list(map(looks_like_a_line, reading.strings(first, last))), bool)
    if not np.count_nonzero(is_line):
        return _NONE
    is_line &= reading.abbreviations.with_short_form(first, last) < 0
    first, last = first[is_line], last[is_line]
    opens = np.zeros(len(tokens.keys.key), bool)
    opens[tokens.word[first]] = True
    (opening,) = opens.take(tokens.word).nonzero()
    sizes = distinct(last - first)
    again_first, again_last = opening.repeat(len(sizes)), (opening[:, None] + sizes).ravel()
    fits = again_last <= tokens.offsets[tokens.text_of(again_first) + 1]
    again_first, again_last = again_first[fits], again_last[fits]
    is_same = among(_in_article(reading, again_first, again_last), _in_article(reading, first, last))
    is_same &= tokens.keys.length[tokens.word[again_last - 1]] > 0
    count = int(is_same.sum())
    return Found(
        again_first[is_same], again_last[is_same], np.full(count, -1, np.int32), np.full(count, _UNLISTED, np.float32)
    )


def find_cell_lines(reading: Reading, table: NameTable) -> Found:
    cued, names = cued_names(reading), listed_names(reading, table)
    listed = listed_lines(reading, table, names, cued)[0] if len(names.row) else _NONE
    listed = listed.at(listed.probability > 0)
    unlisted = unlisted_lines(reading, cued, listed) if len(cued[0]) else _NONE
    return listed.before(unlisted) if len(unlisted.first) else listed
