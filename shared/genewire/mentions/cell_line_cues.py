"""The names that a sentence calls cells: "A549 and PC9 cells", "cell lines (HuH-7, Li-7)"."""

import re

import numpy as np

from genewire.mentions.cue_words import CueWords
from genewire.mentions.reading import Reading
from genewire.numeric.ragged import Array, among
from genewire.text.keys import HAS_DIGIT, HAS_UPPER

_CELLS = "cells cell xenograft xenografts fibroblasts macrophages myoblasts myotubes adipocytes preadipocytes"
_CELLS += " keratinocytes microglia monolayers cardiomyocytes osteoblasts sublines"
_CUES = CueWords(_CELLS)
_WORDS_BACK = np.arange(1, 5)[:, None]
"""The tokens before a cue among which a list must have a symbol."""
_REACH = 160
"""The characters to either side of a cue in which a list of names may stand."""

# A name's parts have a capital or a digit, or are short, so "TNF-treated" is none.
_PART = r"(?:(?=[^\W_]*[A-Z\dα-ω])[^\W_]++|[a-z]{1,3}+(?![^\W_]))"
_NAME = rf"(?=[^\s,]{{0,8}}[A-Z\d]){_PART}(?:[-‐‑–/.;]{_PART}){{0,4}}+"
_AND = r"(?:,? and |,? or |, )"
_ORIGIN = (
    r"(?:human|mouse|murine|rat|breast|lung|colon|colorectal|prostate|gastric|ovarian|pancreatic|cervical|bladder|liver"
    r"|cancer|tumou?r|leuka?emi[ac]|[a-z]+oma|epithelial|endothelial|microglial?|macrophage|monocytic|fibroblast)"
)
_NAME_ALONE = re.compile(_NAME)
_LIST_BEFORE = re.compile(rf"(?<![^ (])(?P<names>{_NAME}(?:{_AND}{_NAME}){{0,12}})\)?(?: {_ORIGIN}){{0,3}} $")
_LIST_AFTER = re.compile(
    r"(?:cell[- ]lines?(?:,? (?:including|such as|namely|named)|[,:])? \(?|cells \()"
    rf"(?P<names>{_NAME}(?:{_AND}{_NAME}){{0,12}})(?![-+\w])"
)
_GOES_ON = ("and", "or")
_ORIGIN_ALONE = re.compile(_ORIGIN)
_LINE = CueWords("line lines")


def _is_symbol(reading: Reading, token: Array) -> Array:
    tokens = reading.tokens
    return tokens.keys.traits[tokens.word.take(token, mode="clip")] & (HAS_DIGIT | HAS_UPPER) > 0


def _names(listed: re.Match[str] | None) -> list[tuple[int, int]]:
    return [name.span() for name in _NAME_ALONE.finditer(listed.string, *listed.span("names"))] if listed else []


def names_before(text: str, cue: int) -> list[tuple[int, int]]:
    """Offsets of the names that lead up to a word such as "cells"."""
    start = cue
    for word in reversed(text[max(cue - _REACH, 0) : cue].split(" ")[:-1]):
        if word.isalpha() and word.islower() and word not in _GOES_ON and not _ORIGIN_ALONE.fullmatch(word):
            break
        start -= len(word) + 1
    return _names(_LIST_BEFORE.search(text, start, cue))


def cued_names(reading: Reading, articles: Array | None = None) -> tuple[Array, Array]:
    """Their ranges of tokens, in some articles or all. Text is read only around a promising cue."""
    tokens = reading.tokens
    cue = _CUES.places(tokens)
    cue = cue if articles is None else cue[among(tokens.text_of(cue), articles)]
    if not len(cue):
        return cue, cue
    article, start, _ = reading.locate(cue, cue + 1)
    may_lead = np.logical_or.reduce(_is_symbol(reading, cue - _WORDS_BACK))
    may_follow = _LINE.are_at(tokens, cue + 1) | (tokens.keys.length[tokens.word.take(cue + 1, mode="clip")] == 0)
    spans = []
    for at, offset in zip(article[may_lead].tolist(), start[may_lead].tolist(), strict=True):
        spans += [(at, *span) for span in names_before(reading.texts[at], offset)]
    for at, offset in zip(article[may_follow].tolist(), start[may_follow].tolist(), strict=True):
        spans += [(at, *span) for span in _names(_LIST_AFTER.match(reading.texts[at], offset))]
    return reading.touched(*np.array(spans).T) if spans else (cue[:0], cue[:0])
