"""The genes that some strings may name, and how well each fits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Flag, auto
from itertools import chain
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon, case_mark
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.usage import SEEN, Usage
from genewire.lexicon.variants import Variant, variants
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Hashes, Integers, Rows, offsets_from, positions

_KINDS = 8


class Route(Flag):
    """The ways from a mention to a listed name, besides its own key. The ablation leaves them out in turn."""

    LISTS = auto()
    VARIANTS = auto()
    FUZZY = auto()
    ALL = LISTS | VARIANTS | FUZZY


class Strings(NamedTuple):
    """One row per string that was looked up."""

    key: Hashes
    traits: Integers
    length: Integers
    words: Integers
    numbered: Flags
    """Whether it ends in a digit."""
    annotated: Floats
    """The annotated articles that use it."""
    linked: Floats
    """The same of the articles that gene2pubmed links."""


class Senses(NamedTuple):
    """One row per string and gene, in that order."""

    string: Rows
    gene: Rows
    fit: Floats
    """The closest variant that matches, then the kind of name or the fuzzy similarity; 0 for usage alone."""
    same_case: Flags
    annotated: Floats
    """The annotated articles in which the string means the gene."""
    linked: Floats


def fit_of(variant: Array | Variant, kind: Array | int = 0) -> Array:
    return np.asarray(variant + np.asarray(kind) / _KINDS)


def fuzzy_fit(similarity: Floats) -> Array:
    """From that of the loosest variant, at a half, to above several of them for a near-perfect match."""
    return np.asarray(Variant.FUZZY.value + (similarity - 0.5) * 2 * (Variant.UNPREFIXED - Variant.FUZZY))


def _unvaried(text: str) -> Mapping[str, Variant]:
    return {text: Variant.EXACT}


def _unused(string: Rows, gene: Rows, fit: Floats, same_case: Flags) -> Senses:
    never = np.zeros(len(string))
    return Senses(string, gene, fit, same_case, annotated=never, linked=never)


def _merged(*parts: Senses) -> Senses:
    found = Senses(*map(np.concatenate, zip(*parts, strict=True)))
    pairs = Groups(pair_keys(found.string, found.gene))
    return Senses(
        string=found.string[pairs.first],
        gene=found.gene[pairs.first],
        fit=pairs.max(found.fit),
        same_case=pairs.sum(found.same_case) > 0,
        annotated=pairs.sum(found.annotated),
        linked=pairs.sum(found.linked),
    )


@dataclass(frozen=True)
class Thesaurus:
    """A lexicon, with what the training articles mean by its names."""

    lexicon: Lexicon
    usage: Usage
    routes: Route = Route.ALL
    long_forms: Mapping[int, str] = field(default_factory=dict)
    """By cased key, the customary long forms of short forms."""

    def look_up(self, texts: Sequence[str]) -> tuple[Strings, Senses]:
        lexicon, usage = self.lexicon, self.usage
        rewritten = list(map(variants if Route.VARIANTS in self.routes else _unvaried, texts))
        offsets = offsets_from(list(map(len, rewritten)))
        exact = offsets[:-1]
        keys = name_keys(list(chain.from_iterable(rewritten)))
        variant = np.fromiter(chain.from_iterable([some.values() for some in rewritten]), np.int64, offsets[-1])
        name, exact_key = lexicon.names.find(keys.key), keys.key[exact]

        spelling, entry = lexicon.entries(name)
        same_case = lexicon.entry_case[entry] == case_mark(keys.cased)[spelling]
        by_name = _unused(
            string=offsets.searchsorted(spelling, "right") - 1,
            gene=lexicon.entry_gene[entry],
            fit=fit_of(variant[spelling], lexicon.entry_kind[entry]),
            same_case=same_case & (variant >= Variant.SINGULAR.value)[spelling],
        )
        obscure = (lexicon.fame(name[exact]) == 0).nonzero()[0]
        by_terms = self._similar(texts, obscure) if len(obscure) and Route.FUZZY in self.routes else []

        string, used = usage.rows(exact_key)
        is_total = usage.gene_id[used] == SEEN
        strings = Strings(
            key=exact_key,
            traits=keys.traits[exact],
            length=keys.length[exact],
            words=keys.words[exact],
            numbered=np.array([text[-1:].isdigit() for text in texts], bool),
            annotated=np.bincount(string, usage.annotated[used] * is_total, len(texts)).astype(float),
            linked=np.bincount(string, usage.linked[used] * is_total, len(texts)).astype(float),
        )
        return strings, _merged(by_name, *by_terms, self._used(string, used))

    def _similar(self, texts: Sequence[str], obscure: Rows) -> list[Senses]:
        """Long names like the strings that are not listed, or only for genes that nobody cites."""
        query, name, similarity = self.lexicon.fuzzy.search([texts[at] for at in obscure.tolist()])
        if not len(name):
            return []
        hit, entry = self.lexicon.entries(name)
        gene = self.lexicon.entry_gene[entry]
        return [_unused(obscure[query[hit]], gene, fuzzy_fit(similarity[hit]), np.zeros(len(hit), bool))]

    def _used(self, string: Rows, used: Rows) -> Senses:
        gene = positions(self.lexicon.gene_id, self.usage.gene_id[used])
        (known,) = (gene >= 0).nonzero()
        string, used, gene = string[known], used[known], gene[known]
        no_fit, no_case = np.zeros(len(gene)), np.zeros(len(gene), bool)
        return Senses(string, gene, no_fit, no_case, self.usage.annotated[used], self.usage.linked[used])
