"""From the spans of diseases and chemicals to their names, and from each name to the concepts that it may mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.mesh_concepts import ESTABLISHED, MeshConcepts, Senses, Standing
from genewire.lexicon.mesh_entries import Source
from genewire.lexicon.mesh_habits import Habits, habit_keys
from genewire.lexicon.mesh_key_index import KeyIndex
from genewire.lexicon.mesh_keys import spelling_key
from genewire.lexicon.mesh_subtypes import NO_CONCEPT, Subtypes
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.linking.mesh_lookups import (
    Lookups,
    Route,
    Unlisted,
    partial_lookups,
    resembles,
    whole_keys,
    whole_lookups,
)
from genewire.mentions.reading import Reading
from genewire.mentions.spans import Spans
from genewire.numeric.hashing import combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import (
    Array,
    Flags,
    Floats,
    Groups,
    Integers,
    Rows,
    among,
    members,
    offsets_from,
    positions,
    take,
)

_VAGUE = "MESH:D004194", "MESH:D013577"
"""Disease and Syndrome, which are never worth guessing."""
_WORTH_GUESSING = 0.2
"""A name with no likelier span is only looked up whole."""
_ROUTES = len(Route)
_TRUST_IN_SOURCE = np.array([0, 0.5, 0.6, 0.8, 0.85])


def _spelt_out(reading: Reading, first: Rows, last: Rows) -> list[str]:
    """With the long form in place of a closing short form, as in "sporadic ALS"."""
    found, texts = reading.abbreviations, reading.strings(first, last)
    if not len(found.use_last):
        return texts
    by_end = found.use_last.argsort(kind="stable")
    use = take(by_end, positions(found.use_last[by_end], last), -1)
    (rows,) = (take(found.use_first, use, -1) > first).nonzero()
    if not len(rows):
        return texts
    use, definition = use[rows], found.use_definition[use[rows]]
    openings = reading.strings(first[rows], found.use_first[use])
    long_forms = reading.strings(found.long_first[definition], found.long_last[definition])
    for row, opening, long_form in zip(rows.tolist(), openings, long_forms, strict=True):
        texts[row] = f"{opening} {long_form}"
    return texts


class MeshNames:
    """One row for each spelling of one type in one article. A short form is one name with its long form."""

    def __init__(self, reading: Reading, spans: Spans) -> None:
        found = reading.abbreviations
        short_of = found.with_short_form(spans.first, spans.last)
        (short,) = (short_of >= 0).nonzero()
        first, last = spans.first.copy(), spans.last.copy()
        if len(short):
            long_span = positions(spans.last, found.long_last)
            long_first = np.where(long_span >= 0, spans.first[long_span], found.long_first)
            first[short], last[short] = long_first[short_of[short]], found.long_last[short_of[short]]
        article = reading.tokens.text_of(spans.first)
        code = np.where(spans.kindred > spans.own, CHEMICAL.code, DISEASE.code)
        keys = reading.keys(first, last)
        alike = Groups(combine(pair_keys(article, code), keys.cased))
        self.mentions = Groups(alike.first[alike.of_row])
        """Groups the spans by name, in reading order, so that batching changes nothing."""
        opening = self.mentions.first
        self.article: Rows = article[opening]
        self.code: Integers = code[opening]
        self.texts = _spelt_out(reading, first[opening], last[opening])
        self.probability: Floats = self.mentions.max(np.maximum(spans.own, spans.kindred))
        """That of its likeliest span."""
        self.reading = reading
        self.traits: Integers = keys.traits[opening]
        self.definition: Rows = self.mentions.max(np.maximum(short_of, found.with_long_form(spans.last)))
        """That of its abbreviation, if it has one."""
        whole = whole_keys(self.code, self.texts)
        self.spelt: Integers = whole["spelt"]
        self.meant: Integers = whole["meant"]
        self.stems: Integers = whole["stems"]
        self.is_list: Flags = whole["is_list"]

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def habit_keys(self) -> Integers:
        return habit_keys(self.code, self.spelt, self.meant)

    def short_forms(self, name: Rows) -> list[str]:
        found, definition = self.reading.abbreviations, self.definition[name]
        return self.reading.strings(found.short_first[definition], found.short_last[definition])

    def are(self, name: Rows) -> Flags:
        """For each name, whether it is one of these."""
        flags = np.zeros(len(self.texts), bool)
        flags[name] = True
        return flags


class Hits(NamedTuple):
    """One row for each way in which a name reaches a concept."""

    name: Rows
    concept: Rows
    route: Integers
    share: Floats
    source: Integers
    seen: Integers
    annotated: Integers
    broader: Flags
    """Whether the key means a narrower concept, which MeSH has no descriptor for."""

    def at(self, rows: Array) -> "Hits":
        return Hits._make([column[rows] for column in self])

    def where(self, is_kept: Flags) -> "Hits":
        (rows,) = is_kept.nonzero()
        return self if len(rows) == len(is_kept) else self.at(rows)

    @classmethod
    def joined(cls, parts: Sequence["Hits"]) -> "Hits":
        return cls(*map(np.concatenate, zip(*parts, strict=True))) if len(parts) > 1 else parts[0]


def _trusted(names: MeshNames, whole: Hits) -> Hits:
    """A sense that only corpora give is no help for a list, nor does it count against a term of MeSH.

    But an established one may hold for a disease, as "hepatitis" does for a drug's injury to the liver.
    A term that is spelt out is no other with the same stems: nitrous oxide is not nitric oxide.
    """
    by_spelling, of_corpora = whole.route == Route.SPELLING.value, whole.source == Source.CORPUS.value
    is_term = names.are(whole.name[whole.source == Source.ENTRY_TERM.value])[whole.name]
    is_spelt = names.are(whole.name[(whole.source >= Source.ENTRY_TERM.value) & by_spelling])[whole.name]
    is_chemical, is_unestablished = names.code[whole.name] == CHEMICAL.code, whole.annotated < ESTABLISHED
    is_overruled = np.where(is_chemical, is_term, is_spelt & is_unestablished)
    if np.count_nonzero(is_void := of_corpora & is_overruled):
        void = Groups(pair_keys(whole.name, whole.route)).own_sum(whole.annotated * is_void)
        whole = whole._replace(seen=np.maximum(whole.seen - void, whole.annotated).astype(whole.seen.dtype))
    pair = pair_keys(whole.name, whole.concept)
    only_stems_agree = is_spelt & ~among(pair, pair[by_spelling]) & (is_chemical | is_unestablished)
    return whole.where(~np.where(of_corpora, is_overruled | names.is_list[whole.name], only_stems_agree))


@dataclass(frozen=True)
class OwnAnnotations:
    """Sorted hashes of what training articles added to the senses, so that none is linked by its own annotations."""

    keys: Array
    """Of (article, key)."""
    senses: Array
    """Of those and a concept."""
    concepts: Array
    """Of (article, concept)."""


class MeshCandidates:
    """One row for each name and each concept that it reaches."""

    def __init__(self, names: MeshNames, hits: Hits, concepts: MeshConcepts, usage: Array) -> None:
        self.names, self.hits, self.concepts = names, hits, concepts
        self.of_hits = Groups(pair_keys(hits.name, hits.concept))
        self.name: Rows = hits.name[self.of_hits.first]
        self.concept: Rows = hits.concept[self.of_hits.first]
        self.article: Rows = names.article[self.name]
        self.stems: Integers = names.stems[self.name]
        self.usage: Integers = usage[self.of_hits.first]
        """The annotated articles with the concept."""
        self.by_name = Groups(self.name)
        self._cell = (hits.broader * _ROUTES + hits.route) * len(self.name) + self.of_hits.of_row
        self.hit_belief: Floats = (hits.annotated + _TRUST_IN_SOURCE[hits.source]) / (hits.seen + 1)
        """For each hit, the share of its key's annotations that the concept has, smoothed toward the vocabulary."""
        self.belief, self.broader_belief = self._by_route(self.hit_belief)
        self.strength, self.broader_strength = self._by_route(self.hit_belief * hits.share)
        self.share, _ = self._by_route(hits.share)

    def _by_route(self, values: Floats) -> tuple[Array, Array]:
        """(route, candidate): the highest of the hits' values, or -1. Of the direct hits, and of the broader ones."""
        highest = np.full((2, _ROUTES, len(self.name)), -1, np.float32)
        np.maximum.at(highest.ravel(), self._cell, values.astype(np.float32))
        return highest[0], highest[1]

    def best(self, values: Array, is_taken: Flags) -> Array:
        """The highest of some hits' values; -1 if there is none."""
        return self.of_hits.max(np.where(is_taken & ~self.hits.broader, values, -1))


