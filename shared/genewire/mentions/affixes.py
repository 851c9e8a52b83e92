"""Finds where a gene's symbol is written as one word with an allele, a driver, a level, a variant or a prefix.

Such a word, as ApcMin/+, Lgr5CreERT2, CD133high, BRAFV600E or siKRAS, is read as two tokens.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.vocabulary import Vocabulary
from genewire.numeric.ragged import Array, Flags, Rows
from genewire.text.characters import one_of
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER, Keys
from genewire.text.tokens import MAX_WORD_LENGTH, Tokens

_RESIDUE = "[ACDEFGHIKLMNPQRSTVWY]"
_NAMED_RESIDUE = "(?:Ala|Arg|Asn|Asp|Cys|Gln|Glu|Gly|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|Thr|Trp|Tyr|Val)"
_VARIANT = rf"{_RESIDUE}[1-9]\d{{1,3}}(?:{_RESIDUE}|X|fs|del)|{_NAMED_RESIDUE}[1-9]\d{{1,3}}{_NAMED_RESIDUE}?"
_ALLELE = r"fl|flox(?:ed)?|lox[Pp]|null|tm\d\w*|[Δ∆]\w*|[ci]?KO|(?<![A-Z])K[DI]|OE|T[gG]|WT|MUT|Mut|Min|LSL"
_DRIVER = r"i?Cre(?:ER\w*)?|cre(?:ER\w*)?|CRE|[Ee]?[GY]FP|[Ll]acZ|DTR|tdTomato"
_LEVEL = "[Hh]igh|[Ll]ow|[Hh]i|[Ll]o|dim|bright|int|neg|pos|mut|wt|tg|lox"
"""These also end ordinary words, such as Carlo, so they count only after an inner capital or a digit."""
_SUFFIX = re.compile(rf"(?:{_VARIANT}|{_ALLELE}|{_DRIVER}|(?P<level>{_LEVEL}))$")
_PREFIX = re.compile(r"(?:s[ihg]|oe|wt|mut)(?=[A-Z]|p\d\d)")
_NO_PLAIN_WORD = re.compile(r"\d|.+[A-Z\dα-ω]")
_OTHER_ALLELE = re.compile(r"/(?:(?P<wild_type>[-+−](?![^\W_]))|[^\W_]{2,})")
_ALLELE_START = re.compile(r"(?<=\d)[A-Za-z]{2}|(?<=[a-z])[A-Z]|(?<=[A-Z]{2})[a-z]")
_FIRST_PART = re.compile(r"(?<![^\W_])[^\W_]{1,6}[-\u2010\u2011]$")
_LAST_PART = re.compile(r"[-\u2010\u2011][^\W_]{1,3}(?![^\W_])")
_LONGEST_PART = 7

_SHORTEST_WORD, _SHORTEST_STEM, _SHORTEST_ALLELE = 3, 3, 2
_KNOWN = 5
"""The fame from which any name of a gene is a stem, and not only its official symbol."""
_SYMBOLIC = HAS_UPPER | HAS_DIGIT | HAS_GREEK
_LETTERS = HAS_UPPER | HAS_LOWER | HAS_GREEK
_SLASH = ord("/")
_WILD_TYPE = one_of(b"+-")


class Cut(NamedTuple):
    """Offsets in a text: the word is cut at `at`, and `start:end` is then the gene's name."""

    at: int
    start: int
    end: int


class Cuts(NamedTuple):
    """One row per token to cut, in order. The other fields are as in `Cut`, but count over the whole batch."""

    token: Rows
    at: Array
    start: Array
    end: Array


@lru_cache(maxsize=1 << 14)
def _has_affix(word: str) -> bool:
    """One spelling answers for all that are the same word, as ura3δ and ura3Δ are."""
    return bool(_SUFFIX.search(word.replace("δ", "Δ"), 1) or _PREFIX.match(word))


def _suffix_starts(text: str, start: int, end: int) -> Iterator[int]:
    """A listed suffix; else an allele that is repeated after a slash (Leprdb/db), or set against the wild type."""
    suffix = _SUFFIX.search(text, start + 1, end)
    if suffix and (not suffix["level"] or _NO_PLAIN_WORD.match(text, start, suffix.start())):
        yield suffix.start()
    if other := _OTHER_ALLELE.match(text, end):
        if other["wild_type"]:
            places = range(end - _SHORTEST_ALLELE, start, -1)
            yield from (at for at in places if _ALLELE_START.match(text, at))
        elif text.endswith(other[0][1:], start + 1, end):
            yield end - len(other[0][1:])


