"""What the second pass knows of a disease's or chemical's span, besides what it knows of any span.

Molecular papers are annotated otherwise than clinical ones: a residue, or the ligand in a receptor's name, is no
chemical there, but lipids and reactive oxygen species are.
"""

import numpy as np

from genewire.lexicon.name_tables import name_keys
from genewire.mentions.reading import Reading
from genewire.mentions.span_features import KINDRED_FOREST, OF_GENES_ALONE, OWN_FOREST, SPAN_FEATURES, SpanTable
from genewire.numeric.features import ForestPlan
from genewire.numeric.ragged import Array, among

MESH_SPAN_FORESTS = [
    ForestPlan(plan.name, 80, 0.12, plan.without(OF_GENES_ALONE).features) for plan in (OWN_FOREST, KINDRED_FOREST)
]
feature = SPAN_FEATURES.declare(*MESH_SPAN_FORESTS)


def word_keys(words: str) -> Array:
    """In either number."""
    return name_keys([word + ending for word in words.split() for ending in ("", "s")]).key


_GENETIC = word_keys("gene mutation allele polymorphism variant exon genotype codon missense substitution")
MOLECULAR = word_keys("expression protein signaling pathway cell mrna knockout phosphorylation transcription")
_AFTER_A_LIGAND = word_keys(
    "receptor transporter channel kinase synthase oxidase dismutase dehydrogenase residue binding"
)


def _word_counts(reading: Reading, keys: bytes) -> Array:
    tokens = reading.tokens
    (found,) = among(tokens.keys.key, np.frombuffer(keys, np.uint64))[tokens.word].nonzero()
    before = found.searchsorted(tokens.offsets)
    return np.asarray(before[1:] - before[:-1])


def word_counts(reading: Reading, keys: Array) -> Array:
    """Of these words in each article."""
    return reading.once(_word_counts, keys.tobytes())


@feature
def genetic_words(table: SpanTable) -> Array:
    return np.asarray(word_counts(table.reading, _GENETIC)[table.article])


@feature
def molecular_words(table: SpanTable) -> Array:
    return np.asarray(word_counts(table.reading, MOLECULAR)[table.article])


@feature
def before_a_protein_word(table: SpanTable) -> Array:
    tokens, last = table.tokens, table.spans.last
    following = tokens.keys.key[tokens.word.take(last, mode="clip")]
    return np.asarray(among(following, _AFTER_A_LIGAND) & (last < tokens.offsets[table.article + 1]))
