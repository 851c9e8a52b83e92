"""Finds the variants in a reading. The grammar is tried only around the words that can be part of one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache
from itertools import pairwise, product
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.variant_notation import (
    Certainty,
    Written,
    both_readings,
    find_alleles,
    find_variants,
    plain_marks,
)
from genewire.lexicon.variant_openings import AMINO_ACID_WORDS, THREE_LETTERS, any_case
from genewire.linking.variant_tables import InTable, place_in_table
from genewire.mentions.reading import Reading
from genewire.mentions.window_context import without_panels
from genewire.numeric.ragged import Array, Flags, among
from genewire.text.keys import HAS_DIGIT, HAS_GREEK, HAS_LOWER, HAS_UPPER, INNER_UPPER
from genewire.text.sentences import sentence_starts
from genewire.text.tokens import Tokens

_TELLING_WORD = re.compile(
    rf"""(?x) [Rr][Ss]\d+[ACGT]? | [A-Z](?:\d+[A-Z]|\d{{2,}}) | [dD]F508 | [ACGT]to[ACGT] | IVS\w* | [Dd]elta\d+
    | \d{{3,}}[cgt] | [cg]?\d(?:\d+[A-Z]|\d*[ACGT]+(?:to[ACGT]?)?) | {any_case(THREE_LETTERS)}\d+[A-Za-z]{{3}}"""
)
"""Of the words that have a digit or an inner capital."""
_TELLING_PART = re.compile(rf"[Dd](?i:el|up)|[Ii](?i:ns)|inv|fs|{THREE_LETTERS}|[A-Z](?<=..)\d{{2,4}}[A-Z]$")
_CACHED = 1 << 14
_ALONE = name_keys(
    ["rs", "del", "ins", "dup", "deletion", "insertion", "duplication", "codon", "allele", "CAG", "CGG", "CTG", "GAA"]
).key
_RESIDUES = name_keys(f"{THREE_LETTERS}|{AMINO_ACID_WORDS}".replace(" acid", "").split("|")).key
_CODONS = list(map("".join, product("ACGT", repeat=3)))
_BASES = name_keys([*"ACGT", *_CODONS, "adenine", "cytosine", "guanine", "thymine", "thymidine", "CC", "TT"]).cased
_BETWEEN = range(2, 8)
"""How many tokens apart two residues or two bases of one variant may stand."""
_BEFORE, _AFTER = 10, 18
"""How many tokens a variant may reach from a telling word."""

_ABOUT_VARIANTS = (
    *("mutat", "Mutat", "utant", "utagen", "ariant", "olymorph", "llele", "llelic", "genotyp", "ubstitut", "SNP"),
    *("missense", "aplotyp", "zygo", "nock-in", "nockin"),
)
"""Stems, most without their first letter, which may be a capital."""
_OF_CELLS = re.compile(
    r"\)?(?: (?:human|breast|cancer|tumou?r|glioma|glioblastoma)){0,3} (?:cell|strain|xenograft|mice)"
)
_OF_A_VIRUS = "virus", "viral", "SARS", "HIV", "HBV", "HCV"
_REVERSE_TRANSCRIPTASE = "rt"
"""As in rtM204V, which is no gene's name and so needs none."""
_GLUED = re.compile(
    rf"""(?x) \b[A-Za-z0-9]{{1,20}}?
    ([A-Z][1-9]\d{{1,3}}[A-Z] | (?:{THREE_LETTERS})[1-9]\d{{1,3}}(?:{THREE_LETTERS})
    | F508del | (?:Δ|[Dd]elta)(?:F508|32))\b"""
)
_MAY_BE_GLUED = re.compile(r"[1-9](?<=\w[^\W\d].)(?:\d{1,3}[A-Z]|08|2\b)")
"""The number of such a tail, which is much quicker to look for."""
_PLACE_OF_A_FORM = re.compile(r"[pcgm]\.[A-Z-]?(\d{2,})")
_LIST_GAP = len(", ")
_BENCH_WORD = re.compile(r"Y[A-P][LR]\d{3}[CW]|R26R|p?CaMV35S")
"""Yeast's open reading frames, the Rosa26 reporter, and the promoter of cauliflower mosaic virus."""
_ONE_DIGIT = re.compile(r"\D+\d\D+")
_CALLED_ONE = re.compile(" (?:mutation|mutant|variant|substitution|polymorphism)")
_POINTS_AHEAD = re.compile(r"[)\]]?(?: [a-z-]+){0,2} (?:in|of|within|on|at) ")
_OF_MITOCHONDRIA = re.compile(r"[Mm]itochondrial (?:DNA|genome|mutation|12S)|mtDNA|\bMT-[A-Z]|tRNA|12S ?rRNA")
_UNPREFIXED_SUBSTITUTION = re.compile(r"[ACGT]\d{3,5}[ACGT]|\d{3,5} ?[ACGT]\W+[ACGT]")


