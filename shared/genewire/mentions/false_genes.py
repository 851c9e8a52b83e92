"""The spans that the genes' tagger gives up, whichever types are asked for, as they are plainly something else.

Each rule gives the rows of the spans that it rules out. Few spans are in doubt, so it finds those first.
"""

import re
from functools import lru_cache
from itertools import product

import numpy as np

from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.variant_notation import Certainty, find_variants, plain_marks
from genewire.lexicon.vocabulary import CHEMICALS, DISEASES
from genewire.mentions.cell_line_cues import cued_names
from genewire.mentions.cell_line_mentions import listed_lines, listed_names
from genewire.mentions.cue_words import CueWords
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Array, Flags, Groups, Rows, among, positions, take
from genewire.text.keys import HAS_DIGIT, SpanKeys

_SURE_GENE = 0.9
"""A disease often lends its short form to its gene. One mention as likely as this, or called a gene, keeps them all."""
_AFTER_A_GENE = CueWords(
    "gene genes protein proteins mutation mutations variant variants mRNA locus allele alleles expression"
)
_BEFORE_A_GENE = CueWords("mutation mutations variant variants expression")
_LIKELY_GENE = 0.5
_DEFICIENCY = CueWords("deficiency deficiencies")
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


def _variants(reading: Reading, spans: Spans, keys: SpanKeys, is_no_gene_name: Flags) -> Rows:
    (rows,) = (is_no_gene_name & (keys.traits & HAS_DIGIT > 0)).nonzero()
    if not len(rows):
        return rows
    return np.asarray(rows[list(map(is_plain_variant, reading.strings(spans.first[rows], spans.last[rows])))])


def _cell_lines(reading: Reading, spans: Spans, is_no_gene_name: Flags, table: NameTable) -> Rows:
    """Spans within a listed line. One that is also a gene's name needs the article to call it cells."""
    names = listed_names(reading, table)
    around = names.first.searchsorted(spans.first, "right") - 1
    (rows,) = (spans.last <= take(names.last, around, -1)).nonzero()
    if not len(rows):
        return rows
    cued = cued_names(reading, articles=reading.tokens.text_of(spans.first[rows]))
    lines, is_cued = listed_lines(reading, table, names, cued)
    line = around[rows]
    return np.asarray(rows[(lines.probability[line] > 0) & (is_cued[line] | is_no_gene_name[rows])])


def _is_in_a_codon(text: str, start: int, end: int) -> bool:
    nearby = _CODON.finditer(text, max(start - _CODON_REACH, 0), end + _CODON_REACH)
    return any(found.start() <= start < found.end() for found in nearby)


def _codons(reading: Reading, spans: Spans, keys: SpanKeys) -> Rows:
    """As in "codon TAT" and "CAT to CGT"."""
    (rows,) = among(keys.cased, _TRIPLETS).nonzero()
    if not len(rows):
        return rows
    located = zip(*reading.locate(spans.first[rows], spans.last[rows]), strict=True)
    return np.asarray(rows[[_is_in_a_codon(reading.texts[article], start, end) for article, start, end in located]])


def called_a_gene(reading: Reading, spans: Spans) -> Flags:
    """As in "the DMD gene", "(APC) protein" and "mutations in NF1"."""
    tokens = reading.tokens
    article = tokens.text_of(spans.first)
    before, after = spans.first - 2, spans.last + (tokens.after(spans.last - 1) == _CLOSING_BRACKET)
    is_called_before = _BEFORE_A_GENE.are_at(tokens, before) & (before >= tokens.offsets[article])
    is_called_after = _AFTER_A_GENE.are_at(tokens, after) & (after < tokens.offsets[article + 1])
    return np.asarray(is_called_before | is_called_after)


def _category(reading: Reading, term: Rows) -> Array:
    """Of some of the reading's terms."""
    return take(reading.vocabulary.terms["category"], take(reading.terms.row, term, -1))


