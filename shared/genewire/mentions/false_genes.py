"""The spans that the genes' tagger gives up, whichever types are asked for, as they are plainly something else."""

import re
from functools import lru_cache
from itertools import product

import numpy as np

from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.variant_notation import Certainty, find_variants, plain_marks
from genewire.lexicon.vocabulary import CHEMICALS, DISEASES
from genewire.mentions.cell_line_cues import cued_names
from genewire.mentions.cell_line_mentions import listed_lines, listed_names
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Array, Flags, Groups, among, positions, take
from genewire.text.keys import HAS_DIGIT

_SURE_GENE = 0.9
"""A disease often lends its short form to its gene. One mention as likely as this, or called a gene, keeps them all."""
_AFTER_A_GENE = name_keys(
    [
        "gene",
        "genes",
        "protein",
        "proteins",
        "mutation",
        "mutations",
        "variant",
        "variants",
        "mRNA",
        "locus",
        "allele",
        "alleles",
        "expression",
    ]
).key
_BEFORE_A_GENE = name_keys(["mutation", "mutations", "variant", "variants", "expression"]).key
_LIKELY_GENE = 0.5
_DEFICIENCY = name_keys(["deficiency", "deficiencies"]).key
_CLOSING_BRACKET = ord(")")
_TRIPLET = "[ACGTU]{3}"
_TRIPLETS = name_keys(["".join(bases) for bases in product("ACGTU", repeat=3)]).cased
_BECOMES = r" ?(?:-{0,3}>|→|[- ]to[- ]) ?"
_CODON = re.compile(rf"\b(?:codon \(?{_TRIPLET}|{_TRIPLET} codon|{_TRIPLET}{_BECOMES}{_TRIPLET})\b")
_CODON_REACH = 12


@lru_cache(maxsize=1 << 15)
def is_plain_variant(name: str) -> bool:
    """Y329fs and rs693 are. S100P could be a gene."""
    found = next(find_variants(plain_marks(name)), None)
    return found is not None and found.certainty is Certainty.PLAIN and (found.start, found.end) == (0, len(name))


def _variants(reading: Reading, spans: Spans, is_no_gene_name: Flags) -> Flags:
    keys = reading.keys(spans.first, spans.last)
    (doubtful,) = (is_no_gene_name & (keys.traits & HAS_DIGIT > 0)).nonzero()
    is_variant = np.zeros(len(spans.first), bool)
    is_variant[doubtful] = list(map(is_plain_variant, reading.strings(spans.first[doubtful], spans.last[doubtful])))
    return is_variant


def _cell_lines(reading: Reading, spans: Spans, is_no_gene_name: Flags, table: NameTable) -> Flags:
    """Spans within a listed line. One that is also a gene's name needs the article to call it cells."""
    names = listed_names(reading, table)
    around = names.first.searchsorted(spans.first, "right") - 1
    (inside,) = (spans.last <= take(names.last, around, -1)).nonzero()
    is_line = np.zeros(len(spans.first), bool)
    if len(inside):
        cued = cued_names(reading, articles=reading.tokens.text_of(spans.first[inside]))
        lines, is_cued = listed_lines(reading, table, names, cued)
        line = around[inside]
        is_line[inside] = (lines.probability[line] > 0) & (is_cued[line] | is_no_gene_name[inside])
    return is_line


def _codons(reading: Reading, spans: Spans) -> Flags:
    """As in "codon TAT" and "CAT to CGT"."""
    is_codon = np.zeros(len(spans.first), bool)
    (rows,) = among(reading.keys(spans.first, spans.last).cased, _TRIPLETS).nonzero()
    for row, article, start, end in zip(rows, *reading.locate(spans.first[rows], spans.last[rows]), strict=True):
        nearby = _CODON.finditer(reading.texts[article], max(start - _CODON_REACH, 0), end + _CODON_REACH)
        is_codon[row] = any(found.start() <= start < found.end() for found in nearby)
    return is_codon