class VariantMention(NamedTuple):
    article: int
    start: int
    end: int
    form: str
    """An rs number or short HGVS; empty if the words do not say enough."""
    probability: float
    needs_gene: bool
    """Whether it is a variant only if it stands right after a gene, as in BRAFV600E or "KRAS G12D cells"."""
    in_title: bool
    sentence_start: int
    """In a table, its sentence is its row."""
    sentence_end: int
    joined: bool
    """Whether the article equates it with the mention before it."""
    points_ahead: bool
    """Whether words such as "mutation in" follow it, which may lead to its gene."""
    after_comma: bool
    in_table: InTable | None


class VariantFindings(NamedTuple):
    mentions: list[VariantMention]
    viral: list[int]
    """The articles on a virus, whose variants are seldom those of the genes that they name."""
    openings: dict[int, int]
    """For each window of a body that has a variant, the one with its title and abstract."""


_PROBABILITY = {Certainty.PLAIN: 0.98, Certainty.BARE: 0.92, Certainty.VAGUE: 0.6}
_EQUATES = re.compile(
    r"""(?x) \ ?[(\[:/=;]\ ? | ,\ (?=[(\[]) | [)\]]?,?\ [(\[]
    | \)?(?:\ (?:missense\ )?(?:mutation|variant|polymorphism|substitution|transition|transversion))?
      (?:\ [(\[]|,?\ (?:also\ known\ as
      | (?:which\ )?(?:result(?:s|ing|ed)\ in|lead(?:s|ing)\ to|caus(?:es|ing)|encod(?:es|ing)))
      \ (?:an?\ |the\ )?)"""
)


def _has_any(text: str, stems: Sequence[str]) -> bool:
    return any(map(text.__contains__, stems))


@lru_cache(maxsize=_CACHED)
def _is_telling(word: str) -> bool:
    return bool(_TELLING_WORD.fullmatch(word) or (_TELLING_PART.search(word) and word.isascii()))


def _telling_words(tokens: Tokens) -> Flags:
    keys, letters = tokens.keys, tokens.letters.tobytes().decode("latin-1")
    has_letters = keys.traits & (HAS_UPPER | HAS_LOWER | HAS_GREEK) > 0
    (marked,) = ((keys.traits & (HAS_DIGIT | INNER_UPPER) > 0) & has_letters & (keys.length > 1)).nonzero()
    starts, ends = tokens.letter_offsets[marked].tolist(), tokens.letter_offsets[marked + 1].tolist()
    telling = among(keys.key, _ALONE)
    telling[marked] = [_is_telling(letters[start:end]) for start, end in zip(starts, ends, strict=True)]
    return telling


def _telling_tokens(tokens: Tokens) -> Array:
    """Those that are telling alone, and the residues and bases that follow another."""
    alone, alphabets = _telling_words(tokens), (among(tokens.keys.key, _RESIDUES), among(tokens.keys.cased, _BASES))
    (token,) = (alone | alphabets[0] | alphabets[1]).take(tokens.word).nonzero()
    word = tokens.word[token]
    is_telling = alone[word]
    for in_alphabet in alphabets:
        if len(rows := in_alphabet[word].nonzero()[0]) > 1:
            own = token[rows]
            apart, text = own[1:] - own[:-1], tokens.text_of(own)
            is_telling[rows[1:]] |= (apart >= _BETWEEN.start) & (apart < _BETWEEN.stop) & (text[1:] == text[:-1])
    return np.asarray(token[is_telling])


def _windows(reading: Reading) -> Iterator[tuple[int, int, int]]:
    """The article, start and end of the stretches around telling words, merged where they meet."""
    tokens, token = reading.tokens, without_panels(reading, _telling_tokens(reading.tokens))
    if not len(token):
        return iter(())
    article = tokens.text_of(token)
    first = np.maximum(token - _BEFORE, tokens.offsets[article])
    last = np.minimum(token + _AFTER, tokens.offsets[article + 1])
    opens = np.ones(len(token) + 1, bool)
    opens[1:-1] = (first[1:] > last[:-1]) | (article[1:] != article[:-1])
    located = reading.locate(first[opens[:-1]], last[opens[1:]])
    return zip(*(column.tolist() for column in located), strict=True)


