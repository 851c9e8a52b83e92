"""Tells a gene from something else of the same short form, by the words of the articles that define either.

TACE is ADAM17 near "shedding", and chemoembolization near "hepatocellular".
"""

from collections.abc import Mapping

import numpy as np

from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.short_forms import short_forms_in
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.hashing import HashTable, combine
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Hashes, Rows, ranges, take

CUES, _FORMS = "cues", "forms"
_REACH = 250
"""The tokens to either side of a name's first mention whose words count: about an abstract."""
_GENE_LIKE = 0.3
"""The probability from which a span shows a long form to be a gene's or a family's."""


def defined_as_genes(reading: Reading, spans: Spans) -> Flags:
    """For each definition, whether a likely span holds its long form's head word. `spans` are in reading order."""
    likely, head = spans.at(spans.either >= _GENE_LIKE), reading.abbreviations.head
    return np.asarray(head < take(likely.last, likely.first.searchsorted(head, "right") - 1))


class Homonyms:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        forms = short_forms_in(arrays)
        as_gene, as_other = np.array([(form.as_gene, form.as_other) for form in forms]).reshape(-1, 2).T
        keys = name_keys([form.text for form in forms]).cased
        odds = np.log((as_other + 1) / (as_gene + 1))
        self._cues = HashTable(arrays, CUES)
        seldom, contested = np.array([form.is_seldom_a_gene for form in forms], bool), as_other > 0
        table = HashTable.arrays(_FORMS, keys[contested], odds=odds[contested], seldom=seldom[contested])
        self._contested = HashTable(table, _FORMS)
        self.long_forms = {
            key: form.genes_long_form for key, form in zip(keys.tolist(), forms, strict=True) if form.genes_long_form
        }
        """By cased key, the long form that a gene's short form customarily has."""

    def are_seldom_genes(self, cased: Hashes) -> Flags:
        return self._contested.get("seldom", cased).astype(bool)

    def are_contested(self, cased: Hashes) -> Flags:
        """Whether each name is known to mean something else too."""
        return self._contested.find(cased) >= 0

    def odds_of_other(self, reading: Reading, token: Rows, cased: Hashes) -> Floats:
        """For contested names and their first tokens in an article, the log odds that it means something else."""
        return np.asarray(self._contested.get("odds", cased) + self._by_words(reading, token, cased))

    def _by_words(self, reading: Reading, token: Rows, cased: Hashes) -> Floats:
        """The sum of the weights of the distinct cue words around each name."""
        tokens, article = reading.tokens, reading.tokens.text_of(token)
        name, near = ranges(
            np.maximum(token - _REACH, tokens.offsets[article]), np.minimum(token + _REACH, tokens.offsets[article + 1])
        )
        cue = self._cues.find(combine(cased[name], tokens.keys.lowered[tokens.word[near]]))
        (known,) = (cue >= 0).nonzero()
        name, cue = name[known], cue[known]
        once = Groups(combine(name, cue)).first
        return np.bincount(name[once], self._cues["weight"][cue[once]], len(token)).astype(float)
