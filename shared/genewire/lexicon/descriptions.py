"""The words of each gene's names, and how many of them an article uses: context for genes that have no profile."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.lexicon.gene import Gene
from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, offsets_of
from genewire.text.keys import HAS_DIGIT
from genewire.text.tokens import Tokens, tokenise

_SMOOTHING = 2
_LAST_MARK = 255
"""Texts mark their terms with a byte, so that the marks stay in the processor's cache."""


@in_place
def _overlaps(
    first: Array, last: Array, gene: Array, word: Array, term_of_word: Array, weight: Array, offsets: Array,
    terms: Array, in_name: Array, used_by: Array, overlaps: Array,
) -> None:  # fmt: skip
    """Adds to the (2, rows) `overlaps`. `used_by` has a zero for each term, after one for all other words."""
    text = 0
    for row in range(len(gene)):
        if row == 0 or first[row] != first[row - 1] or last[row] != last[row - 1]:
            if text == _LAST_MARK:
                text = 0
                for term in range(len(used_by)):
                    used_by[term] = 0
            text += 1
            for token in range(np.uint64(first[row]), np.uint64(last[row])):
                used_by[np.uint64(1 + term_of_word[np.uint64(word[token])])] = text
        name = 1.0
        for at in range(offsets[gene[row]], offsets[gene[row] + 1]):
            shared = weight[terms[at]] * (used_by[1 + terms[at]] == text)
            name += weight[terms[at]] * in_name[at]
            overlaps[0, row] += shared * in_name[at]
            overlaps[1, row] += shared
        overlaps[0, row] /= name


class Overlaps(NamedTuple):
    full_name: Floats
    """The share of the words of a gene's full name that a text has."""
    any_name: Floats
    """The weight of the words of all its names that the text has."""


class Descriptions:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._terms = HashTable(arrays, "descriptions")

    @staticmethod
    def build(genes: Sequence[Gene], described: Array) -> dict[str, Array]:
        """Only the genes that `described` marks get words. A word weighs more the fewer genes have it."""
        parts = [(gene.name, " ".join((*gene.designations, *gene.synonyms))) for gene in genes]
        tokens = tokenise(
            [text if wanted else "" for texts, wanted in zip(parts, described, strict=True) for text in texts]
        )
        keys = tokens.keys
        token = ((keys.length > 2) & (keys.traits & HAS_DIGIT == 0))[tokens.word].nonzero()[0]
        text, words = tokens.text_of(token), Groups(keys.key[tokens.word[token]])
        first = Groups(pair_keys(text // 2, words.of_row)).first
        gene, word = text[first] // 2, words.of_row[first]
        weight = np.log((described.sum() + _SMOOTHING) / (np.bincount(word, minlength=len(words)) + _SMOOTHING))
        hashes = keys.key[tokens.word[token[words.first]]]
        arrays = HashTable.arrays("descriptions", hashes, weight=weight.astype(np.float32))
        return arrays | {
            "descriptions.offsets": offsets_of(gene, len(genes)).astype(np.int32),
            "descriptions.terms": HashTable(arrays, "descriptions").find(hashes)[word].astype(np.int32),
            "descriptions.in_name": text[first] % 2 == 0,
        }

    def overlaps(self, tokens: Tokens, first: Array, last: Array, gene: Array) -> Overlaps:
        """Of each token range with its gene. Rows with the same range should stand together."""
        table = self._terms
        overlaps, used_by = np.zeros((2, len(gene)), np.float32), np.zeros(1 + len(table), np.uint8)
        _overlaps(
            first, last, gene, tokens.word, table.find(tokens.keys.key), table["weight"], table["offsets"],
            table["terms"], table["in_name"], used_by, overlaps,
        )  # fmt: skip
        return Overlaps(overlaps[0], overlaps[1])

    def in_articles(self, tokens: Tokens, article: Array, gene: Array) -> Overlaps:
        return self.overlaps(tokens, tokens.offsets[article], tokens.offsets[article + 1], gene)