def level(form: str) -> str:
    """The "p" of a protein's form, the "r" of an rs number, and "c" for DNA of any kind."""
    return form[:1] if form.startswith(("p.", "rs")) else "c" * bool(form)


def are_equated(text: str, before: Written, after: Written) -> bool:
    """Two forms of different kinds with only a bracket, or words such as "resulting in", between them."""
    if not before.form or not after.form or level(after.form) == level(before.form):
        return False
    between = text[before.end : after.start]
    if between.strip() == ",":  # only as the whole of a bracket; otherwise it is a list
        return text.endswith(("(", "["), 0, before.start) and text.startswith((")", "]", ";"), after.end)
    if between.strip() == ";" and level(after.form) == "c":  # DNA opens a list's next item
        return text.endswith(("(", "["), 0, before.start) and text.startswith((")", "]"), after.end)
    if between == " ":
        return text.startswith("p.(", after.start)
    return bool(_EQUATES.fullmatch(between))


def _unprefixed(word: str) -> str:
    """Without the small letters before a gene's symbol, as in sCD40L and siHMG20A."""
    return word.lstrip(ascii_lowercase)


class _Article:
    """What the grammar finds in one article."""

    def __init__(self, text: str) -> None:
        self.text = plain_marks(text)
        self.apart: list[Written] = []
        self.glued: dict[Written, str] = {}
        """Those at the end of a longer word, as in BRAFV600E, each with that word."""

    def search(self, start: int, end: int) -> None:
        found = list(find_variants(self.text, start, end))
        self.apart += found
        if not _MAY_BE_GLUED.search(self.text, start, end):
            return
        for word in _GLUED.finditer(self.text, start, end):
            tail = next(find_variants(word[1]), None)
            if tail and not any(one.start <= word.start(1) < one.end for one in found):
                self.glued[tail._replace(start=word.start(1), end=word.end())] = word[0]

    def words(self, written: Written) -> str:
        return self.text[written.start : written.end]

    def look_alikes(self) -> Iterator[str]:
        """The words that may be genes' names instead."""
        yield from (self.words(one) for one in self.apart if one.certainty == Certainty.BARE)
        yield from (part for word in self.glued.values() for part in (word, _unprefixed(word)))


def is_too_short(text: str, written: Written) -> bool:
    """With one digit, a bare form is far more often a chemical, a disease or a receptor: H2S, T2D, A2A."""
    return bool(_ONE_DIGIT.fullmatch(text, written.start, written.end)) and not _CALLED_ONE.match(text, written.end)


def _long_enough(text: str, some: Sequence[Written], every: Sequence[Written]) -> Sequence[Written]:
    """With the short ones that are listed next to any long one, as A6V is in "A6V, P163S"."""
    if not (short := {one for one in some if is_too_short(text, one)}):
        return some
    long = [one for one in every if one.form and not is_too_short(text, one)]
    edges = {edge for one in long for edge in (one.start - _LIST_GAP, one.end + _LIST_GAP)}
    return [one for one in some if one not in short or one.start in edges or one.end in edges]


def _credible(article: _Article, kinds: Mapping[str, int]) -> Iterator[tuple[Written, bool]]:
    """Each mention, and whether it needs a gene beside it. A gene's own name is no variant: S100P, CLEC10A.

    A bare form stands by itself only in an article about variants, where it names no cells or strain.
    """
    text, apart = article.text, [one for one in article.apart if not _BENCH_WORD.fullmatch(article.words(one))]
    if not apart and not article.glued:
        return
    about_variants = any(one.certainty is Certainty.PLAIN for one in apart) or _has_any(text, _ABOUT_VARIANTS)
    bare = [one for one in apart if one.certainty is Certainty.BARE and kinds[article.words(one)] != Kind.SYMBOL]
    yield from ((one, False) for one in apart if about_variants and one.certainty is not Certainty.BARE)
    if bare:
        of_cells = {article.words(one) for one in apart if _OF_CELLS.match(text, one.end)}
        for one in _long_enough(text, bare, apart):
            yield one, not about_variants or article.words(one) in of_cells
    for one, word in article.glued.items():
        if not kinds[word] and not kinds[_unprefixed(word)] and not _BENCH_WORD.fullmatch(word):
            yield one, not (about_variants and word == _REVERSE_TRANSCRIPTASE + article.words(one))