class MeshCandidateFinder:
    def __init__(
        self, concepts: MeshConcepts, senses: Senses, habits: Habits, fuzzy: dict[int, FuzzyIndex], usage: Array
    ) -> None:
        """`fuzzy` is by type code, and gives rows of `senses`. `usage` counts each concept's annotated articles."""
        self.concepts, self.senses, self.fuzzy, self.usage = concepts, senses, fuzzy, usage
        self.habits = habits
        self._sense_keys, self._habit_keys = KeyIndex(senses.key), KeyIndex(habits.key)
        self._subtypes = Subtypes(concepts, senses)
        self._broader_offsets = offsets_from(concepts.arrays["broader_sizes"].astype(np.int64)).astype(np.int32)
        self.vague = [at for one in _VAGUE if (at := concepts.position(DISEASE, one)) is not None]

    def find(self, names: MeshNames, own: OwnAnnotations | None = None) -> tuple[MeshCandidates, Hits]:
        """The candidates that corpora could annotate, and the whole names' hits on concepts of Mondo alone."""
        whole = self.hits(whole_lookups(names.spelt, names.meant), names.article, own)
        whole = self._without_guessed_subtypes(names, _trusted(names, whole))
        in_mondo = self.concepts.standing[whole.concept] == Standing.MONDO.value
        is_unlisted = ~names.are(whole.name[~in_mondo])
        is_guessed = is_unlisted & (names.probability >= _WORTH_GUESSING)
        found = [whole]
        if len(abbreviated := (is_unlisted & (names.definition >= 0)).nonzero()[0]):
            found.append(self._short_form_hits(names, own, abbreviated))
        if len(guessed := is_guessed.nonzero()[0]):
            found.append(self._inexact_hits(names, own, guessed))
        hits = Hits.joined([self._with_broader(Hits.joined(found)), self._habitual_hits(names, whole, is_guessed)])
        is_listed = names.are(whole.name[~in_mondo & (whole.source > 0)])
        of_mondo = whole.where(in_mondo & ~is_listed[whole.name])
        hits = self._without_guessed_subtypes(names, hits.where(self._may_be_meant(names, hits, of_mondo)))
        usage = self.usage[hits.concept]
        if own:
            usage = usage - (positions(own.concepts, combine(names.article[hits.name], hits.concept)) >= 0)
        return MeshCandidates(names, hits, self.concepts, usage), of_mondo

    def hits(self, lookups: Lookups, article: Rows, own: OwnAnnotations | None = None) -> Hits:
        """`article` is by name."""
        senses, (asked, row) = self.senses, self._sense_keys.rows(lookups.key)
        name, concept, source = lookups.name[asked], senses.concept[row], senses.source[row]
        seen, annotated = senses.seen[row], senses.annotated[row]
        if own:
            in_article = combine(article[name], lookups.key[asked])
            seen = seen - (positions(own.keys, in_article) >= 0)
            annotated = annotated - (positions(own.senses, combine(in_article, concept)) >= 0)
        route, share = lookups.route[asked], lookups.share[asked]
        hits = Hits(name, concept, route, share, source, seen, annotated, np.zeros(len(row), bool))
        return hits.where((source > 0) | (annotated > 0))

    def _may_be_meant(self, names: MeshNames, hits: Hits, of_mondo: Hits) -> Flags:
        """A name that Mondo lists is neither some other rare disease, nor what else its short form stands for."""
        standing = self.concepts.standing[hits.concept]
        is_vague = among(hits.concept, self.vague) & (hits.broader | (hits.route > Route.SHORT_FORM.value))
        is_possible: Flags = (standing != Standing.MONDO.value) & ~is_vague
        if len(of_mondo.name):
            is_rare = (standing != Standing.DESCRIPTOR.value) & (hits.annotated < ESTABLISHED)
            is_possible &= ~(names.are(of_mondo.name)[hits.name] & (is_rare | (hits.route == Route.SHORT_FORM.value)))
        return is_possible

    def _without_guessed_subtypes(self, names: MeshNames, hits: Hits) -> Hits:
        is_guess = (hits.source == Source.CORPUS.value) | (hits.route > Route.SHORT_FORM.value)
        is_rare = self.concepts.standing[hits.concept] != Standing.DESCRIPTOR.value
        (rows,) = (is_guess & is_rare & (names.code[hits.name] == DISEASE.code)).nonzero()
        if not len(rows):
            return hits
        concept, texts = hits.concept.copy(), map(names.texts.__getitem__, hits.name[rows].tolist())
        concept[rows] = list(map(self._subtypes.meant, texts, concept[rows].tolist()))
        return hits._replace(concept=concept).where(concept != NO_CONCEPT)

    def _short_form_hits(self, names: MeshNames, own: OwnAnnotations | None, name: Rows) -> Hits:
        """The article's long form overrules a short form's usual sense: this BMD is a bone mineral density."""
        key = np.fromiter(map(spelling_key, names.code[name].tolist(), names.short_forms(name)), np.int64)
        hits = self.hits(Lookups.of(name, key, Route.SHORT_FORM), names.article, own)
        pairs = zip(hits.name.tolist(), hits.concept.tolist(), strict=True)
        return hits.where(np.array([resembles(names.texts[at], self.concepts.names[one]) for at, one in pairs], bool))

    def _habitual_hits(self, names: MeshNames, whole: Hits, is_guessed: Flags) -> Hits:
        """Those of the names that are guessed, and those that the whole name reaches too."""
        name, row = self._habit_keys.rows(names.habit_keys)
        is_known = among(pair_keys(name, self.habits.concept[row]), pair_keys(whole.name, whole.concept))
        (kept,) = (is_known | is_guessed[name]).nonzero()
        name, row = name[kept], row[kept]
        route, none = np.full(len(row), Route.INDEXED.value, np.uint8), np.zeros(len(row), np.uint8)
        return Hits(name, self.habits.concept[row], route, self.habits.share(row), none, none, none, none > 0)

    def _inexact_hits(self, names: MeshNames, own: OwnAnnotations | None, name: Rows) -> Hits:
        """By the names' parts, and by similar names, unless they list known members."""
        unlisted = Unlisted(name, names.code[name], [names.texts[at] for at in name.tolist()])
        lookups = partial_lookups(unlisted)
        for code, fuzzy in self.fuzzy.items():
            if len(asking := ((unlisted.count > 1) & (unlisted.code == code)).nonzero()[0]):
                query, row, similarity = fuzzy.search([" ".join(unlisted.stems[at]) for at in asking.tolist()])
                lookups.append(Lookups.of(name[asking[query]], self.senses.key[row], Route.SIMILAR, similarity))
        hits = self.hits(Lookups.joined(*lookups), names.article, own)
        if not np.count_nonzero(names.is_list[name]):
            return hits
        has_members = names.are(hits.name[hits.route == Route.MEMBER.value])[hits.name]
        is_like_a_list = (hits.route == Route.SIMILAR.value) & names.is_list[hits.name]
        return hits.where(~(is_like_a_list & ((hits.source == Source.CORPUS.value) | has_members)))

    def _with_broader(self, hits: Hits) -> Hits:
        hit, at = members(self._broader_offsets, hits.concept)
        if not len(hit):
            return hits
        broader = hits.at(hit)._replace(concept=self.concepts.arrays["broader"][at], broader=np.ones(len(hit), bool))
        return Hits.joined([hits, broader])
