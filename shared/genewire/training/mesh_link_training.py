"""Trains the linker of diseases and chemicals, on spans that were found by models which had not seen them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.mesh_concepts import MeshConcepts, Senses, Use, is_reworded, senses_in
from genewire.lexicon.mesh_entries import Entry
from genewire.lexicon.mesh_keys import meaning_key, stems
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import MESH_TYPES, as_section
from genewire.linking.mesh_candidates import MeshCandidateFinder, MeshNames, OwnAnnotations
from genewire.linking.mesh_features import LINK_FEATURES, MESH_LINK
from genewire.linking.mesh_modifiers import with_modifiers
from genewire.numeric.hashing import combine
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, among
from genewire.relevance.mesh_confidence import MESH_CONFIDENCE, MeshPairs
from genewire.training.examples import Example, flags, pmids
from genewire.training.forest_training import Judged, Lesson, cross_fit
from genewire.training.second_pass_training import Found

_TYPES = {kind.name: kind for kind in MESH_TYPES}
_LONGEST_ABSTRACT = 5000


class Annotation(NamedTuple):
    start: int
    end: int
    use: Use
    current: bool
    """Whether MeSH still has all its IDs. If not, its truth is unknown."""


def _successors(example: Example, concepts: MeshConcepts) -> dict[str, int]:
    """By a label's text, the heading that MeSH has since given just that name; and so for its short forms."""
    of_text, of_ids = {}, {}
    for label in example.labels:
        key = meaning_key(_TYPES[label.type].code, stems(label.text))
        if key in concepts.late_headings:
            of_text[label.text] = of_ids[label.ids] = concepts.late_headings[key]
    return {one.text: of_ids[one.ids] for one in example.labels if one.text.isupper() and one.ids in of_ids} | of_text


def annotations(example: Example, concepts: MeshConcepts) -> list[Annotation]:
    """Nothing for a corpus without IDs."""
    if not any(_TYPES[label.type].concept_ids(label.ids) for label in example.labels):
        return []
    found, successors = [], _successors(example, concepts)
    for label in example.labels:
        kind = _TYPES[label.type]
        meant = [concepts.position(kind, one) for one in kind.concept_ids(label.ids)]
        meant = [successors[label.text]] if label.text in successors else meant
        use = Use(kind, label.text, tuple(one for one in meant if one is not None))
        found.append(Annotation(label.start, label.end, use, None not in meant))
    return found


def _uses(some: Sequence[Annotation]) -> set[Use]:
    return {one.use for one in some if one.current}


def sense_arrays(
    entries: Sequence[Entry], concepts: MeshConcepts, examples: Sequence[Example], glossed: Sequence[set[Use]] = ()
) -> dict[str, Array]:
    """What `candidate_finder` needs besides the concepts. `glossed` has the names that other articles explain."""
    articles = [_uses(annotations(example, concepts)) for example in examples]
    senses = Senses.build(entries, [*articles, *glossed])
    used = [concept for uses in articles for concept in {one for use in uses for one in use.concepts}]
    arrays = as_section("senses", senses) | {"usage": np.bincount(used, minlength=len(entries)).astype(np.int32)}
    for kind in MESH_TYPES:
        names = {name for entry in entries if entry.type == kind and is_reworded(entry) for name in entry.names}
        names |= {use.name for uses in articles for use in uses if use.type == kind and use.concepts}
        by_key = {meaning_key(kind.code, own): own for own in map(stems, sorted(names)) if len(own) > 1}
        rows = senses["key"].searchsorted(np.array(list(by_key), np.int64))
        arrays |= as_section(kind.name, FuzzyIndex.build([" ".join(own) for own in by_key.values()], rows))
    return arrays


def _columns(rows: Sequence[tuple[int, ...]], width: int) -> Array:
    return np.array(rows, np.int64).reshape(-1, width).T


