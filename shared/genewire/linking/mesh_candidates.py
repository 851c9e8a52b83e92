"""From the spans of diseases and chemicals to their names, and from each name to the concepts that it may mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.mesh_concepts import ESTABLISHED, MeshConcepts, Senses, Standing
from genewire.lexicon.mesh_entries import Source
from genewire.lexicon.mesh_habits import Habits, habit_keys
from genewire.lexicon.mesh_keys import stems
from genewire.lexicon.mesh_subtypes import NO_CONCEPT, Subtypes
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.linking.mesh_lookups import Route, is_coordinated, partial_lookups, resembles, whole_keys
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
    ranges,
    take,
)

_VAGUE = "MESH:D004194", "MESH:D013577"
"""Disease and Syndrome, which are never worth guessing."""
_WORTH_GUESSING = 0.2
"""A name with no likelier span is only looked up whole."""


def _spelt_out(reading: Reading, first: Rows, last: Rows) -> list[str]:
    """With the long form in place of a closing short form, as in "sporadic ALS"."""
    found, texts = reading.abbreviations, reading.strings(first, last)
    by_end = found.use_last.argsort(kind="stable")
    use = take(by_end, positions(found.use_last[by_end], last), -1)
    (rows,) = (take(found.use_first, use, -1) > first).nonzero()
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
        long_first = take(spans.first, positions(spans.last, found.long_last), -1)
        long_first = np.where(long_first >= 0, long_first, found.long_first)
        first = np.where(short_of >= 0, take(long_first, short_of), spans.first)
        last = np.where(short_of >= 0, take(found.long_last, short_of), spans.last)
        article = reading.tokens.text_of(spans.first)
        code = np.where(spans.kindred > spans.own, CHEMICAL.code, DISEASE.code)
        alike = Groups(combine(pair_keys(article, code), reading.keys(first, last).cased))
        self.mentions = Groups(alike.first[alike.of_row])
        """Groups the spans by name, in reading order, so that batching changes nothing."""
        opening = self.mentions.first
        self.article: Rows = article[opening]
        self.code: Integers = code[opening]
        self.texts = _spelt_out(reading, first[opening], last[opening])
        self.probability: Floats = self.mentions.max(np.maximum(spans.own, spans.kindred))
        """That of its likeliest span."""
        self.reading = reading
        self.is_list: Flags = np.fromiter(map(is_coordinated, self.texts), bool)
        definition = self.mentions.max(np.maximum(short_of, found.with_long_form(spans.last)))
        self.abbreviated: Rows = (definition >= 0).nonzero()[0]
        definition = definition[self.abbreviated]
        self.short_forms = reading.strings(found.short_first[definition], found.short_last[definition])
        """Of the `abbreviated` names."""
        self.traits: Integers = reading.keys(first[opening], last[opening]).traits

    def __len__(self) -> int:
        return len(self.texts)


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
        return Hits._make(column[rows] for column in self)

    @classmethod
    def joined(cls, parts: Sequence["Hits"]) -> "Hits":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def _trusted(names: MeshNames, whole: Hits) -> Hits:
    """A sense that only corpora give is no help for a list, nor does it count against a term of MeSH.

    But an established one may hold for a disease, as "hepatitis" does for a drug's injury to the liver.
    A term that is spelt out is no other with the same stems: nitrous oxide is not nitric oxide.
    """
    is_term = among(whole.name, whole.name[whole.source == Source.ENTRY_TERM])
    is_spelt = among(whole.name, whole.name[(whole.source >= Source.ENTRY_TERM) & (whole.route == Route.SPELLING)])
    is_chemical = names.code[whole.name] == CHEMICAL.code
    is_overruled = np.where(is_chemical, is_term, is_spelt & (whole.annotated < ESTABLISHED))
    of_corpora = whole.source == Source.CORPUS
    void = Groups(pair_keys(whole.name, whole.route)).own_sum(whole.annotated * (of_corpora & is_overruled))
    whole = whole._replace(seen=np.maximum(whole.seen - void, whole.annotated).astype(whole.seen.dtype))
    pair = pair_keys(whole.name, whole.concept)
    only_stems_agree = is_spelt & ~among(pair, pair[whole.route == Route.SPELLING])
    only_stems_agree &= is_chemical | (whole.annotated < ESTABLISHED)
    return whole.at(np.where(of_corpora, ~(is_overruled | names.is_list[whole.name]), ~only_stems_agree))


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

    def __init__(self, names: MeshNames, stem_counts: Array, hits: Hits, concepts: MeshConcepts, usage: Array) -> None:
        self.names, self.hits, self.concepts = names, hits, concepts
        self.of_hits = Groups(pair_keys(hits.name, hits.concept))
        self.name: Rows = hits.name[self.of_hits.first]
        self.concept: Rows = hits.concept[self.of_hits.first]
        self.article: Rows = names.article[self.name]
        self.stems: Integers = stem_counts[self.name]
        self.usage: Integers = usage[self.of_hits.first]
        """The annotated articles with the concept."""
        self.by_name = Groups(self.name)

    def best(self, values: Array, *routes: Route, broader: bool = False) -> Array:
        """The highest of the hits' values by these routes; -1 if there is none."""
        taken = among(self.hits.route, routes) & (self.hits.broader == broader)
        return self.of_hits.max(np.where(taken, values, -1))


