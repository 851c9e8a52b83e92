"""The rules that withhold a link, where the corpora are too lenient or too small to teach it."""

import numpy as np

from genewire.lexicon.families import Families
from genewire.lexicon.name_index import Kind
from genewire.lexicon.variants import Variant
from genewire.linking.foreign_genes import is_alias_among_foreigners, is_spelt_as_bacterial
from genewire.linking.link_features import best_mention, english
from genewire.linking.meanings import Meanings
from genewire.linking.senses import fit_of
from genewire.numeric.hashing import BASE
from genewire.numeric.ragged import Array, Flags
from genewire.text.keys import HAS_UPPER

_OFFICIAL = fit_of(Variant.EXACT, Kind.FULL_NAME)
_SYMBOL = fit_of(Variant.EXACT, Kind.SYMBOL)
_MAJORITY = 0.5
_LONG_LIST = 4
_RECEPTOR = np.uint64(ord("r"))


def is_lesser_member(meanings: Meanings) -> Array:
    """A family's name is linked only to a member with more than half of their citations: "PI3K" is not PIK3CB.

    A member counts only if the bare name may mean it too: IFN-β2 is IL6, but IFN-β never is. Official names are
    exempt, and so is a name whose long or short form is numbered and has no family.
    """
    lexicon, strings, senses, support = meanings.lexicon, meanings.strings, meanings.senses, meanings.support
    families = Families.of(lexicon, strings.key, strings.numbered)
    if not np.count_nonzero(families.members >= 0):
        return np.zeros(len(meanings.name), bool)
    families = families.only(senses.string, lexicon.lead[senses.gene])
    own, partner = meanings.string, meanings.names.partner[meanings.name]
    other = np.where(partner >= 0, partner, own)
    own_share, other_share = families.shares(own, meanings.lead), families.shares(other, meanings.lead)
    is_lesser: Flags = np.minimum(own_share, other_share) <= _MAJORITY
    if np.count_nonzero(is_lesser):
        official = np.maximum(np.maximum(support.human_fit, support.partners_human_fit), support.local_fit) >= _OFFICIAL
        specific = (strings.numbered[own] & (own_share == 1)) | (strings.numbered[other] & (other_share == 1))
        is_lesser &= ~(official | specific)
    return is_lesser


def is_defined_otherwise(meanings: Meanings) -> Array:
    """A short form is not linked to a gene if its long form has no word of that gene's names: AR, allergic rhinitis.

    One that ends in a digit is exempt, for "inflammatory cytokines (IL-6)" only looks like a definition.
    """
    unrelated = (meanings.long_forms_words == 0) & (meanings.support.partners_fit == 0)
    return np.asarray(unrelated & ~meanings.strings.numbered[meanings.string])


def is_its_receptor(meanings: Meanings) -> Array:
    """A name that another gene lists is not the gene whose symbol adds an R to it: GLP-1 is not GLP1R."""
    lexicon, support = meanings.lexicon, meanings.support
    receptor = lexicon.names.find(meanings.strings.key[meanings.string] * BASE + _RECEPTOR)
    is_receptor = lexicon.is_symbol(receptor)
    if len(rows := is_receptor.nonzero()[0]):
        has_ligand = meanings.rivals.rival(support.human_fit, 0) >= Variant.EXACT.value
        is_receptor[rows] = lexicon.most_cited(receptor[rows]) == meanings.lead[rows]
        is_receptor &= has_ligand & (support.human_fit < _OFFICIAL)
    return is_receptor


def is_in_a_false_list(meanings: Meanings) -> Array:
    """What only looks like a range has few members that are genes' names: the cell line Hepa1-6 is not HEPA1."""
    forms = len(meanings.forms)
    if len(meanings.names.form) == forms:
        return np.zeros(len(meanings.name), bool)
    named = meanings.rivals.first[meanings.rivals.max(meanings.support.fit) >= Variant.FIRST_MEMBER.value]
    members = np.bincount(meanings.names.form, minlength=forms)
    is_false = (members >= _LONG_LIST) & (np.bincount(meanings.form[named], minlength=forms) < _MAJORITY * members)
    return np.asarray(is_false[meanings.form])


def is_plain_english(meanings: Meanings) -> Array:
    """An English word in lower case that is unlikely to be a mention is no human gene's symbol: rats that ran."""
    is_word = english(meanings) & (meanings.strings.traits[meanings.string] & HAS_UPPER == 0)
    if not np.count_nonzero(is_word):
        return np.asarray(is_word)
    is_symbol = meanings.support.human_fit == _SYMBOL
    return np.asarray(is_word & is_symbol & (best_mention(meanings) < _MAJORITY))


RULES = (
    is_lesser_member,
    is_defined_otherwise,
    is_its_receptor,
    is_in_a_false_list,
    is_plain_english,
    is_spelt_as_bacterial,
    is_alias_among_foreigners,
)
