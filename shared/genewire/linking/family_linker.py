"""Decides which spans name a family or a complex, and makes those families' assignments."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import ASSIGNMENT, LINK, Annotations, Table
from genewire.lexicon.famplex import TRUSTED, Family, name_words
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.species import HUMAN
from genewire.mentions.organisms import Organisms
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.hashing import HashTable
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Floats, Groups, Hashes, Rows, take
from genewire.text.keys import SpanKeys

SPELLINGS = "spellings"
_SUBJECT_IN_TITLE = 0.7
_UNSEEN_MENTIONS = 2
"""Added to an article's mentions, so that a family which it names once and alone is not yet its subject."""


class Recognised(NamedTuple):
    """One row per span."""

    family: Rows
    trust: Floats

    def at(self, rows: Array) -> "Recognised":
        return Recognised(self.family[rows], self.trust[rows])


def cased_keys(keys: SpanKeys) -> Array:
    """For spellings that count in one letter case only. They are inverted, so that none is also a caseless key."""
    return ~keys.cased


def _is_official(reading: Reading, lexicon: Lexicon, organisms: Organisms, first: Rows, keys: Hashes) -> Array:
    """Whether each span is the official name of a gene of a species that its article points to: a fly's Notch."""
    span, entry = lexicon.entries(lexicon.names.find(keys))
    gene = lexicon.entry_gene[entry]
    present = organisms.evidence[reading.tokens.text_of(first)[span], lexicon.species_column(gene)] > 0
    official = present & (lexicon.entry_kind[entry] >= Kind.FULL_NAME.value) & (lexicon.tax_id[gene] != HUMAN)
    return np.bincount(span[official], minlength=len(keys)) > 0


class FamilyLinker:
    def __init__(self, families: Sequence[Family], arrays: Mapping[str, Array]) -> None:
        self.families = families
        self._spellings = HashTable(arrays, SPELLINGS)
        self._numbers = np.array([family.concept.number for family in families], np.int64)
        self._ranks = self._numbers.argsort().argsort()

    def recognise(
        self, reading: Reading, lexicon: Lexicon, organisms: Organisms, spans: Spans, kindred: Flags
    ) -> Recognised:
        """A gene's own name, such as TNF, is a family's only where the CRF rules the gene out, as `kindred` says."""
        keys = reading.keys(spans.first, spans.last)
        row = self._rows(keys)
        found = Recognised(take(self._spellings["family"], row, -1), np.zeros(len(row), np.float32))
        if not len(listed := (row >= 0).nonzero()[0]):
            return found
        found.trust[listed] = self._spellings["trust"][row[listed]]
        if len(doubtful := listed[~kindred[listed]]):
            is_official = _is_official(reading, lexicon, organisms, spans.first[doubtful], keys.key[doubtful])
            found.family[doubtful[np.logical_or(self._spellings["owned"][row[doubtful]], is_official)]] = -1
        self._follow_definitions(reading, spans, found)
        found.family[found.trust < TRUSTED] = -1
        return found

    def _rows(self, keys: SpanKeys) -> Array:
        """Letter case comes first, since it tells p-ERK from PERK."""
        cased = self._spellings.find(cased_keys(keys))
        return np.where(cased >= 0, cased, self._spellings.find(keys.key))

    def _follow_definitions(self, reading: Reading, spans: Spans, found: Recognised) -> None:
        """A short form is a family's only if most words of its long form are that family's, and so is the long form.

        "Superoxide dismutase (SOD)" is the family twice, but "cyclooxygenase (COX)" is not cytochrome c oxidase.
        """
        defined = reading.abbreviations
        definition = defined.with_short_form(spans.first, spans.last)
        short = ((definition >= 0) & (found.family >= 0)).nonzero()[0]
        if not len(short):
            return
        uses = Groups(definition[short])
        used, family = definition[short[uses.first]], found.family[short[uses.first]]
        long_forms = map(name_words, reading.strings(defined.long_first[used], defined.long_last[used]))
        fits = np.array(
            [
                2 * len(words & self.families[at].words) >= len(words)
                for words, at in zip(long_forms, family.tolist(), strict=True)
            ]
        )
        found.trust[short] = fits[uses.of_row]
        family_of_definition = np.full(len(defined.long_last), -1)
        family_of_definition[used[fits]] = family[fits]
        ending = defined.with_long_form(spans.last)
        of_long_form = take(family_of_definition, ending, -1)
        long = (of_long_form >= 0) & (spans.first >= take(defined.long_first, ending))
        found.family[long], found.trust[long] = of_long_form[long], 1

    def stand_ins(self, found: Recognised) -> list[str]:
        """For each span, the symbol of its family's best-known member, or nothing."""
        return [self.families[at].stand_in if at >= 0 else "" for at in found.family.tolist()]

    def annotations(self, mentions: Table, found: Recognised, in_title: Flags, all_articles: Rows) -> Annotations:
        """Each of `mentions` names a family. `all_articles` has the article of every gene's and family's mention."""
        numbers = self._numbers[found.family]
        pairs = Groups(pair_keys(mentions["article"], self._ranks[found.family]))
        assignments = np.zeros(len(pairs), ASSIGNMENT)
        assignments["article"], assignments["concept"] = mentions["article"][pairs.first], numbers[pairs.first]
        assignments["mentions"], assignments["ep"] = pairs.size(), np.nan
        assignments["confidence"] = pairs.max(mentions["probability"] * found.trust)
        share = pairs.size() / (np.bincount(all_articles)[assignments["article"]] + _UNSEEN_MENTIONS)
        prominence = np.maximum(share, _SUBJECT_IN_TITLE * (pairs.sum(in_title) > 0))
        assignments["subject"] = prominence * assignments["confidence"]
        links = np.empty(len(mentions), LINK)
        links["mention"], links["concept"] = np.arange(len(mentions)), numbers
        concepts = {self._numbers.item(at): self.families[at].concept for at in set(found.family.tolist())}
        return Annotations(mentions, links, assignments, concepts)
