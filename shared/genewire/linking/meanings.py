"""What each name may mean. A meaning is a name and a lead: a gene that stands for itself and its orthologs."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.species import HUMAN, PRESUMED_NAMES_OF
from genewire.linking.forms import Forms, find_names
from genewire.linking.senses import Route, Thesaurus
from genewire.mentions.organisms import Organisms, local_species
from genewire.mentions.reading import Reading
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Rows, among, members, offsets_of, take

MOST_RIVALS = 5
_SURE = 1000
"""More promise than any evidence gives."""
_FOR_LOCAL_FIT = 2


class Support(NamedTuple):
    """The best of the senses behind each meaning: the name's own, and those of its long or short form."""

    fit: Floats
    human_fit: Floats
    local_fit: Floats
    """Of either form, to the genes of the species that the article points to."""
    partners_fit: Floats
    """-1 for a name that has no partner."""
    partners_human_fit: Floats
    annotated: Floats
    linked: Floats
    partners_usage: Floats
    fame: Floats
    """The base-2 logarithm of the lead's citations."""

    @property
    def promise(self) -> Array:
        """A rough score, by which a name keeps its likeliest few meanings."""
        return np.asarray(self.fit + self.partners_fit + self.fame / 3 + 3 * np.log1p(self.annotated + self.linked))


class Meanings:
    """One row per meaning, by name. A form with a `chosen` gene is one name, and is sure to keep that meaning."""

    def __init__(
        self,
        reading: Reading,
        thesaurus: Thesaurus,
        forms: Forms,
        organisms: Organisms,
        tax_ids: tuple[int, ...] = (),
        chosen: Rows | None = None,
    ) -> None:
        self.organisms, local = organisms, local_species(thesaurus.lexicon.species, organisms, tax_ids)
        self.reading, self.lexicon, self.forms = reading, thesaurus.lexicon, forms
        lists = chosen is None and Route.LISTS in thesaurus.routes
        self.names = find_names(reading, self.lexicon, forms, thesaurus.long_forms, lists=lists)
        self.strings, self.senses = thesaurus.look_up(self.names.texts)
        name, lead, support = self._gathered(local, chosen)
        promise = support.promise
        is_chosen = False if chosen is None else lead == self.lexicon.lead[chosen[name]]
        kept = likeliest(name, promise + _FOR_LOCAL_FIT * support.local_fit + _SURE * is_chosen)

        self.name: Rows = name[kept]
        self.lead: Rows = lead[kept]
        self.support = Support(*(column[kept] for column in support))
        self.promise: Floats = promise[kept]
        self.string: Rows = self.names.string[self.name]
        self.form: Rows = self.names.form[self.name]
        self.article: Rows = forms.article[self.form]
        self.rivals = Groups(self.name)
        """The meanings of one name."""
        self.allies = Groups(pair_keys(self.article, self.lead))
        """The meanings of one article that have one lead."""
        self.overlaps = self.lexicon.descriptions.in_articles(reading.tokens, self.article, self.lead)
        self.long_forms_words: Floats = self._long_forms_words()
        """The weight of the words that a short form's long form shares with the gene's names; -1 for other names."""

    def _gathered(self, local: Flags, chosen: Rows | None) -> tuple[Array, Array, Support]:
        """Other species than human and rodents have a say only in articles that point to them."""
        names, senses, lexicon = self.names, self.senses, self.lexicon
        offsets = offsets_of(senses.string, len(names.texts))
        source, sense = members(offsets, np.concatenate((names.string, names.partner)))
        is_partners, name = np.divmod(source, max(len(names.string), 1))
        gene = senses.gene[sense]
        is_local = local[self.forms.article[names.form[name]], lexicon.species_column(gene)]
        heard = is_local | among(lexicon.tax_id[gene], PRESUMED_NAMES_OF) | (HUMAN not in lexicon.species)
        if chosen is not None:
            heard |= gene == chosen[name]
        name, sense, gene = name[heard], sense[heard], gene[heard]
        is_partners, is_local = is_partners[heard], is_local[heard]
        meanings = Groups(pair_keys(name, lexicon.lead[gene]))
        name, lead = name[meanings.first], lexicon.lead[gene[meanings.first]]
        is_own, is_human = 1 - is_partners, lexicon.tax_id[gene] == HUMAN
        own_fit, partners_fit = senses.fit[sense] * is_own, senses.fit[sense] * is_partners
        annotated, linked = senses.annotated[sense], senses.linked[sense]
        support = Support(
            fit=meanings.max(own_fit),
            human_fit=meanings.max(own_fit * is_human),
            local_fit=meanings.max(senses.fit[sense] * is_local),
            partners_fit=np.where(names.partner[name] >= 0, meanings.max(partners_fit), -1),
            partners_human_fit=meanings.max(partners_fit * is_human),
            annotated=meanings.max(annotated * is_own),
            linked=meanings.max(linked * is_own),
            partners_usage=meanings.max((annotated + linked) * is_partners),
            fame=np.log2(1 + lexicon.citations[lead]),
        )
        return name, lead, support

    def _long_forms_words(self) -> Array:
        found, definition = self.reading.abbreviations, self.names.definition[self.name]
        first, last = take(found.long_first, definition), take(found.long_last, definition)
        shared = self.lexicon.descriptions.overlaps(self.reading.tokens, first, last, self.lead).any_name
        has_full_names = among(self.lexicon.tax_id[self.lead], PRESUMED_NAMES_OF) | (self.support.local_fit == 0)
        return np.where((definition >= 0) & (has_full_names | (shared > 0)), shared, -1)


def likeliest(name: Rows, promise: Floats) -> Array:
    """The rows of each name's few most promising meanings, in order. `name` is sorted."""
    order = np.lexsort((-promise, name))
    rank = np.arange(len(name)) - name.searchsorted(name)
    return np.sort(order[rank < MOST_RIVALS])
