"""Finds the diseases and chemicals in a reading, links them, and says how sure it is of each pair."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.documents.annotations import CONFIDENCE_FLOOR, MENTION
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.mesh_concepts import MeshConcepts, Senses, Standing
from genewire.lexicon.mesh_entries import Source
from genewire.lexicon.mesh_habits import Habits
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import DISEASE, MESH_TYPES, section
from genewire.linking.mesh_candidates import Hits, MeshCandidateFinder, MeshCandidates, MeshNames
from genewire.linking.mesh_features import LINK_FEATURES, MESH_LINK
from genewire.linking.mesh_lookups import Route
from genewire.linking.mesh_modifiers import with_modifiers
from genewire.mentions.crf import Crf
from genewire.mentions.mesh_span_features import MESH_SPAN_FORESTS
from genewire.mentions.mesh_spans import plausible_or_listed, settled_spans, within_passages
from genewire.mentions.plain_chemicals import with_plain_chemicals
from genewire.mentions.reading import Reading
from genewire.mentions.second_pass import SecondPass
from genewire.mentions.spans import Spans
from genewire.models.gene_tagger import places
from genewire.numeric.arrays import Arrays
from genewire.numeric.forests import Forest
from genewire.numeric.hashing import HashTable
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Floats, Groups, Rows, members, offsets_of
from genewire.relevance.mesh_confidence import MESH_CONFIDENCE, MeshPairs, adjusted
from genewire.relevance.mesh_scorer import MeshFindings, with_heading
from genewire.text.keys import HAS_DIGIT, HAS_LOWER

THRESHOLD = 0.45
"""The probability above which a span is a mention even if it has no link."""
_SURE_NAME = 0.5
_OWN_TERM = 0.6
"""The least that a name is held to mean the concept whose term it is, as a share of its span's probability."""
_SURE_LINK = 0.4
"""A name's lesser candidate needs this probability to be linked to its mentions, unless nothing else names it."""


class NameLinks(NamedTuple):
    name: Rows
    concept: Rows
    confidence: Floats
    """That of the link's pair."""

    def joined(self, more: "NameLinks") -> "NameLinks":
        return NameLinks._make(map(np.concatenate, zip(self, more, strict=True)))


def candidate_finder(arrays: Arrays) -> MeshCandidateFinder:
    fuzzy = {kind.code: FuzzyIndex(section(arrays, kind.name)) for kind in MESH_TYPES}
    concepts, senses = MeshConcepts(section(arrays, "concepts")), Senses(section(arrays, "senses"))
    return MeshCandidateFinder(concepts, senses, Habits(section(arrays, "habits")), fuzzy, arrays["usage"])


def forest_links(pairs: MeshPairs, confidence: Floats) -> NameLinks:
    kept = (pairs.margin >= 0) | (pairs.probability >= _SURE_LINK)
    kept[pairs.best] = True
    pair = pairs.of_link.of_row[kept]
    return NameLinks(pairs.name[kept], pairs.concept[pair], confidence[pair])


def _rank(hits: Hits) -> Array:
    """By the name's source, and then by whether it is spelt so."""
    return np.asarray(2 * hits.source.astype(int) + (hits.route == Route.SPELLING.value))


def _is_telling(names: MeshNames, name: Rows) -> Array:
    """In words, or a numbered subtype such as SPG4. A bare acronym has too many senses."""
    return np.asarray(names.traits[name] & (HAS_LOWER | HAS_DIGIT) > 0)


def _mondo_links(names: MeshNames, hits: Hits) -> NameLinks:
    """No corpus has Mondo's IDs. So a name in words that Mondo alone lists, for one concept, is as sure as its span."""
    hits = hits.where(_is_telling(names, hits.name))
    hits = hits.where(Groups(hits.name).margin(_rank(hits), -1) > 0)
    return NameLinks(hits.name, hits.concept, names.probability[hits.name])


def _with_own_terms(links: NameLinks, candidates: MeshCandidates) -> NameLinks:
    """So that a search for a disease's name finds the articles that spell it so, whatever the corpora made of it.

    This holds for a rare disease, and for any name that the forest is sure of no concept for.
    """
    names, hits = candidates.names, candidates.hits
    is_subtype = (names.traits[hits.name] & HAS_DIGIT > 0) & (hits.route == Route.SPELLING.value)
    is_term = (hits.source >= Source.MONDO_NAME.value) | (is_subtype & (hits.source >= Source.SYNONYM.value))
    is_term &= (hits.route <= Route.MEANING.value) & ~hits.broader
    is_open = ~names.are(links.name[links.confidence >= _SURE_NAME])
    (rows,) = (is_term & (names.code[hits.name] == DISEASE.code) & _is_telling(names, hits.name)).nonzero()
    rows = rows[Groups(hits.name[rows]).argmax(_rank(hits)[rows])]
    is_rare = candidates.concepts.standing[hits.concept[rows]] != Standing.DESCRIPTOR.value
    rows = rows[is_rare | is_open[hits.name[rows]]]
    if not len(rows):
        return links
    own = NameLinks(hits.name[rows], hits.concept[rows], _OWN_TERM * names.probability[hits.name[rows]])
    every = links.joined(own)
    best = Groups(pair_keys(every.name, every.concept)).argmax(every.confidence)
    return NameLinks._make(column[best] for column in every)


