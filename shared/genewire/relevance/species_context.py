"""What a long text says of the species of each gene that it is linked to."""

import re

import numpy as np

from genewire.documents.annotations import Table
from genewire.lexicon.species import HUMAN, MOUSE, PRESUMED_NAMES_OF, RAT, tax_id
from genewire.mentions.named_organisms import NamedOrganisms
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Integers, Rows
from genewire.text.windows import Windows

_NEAR = 120
"""Characters, or about a sentence."""
_ANNOUNCING = {tax_id("Arabidopsis"): re.compile(r"A[tT][1-5A-Z].+")}
_IN_CAPITALS, _CAPITALISED = re.compile(r"[A-Z]{2}[A-Z0-9]+"), re.compile(r"[A-Z][a-z]+[0-9][a-z0-9]*")
_MISSPELT = {HUMAN: _CAPITALISED, MOUSE: _IN_CAPITALS, RAT: _IN_CAPITALS}
"""Humans' symbols are written as PAX6 is, and rodents' as Pax6."""


class SpeciesContext:
    """One row per link. `mentions` are in their windows, and `taxon` is the species of the linked gene, or 0."""

    def __init__(self, organisms: NamedOrganisms, windows: Windows, mentions: Table, taxon: Integers) -> None:
        spans = mentions[["article", "start", "end"]].tolist()
        names = [windows.texts[window][start:end] for window, start, end in spans]
        self.is_spelt_otherwise: Flags = _fits(_MISSPELT, names, taxon)

        window = mentions["article"]
        own_nearby = _nearby(
            mentions, pair_keys(window, taxon), organisms, pair_keys(organisms.window, organisms.tax_id)
        )
        self.is_named_nearby: Flags = (own_nearby > 0) | _fits(_ANNOUNCING, names, taxon)
        self.has_rival_nearby: Flags = (
            _nearby(mentions, window, organisms, organisms.window) > 0
        ) & ~self.is_named_nearby

        document, naming = windows.document[window], windows.document[organisms.window]
        own = _count(pair_keys(naming, organisms.tax_id), pair_keys(document, taxon))
        self.share: Floats = (own + 1) / (_count(naming, document) + 2)
        """Of the organisms that the article names, the gene's species. With none named, it is a half."""

        in_citation = windows.opening[organisms.window] == organisms.window
        is_outside = in_citation & organisms.is_outside
        outside = np.where(
            np.isin(taxon, PRESUMED_NAMES_OF),
            _count(naming[is_outside & organisms.is_telling], document),
            _count(naming[is_outside], document),
        )
        self.outside_share: Floats = outside / (_count(naming[in_citation], document) + 1)
        """Of those that the title and abstract name, the ones that the lexicon lacks and that the gene may be of."""


def _fits(patterns: dict[int, re.Pattern[str]], names: list[str], taxon: Integers) -> Flags:
    pairs = zip(names, taxon.tolist(), strict=True)
    return np.array([species in patterns and bool(patterns[species].fullmatch(name)) for name, species in pairs], bool)


def _nearby(mentions: Table, own_group: Rows, organisms: NamedOrganisms, their_group: Rows) -> Array:
    """For each mention, how many organisms of its group are named near it. A group lies within one window."""
    ranks = np.unique(np.concatenate((own_group, their_group)), return_inverse=True)[1]
    own, theirs = np.split(ranks, [len(own_group)])
    earliest, latest = (mentions["start"] - _NEAR).clip(0), mentions["end"] + _NEAR
    return _count_between(pair_keys(theirs, organisms.start), pair_keys(own, earliest), pair_keys(own, latest))


def _count(values: Array, wanted: Array) -> Array:
    return _count_between(values, wanted, wanted)


def _count_between(values: Array, least: Array, most: Array) -> Array:
    ordered = np.sort(values)
    return np.asarray(ordered.searchsorted(most, "right") - ordered.searchsorted(least))
