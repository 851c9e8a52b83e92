"""Where the windows of long texts name organisms. The score stage weighs each gene's species against them."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.species import SPECIES, tax_id
from genewire.lexicon.vocabulary import MICROBE
from genewire.mentions.organisms import without_acronyms
from genewire.mentions.reading import Reading
from genewire.mentions.window_context import without_reagents
from genewire.numeric.ragged import Flags, Integers, Rows
from genewire.text.keys import INNER_UPPER


class NamedOrganisms(NamedTuple):
    """One row for each name or sign, such as "patients", in reading order. Microbes outside the lexicon have none."""

    window: Rows
    start: Integers
    tax_id: Integers
    is_outside: Flags
    """Whether the lexicon lacks its genes."""
    is_telling: Flags
    """Whether it is an animal or a well-known species. Other plants and fungi may only be the source of a drug."""


def named_organisms(reading: Reading, lexicon: Lexicon) -> NamedOrganisms:
    table = reading.vocabulary.organisms
    first, last, row = without_reagents(reading, without_acronyms(reading, reading.organisms))
    window, start, _ = reading.locate(first, last)
    taxon = table["tax_id"][row]
    is_outside = ~np.isin(taxon, lexicon.species)
    is_microbe = is_outside & np.isin(taxon, (MICROBE, tax_id("E. coli")))
    has_inner_capital = reading.tokens.keys.traits[reading.tokens.word[first]] & INNER_UPPER > 0
    is_acronym = is_outside & has_inner_capital  # MAREs, GOrilla
    columns = window, start, taxon, is_outside, table["animal"][row] | np.isin(taxon, list(SPECIES))
    return NamedOrganisms._make(column[~(is_microbe | is_acronym)] for column in columns)
