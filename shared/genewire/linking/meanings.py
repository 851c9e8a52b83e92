"""What each name may mean. A meaning is a name and a lead: a gene that stands for itself and its orthologs."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.species import HUMAN, PRESUMED_NAMES_OF
from genewire.linking.forms import Forms, find_names
from genewire.linking.senses import Route, Thesaurus
from genewire.mentions.organisms import Organisms, local_species
from genewire.mentions.reading import Reading
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Rows, among, members, offsets_of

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


@in_place
def _take_the_best(
    meaning: Array, is_partners: Array, is_human: Array, is_local: Array, fit: Array, annotated: Array, linked: Array,
    best: Support,
) -> None:  # fmt: skip
    """The arrays have a row for each sense that is heard, and `best` one for each meaning."""
    for sense, at in enumerate(meaning):
        best.local_fit[at] = max(best.local_fit[at], fit[sense] * is_local[sense])
        if is_partners[sense]:
            best.partners_fit[at] = max(best.partners_fit[at], fit[sense])
            best.partners_human_fit[at] = max(best.partners_human_fit[at], fit[sense] * is_human[sense])
            best.partners_usage[at] = max(best.partners_usage[at], annotated[sense] + linked[sense])
        else:
            best.fit[at] = max(best.fit[at], fit[sense])
            best.human_fit[at] = max(best.human_fit[at], fit[sense] * is_human[sense])
            best.annotated[at] = max(best.annotated[at], annotated[sense])
            best.linked[at] = max(best.linked[at], linked[sense])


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
        self.reading, self.lexicon, self.forms, self.organisms = reading, thesaurus.lexicon, forms, organisms
        self.local: Flags = local_species(self.lexicon.species, organisms, tax_ids)
        lists = chosen is None and Route.LISTS in thesaurus.routes
        self.names = find_names(reading, self.lexicon, forms, thesaurus.long_forms, lists=lists)
        self.strings, self.senses = thesaurus.look_up(self.names.texts)
        name, lead, support = self._gathered(chosen)
        promise = support.promise
        preference = promise + _FOR_LOCAL_FIT * support.local_fit
        if chosen is not None:
            preference += _SURE * (lead == self.lexicon.lead[chosen[name]])
        kept = likeliest(name, preference)

        self.name: Rows = name[kept]
        self.lead: Rows = lead[kept]
        self.support = Support._make([column[kept] for column in support])
        self.promise: Floats = promise[kept]
        self.string: Rows = self.names.string[self.name]
        self.form: Rows = self.names.form[self.name]
        self.article: Rows = forms.article[self.form]
        self.best_mention: Floats = forms.mentions.max(forms.spans.own)[self.form]
        self.rivals = Groups(self.name)
        """The meanings of one name."""
        self.allies = Groups(pair_keys(self.article, self.lead))
        """The meanings of one article that have one lead."""
        self.overlaps = self.lexicon.descriptions.in_articles(reading.tokens, self.article, self.lead)
        self.long_forms_words: Floats = self._long_forms_words()
        """The weight of the words that a short form's long form shares with the gene's names; -1 for other names."""

    def _gathered(self, chosen: Rows | None) -> tuple[Array, Array, Support]:
        """Other species than human and rodents have a say only in articles that point to them."""
        names, senses, lexicon = self.names, self.senses, self.lexicon
        offsets = offsets_of(senses.string, len(names.texts))
        source, sense = members(offsets, np.concatenate((names.string, names.partner)))
        is_partners, name = np.divmod(source, max(len(names.string), 1))
        gene = senses.gene[sense]
        taxon = lexicon.tax_id[gene]
        is_local = self.local[self.forms.article[names.form[name]], lexicon.species_column(gene)]
        is_heard = is_local | among(taxon, PRESUMED_NAMES_OF) | (not lexicon.has_human_genes)
        if chosen is not None:
            is_heard |= gene == chosen[name]
        (heard,) = is_heard.nonzero()
        name, sense, lead = name[heard], sense[heard], lexicon.lead[gene[heard]].astype(np.int64)
        meanings = Groups(pair_keys(name, lead))
        name, lead = name[meanings.first], lead[meanings.first]
        support = Support._make([np.zeros(len(name)) for _ in Support._fields])
        support.partners_fit[names.partner[name] < 0] = -1
        support.fame[:] = np.log2(1 + lexicon.citations[lead])
        _take_the_best(
            meanings.of_row, is_partners[heard], taxon[heard] == HUMAN, is_local[heard], senses.fit[sense],
            senses.annotated[sense], senses.linked[sense], support,
        )  # fmt: skip
        return name, lead, support

    def _long_forms_words(self) -> Array:
        found, definition = self.reading.abbreviations, self.names.definition[self.name]
        words = np.full(len(definition), -1, np.float32)
        if len(rows := (definition >= 0).nonzero()[0]):
            first, last, lead = found.long_first[definition[rows]], found.long_last[definition[rows]], self.lead[rows]
            shared = self.lexicon.descriptions.overlaps(self.reading.tokens, first, last, lead).any_name
            has_full_names = among(self.lexicon.tax_id[lead], PRESUMED_NAMES_OF) | (self.support.local_fit[rows] == 0)
            words[rows] = np.where(has_full_names | (shared > 0), shared, -1)
        return words


def likeliest(name: Rows, promise: Floats) -> Array:
    """The rows of each name's few most promising meanings, in order. `name` is sorted."""
    is_kept = np.ones(len(name), bool)
    is_crowded_out = name[MOST_RIVALS:] == name[:-MOST_RIVALS]
    if np.count_nonzero(is_crowded_out):
        is_kept[np.lexsort((-promise, name))[MOST_RIVALS:][is_crowded_out]] = False
    return is_kept.nonzero()[0]
