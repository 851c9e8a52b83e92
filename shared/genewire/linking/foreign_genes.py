"""The rules that keep the genes of microbes and plants outside the lexicon from being taken for ones in it."""

import re

import numpy as np

from genewire.lexicon.name_index import Kind
from genewire.lexicon.variants import Variant
from genewire.linking.meanings import Meanings
from genewire.linking.senses import fit_of
from genewire.mentions.organisms import OUTSIDE
from genewire.numeric.ragged import Array

_BACTERIAL_SYMBOL = re.compile(r"[a-z]{3}[A-Z]\d?")
_OFFICIAL = fit_of(Variant.REPHRASED, Kind.FULL_NAME)
_USUAL = 3
"""The training articles from which a name is in use for a gene."""
_WELL_KNOWN = 7


def _is_official(fit: Array) -> Array:
    return np.asarray((fit >= _OFFICIAL) & (fit % 1 >= _OFFICIAL % 1))


def is_spelt_as_bacterial(meanings: Meanings) -> Array:
    """Bacteria's and organelles' genes are written as cagA and matK are. But apoE and rhoA are in use for ours."""
    support = meanings.support
    is_bacterial = np.array([bool(_BACTERIAL_SYMBOL.fullmatch(text)) for text in meanings.names.texts], bool)
    if not np.count_nonzero(is_bacterial):
        return np.zeros(len(meanings.name), bool)
    is_in_use = support.annotated + support.linked >= _USUAL
    is_famous = _is_official(support.human_fit) & (support.fame >= _WELL_KNOWN)
    is_own = (support.local_fit > support.human_fit) | (support.partners_fit > 0)
    return np.asarray(is_bacterial[meanings.string] & ~(is_in_use | is_famous | is_own))


def is_alias_among_foreigners(meanings: Meanings) -> Array:
    """Where the title names a microbe or another organism outside the lexicon, a short alias needs support.

    In a paper on hepatitis C virus, NS3 is not KRAS.
    """
    support = meanings.support
    foreigners = meanings.organisms.in_title[:, OUTSIDE:]
    if not np.count_nonzero(foreigners):
        return np.zeros(len(meanings.name), bool)
    is_foreign = foreigners[meanings.article].any(axis=1)
    is_alias = (meanings.strings.words[meanings.string] == 1) & (support.fit >= Variant.EXACT.value)
    is_alias &= ~_is_official(support.fit) & (support.local_fit <= support.human_fit)
    is_supported = (support.annotated + support.linked > 0) | (support.partners_fit > 0)
    return np.asarray(is_foreign & is_alias & ~is_supported & (meanings.allies.own_size() == 1))