def called_a_gene(reading: Reading, spans: Spans) -> Flags:
    """As in "the DMD gene", "(APC) protein" and "mutations in NF1"."""
    tokens = reading.tokens

    def is_among(words: Array, token: Array) -> Flags:
        is_near: Flags = tokens.text_of(token) == tokens.text_of(spans.first)
        return is_near & among(tokens.keys.key[tokens.word.take(token, mode="clip")], words)

    following = spans.last + (tokens.after(spans.last - 1) == _CLOSING_BRACKET)
    return is_among(_AFTER_A_GENE, following) | is_among(_BEFORE_A_GENE, spans.first - 2)


def _defined_otherwise(reading: Reading, listed: Listed, spans: Spans) -> Flags:
    """Both forms of an abbreviation for a disease of MeSH, or for what ends in a chemical and is no gene's name."""
    defined, terms = reading.abbreviations, reading.terms
    term = positions(terms.last, defined.long_last)
    category = take(reading.vocabulary.terms["category"], take(terms.row, term, -1))
    is_disease = (category == DISEASES) & (take(terms.first, term) <= defined.long_first)
    is_gene_name = listed.lexicon.names.find(reading.keys(defined.long_first, defined.long_last).key) >= 0
    is_other = is_disease | ((category == CHEMICALS) & ~is_gene_name)

    as_short, as_long = defined.with_short_form(spans.first, spans.last), defined.with_long_form(spans.last)
    definition = np.where(as_short >= 0, as_short, as_long)
    (rows,) = take(is_other, definition).nonzero()
    doubtful = spans.at(rows)
    is_gene = called_a_gene(reading, doubtful) | ((doubtful.own >= _SURE_GENE) & (as_short[rows] >= 0))
    is_false = np.zeros(len(definition), bool)
    is_false[rows] = Groups(definition[rows]).own_sum(is_gene) == 0
    return is_false


def _within_a_disease(reading: Reading, spans: Spans) -> Flags:
    """A plain word that opens a disease of MeSH ("insulin resistance"), or a doubtful phrase that ends in one.

    But a deficiency is about its gene.
    """
    terms, tokens = reading.terms, reading.tokens
    is_phrase = spans.last - spans.first > 1
    term = np.where(is_phrase, positions(terms.last, spans.last), positions(terms.first, spans.first))
    is_disease = take(reading.vocabulary.terms["category"], take(terms.row, term, -1)) == DISEASES
    term_last = take(terms.last, term)
    opens_it = ~is_phrase & reading.english[tokens.word[spans.first]] & (term_last > spans.last)
    is_doubtful = is_phrase & (spans.own < _LIKELY_GENE) & ~called_a_gene(reading, spans)
    is_deficiency = among(tokens.keys.key[tokens.word[term_last - 1]], _DEFICIENCY)
    return np.asarray(is_disease & (opens_it | is_doubtful) & ~is_deficiency)


def _diseases(reading: Reading, spans: Spans, is_no_gene_name: Flags) -> Flags:
    """A whole disease of MeSH, unless a word such as "gene" follows: cystic fibrosis."""
    category = reading.vocabulary.terms.get("category", reading.keys(spans.first, spans.last).key)
    (rows,) = ((category == DISEASES) & is_no_gene_name).nonzero()
    is_disease = np.zeros(len(spans.first), bool)
    is_disease[rows] = ~called_a_gene(reading, spans.at(rows))
    return is_disease


def without_false_genes(reading: Reading, listed: Listed, spans: Spans, cell_lines: NameTable | None) -> Spans:
    is_no_gene_name = listed.lexicon.names.find(reading.keys(spans.first, spans.last).key) < 0
    is_false = _variants(reading, spans, is_no_gene_name) | _codons(reading, spans)
    is_false |= _defined_otherwise(reading, listed, spans)
    is_false |= _within_a_disease(reading, spans) | _diseases(reading, spans, is_no_gene_name)
    if cell_lines is not None:
        is_false |= _cell_lines(reading, spans, is_no_gene_name, cell_lines)
    return spans.at(~is_false)
