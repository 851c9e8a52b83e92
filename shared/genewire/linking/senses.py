"""The genes that some strings may name, and how well each fits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.lexicon.name_index import Lexicon, case_mark
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.usage import SEEN, Usage
from genewire.lexicon.variants import Variant, variants
from genewire.numeric.ragged import Array, Groups, offsets_from, positions

_KINDS = 8


@dataclass(frozen=True)
class Senses:
    """One row per string and gene, in that order, from `string` on. The fields before it have one row per string."""

    key: Array
    traits: Array
    length: Array
    words: Array
    members: Array
    numbered: Array
    """Whether the string ends in a digit."""
    seen: Array
    """(strings, 2): the annotated and the linked articles that use the string."""
    string: Array
    gene: Array
    fit: Array
    """The closest variant that matches, then the kind of name or the fuzzy similarity; 0 for usage alone."""
    same_case: Array
    usage: Array
    """(rows, 2): the annotated and the linked articles in which the string means the gene."""


def fit_of(variant: Array | Variant, kind: Array | int = 0) -> Array:
    return np.asarray(variant + np.asarray(kind) / _KINDS)


def look_up(strings: Sequence[str], lexicon: Lexicon, usage: Usage) -> Senses:
    listed = [variants(string) for string in strings]
    offsets = offsets_from([len(some) for some in listed])
    source = np.arange(len(strings)).repeat(offsets[1:] - offsets[:-1])
    keys = name_keys([text for some in listed for text, _ in some])
    variant = np.array([variant for some in listed for _, variant in some], np.int64)
    row, exact = lexicon.names.find(keys.key), offsets[:-1]
    hit, entry = lexicon.entries(row)

    unlisted = (lexicon.fame(row[exact]) == 0).nonzero()[0]  # or listed only for genes that nobody cites
    query, similar_row, similarity = lexicon.fuzzy.search([strings[at] for at in unlisted.tolist()])
    similar, similar_entry = lexicon.entries(similar_row)

    user, used = usage.rows(keys.key[exact])
    counts, total = np.stack((usage.annotated[used], usage.linked[used]), axis=1), usage.gene_id[used] == SEEN
    seen = np.zeros((len(strings), 2))
    seen[user[total]] = counts[total]
    used_gene = positions(lexicon.gene_id, usage.gene_id[used])
    known = used_gene >= 0

    string = np.concatenate((source[hit], unlisted[query[similar]], user[known]))
    gene = np.concatenate((lexicon.entry_gene[entry], lexicon.entry_gene[similar_entry], used_gene[known]))
    # A near-perfect fuzzy match is worth more than the loosest variants.
    fuzzy_fit = Variant.FUZZY + (similarity[similar] - 0.5) * 2 * (Variant.UNPREFIXED - Variant.FUZZY)
    fit = np.concatenate((fit_of(variant[hit], lexicon.entry_kind[entry]), fuzzy_fit, np.zeros(known.sum())))
    same_case = np.zeros(len(string), bool)
    same_case[: len(hit)] = (lexicon.entry_case[entry] == case_mark(keys.cased)[hit]) & (
        variant[hit] >= Variant.SINGULAR
    )
    pairs = Groups(string << 32 | gene)
    meant = np.zeros((len(pairs), 2))
    meant[pairs.of_row[len(string) - known.sum() :]] = counts[known]
    of_string = keys.key[exact], keys.traits[exact], keys.length[exact], keys.words[exact]
    of_pair = string[pairs.first], gene[pairs.first], pairs.max(fit), pairs.max(same_case), meant
    numbered = np.array([string[-1:].isdigit() for string in strings], bool)
    return Senses(*of_string, lexicon.numbered_members(keys.key[exact]), numbered, seen, *of_pair)
