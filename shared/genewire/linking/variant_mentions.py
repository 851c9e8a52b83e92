"""Finds the variants in a reading. The grammar is tried only around the words that can be part of one."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import pairwise, product
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.variant_notation import (
    AMINO_ACID_WORDS,
    THREE_LETTERS,
    Certainty,
    Written,
    both_readings,
    find_alleles,
    find_variants,
    plain_marks,
)
from genewire.linking.variant_tables import InTable, place_in_table
from genewire.mentions.reading import Reading
from genewire.mentions.window_context import without_panels
from genewire.numeric.ragged import Array, among
from genewire.text.keys import HAS_DIGIT, INNER_UPPER
from genewire.text.sentences import sentence_starts
from genewire.text.tokens import Tokens

_TELLING_WORD = re.compile(
    rf"""(?x) (?i:rs)\d+[ACGT]? | [A-Z]\d+[A-Z] | \w+[A-Z]\d{{2,4}}[A-Z] | [A-Z]\d{{2,}} | [dD]F508 | [ACGT]to[ACGT]
    | IVS\w* | (?:[Dd]elta|Δ)\d+ | \d{{3,}}[cgt] | [cg]?\d{{2,}}[A-Z]
    | [cg]?\d+[ACGT]+(?:to[ACGT]?)? | (?i:{THREE_LETTERS})\d+(?i:[a-z]{{3}})
    | \w*?(?:(?i:del|ins|dup)|inv|fs|{THREE_LETTERS})\w*"""
)
"""Of the words that have a digit or an inner capital."""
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
    "mutat Mutat utant utagen ariant olymorph llele llelic genotyp ubstitut SNP missense aplotyp zygo nock-in nockin"
)
"""Stems, most without their first letter, which may be a capital."""
_OF_CELLS = re.compile(
    r"\)?(?: (?:human|breast|cancer|tumou?r|glioma|glioblastoma)){0,3} (?:cell|strain|xenograft|mice)"
)
_OF_A_VIRUS = "virus viral SARS HIV HBV HCV"
_REVERSE_TRANSCRIPTASE = "rt"
"""As in rtM204V, which is no gene's name and so needs none."""
_GLUED = re.compile(
    rf"""(?x) \b[A-Za-z0-9]{{1,20}}?
    ([A-Z][1-9]\d{{1,3}}[A-Z] | (?:{THREE_LETTERS})[1-9]\d{{1,3}}(?:{THREE_LETTERS})
    | F508del | (?:Δ|[Dd]elta)(?:F508|32))\b"""
)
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


def _has_any(text: str, stems: str) -> bool:
    return any(stem in text for stem in stems.split())


def _telling_tokens(tokens: Tokens) -> Array:
    keys, letters, offsets = tokens.keys, tokens.letters.tobytes().decode("latin-1"), tokens.letter_offsets.tolist()
    marked = ((keys.traits & (HAS_DIGIT | INNER_UPPER) > 0) & (keys.length > 1)).nonzero()[0]
    telling = among(keys.key, _ALONE)
    telling[marked] = [bool(_TELLING_WORD.fullmatch(letters, offsets[w], offsets[w + 1])) for w in marked.tolist()]
    found = [telling[tokens.word].nonzero()[0]]
    for in_alphabet in (among(keys.key, _RESIDUES), among(keys.cased, _BASES)):
        token = in_alphabet[tokens.word].nonzero()[0]
        apart = np.diff(token)
        in_one_text = np.diff(tokens.text_of(token)) == 0
        found.append(token[1:][(apart >= _BETWEEN.start) & (apart < _BETWEEN.stop) & in_one_text])
    return np.unique(np.concatenate(found))


def _windows(reading: Reading) -> Iterator[tuple[int, int, int]]:
    """The article, start and end of the stretches around telling words, merged where they meet."""
    tokens, token = reading.tokens, without_panels(reading, _telling_tokens(reading.tokens))
    if not len(token):
        return iter(())
    article = tokens.text_of(token)
    first = np.maximum(token - _BEFORE, tokens.offsets[article])
    last = np.minimum(token + _AFTER, tokens.offsets[article + 1])
    breaks = ((first[1:] > last[:-1]) | (article[1:] != article[:-1])).nonzero()[0]
    located = reading.locate(first[np.append(0, breaks + 1)], last[np.append(breaks, -1)])
    return zip(*(column.tolist() for column in located), strict=True)


def level(form: str) -> str:
    """The "p" of a protein's form, the "r" of an rs number, and "c" for DNA of any kind."""
    return form[:1] if form.startswith(("p.", "rs")) else "c" * bool(form)


def are_equated(text: str, before: Written, after: Written) -> bool:
    """Two forms of different kinds with only a bracket, or words such as "resulting in", between them."""
    if not before.form or level(after.form) in ("", level(before.form)):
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


def _long_enough(text: str, found: Sequence[Written]) -> set[Written]:
    """With the short ones that are listed next to those, as A6V is in "A6V, P163S"."""
    long = {one for one in found if not is_too_short(text, one)}
    edges = {edge for one in long if one.form for edge in (one.start - _LIST_GAP, one.end + _LIST_GAP)}
    return long | {one for one in found if one.start in edges or one.end in edges}


