"""Builds the part for diseases and chemicals, one set of arrays after another."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.lexicon.mesh_catalog import completion_arrays
from genewire.lexicon.mesh_concepts import MeshConcepts, Standing
from genewire.lexicon.mesh_entries import Entry
from genewire.lexicon.mesh_habits import habit_arrays
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_types import MESH_TYPES, as_section, section
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.mesh_span_features import MESH_SPAN_FORESTS
from genewire.mentions.mesh_spans import plausible_or_listed, settled_spans
from genewire.mentions.reading import Reading
from genewire.models.mesh_tagger import MeshTagger, candidate_finder
from genewire.numeric.arrays import load_arrays, save_arrays, to_bytes
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array
from genewire.relevance.mesh_scorer import MESH_SUBJECT
from genewire.relevance.subject_features import LIKELY
from genewire.training.crf_cache import cached_crfs
from genewire.training.crf_training import CrfTrainer, leaving_out_each_fold
from genewire.training.examples import Example
from genewire.training.forest_training import Lesson, fit_forest
from genewire.training.mesh_glosses import glossed_uses
from genewire.training.mesh_habit_training import indexed_names
from genewire.training.mesh_link_training import LinkedFold, annotations, sense_arrays, train_linker
from genewire.training.mesh_materials import article_counts, with_concepts
from genewire.training.part_builders import Workshop
from genewire.training.profile_training import Linked, build_profiles
from genewire.training.second_pass_training import Found, SpanRules, train_second_pass

_FOLDS = 2
_L1, _L2 = 0.15, 1.0
_ARTICLES_FOR_PROFILES = 6000
_ARTICLES_FOR_SUBJECT = 4000


@dataclass
class MeshTrainer:
    workshop: Workshop
    entries: Sequence[Entry]
    examples: Sequence[Example]
    articles: Sequence[Document]
    """Not annotated, though many have MeSH headings."""
    arrays: dict[str, Array] = field(default_factory=dict)
    quality: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def indexed(self) -> list[Linked]:
        return with_concepts(self.articles, self.entries)

    def train(self) -> dict[str, Any]:
        """Writes the part, and returns its cross-validated figures."""
        self.add_tables()
        found = self.add_mention_models(self.crfs())
        self.add_habits()
        self.add_linker(found)
        self.add_profiles()
        self.add_subject()
        save_arrays(self.workshop.folder, self.arrays)
        return self.quality

    def add_tables(self) -> None:
        """The word clusters are copied, so that the CRF outlives a new training of the genes' own."""
        self.workshop.progress("building the tables of diseases and chemicals")
        articles = article_counts(self.indexed, self.entries)
        concepts = MeshConcepts(MeshConcepts.build(self.entries, articles))
        self.arrays |= as_section("concepts", concepts.arrays)
        self.arrays |= as_section("lexicon", MeshLexicon.arrays(self.entries, articles))
        self.arrays |= as_section("clusters", self.workshop.part("clusters"))
        self.arrays |= sense_arrays(self.entries, concepts, self.examples)
        for kind in MESH_TYPES:
            self.arrays |= as_section(kind.name, completion_arrays(self.entries, kind))
        unlinked = [one.citation for one in self.examples if not annotations(one, concepts)]
        glossed = glossed_uses([*self.articles, *unlinked], self.arrays, self._vocabulary())
        self.arrays |= sense_arrays(self.entries, concepts, self.examples, glossed)

    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.workshop.part("vocabulary"))

    def _crf_trainer(self) -> CrfTrainer:
        lexicon, clusters = MeshLexicon(section(self.arrays, "lexicon")), section(self.arrays, "clusters")
        types = tuple(kind.name for kind in MESH_TYPES)
        return CrfTrainer(lexicon, self._vocabulary(), HashTable(clusters, "words"), types=types, l1=_L1, l2=_L2)

    def crfs(self) -> list[dict[str, Array]]:
        """One of all the examples, and then one without each fold."""
        self.workshop.progress(f"training the CRF on {len(self.examples):,} documents, and {_FOLDS} to cross-validate")
        subsets = [self.examples, *leaving_out_each_fold(self.examples, _FOLDS)]
        inputs = section(self.arrays, "lexicon"), self.workshop.part("vocabulary"), self.workshop.part("clusters")
        stamp = hashlib.sha256(to_bytes([_L1, _L2, *(sorted(arrays.items()) for arrays in inputs)])).hexdigest()
        return cached_crfs(self.workshop.crf_cache, stamp, self._crf_trainer(), subsets, self.workshop.processes)

    def add_mention_models(self, crfs: Sequence[dict[str, Array]]) -> list[Found]:
        crf, *by_fold = crfs
        second_pass, self.quality["disease mentions"], found = train_second_pass(
            self._crf_trainer(),
            by_fold,
            self.examples,
            self.workshop.seed,
            MESH_SPAN_FORESTS,
            SpanRules(plausible_or_listed, settled_spans),
        )
        self.arrays |= as_section("crf", crf | second_pass)
        return found

    def add_habits(self) -> None:
        self.workshop.progress("learning which headings go with each name")
        names = indexed_names(self.indexed, self.arrays, self._vocabulary())
        self.arrays |= as_section("habits", habit_arrays(names))

    def add_linker(self, found: Sequence[Found]) -> None:
        self.workshop.progress("training the linker of diseases and chemicals")
        finder, lexicon = candidate_finder(self.arrays), MeshLexicon(section(self.arrays, "lexicon"))
        forests, judged = train_linker([LinkedFold(finder, lexicon, fold) for fold in found], self.workshop.seed)
        self.arrays |= forests
        self.quality["assignments"] = judged.rates(LIKELY)

    def _sample(self, most: int) -> list[Linked]:
        """Evenly spread over the indexed articles that have an abstract."""
        whole = [(article, concepts) for article, concepts in self.indexed if article.abstract]
        if not whole:
            raise GenewireError("diseases and chemicals need some articles that have an abstract and MeSH headings")
        return [whole[at] for at in np.linspace(0, len(whole) - 1, min(most, len(whole))).astype(int)]

    def add_profiles(self) -> None:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch) / "profiles"
            build_profiles(folder, self._sample(_ARTICLES_FOR_PROFILES))
            self.arrays |= as_section("profiles", {name: array.copy() for name, array in load_arrays(folder).items()})

    def add_subject(self) -> None:
        """Indexers give an article the headings of what it is about, not of all that it names."""
        tagger, sample = MeshTagger(self.arrays, LIKELY), self._sample(_ARTICLES_FOR_SUBJECT)
        unindexed = [Document(article.pmid, article.title, article.abstract) for article, _ in sample]
        found = tagger.tag(Reading(unindexed, self._vocabulary()), TagOptions())
        pairs = zip(found.article.tolist(), found.concept.tolist(), strict=True)
        headed = np.array([concept in sample[at][1] for at, concept in pairs])
        known = (found.confidence >= LIKELY) & (tagger.finder.concepts.standing[found.concept] == Standing.DESCRIPTOR)
        self.arrays |= fit_forest(MESH_SUBJECT, [Lesson(found.subject_columns(), headed, known)], self.workshop.seed)
