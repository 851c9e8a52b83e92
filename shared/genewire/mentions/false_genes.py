"""The spans that the genes' tagger gives up, whichever types are asked for: plain cell lines and plain variants."""

from functools import lru_cache

import numpy as np

from genewire.lexicon.name_tables import NameTable
from genewire.lexicon.variant_notation import Certainty, find_variants, plain_marks
from genewire.mentions.cell_line_cues import cued_names
from genewire.mentions.cell_line_mentions import listed_lines, listed_names
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans
from genewire.numeric.ragged import Flags, Groups, take
from genewire.text.keys import HAS_DIGIT


@lru_cache(maxsize=1 << 15)
def is_plain_variant(name: str) -> bool:
    """Y329fs and rs693 are. S100P could be a gene."""
    found = next(find_variants(plain_marks(name)), None)
    return found is not None and found.certainty is Certainty.PLAIN and (found.start, found.end) == (0, len(name))


def _variants(reading: Reading, spans: Spans, is_no_gene_name: Flags) -> Flags:
    keys = reading.keys(spans.first, spans.last)
    (doubtful,) = (is_no_gene_name & (keys.traits & HAS_DIGIT > 0)).nonzero()
    spellings = Groups(keys.cased[doubtful])
    examples = spans.at(doubtful[spellings.first])
    is_variant = np.zeros(len(spans.first), bool)
    verdicts = np.array(list(map(is_plain_variant, reading.strings(examples.first, examples.last))), bool)
    is_variant[doubtful] = verdicts[spellings.of_row]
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


def without_false_genes(reading: Reading, listed: Listed, spans: Spans, cell_lines: NameTable | None) -> Spans:
    is_no_gene_name = listed.lexicon.names.find(reading.keys(spans.first, spans.last).key) < 0
    is_false = _variants(reading, spans, is_no_gene_name)
    if cell_lines is not None:
        is_false |= _cell_lines(reading, spans, is_no_gene_name, cell_lines)
    return spans.at(~is_false)