def _credible(article: _Article, kinds: Mapping[str, int]) -> Iterator[tuple[Written, bool]]:
    """Each mention, and whether it needs a gene beside it. A gene's own name is no variant: S100P, CLEC10A.

    A bare form stands by itself only in an article about variants, where it names no cells or strain.
    """
    text, apart = article.text, [one for one in article.apart if not _BENCH_WORD.fullmatch(article.words(one))]
    if not apart and not article.glued:
        return
    about_variants = any(one.certainty == Certainty.PLAIN for one in apart) or _has_any(text, _ABOUT_VARIANTS)
    of_cells = {article.words(one) for one in apart if _OF_CELLS.match(text, one.end)}
    long_enough = _long_enough(text, apart)
    for one in apart:
        if one.certainty == Certainty.PLAIN or (one.certainty == Certainty.VAGUE and about_variants):
            yield one, False
        elif one.certainty == Certainty.BARE and kinds[article.words(one)] != Kind.SYMBOL and one in long_enough:
            yield one, not about_variants or article.words(one) in of_cells
    for one, word in article.glued.items():
        if not kinds[word] and not kinds[_unprefixed(word)] and not _BENCH_WORD.fullmatch(word):
            yield one, not (about_variants and word == _REVERSE_TRANSCRIPTASE + article.words(one))


def _alleles(text: str, taken: Sequence[Written], forms: Sequence[str]) -> Iterator[Written]:
    """At the places of these forms, and outside the mentions that are `taken`."""
    if places := {found[1] for form in forms if (found := _PLACE_OF_A_FORM.match(form))}:
        for one in taken:
            text = text[: one.start].ljust(one.end, "_") + text[one.end :]
        for place in places:
            yield from find_alleles(text, place)


def _as_the_article_reads(words: str, written: Written, plain: Set[str], on_mitochondria: str) -> Written:
    """A form that does not say its kind takes it from its twin in the article, or from a sentence on mitochondria."""
    form = next((form for form in both_readings(words) if form in plain), written.form)
    if form.startswith("c.") and _UNPREFIXED_SUBSTITUTION.fullmatch(words):
        mitochondrial = "m." + form.removeprefix("c.")
        if mitochondrial in plain or words in on_mitochondria:
            form = mitochondrial
    return written._replace(form=form)


def _mentions(number: int, reading: Reading, article: _Article, kinds: Mapping[str, int]) -> Iterator[VariantMention]:
    if not (credible := sorted(_credible(article, kinds))):
        return
    text, document, before = article.text, reading.documents[number], None
    alleles = _alleles(text, [one for one, _ in credible], [one.form for one, needs_gene in credible if not needs_gene])
    credible = sorted([*credible, *((one, False) for one in alleles)])
    starts = [start for passage in document.passages for start in sentence_starts(text, passage.start, passage.end)]
    bounds = [*starts, len(text)]
    plain = {one.form for one in article.apart if one.certainty == Certainty.PLAIN}
    sentences = (text[start:end] for start, end in pairwise(bounds))
    on_mitochondria = " ".join(filter(_OF_MITOCHONDRIA.search, sentences))
    for written, needs_gene in credible:
        one = _as_the_article_reads(article.words(written), written, plain, on_mitochondria)
        following = bisect_right(starts, one.start)
        in_table = place_in_table(reading.tables.get(number, ()), one.start)
        sentence_start, sentence_end = in_table.row if in_table else bounds[following - 1 : following + 1]
        yield VariantMention(
            article=number,
            start=one.start,
            end=one.end,
            form=one.form,
            probability=_PROBABILITY[one.certainty],
            needs_gene=needs_gene,
            in_title=one.start < len(document.title),
            sentence_start=sentence_start,
            sentence_end=sentence_end,
            joined=before is not None and are_equated(text, before, one),
            points_ahead=bool(_POINTS_AHEAD.match(text, one.end)),
            after_comma=text.endswith(", ", 0, one.start),
            in_table=in_table,
        )
        before = one


def find_variant_mentions(reading: Reading, lexicon: Lexicon) -> VariantFindings:
    articles: dict[int, _Article] = {}
    for number, start, end in _windows(reading):
        if number not in articles:
            articles[number] = _Article(reading.texts[number])
        articles[number].search(start, end)
    words = sorted({word for article in articles.values() for word in article.look_alikes()})
    kinds = (
        dict(zip(words, lexicon.kind(lexicon.names.find(name_keys(words).key)).tolist(), strict=True)) if words else {}
    )
    mentions = [one for at, article in articles.items() for one in _mentions(at, reading, article, kinds)]
    opening = {one.article: reading.opening.item(one.article) for one in mentions}
    viral = sorted(at for at, own in opening.items() if _has_any(reading.texts[own], _OF_A_VIRUS))
    return VariantFindings(mentions, viral, {at: own for at, own in opening.items() if own != at})
