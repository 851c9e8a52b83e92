"""The chemicals of a long text that the CRF passes over, since those who annotated its abstracts did."""

import numpy as np

from genewire.lexicon.mesh_concepts import Senses
from genewire.lexicon.mesh_keys import spelling_key
from genewire.lexicon.mesh_lexicon import Listing
from genewire.lexicon.mesh_types import CHEMICAL
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.reading import Listed, Reading
from genewire.mentions.spans import Spans, without_overlaps
from genewire.numeric.ragged import Array, among
from genewire.text.keys import HAS_UPPER

_PROBABILITY = 0.6
_ESTABLISHED = 4
"""The annotated articles in which a name must be a chemical."""
_RESIDUE_CODES = "Ala Arg Asn Asp Cys Gln Glu Gly Ile Leu Lys Phe Ser Thr Trp Tyr Val"
"""Without His, Met and Pro, which are words too."""
_RESIDUES = name_keys(_RESIDUE_CODES.split()).cased


def with_plain_chemicals(reading: Reading, listed: Listed, senses: Senses, spans: Spans) -> Spans:
    """Residues, and MeSH's chemicals in plain words such as water and serine, where no likelier span lies."""
    if not reading.has_windows:
        return spans
    first, last, row = listed.matches
    is_plain = (listed.lexicon.kind(row) == Listing.CHEMICAL) & (reading.keys(first, last).traits & HAS_UPPER == 0)
    first, last = first[is_plain], last[is_plain]
    is_known = _are_established(senses, reading.strings(first, last))
    (residue,) = among(reading.tokens.keys.cased, _RESIDUES).take(reading.tokens.word).nonzero()
    first, last = np.append(first[is_known], residue), np.append(last[is_known], residue + 1)
    plain = Spans(first, last, np.zeros(len(first), np.float32), np.full(len(first), _PROBABILITY, np.float32))
    return without_overlaps(spans.joined(plain.at(reading.in_body[reading.tokens.text_of(first)])))


def _are_established(senses: Senses, names: list[str]) -> Array:
    rows = {name: senses.rows(spelling_key(CHEMICAL.code, name)) for name in set(names)}
    established = {name for name, own in rows.items() if senses.seen[own].max(initial=0) >= _ESTABLISHED}
    return np.fromiter(map(established.__contains__, names), bool)