def _other_definitions(reading: Reading, listed: Listed) -> Flags:
    """For each definition, whether it is of a disease of MeSH, or of what ends in a chemical and is no gene's name."""
    defined, terms = reading.abbreviations, reading.terms
    term = positions(terms.last, defined.long_last)
    category = _category(reading, term)
    is_other: Flags = (category == DISEASES) & (take(terms.first, term) <= defined.long_first)
    if len(chemicals := (category == CHEMICALS).nonzero()[0]):
        keys = reading.keys(defined.long_first[chemicals], defined.long_last[chemicals])
        is_other[chemicals] = listed.lexicon.names.find(keys.key) < 0
    return is_other


def _defined_otherwise(reading: Reading, listed: Listed, spans: Spans) -> Rows:
    """Both forms of an abbreviation for a disease or a chemical."""
    defined = reading.abbreviations
    if not len(defined.long_last) or not np.count_nonzero(is_other := _other_definitions(reading, listed)):
        return spans.first[:0]
    as_short, as_long = defined.with_short_form(spans.first, spans.last), defined.with_long_form(spans.last)
    definition = np.where(as_short >= 0, as_short, as_long)
    (rows,) = take(is_other, definition).nonzero()
    if not len(rows):
        return rows
    doubtful = spans.at(rows)
    is_gene = called_a_gene(reading, doubtful) | ((doubtful.own >= _SURE_GENE) & (as_short[rows] >= 0))
    return np.asarray(rows[Groups(definition[rows]).own_sum(is_gene) == 0])


def _within_a_disease(reading: Reading, spans: Spans) -> Rows:
    """A plain word that opens a disease of MeSH ("insulin resistance"), or a doubtful phrase that ends in one.

    But a deficiency is about its gene.
    """
    terms, tokens = reading.terms, reading.tokens
    is_phrase = spans.last - spans.first > 1
    term = np.where(is_phrase, positions(terms.last, spans.last), positions(terms.first, spans.first))
    rows: Rows = (_category(reading, term) == DISEASES).nonzero()[0]
    if not len(rows):
        return rows
    spans, is_phrase, term_last = spans.at(rows), is_phrase[rows], terms.last[term[rows]]
    opens_it = ~is_phrase & reading.english[tokens.word[spans.first]] & (term_last > spans.last)
    is_doubtful = is_phrase & (spans.own < _LIKELY_GENE) & ~called_a_gene(reading, spans)
    return np.asarray(rows[(opens_it | is_doubtful) & ~_DEFICIENCY.are_at(tokens, term_last - 1)])


def _diseases(reading: Reading, spans: Spans, keys: SpanKeys, is_no_gene_name: Flags) -> Rows:
    """A whole disease of MeSH, unless a word such as "gene" follows: cystic fibrosis."""
    rows: Rows = ((reading.vocabulary.terms.get("category", keys.key) == DISEASES) & is_no_gene_name).nonzero()[0]
    return np.asarray(rows[~called_a_gene(reading, spans.at(rows))]) if len(rows) else rows


def without_false_genes(reading: Reading, listed: Listed, spans: Spans, cell_lines: NameTable | None) -> Spans:
    if not len(spans.first):
        return spans
    keys = reading.keys(spans.first, spans.last)
    is_no_gene_name = listed.lexicon.names.find(keys.key) < 0
    ruled_out = [
        _variants(reading, spans, keys, is_no_gene_name),
        _codons(reading, spans, keys),
        _defined_otherwise(reading, listed, spans),
        _within_a_disease(reading, spans),
        _diseases(reading, spans, keys, is_no_gene_name),
    ]
    if cell_lines is not None:
        ruled_out.append(_cell_lines(reading, spans, is_no_gene_name, cell_lines))
    rows = np.concatenate(ruled_out)
    return spans.at(np.bincount(rows, minlength=len(spans.first)) == 0) if len(rows) else spans
