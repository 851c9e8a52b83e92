"""Spreads each meaning over the species that its article may be about."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.species import HUMAN, MOUSE, RAT, VIRUSES
from genewire.linking.indexed_genes import are_indexed
from genewire.linking.meanings import Meanings
from genewire.linking.species_priors import Odds, SpeciesPrior, word_buckets
from genewire.linking.species_votes import species_votes
from genewire.mentions.organisms import MICROBES, OUTSIDE, Organisms
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Integers, Rows, among, positions, take

_ALL = slice(None)
_PREFIXES = {"h": HUMAN, "m": MOUSE, "r": RAT}


def announced_species(name: str) -> int:
    """The taxon that a name such as hTERT announces, else 0."""
    return _PREFIXES.get(name[:1], 0) if name[1:2].isupper() else 0


@lru_cache(maxsize=2)
def _unnamed_species(lexicon: Lexicon) -> Flags:
    """Human and mouse; all, in a lexicon that has neither."""
    usual = among(lexicon.species, (HUMAN, MOUSE))
    return np.asarray(usual | (not usual.any()))


def possible_species(lexicon: Lexicon, organisms: Organisms, local: Flags) -> Array:
    """(articles, species): the `local` ones that it points to, and those that go unnamed."""
    return np.asarray(local | (_unnamed_species(lexicon) & ~organisms.elsewhere[:, None]))


class Tally(NamedTuple):
    """Some evidence for species, as each row of a table sees it."""

    own: Floats
    others: Floats


@in_place
def _fill_tally(counts: Array, row: Array, column: Array, own: Array, others: Array) -> None:
    for kind in range(len(counts)):
        for at in range(len(row)):
            if at == 0 or row[at] != row[at - 1]:
                total = 0.0
                for species in range(counts.shape[2]):
                    total += counts[kind, row[at], species]
            own[kind, at] = counts[kind, row[at], column[at]]
            others[kind, at] = total - own[kind, at]


def _tally(counts: Array, row: Rows, column: Rows) -> Tally:
    """`counts` is (kinds of evidence, rows, columns), and the tally has the kinds as its first axis."""
    own, others = np.empty((len(counts), len(row))), np.empty((len(counts), len(row)))
    _fill_tally(counts, row, column, own, others)
    return Tally(own, others)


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
        possible = meanings.local if tax_ids else possible_species(lexicon, organisms, meanings.local)
        is_kept = possible[meanings.article[meaning], column]
        if chosen is not None:
            is_kept |= gene == chosen[meanings.form[meaning]]
        (kept,) = is_kept.nonzero()

        self.meaning: Rows = meaning[kept]
        self.gene: Rows = gene[kept]
        self.column: Rows = column[kept]
        """The species' column in `organisms`."""
        self.tax_id: Integers = lexicon.tax_id[self.gene]
        self.article: Rows = meanings.article[self.meaning]
        self.form: Rows = meanings.form[self.meaning]
        self.string: Rows = meanings.string[self.meaning]
        self.of_meaning = Groups(self.meaning)
        self.in_species = Groups(pair_keys(self.article, self.column))
        """The genes of one species in one article."""
        is_leading = meanings.rivals.margin(meanings.promise) >= 0
        self._weight = (is_leading * meanings.best_mention)[self.meaning].astype(float)
        self._total_weight = self.in_species.sum(self._weight) + 0.5

        sense = positions(pair_keys(senses.string, senses.gene), pair_keys(self.string, self.gene))
        self.fit: Floats = take(senses.fit, sense)
        """Of the name to this very gene; 0 if only an ortholog has the name."""
        self.same_case: Flags = take(senses.same_case, sense)
        self.orthologs_case: Floats = self.of_meaning.rival(self.same_case, False)
        self.names_case: Floats = self.mean_over_names(self.same_case - self.orthologs_case)

        self.indexed: Flags = are_indexed(reading.documents, lexicon, self.article, self.gene)
        """Whether the record's substances name this very gene."""

        self.viral: Flags = among(self.tax_id, VIRUSES)
        self.votes = _tally(species_votes(reading, organisms, meanings.forms), self.form, self.column)
        self.named, self.evidence, self.in_title, self.in_experiments = self._tallies()
        self.all_evidence: Floats = self.evidence.own + self.evidence.others
        self._articles, (named_prior, self._annotated_prior) = Groups(self.article), priors
        self._buckets = word_buckets(reading, organisms, self.article[self._articles.first])
        self.prior = named_prior.odds(self._buckets, self._articles.of_row, self.tax_id)

    def mean_over_names(self, values: Floats) -> Array:
        """Over the article's genes in this species that are their name's most promising, likely mentions most."""
        mean: Array = self.in_species.sum(self._weight * values) / self._total_weight
        return mean.round(3)[self.in_species.of_row]

    def annotated_prior(self, rows: Rows | slice = _ALL) -> Odds:
        return self._annotated_prior.odds(self._buckets, self._articles.of_row[rows], self.tax_id[rows])

    def _tallies(self) -> list[Tally]:
        """Only the lexicon's species count as named rivals. A virus has no rival in its host."""
        organisms = self.organisms
        counts = np.array((organisms.named, organisms.evidence, organisms.in_title, organisms.in_experiments))
        counts[:, :, MICROBES] = counts[0, :, OUTSIDE] = 0
        own, others = _tally(counts, self.article, self.column)
        if np.count_nonzero(self.viral):
            own[:, self.viral] = organisms.viruses[self.article[self.viral], self.column[self.viral]]
            others[:, self.viral] = 0
        return [Tally(own[kind], others[kind]) for kind in range(len(counts))]