def _last_words(reading: Reading, first: Rows, last: Rows, article: Rows) -> Array:
    """Where each starts. The "deficient" of "BRCA1-deficient" is no word of its own, so that span is never cut."""
    tokens = reading.tokens
    is_joined = tokens.before(last - 1) == ord("-")
    return np.asarray(tokens.start[np.where(is_joined, first, last - 1)] - tokens.origins[article])


class MeshSpanFinder:
    def __init__(self, arrays: Arrays, finder: MeshCandidateFinder) -> None:
        self._finder = finder
        self.lexicon = MeshLexicon(section(arrays, "lexicon"))
        self._crf = Crf(section(arrays, "crf"), HashTable(section(arrays, "clusters"), "words"))
        self._second_pass = SecondPass(section(arrays, "crf"), MESH_SPAN_FORESTS)

    def spans(self, reading: Reading) -> Spans:
        listed = reading.listed(self.lexicon)
        emissions = within_passages(reading, self._crf.emissions(reading, listed))
        posterior = self._crf.posterior(emissions, reading.tokens.offsets)
        plausible = plausible_or_listed(reading, listed, posterior)
        spans = settled_spans(reading, listed, self._second_pass.rescored(reading, listed, posterior, plausible))
        spans = with_modifiers(reading, self.lexicon, spans, self._finder)
        return with_plain_chemicals(reading, listed, self._finder.senses, spans)


class MeshTagger:
    def __init__(self, arrays: Arrays, cutoff: float) -> None:
        self.cutoff, self.finder = cutoff, candidate_finder(arrays)
        self.spans = MeshSpanFinder(arrays, self.finder).spans
        self._link, self._confidence = Forest(arrays, MESH_LINK), Forest(arrays, MESH_CONFIDENCE)

    def tag(self, reading: Reading, options: TagOptions) -> MeshFindings:
        spans, floor = self.spans(reading), options.min_mention_probability
        if floor is not None:
            spans = spans.at(np.maximum(spans.own, spans.kindred) >= floor)
        names = MeshNames(reading, spans)
        candidates, in_mondo = self.finder.find(names)
        columns = LINK_FEATURES.columns(candidates)
        pairs = MeshPairs(candidates, columns, self._link.probability(columns))
        is_chemical = names.code[pairs.name[pairs.best]] != DISEASE.code
        links = forest_links(pairs, adjusted(self._confidence.probability(pairs.columns()), is_chemical, self.cutoff))
        links = _with_own_terms(links, candidates)
        if len(in_mondo.name):
            links = links.joined(_mondo_links(names, in_mondo))
        return self._findings(reading, spans, names, links, THRESHOLD if floor is None else floor)

    def _headed(self, documents: Sequence[Document], article: Rows, concept: Rows) -> Array:
        """Whether NLM has given the article the concept, as a heading or as a substance."""
        headings = {at: {*one.mesh, *one.substances} for at, one in enumerate(documents) if one.mesh or one.substances}
        pairs, names = zip(article.tolist(), concept.tolist(), strict=True), self.finder.concepts.names
        return np.array([at in headings and names[one] in headings[at] for at, one in pairs], bool)

    def _findings(
        self, reading: Reading, spans: Spans, names: MeshNames, links: NameLinks, floor: float
    ) -> MeshFindings:
        """A span below the floor is a mention only as the best of a pair that reaches the cutoff."""
        probability, name = np.maximum(spans.own, spans.kindred), names.mentions.of_row
        headed = self._headed(reading.documents, names.article[links.name], links.concept)
        by_name = links.name.argsort(kind="stable")
        span, at = members(offsets_of(links.name[by_name], len(names)), name)
        link = by_name[at]
        pairs = Groups(pair_keys(names.article[links.name], links.concept)[link])
        confidence = pairs.own_max(with_heading(links.confidence, headed)[link])
        kept = (probability[span] >= floor) & (confidence >= CONFIDENCE_FLOOR)
        best = pairs.argmax(probability[span])
        kept[best] |= confidence[best] >= self.cutoff
        reported = probability >= floor
        reported[span[kept]] = True

        first, last = spans.first[reported], spans.last[reported]
        article, start, end = reading.locate(first, last)
        mentions = np.empty(len(article), MENTION)
        mentions["article"], mentions["start"], mentions["end"] = article, start, end
        mentions["type"], mentions["probability"] = names.code[name[reported]], probability[reported]
        mention, assigned = (reported.cumsum() - 1)[span[kept]], Groups(pairs.of_row[kept])
        first_link = link[kept][assigned.first]
        return MeshFindings(
            mentions,
            places(reading, article, start),
            _last_words(reading, first, last, article),
            mention,
            assigned.of_row,
            article[mention[assigned.first]],
            links.concept[first_link],
            confidence[kept][assigned.first],
            headed[first_link],
            reading.citation_words(article),
        )