def possible_cuts(text: str, start: int, end: int) -> Iterator[Cut]:
    """The ways to cut the word `start:end`, best first. The name may go on beyond a hyphen, as in PD-L1high."""
    for at in _suffix_starts(text, start, end):
        if first_part := _FIRST_PART.search(text, max(start - _LONGEST_PART, 0), start):
            yield Cut(at, first_part.start(), at)
        yield Cut(at, start, at)
    if prefix := _PREFIX.match(text, start, end):
        if last_part := _LAST_PART.match(text, end):
            yield Cut(prefix.end(), prefix.end(), last_part.end())
        yield Cut(prefix.end(), prefix.end(), end)


def _words(texts: Sequence[str], tokens: Tokens, token: Rows) -> Iterator[tuple[str, int, int]]:
    """Each token's text, and its offsets there."""
    article = tokens.text_of(token)
    start, end = (offsets[token] - tokens.origins[article] for offsets in (tokens.start, tokens.end))
    return zip(map(texts.__getitem__, article.tolist()), start.tolist(), end.tolist(), strict=True)


def _odd_words(keys: Keys, lexicon: Lexicon, vocabulary: Vocabulary) -> Flags:
    """Those with a capital, a digit or a Greek letter that are not English, a gene's name or a MeSH term."""
    is_odd = (keys.traits & _SYMBOLIC > 0) & (keys.length >= _SHORTEST_WORD)
    (odd,) = is_odd.nonzero()
    key = keys.key[odd]
    name = np.maximum(lexicon.names.find(key), vocabulary.terms.find(key))
    is_odd[odd] = np.maximum(name, vocabulary.english.find(keys.lowered[odd])) < 0
    return np.asarray(is_odd)


def _suspects(texts: Sequence[str], tokens: Tokens, is_odd: Flags) -> Rows:
    """The tokens that have an affix, or that may be followed by their second allele."""
    (odd,) = is_odd[tokens.word].nonzero()
    odd = odd[tokens.end[odd] - tokens.start[odd] <= MAX_WORD_LENGTH]
    word, end = tokens.word[odd], tokens.end[odd]
    example, has_affix = np.full(len(is_odd), -1), np.zeros(len(is_odd), bool)
    example[word] = odd
    (asked,) = ((example >= 0) & (tokens.keys.traits & _LETTERS > 0)).nonzero()
    has_affix[asked] = [_has_affix(text[start:end]) for text, start, end in _words(texts, tokens, example[asked])]
    beyond_slash = tokens.characters[tokens.end.take(odd + 2, mode="clip") - 1]
    is_allele = _WILD_TYPE[beyond_slash] | (beyond_slash == tokens.characters[end - 1])
    return np.asarray(odd[has_affix[word] | ((tokens.characters[end] == _SLASH) & is_allele)])


def find_cuts(texts: Sequence[str], tokens: Tokens, lexicon: Lexicon, vocabulary: Vocabulary) -> Cuts:
    """A word that is no name itself is cut if that leaves an official symbol or a well-known name."""
    suspects = _suspects(texts, tokens, _odd_words(tokens.keys, lexicon, vocabulary))
    if not len(suspects):
        return Cuts(suspects, suspects, suspects, suspects)
    possible = [
        (token, cut, text[cut.start : cut.end])
        for token, (text, start, end) in zip(suspects.tolist(), _words(texts, tokens, suspects), strict=True)
        for cut in possible_cuts(text, start, end)
    ]
    rows = np.array([(token, *cut) for token, cut, _ in possible], np.int64).reshape(-1, len(Cuts._fields))
    keys = name_keys([stem for _, _, stem in possible])
    name = lexicon.names.find(keys.key)
    is_symbol = (lexicon.kind(name) == Kind.SYMBOL) & lexicon.same_case(name, keys.cased)
    rows = rows[(keys.length >= _SHORTEST_STEM) & (is_symbol | (lexicon.fame(name) >= _KNOWN))]
    token, *offsets = rows[np.unique(rows[:, 0], return_index=True)[1]].T
    return Cuts(token, *(offset + tokens.origins[tokens.text_of(token)] for offset in offsets))