class MeshCandidateFinder:
    def __init__(
        self, concepts: MeshConcepts, senses: Senses, habits: Habits, fuzzy: dict[int, FuzzyIndex], usage: Array
    ) -> None:
        """`fuzzy` is by type code, and gives rows of `senses`. `usage` counts each concept's annotated articles."""
        self.concepts, self.senses, self.fuzzy, self.usage = concepts, senses, fuzzy, usage
        self.habits = habits
        self._subtypes = Subtypes(concepts, senses)
        self._broader_offsets = offsets_from(concepts.arrays["broader_sizes"].astype(np.int64))
        self.vague = [at for one in _VAGUE if (at := concepts.position(DISEASE, one)) is not None]

    def find(self, names: MeshNames, own: OwnAnnotations | None = None) -> tuple[MeshCandidates, Hits]:
        """The candidates that corpora could annotate, and the whole names' hits on concepts of Mondo alone."""
        codes, every = names.code.tolist(), np.arange(len(names))
        spelt, meant, stem_counts = np.array(list(map(whole_keys, codes, names.texts)), np.int64).reshape(-1, 3).T
        short = [whole_keys(codes[at], text)[0] for at, text in zip(names.abbreviated, names.short_forms, strict=True)]
        whole = Hits.joined(
            [
                self.hits(names.article, own, every, spelt, Route.SPELLING),
                self.hits(names.article, own, every, meant, Route.MEANING),
            ]
        )
        whole = self._without_guessed_subtypes(names, _trusted(names, whole))
        in_mondo = self.concepts.standing[whole.concept] == Standing.MONDO
        unlisted = np.setdiff1d(every, whole.name[~in_mondo])
        guessed = unlisted[names.probability[unlisted] >= _WORTH_GUESSING]
        by_short_form = self.hits(names.article, own, names.abbreviated, np.array(short, np.int64), Route.SHORT_FORM)
        hits = Hits.joined(
            [
                whole,
                self._resembling(names, by_short_form.at(among(by_short_form.name, unlisted))),
                *(self._inexact_hits(names, own, guessed[names.code[guessed] == code], code) for code in self.fuzzy),
            ]
        )
        habitual = self._habitual_hits(habit_keys(names.code, spelt, meant))
        is_known = among(pair_keys(habitual.name, habitual.concept), pair_keys(whole.name, whole.concept))
        hits = Hits.joined([hits, self._broader_hits(hits), habitual.at(is_known | among(habitual.name, guessed))])
        listed = among(whole.name, whole.name[~in_mondo & (whole.source > 0)])
        of_mondo, standing = whole.at(in_mondo & ~listed), self.concepts.standing[hits.concept]
        # A name that Mondo lists is neither some other rare disease, nor what else its short form stands for.
        is_rare = (standing != Standing.DESCRIPTOR) & (hits.annotated < ESTABLISHED)
        is_other = among(hits.name, of_mondo.name) & (is_rare | (hits.route == Route.SHORT_FORM))
        is_vague = among(hits.concept, self.vague) & (hits.broader | (hits.route > Route.SHORT_FORM))
        hits = self._without_guessed_subtypes(names, hits.at((standing != Standing.MONDO) & ~is_other & ~is_vague))
        usage = self.usage[hits.concept]
        if own:
            usage = usage - (positions(own.concepts, combine(names.article[hits.name], hits.concept)) >= 0)
        return MeshCandidates(names, stem_counts, hits, self.concepts, usage), of_mondo

    def hits(
        self,
        article: Rows,
        own: OwnAnnotations | None,
        name: Rows,
        key: Array,
        route: Array | Route = Route.MEANING,
        share: Array | float = 1,
    ) -> Hits:
        """For each name and its key. `article` is by name."""
        senses = self.senses
        asked, row = ranges(*senses.bounds(key))
        concept, source, seen, annotated = (
            senses.concept[row],
            senses.source[row],
            senses.seen[row],
            senses.annotated[row],
        )
        if own:
            in_article = combine(article[name[asked]], key[asked])
            seen = seen - (positions(own.keys, in_article) >= 0)
            annotated = annotated - (positions(own.senses, combine(in_article, concept)) >= 0)
        routes, shares = (np.broadcast_to(column, len(key))[asked] for column in (route, share))
        hits = Hits(name[asked], concept, routes.astype(int), shares, source, seen, annotated, np.zeros(len(row), bool))
        return hits.at((source > 0) | (annotated > 0))

    def _without_guessed_subtypes(self, names: MeshNames, hits: Hits) -> Hits:
        is_guess = (hits.source == Source.CORPUS) | (hits.route > Route.SHORT_FORM)
        is_rare = self.concepts.standing[hits.concept] != Standing.DESCRIPTOR
        (rows,) = (is_guess & is_rare & (names.code[hits.name] == DISEASE.code)).nonzero()
        concept, texts = hits.concept.copy(), map(names.texts.__getitem__, hits.name[rows].tolist())
        concept[rows] = list(map(self._subtypes.meant, texts, concept[rows].tolist()))
        return hits._replace(concept=concept).at(concept != NO_CONCEPT)

    def _resembling(self, names: MeshNames, hits: Hits) -> Hits:
        """The article's long form overrules a short form's usual sense: this BMD is a bone mineral density."""
        pairs = zip(hits.name.tolist(), hits.concept.tolist(), strict=True)
        return hits.at(np.fromiter((resembles(names.texts[at], self.concepts.names[one]) for at, one in pairs), bool))

    def _habitual_hits(self, key: Array) -> Hits:
        """`key` is by name."""
        habits = self.habits
        name, row = ranges(habits.key.searchsorted(key), habits.key.searchsorted(key, "right"))
        route, none = np.full(len(row), Route.INDEXED), np.zeros(len(row), np.uint8)
        return Hits(name, habits.concept[row], route, habits.share[row], none, none, none, none > 0)

    def _inexact_hits(self, names: MeshNames, own: OwnAnnotations | None, name: Rows, code: int) -> Hits:
        """For some names of one type: by their parts, and by similar names, unless they list known members."""
        texts = [names.texts[at] for at in name.tolist()]
        their_stems = list(map(stems, texts))
        lookups = list(map(partial(partial_lookups, code), texts, their_stems))
        table = np.fromiter(chain.from_iterable(lookups), [("key", "i8"), ("route", "i8"), ("share", "f8")])
        asking = name.repeat(list(map(len, lookups)))
        by_parts = self.hits(names.article, own, asking, table["key"], table["route"], table["share"])
        query, row, similarity = self.fuzzy[code].search(list(map(" ".join, their_stems)))
        similar = self.hits(names.article, own, name[query], self.senses.key[row], Route.SIMILAR, similarity)
        has_members = among(similar.name, by_parts.name[by_parts.route == Route.MEMBER])
        is_trusted = ~names.is_list[similar.name] | ((similar.source != Source.CORPUS) & ~has_members)
        return Hits.joined([by_parts, similar.at(is_trusted)])

    def _broader_hits(self, hits: Hits) -> Hits:
        hit, at = members(self._broader_offsets, hits.concept)
        return hits.at(hit)._replace(concept=self.concepts.arrays["broader"][at], broader=np.ones(len(hit), bool))
