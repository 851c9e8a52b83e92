"""Finds the long names that share most of a mention's terms, in any order, weighting rare terms more."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genewire.numeric.hashing import HashTable
from genewire.numeric.kernels import in_place, inlined
from genewire.numeric.ragged import Array, Groups, offsets_from, offsets_of
from genewire.text.tokens import tokenise

MIN_SIMILARITY = 0.55
NEAREST = 4
_MOST_COMPARED = 1500
_UNKNOWN_WEIGHT = 8.0
_SIGNATURE_BITS = 32
_ROUNDING = 1e-5
"""More than a bound on the similarity can be wrong by."""

_FILLER = re.compile(r"\b(?:of|the|and|for|to|in|with|protein|gene|type|human|homolog|member|family|subunit)s?\b")
_PLURAL = re.compile(r"s\b(?<=[a-z]{3}s)")
_DIGIT_AFTER_A_LETTER, _DIGIT_BEFORE_A_LETTER = re.compile(r"\d(?<=[^\W\d].)"), re.compile(r"\d(?=[^\W\d])")
_BEFORE_GREEK = re.compile(r"[A-Z](?=alpha|beta|gamma|[α-ω])")


def _terms(names: Sequence[str]) -> tuple[Array, Array]:
    """Each name's distinct terms: the name's position, and the term's hash."""
    text = "\0".join([name.replace("\0", " ") for name in names])
    text = _BEFORE_GREEK.sub(lambda letter: f"{letter[0]} ", text)
    text = _DIGIT_AFTER_A_LETTER.sub(lambda digit: f" {digit[0]}", text)
    text = _DIGIT_BEFORE_A_LETTER.sub(lambda digit: f"{digit[0]} ", text)
    text = _PLURAL.sub("", _FILLER.sub("", text))
    tokens = tokenise(text.split("\0"))
    token = tokens.keys.length[tokens.word].nonzero()[0]
    name, term = tokens.text_of(token), tokens.keys.key[tokens.word[token]]
    order = np.lexsort((term, name))
    name, term = name[order], term[order]
    fresh = np.ones(len(name), bool)
    fresh[1:] = (name[1:] != name[:-1]) | (term[1:] != term[:-1])
    return name[fresh], term[fresh]


class _Names(NamedTuple):
    """The terms of name `n` are `terms[offsets[n]:offsets[n + 1]]`."""

    offsets: Array
    terms: Array
    weight: Array
    """Of all its terms together."""
    signature: Array
    """It has the `_bit` of each of its terms."""


@inlined
def _bit(term: int) -> int:
    return 1 << (term & (_SIGNATURE_BITS - 1))


@in_place
def _sum_up(names: _Names, weight: Array) -> None:
    """Fills the names' weights and signatures."""
    for name in range(len(names.weight)):
        total, signature = 0.0, 0
        for at in range(np.uint64(names.offsets[name]), np.uint64(names.offsets[name + 1])):
            total += weight[np.uint64(names.terms[at])]
            signature |= _bit(names.terms[at])
        names.weight[name], names.signature[name] = total, signature


@inlined
def _insert(name: int, dice: float, nearest: Array, similarity: Array) -> None:
    """Into a list that is in order of similarity, after its equals. The last drops out."""
    rank = NEAREST - 1
    while rank and dice > similarity[rank - 1]:
        nearest[rank], similarity[rank] = nearest[rank - 1], similarity[rank - 1]
        rank -= 1
    nearest[rank], similarity[rank] = name, dice


@inlined
def _compare(
    asked: Array, total: float, some: Array, done: int, names: _Names, weight: Array, nearest: Array, similarity: Array
) -> None:
    """Compares a query with `some` names, but for those with the term `done`. Its signature rules out most."""
    for name in some:
        signature, most_shared = names.signature[name], 0.0
        for term in asked:
            most_shared += weight[np.uint64(term)] * (signature & _bit(term) > 0)
        if 2 * most_shared < (similarity[NEAREST - 1] - _ROUNDING) * (total + names.weight[name]):
            continue
        shared, own, seen = 0.0, 0.0, False
        for at in range(names.offsets[name], names.offsets[name + 1]):
            own += weight[names.terms[at]]
            seen |= names.terms[at] == done
            for term in asked:
                shared += weight[term] * (term == names.terms[at])
        dice = 2 * shared / (total + own)
        if not seen and dice > similarity[NEAREST - 1]:
            _insert(name, dice, nearest, similarity)


@in_place
def _nearest(
    query_offsets: Array, query_terms: Array, names: _Names, weight: Array, posting_offsets: Array, postings: Array,
    nearest: Array, similarity: Array,
) -> None:  # fmt: skip
    """Fills the (queries, NEAREST) most similar names and their Dice similarities. Known terms move to the front."""
    for query in range(len(query_offsets) - 1):
        asked = query_terms[query_offsets[query] : query_offsets[query + 1]]
        total, known, count, rarest, second = 0.0, 0.0, 0, -1, -1
        for term in asked:
            total += weight[term] if term >= 0 else _UNKNOWN_WEIGHT
            if term >= 0:
                asked[count], count, known = term, count + 1, known + weight[term]
                if rarest < 0 or weight[term] > weight[rarest]:
                    rarest, second = term, rarest
                elif second < 0 or weight[term] > weight[second]:
                    second = term
        if second < 0:
            continue
        for term, done in ((rarest, -1), (second, rarest)):
            some = postings[posting_offsets[term] : posting_offsets[term + 1]]
            is_in_reach = 2 * known > (similarity[query, NEAREST - 1] - _ROUNDING) * (total + known)
            if len(some) <= _MOST_COMPARED and is_in_reach:
                _compare(asked[:count], total, some, done, names, weight, nearest[query], similarity[query])
            known -= weight[term]


class FuzzyIndex:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.terms = HashTable(arrays, "fuzzy")

    @cached_property
    def _names(self) -> _Names:
        index, count = self.terms, len(self.terms["name_offsets"]) - 1
        names = _Names(
            index["name_offsets"], index["name_terms"], np.zeros(count, np.float32), np.zeros(count, np.uint32)
        )
        _sum_up(names, index["weight"])
        return names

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
        nearest, similarity = np.full((len(queries), NEAREST), -1), np.full((len(queries), NEAREST), MIN_SIMILARITY)
        _nearest(
            offsets_of(query, len(queries)), index.find(hashes), self._names, index["weight"],
            index["posting_offsets"], index["postings"], nearest, similarity,
        )  # fmt: skip
        found = nearest >= 0
        return found.nonzero()[0], index["rows"][nearest[found]], similarity[found]