def _alleles(text: str, taken: Sequence[Written], forms: Set[str]) -> list[Written]:
    """At the places of these forms, and outside the mentions that are `taken`."""
    if not (places := {found[1] for found in map(_PLACE_OF_A_FORM.match, forms) if found}):
        return []
    for one in taken:
        text = text[: one.start].ljust(one.end, "_") + text[one.end :]
    return [allele for place in places if place in text for allele in find_alleles(text, place)]


def _is_on_mitochondria(words: str, text: str, bounds: Sequence[int]) -> bool:
    sentences = (text[start:end] for start, end in pairwise(bounds))
    return any(words in sentence and _OF_MITOCHONDRIA.search(sentence) for sentence in sentences)


def _form_in_article(text: str, written: Written, plain: Set[str], bounds: Sequence[int]) -> str:
    """A form that does not say its kind takes it from its twin in the article, or from a sentence on mitochondria."""
    words, form = text[written.start : written.end], written.form
    if readings := both_readings(words):
        form = next((reading for reading in readings if reading in plain), form)
    if form.startswith("c.") and _UNPREFIXED_SUBSTITUTION.fullmatch(words):
        mitochondrial = "m." + form.removeprefix("c.")
        if mitochondrial in plain or _is_on_mitochondria(words, text, bounds):
            return mitochondrial
    return form


def _mentions(number: int, reading: Reading, article: _Article, kinds: Mapping[str, int]) -> Iterator[VariantMention]:
    if not (credible := sorted(_credible(article, kinds))):
        return
    text, document, before = article.text, reading.documents[number], None
    forms = {one.form for one, needs_gene in credible if not needs_gene}
    if alleles := _alleles(text, [one for one, _ in credible], forms):
        credible = sorted([*credible, *((one, False) for one in alleles)])
    starts = [start for passage in document.passages for start in sentence_starts(text, passage.start, passage.end)]
    bounds = [*starts, len(text)]
    plain = {one.form for one in article.apart if one.certainty is Certainty.PLAIN}
    tables, title_end = reading.tables.get(number), len(document.title)
    for written, needs_gene in credible:
        form = _form_in_article(text, written, plain, bounds)
        one = written if form == written.form else written._replace(form=form)
        following = bisect_right(starts, one.start)
        in_table = place_in_table(tables, one.start) if tables else None
        sentence_start, sentence_end = in_table.row if in_table else bounds[following - 1 : following + 1]
        yield VariantMention(
            article=number,
            start=one.start,
            end=one.end,
            form=one.form,
            probability=_PROBABILITY[one.certainty],
            needs_gene=needs_gene,
            in_title=one.start < title_end,
            sentence_start=sentence_start,
            sentence_end=sentence_end,
            joined=before is not None and are_equated(text, before, one),
            points_ahead=bool(_POINTS_AHEAD.match(text, one.end)),
            after_comma=text.endswith(", ", 0, one.start),
            in_table=in_table,
        )
        before = one


def _kinds(words: list[str], lexicon: Lexicon) -> dict[str, int]:
    """What kind of a gene's name each is."""
    if not words:
        return {}
    return dict(zip(words, lexicon.kind(lexicon.names.find(name_keys(words).key)).tolist(), strict=True))


def find_variant_mentions(reading: Reading, lexicon: Lexicon) -> VariantFindings:
    articles: dict[int, _Article] = {}
    for number, start, end in _windows(reading):
        if number not in articles:
            articles[number] = _Article(reading.texts[number])
        articles[number].search(start, end)
    articles = {number: article for number, article in articles.items() if article.apart or article.glued}
    kinds = _kinds(list({word for article in articles.values() for word in article.look_alikes()}), lexicon)
    mentions = [one for at, article in articles.items() for one in _mentions(at, reading, article, kinds)]
    opening = {one.article: reading.opening.item(one.article) for one in mentions}
    viral = sorted(at for at, own in opening.items() if _has_any(reading.texts[own], _OF_A_VIRUS))
    return VariantFindings(mentions, viral, {at: own for at, own in opening.items() if own != at})
