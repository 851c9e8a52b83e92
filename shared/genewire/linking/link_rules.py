"""The rules that withhold a link, where the corpora are too lenient or too small to teach it."""

import numpy as np

from genewire.lexicon.families import Families
from genewire.lexicon.name_index import Kind
from genewire.lexicon.variants import Variant
from genewire.linking.meanings import Meanings
from genewire.linking.senses import fit_of
from genewire.numeric.ragged import Array

_OFFICIAL = fit_of(Variant.EXACT, Kind.FULL_NAME)
_MAJORITY = 0.5


def is_lesser_member(meanings: Meanings) -> Array:
    """A family's name is linked only to a member with more than half of their citations: "PI3K" is not PIK3CB.

    A member counts only if the bare name may mean it too: IFN-β2 is IL6, but IFN-β never is. Official names are
    exempt, and so is a name whose long or short form is numbered and has no family.
    """
    lexicon, strings, senses, support = meanings.lexicon, meanings.strings, meanings.senses, meanings.support
    families = Families.of(lexicon, strings.key, strings.numbered).only(senses.string, lexicon.lead[senses.gene])
    partner = meanings.names.partner[meanings.name]
    both = np.array((meanings.string, np.where(partner >= 0, partner, meanings.string)))
    shares = families.shares(both.ravel(), np.concatenate((meanings.lead, meanings.lead))).reshape(both.shape)
    official = np.maximum(support.human_fit, support.partners_human_fit) >= _OFFICIAL
    specific = (strings.numbered[both] & (shares == 1)).any(axis=0)
    return np.asarray((shares.min(axis=0) <= _MAJORITY) & ~official & ~specific)


def is_defined_otherwise(meanings: Meanings) -> Array:
    """A short form is not linked to a gene if its long form has no word of that gene's names: AR, allergic rhinitis.

    One that ends in a digit is exempt, for "inflammatory cytokines (IL-6)" only looks like a definition.
    """
    unrelated = (meanings.long_forms_words == 0) & (meanings.support.partners_fit == 0)
    return np.asarray(unrelated & ~meanings.strings.numbered[meanings.string])


RULES = (is_lesser_member, is_defined_otherwise)
