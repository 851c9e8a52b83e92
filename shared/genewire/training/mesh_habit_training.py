"""Sets the names that indexed articles use for diseases and chemicals beside the headings that NLM gave them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from genewire.lexicon.mesh_habits import IndexedNames
from genewire.lexicon.mesh_types import MESH_TYPES
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.mesh_candidates import MeshCandidateFinder, MeshNames
from genewire.linking.mesh_lookups import Lookups
from genewire.mentions.reading import Reading
from genewire.models.mesh_tagger import MeshSpanFinder, candidate_finder
from genewire.numeric.arrays import Arrays
from genewire.system.batching import batched
from genewire.training.profile_training import Linked

_BATCH = 2000
_LIKELY = 0.3


def _in_batch(names: MeshNames, headings: Sequence[set[int]], finder: MeshCandidateFinder) -> Iterator[IndexedNames]:
    key, (likely,) = names.habit_keys, (names.probability >= _LIKELY).nonzero()
    hits = finder.hits(Lookups.of(likely, key[likely]), names.article)
    listed = hits.at(hits.source > 0)
    keys, spelt_out = defaultdict(set), [defaultdict[int, set[int]](set) for _ in headings]
    for article, code, one in zip(
        *(column[likely].tolist() for column in (names.article, names.code, key)), strict=True
    ):
        keys[article, code].add(one)
    for name, concept in zip(listed.name.tolist(), listed.concept.tolist(), strict=True):
        spelt_out[names.article[name]][concept].add(int(key[name]))
    of_type = {kind.code: finder.concepts.of_type[kind] for kind in MESH_TYPES}
    for (article, code), own in keys.items():
        concepts = [one for one in headings[article] if one in of_type[code] and one not in finder.vague]
        yield IndexedNames(own, concepts, spelt_out[article])


def indexed_names(indexed: Sequence[Linked], arrays: Arrays, vocabulary: Vocabulary) -> Iterator[IndexedNames]:
    """`arrays` has the tables and the models of spans. An article's substances count as headings."""
    finder = candidate_finder(arrays)
    span_finder, by_name = MeshSpanFinder(arrays, finder), {name: at for at, name in enumerate(finder.concepts.names)}
    for batch in batched(indexed, _BATCH):
        reading = Reading([article for article, _ in batch], vocabulary)
        headings = [{*own, *(by_name[one] for one in article.substances if one in by_name)} for article, own in batch]
        yield from _in_batch(MeshNames(reading, span_finder.spans(reading)), headings, finder)
