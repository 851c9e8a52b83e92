"""Finds the long names that share most of a mention's terms, in any order, weighting rare terms more."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import kernel
from genewire.numeric.ragged import Array, Groups, offsets_from, offsets_of
from genewire.text.tokens import tokenise

MIN_SIMILARITY = 0.55
NEAREST = 4
_MOST_COMPARED = 1500
_UNKNOWN_WEIGHT = 8.0
_ROUNDING = 1e-5
"""More than a bound on the similarity can be wrong by."""

_FILLER = re.compile(r"\b(?:of|the|and|for|to|in|with|protein|gene|type|human|homolog|member|family|subunit)s?\b")
_PLURAL = re.compile(r"s\b(?<=[a-z]{3}s)")
_NUMBER = re.compile(r"\d\d*")
_BEFORE_GREEK = re.compile(r"[A-Z](?=alpha|beta|gamma|[α-ω])")


def _terms(names: Sequence[str]) -> tuple[Array, Array]:
    """Each name's distinct terms: the name's position, and the term's hash."""
    text = "\0".join([name.replace("\0", " ") for name in names])
    text = _BEFORE_GREEK.sub(lambda letter: f"{letter[0]} ", text)
    text = _NUMBER.sub(lambda number: f" {number[0]} ", text)
    text = _PLURAL.sub("", _FILLER.sub("", text))
    tokens = tokenise(text.split("\0"))
    token = tokens.keys.length[tokens.word].nonzero()[0]
    name, term = tokens.text_of(token), tokens.keys.key[tokens.word[token]]
    order = np.lexsort((term, name))
    name, term = name[order], term[order]
    fresh = np.ones(len(name), bool)
    fresh[1:] = (name[1:] != name[:-1]) | (term[1:] != term[:-1])
    return name[fresh], term[fresh]


@kernel
def _nearest(
    query_offsets: Array, query_terms: Array, weight: Array, name_offsets: Array, name_terms: Array,
    posting_offsets: Array, postings: Array, name_weight: Array,
) -> tuple[Array, Array]:  # fmt: skip
    """The (queries, NEAREST) most similar names, -1 where there are fewer, and their Dice similarities.

    `name_weight` keeps the weight of each name once it has been compared. Most are too heavy or too light to be near.
    """
    nearest = np.full((len(query_offsets) - 1, NEAREST), -1)
    similarity = np.full((len(query_offsets) - 1, NEAREST), MIN_SIMILARITY)
    asked = np.zeros(len(weight), np.bool_)
    for query in range(len(query_offsets) - 1):
        total, known, rarest, second = 0.0, 0.0, -1, -1
        for term in query_terms[query_offsets[query] : query_offsets[query + 1]]:
            total += weight[term] if term >= 0 else _UNKNOWN_WEIGHT
            if term >= 0:
                asked[term] = True
                known += weight[term]
                if rarest < 0 or weight[term] > weight[rarest]:
                    rarest, second = term, rarest
                elif second < 0 or weight[term] > weight[second]:
                    second = term
        for term in (rarest, second):
            if second < 0 or posting_offsets[term + 1] - posting_offsets[term] > _MOST_COMPARED:
                continue
            most_shared = known - weight[rarest] * (term == second)
            for name in postings[posting_offsets[term] : posting_offsets[term + 1]]:
                to_beat = similarity[query, NEAREST - 1] - _ROUNDING
                if 2 * most_shared < to_beat * (total + most_shared):
                    break
                whole = name_weight[name]
                if whole and 2 * min(most_shared, whole) < to_beat * (total + whole):
                    continue
                shared, own, seen = 0.0, 0.0, False
                for at in range(name_offsets[name], name_offsets[name + 1]):
                    other = name_terms[at]
                    own += weight[other]
                    shared += weight[other] * asked[other]
                    seen |= other == rarest and term == second
                name_weight[name] = own
                dice, rank = 2 * shared / (total + own), NEAREST - 1
                if not seen and dice > similarity[query, rank]:
                    while rank and dice > similarity[query, rank - 1]:
                        nearest[query, rank], similarity[query, rank] = (
                            nearest[query, rank - 1],
                            similarity[query, rank - 1],
                        )
                        rank -= 1
                    nearest[query, rank], similarity[query, rank] = name, dice
        for term in query_terms[query_offsets[query] : query_offsets[query + 1]]:
            if term >= 0:
                asked[term] = False
    return nearest, similarity


class FuzzyIndex:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.terms = HashTable(arrays, "fuzzy")

    @cached_property
    def _name_weight(self) -> Array:
        return np.zeros(len(self.terms["name_offsets"]), np.float32)

    @staticmethod
    def build(names: Sequence[str], rows: Array) -> dict[str, Array]:
        """`rows` is what a search gives back for each name."""
        name, hashes = _terms(names)
        groups = Groups(hashes)
        weight = np.log(1 + len(names) / groups.size()).astype(np.float32)
        arrays = HashTable.arrays("fuzzy", hashes[groups.first], weight=weight)
        term = HashTable(arrays, "fuzzy").find(hashes)
        return arrays | {
            "fuzzy.rows": rows.astype(np.int32),
            "fuzzy.name_offsets": offsets_of(name, len(names)).astype(np.int32),
            "fuzzy.name_terms": term.astype(np.int32),
            "fuzzy.posting_offsets": offsets_from(np.bincount(term, minlength=len(groups))).astype(np.int32),
            "fuzzy.postings": name[term.argsort(kind="stable")].astype(np.int32),
        }

    def search(self, queries: Sequence[str]) -> tuple[Array, Array, Array]:
        """A query's position, a similar name's row, and their similarity."""
        if not queries:
            return np.zeros(0, np.int64), self.terms["rows"][:0], np.zeros(0)
        query, hashes = _terms(queries)
        index = self.terms
        nearest, similarity = _nearest(
            offsets_of(query, len(queries)), index.find(hashes), index["weight"], index["name_offsets"],
            index["name_terms"], index["posting_offsets"], index["postings"], self._name_weight,
        )  # fmt: skip
        found = nearest >= 0
        return found.nonzero()[0], index["rows"][nearest[found]], similarity[found]