def _own_annotations(articles: Sequence[Sequence[Annotation]]) -> OwnAnnotations:
    own = [senses_in(_uses(some)) for some in articles]
    keys = _columns([(at, key) for at, (keys, _) in enumerate(own) for key in keys], 2)
    article, key, concept = _columns([(at, *sense) for at, (_, senses) in enumerate(own) for sense in senses], 3)
    hashes = combine(*keys), combine(combine(article, key), concept), combine(article, concept)
    return OwnAnnotations(*map(np.sort, hashes))


class LinkedFold:
    """One fold's candidates, and the truth about them."""

    def __init__(self, finder: MeshCandidateFinder, lexicon: MeshLexicon, found: Found) -> None:
        articles = [annotations(example, finder.concepts) for example in found.examples]
        own = _own_annotations(articles)
        self.found = found = found._replace(spans=with_modifiers(found.reading, lexicon, found.spans, finder, own))
        self.names = names = MeshNames(found.reading, found.spans)
        self.candidates = finder.find(names, own)[0]
        self.columns = LINK_FEATURES.columns(self.candidates)
        self.annotated, self.outdated, meant = np.zeros(len(names), bool), np.zeros(len(names), bool), []
        located = found.reading.locate(found.spans.first, found.spans.last)
        for name, article, start, end in np.column_stack((names.mentions.of_row, *located)).tolist():
            for one in articles[article]:
                if one.start < end and start < one.end and one.use.type.code == names.code[name]:
                    (self.annotated if one.current else self.outdated)[name] = True
                    meant += [(name, concept) for concept in one.use.concepts]
        self.meant = pair_keys(*_columns(meant, 2))
        every = [(at, concept) for at, some in enumerate(articles) for one in some for concept in one.use.concepts]
        self.wanted = _columns(sorted(set(every)), 2)
        self._marked = [
            {kind.code for kind in MESH_TYPES} if example.trusted else {one.use.type.code for one in some}
            for example, some in zip(found.examples, articles, strict=True)
        ]

    def link_lesson(self) -> Lesson:
        name, concept = self.candidates.name, self.candidates.concept
        return Lesson(self.columns, among(pair_keys(name, concept), self.meant), self.annotated[name])

    def confidence_lesson(self, pairs: MeshPairs) -> Lesson:
        """Of abstracts, and only of the types that their corpus annotates."""
        right, name = among(pair_keys(pairs.article, pairs.concept), pair_keys(*self.wanted)), pairs.name[pairs.best]
        is_abstract = flags(len(text) <= _LONGEST_ABSTRACT for text in self.found.reading.texts)
        marked = flags(code in self._marked[at] for at, code in zip(pairs.article, self.names.code[name], strict=True))
        return Lesson(pairs.columns(), right, marked & is_abstract[pairs.article] & ~self.outdated[name])

    def judged(self, pairs: MeshPairs, lesson: Lesson, confidence: Array) -> Judged:
        counted, pmid = flags(example.counted for example in self.found.examples), pmids(self.found.examples)
        kept, wanted = lesson.known & counted[pairs.article], self.wanted[0]
        return Judged(confidence[kept], lesson.truth[kept], pmid[pairs.article[kept]], pmid[wanted[counted[wanted]]])


def train_linker(folds: Sequence[LinkedFold], seed: int) -> tuple[dict[str, Array], Judged]:
    """The link and confidence forests, and their cross-validated pairs."""
    link, linked = cross_fit(MESH_LINK, [fold.link_lesson() for fold in folds], seed)
    pairs = [MeshPairs(f.candidates, f.columns, some) for f, some in zip(folds, linked, strict=True)]
    lessons = list(map(LinkedFold.confidence_lesson, folds, pairs))
    confidence, confidences = cross_fit(MESH_CONFIDENCE, lessons, seed)
    return link | confidence, Judged.joined(list(map(LinkedFold.judged, folds, pairs, lessons, confidences)))
