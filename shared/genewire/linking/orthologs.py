"""Spreads each meaning over the species that its article may be about."""

import numpy as np

from genewire.lexicon.species import HUMAN, MOUSE, RAT, VIRUSES
from genewire.linking.indexed_genes import indexed_genes
from genewire.linking.meanings import Meanings
from genewire.linking.species_priors import SpeciesPrior, word_buckets
from genewire.linking.species_votes import species_votes
from genewire.mentions.organisms import MICROBES, OUTSIDE, Organisms, local_species
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows, among, positions, take

_PREFIXES = {"h": HUMAN, "m": MOUSE, "r": RAT}


def announced_species(name: str) -> int:
    """The taxon that a name such as hTERT announces, else 0."""
    return _PREFIXES.get(name[:1], 0) if name[1:2].isupper() else 0


def possible_species(species: Array, organisms: Organisms, tax_ids: tuple[int, ...] = ()) -> Array:
    """(articles, species): those asked for; else those that it points to, and human and mouse, which go unnamed."""
    local = local_species(species, organisms, tax_ids)
    if tax_ids:
        return local
    usual = (species == HUMAN) | (species == MOUSE)
    presumed = (usual | (not usual.any())) & ~organisms.elsewhere[:, None]
    return np.asarray(local | presumed)


class Tally:
    """Some evidence for species, as each row of a table sees it."""

    def __init__(self, counts: Array, row: Rows, column: Rows) -> None:
        """`counts` ends in the axes of `row` and `column`."""
        self.own: Floats = counts[..., row, column]
        self.others: Floats = counts.sum(axis=-1)[..., row] - self.own

    def of_guests(self, is_guest: Flags, counts: Floats) -> "Tally":
        """A virus has no rival in its host."""
        self.own, self.others = np.where(is_guest, counts, self.own), self.others * ~is_guest
        return self


class Orthologs:
    """One row per meaning and gene. `chosen` has a gene for each form, which is kept whatever its species."""

    def __init__(
        self,
        meanings: Meanings,
        organisms: Organisms,
        priors: tuple[SpeciesPrior, SpeciesPrior],
        tax_ids: tuple[int, ...],
        chosen: Rows | None,
    ) -> None:
        self.meanings, self.organisms, self.wanted = meanings, organisms, tax_ids
        lexicon, senses, reading = meanings.lexicon, meanings.senses, meanings.reading
        meaning, gene = lexicon.led_by(meanings.lead)
        column = lexicon.species_column(gene)
        kept = possible_species(lexicon.species, organisms, tax_ids)[meanings.article[meaning], column]
        if chosen is not None:
            kept = kept | (gene == chosen[meanings.form[meaning]])

        self.meaning: Rows = meaning[kept]
        self.gene: Rows = gene[kept]
        self.column: Rows = column[kept]
        """The species' column in `organisms`."""
        self.tax_id: Integers = lexicon.tax_id[self.gene]
        self.article: Rows = meanings.article[self.meaning]
        self.form: Rows = meanings.form[self.meaning]
        self.string: Rows = meanings.string[self.meaning]
        self.of_meaning = Groups(self.meaning)

        sense = positions(pair_keys(senses.string, senses.gene), pair_keys(self.string, self.gene))
        self.fit: Floats = take(senses.fit, sense)
        """Of the name to this very gene; 0 if only an ortholog has the name."""
        self.same_case: Flags = take(senses.same_case, sense)

        named = indexed_genes(reading.documents, lexicon)
        self.indexed: Flags = among(pair_keys(self.article, self.gene), pair_keys(named.article, named.gene))
        """Whether the record's substances name this very gene."""

        self.viral: Flags = among(self.tax_id, VIRUSES)
        self.votes = Tally(species_votes(reading, organisms, meanings.forms), self.form, self.column)
        self.evidence = self._tally(organisms.evidence[:, :MICROBES])
        self.all_evidence: Floats = self.evidence.own + self.evidence.others
        self.named = self._tally(organisms.named[:, :OUTSIDE])
        self.in_title = self._tally(organisms.in_title[:, :MICROBES])
        self.in_experiments = self._tally(organisms.in_experiments[:, :MICROBES])
        articles = Groups(self.article)
        buckets = word_buckets(reading, organisms, self.article[articles.first])
        self.prior, self.annotated_prior = (prior.odds(buckets, articles.of_row, self.tax_id) for prior in priors)

    def _tally(self, counts: Array) -> Tally:
        viruses = self.organisms.viruses[self.article, self.column]
        return Tally(counts, self.article, self.column).of_guests(self.viral, viruses)
