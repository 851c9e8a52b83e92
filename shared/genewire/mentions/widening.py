"""The rules that widen a span which stops short of its name."""

import re

import numpy as np

from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.variants import enumerated
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Array, Flags, Rows, take
from genewire.text.characters import IS_LOWER, IS_UPPER, one_of

_DASH = "[-\u2010-\u2015\u2212]"
_WORD_START, _WORD_END = r"(?<![^\W_])", r"(?![^\W_])"
_NUMBER = r"(?:\d\d?|I{1,3}|IV|VI{1,3}|IX|XI{1,3})"
_GREEK = "(?:alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|lambda|sigma|[α-ωß])"
_JOINT = rf"(?:\s?/|(?:\s?,\s*(?:(?:and|or)\s+)?|\s+(?:and|or)\s+){_DASH})"
_MORE_NUMBERS = re.compile(rf"(?:{_JOINT}{_NUMBER}{_WORD_END}){{1,8}}")
_MORE_LETTERS = re.compile(rf"(?:{_JOINT}{_GREEK}{_WORD_END}(?!{_DASH})){{1,8}}")  # not GSK-3β/β-catenin
_MORE_CAPITALS = re.compile(rf"(?:{_JOINT}[A-Z]{_WORD_END}(?!{_DASH}[a-z]{{2}})){{1,8}}")  # not RAD51B/C-terminal
_RANGE_END = re.compile(rf"(?:{_DASH}| to {_DASH})(\d\d?){_WORD_END}(?![.%]\d|{_DASH}|%)")
_ENDS_IN_A_CAPITAL = re.compile(rf"(?:\d|{_DASH})[A-Z]$|[A-Z]{{4}}$")
_ENDS_IN_A_NUMBER = re.compile(rf"(?:\d|{_WORD_START}{_NUMBER})$")
_ENDS_IN_A_LETTER = re.compile(rf"{_GREEK}[^\W\d_]*$")
_RNA_PREFIX = re.compile(rf"{_WORD_START}(?:li?nc|circ){_DASH}$", re.IGNORECASE)
_IDENTIFIER_TAIL = re.compile(r"(?:_[^\W_]+){1,8}")
_LONGEST_PREFIX = len("linc-")
(_MITOCHONDRIAL,) = name_keys(["MT"]).cased
"""It opens HGNC's symbols such as MT-RNR1, which NCBI has only as synonyms."""
_IS_JOINT = one_of(b"-.")
_JOINT_AND_PART = len(["-", "AS1"])
_HYPHEN = ord("-")
_JOINS_ALONE, _ENDS_A_PREFIX = one_of(b"/_"), one_of(b"cC")
_LEADS_TO_A_DASH = one_of(b",aot")
"""A comma, "and", "or" or "to"."""
_MAY_BE_A_DIGIT = ~(IS_UPPER | IS_LOWER)
_TOKENS_TO_A_JOINT = np.arange(len([",", "and", "-"]))[:, None]


def rna_name_start(text: str, start: int) -> int:
    """An RNA may be called after a gene: lnc-ISG20 is not ISG20."""
    prefix = _RNA_PREFIX.search(text, start - _LONGEST_PREFIX, start)
    return prefix.start() if prefix else start


def identifier_end(text: str, end: int) -> int:
    """An underscore joins the parts of an identifier: hsa_circ_0000520 is not hsa."""
    tail = _IDENTIFIER_TAIL.match(text, end)
    return tail.end() if tail else end


def list_end(text: str, start: int, end: int) -> int:
    """Further numbers or letters belong to the name: TIMP-1, -2 and -3; IKKα/β; RAD51B/C/D; S1PR1-5."""
    if (more := _MORE_NUMBERS.match(text, end)) and _ENDS_IN_A_NUMBER.search(text, start, end):
        return more.end()
    if (more := _MORE_LETTERS.match(text, end)) and _ENDS_IN_A_LETTER.search(text, start, end):
        return more.end()
    if (more := _MORE_CAPITALS.match(text, end)) and _ENDS_IN_A_CAPITAL.search(text, start, end):
        return more.end()
    if (more := _RANGE_END.match(text, end)) and len(enumerated(text[start : more.end()])) > 1:
        return more.end()
    return end


def whole_symbols(reading: Reading, listed: Listed, first: Rows, last: Rows) -> tuple[Array, Array]:
    """An official symbol in two parts is one name: PAX8-AS1, not PAX8 or AS1."""
    tokens, matches = reading.tokens, listed.matches
    match = matches.first.searchsorted(first, "right") - 1
    start, end = take(matches.first, match), take(matches.last, match)
    if not np.count_nonzero(end - start == last - first + _JOINT_AND_PART):
        return first, last
    official = listed.lexicon.is_symbol(take(matches.row, match, -1))
    is_head = (start == first) & (end == last + _JOINT_AND_PART) & _IS_JOINT[tokens.after(last - 1)]
    is_tail = (start == first - _JOINT_AND_PART) & (end == last) & _IS_JOINT[tokens.before(first)]
    is_mitochondrial = is_tail & (tokens.keys.cased[tokens.word[start]] == _MITOCHONDRIAL)
    is_tail &= tokens.keys.length[tokens.word[start]] > 2  # p-Rb1 is not PRB1
    whole = (official & (is_head | is_tail)) | is_mitochondrial
    return np.where(whole, start, first), np.where(whole, end, last)


def _near_a_joint(reading: Reading, first: Rows, last: Rows) -> Rows:
    """The few spans that the rules on text can widen, by the first characters of the tokens around them."""
    tokens = reading.tokens
    following = tokens.characters[tokens.start.take(last + _TOKENS_TO_A_JOINT, mode="clip")].astype(np.int64)
    opening, is_dash = following[0], following == _HYPHEN
    is_near: Flags = _JOINS_ALONE[opening] | (is_dash[0] & _MAY_BE_A_DIGIT[following[1]])
    is_near |= _LEADS_TO_A_DASH[opening] & (is_dash[1] | is_dash[2])
    is_near |= _ENDS_A_PREFIX.take(tokens.characters.take(tokens.start[first] - len("c-"), mode="clip"))
    return is_near.nonzero()[0]


def widened(reading: Reading, listed: Listed, spans: Spans) -> Spans:
    first, last = whole_symbols(reading, listed, spans.first, spans.last)
    if not len(rows := _near_a_joint(reading, first, last)):
        return Spans(first, last, spans.own, spans.kindred)
    wider = []
    located = (column.tolist() for column in reading.locate(first[rows], last[rows]))
    for row, article, start, end in zip(rows.tolist(), *located, strict=True):
        text = reading.texts[article]
        new_start = rna_name_start(text, start)
        new_end = list_end(text, new_start, identifier_end(text, end))
        if (new_start, new_end) != (start, end):
            wider.append((row, article, new_start, new_end))
    if wider:
        rows, *places = np.array(wider).T
        first, last = first.copy(), last.copy()
        first[rows], last[rows] = reading.touched(*places)
    return Spans(first, last, spans.own, spans.kindred)
