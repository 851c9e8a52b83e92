"""What the tagger of diseases and chemicals learns from: vocabularies, annotated corpora and indexed articles."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from msgspec import structs

from genewire.documents.concepts import EntityType
from genewire.documents.document import Document
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.mesh_entries import Entry
from genewire.lexicon.mesh_types import MESH_TYPES
from genewire.numeric.ragged import Array
from genewire.training.examples import Example
from genewire.training.profile_training import Linked

_MOST_PER_CORPUS = 2000


def _examples(path: Path, corpus: str) -> Iterator[Example]:
    for document in read_corpus(path):
        typed = ((label, kind) for label in document.labels for kind in MESH_TYPES if kind.is_called(label.type))
        labels = tuple(structs.replace(label, type=kind.name) for label, kind in typed)
        yield Example(document.citation, labels, corpus)


def read_corpora(
    complete: Sequence[Path], one_type: Sequence[Path], excluded: Collection[int], report: Callable[[str], None]
) -> list[Example]:
    """Each article once, from the first corpus that has it. A corpus of one type says nothing of the other."""
    by_pmid: dict[int | str, Example] = {}
    for path in (*complete, *one_type):
        every = [e for e in _examples(path, "" if path in complete else path.name) if e.citation.pmid not in excluded]
        marked = {label.type for example in every for label in example.labels}
        if not marked or (path in complete and len(marked) < len(MESH_TYPES)):
            raise InputError(path, f"does not annotate diseases {'and' if path in complete else 'or'} chemicals")
        sound = [e for e in every if not any(label.misses(e.citation.text) for label in e.labels)]
        if len(sound) < len(every):
            report(f"{path.name}: left out {len(every) - len(sound)} documents whose offsets miss their text")
        for example in sound if path in complete else sound[:_MOST_PER_CORPUS]:
            by_pmid.setdefault(example.citation.pmid, example)
    return list(by_pmid.values())


def annotated_ids(examples: Sequence[Example]) -> dict[EntityType, dict[str, str]]:
    """For each type, the IDs that are used, each with its longest spelling."""
    labels = sorted((label for example in examples for label in example.labels), key=lambda label: len(label.text))
    return {
        kind: {one: label.text for label in labels if label.type == kind.name for one in kind.concept_ids(label.ids)}
        for kind in MESH_TYPES
    }


def read_articles(paths: Sequence[Path], excluded: Collection[int | str]) -> list[Document]:
    every = chain.from_iterable(map(read_citations, expand(paths)))
    return list({c.pmid: c for c in every if c.pmid not in excluded and not c.retracted}.values())


def with_concepts(articles: Sequence[Document], entries: Sequence[Entry]) -> list[Linked]:
    """Each indexed article with the positions of the entries that are among its headings."""
    by_heading = {entry.name: at for at, entry in enumerate(entries) if entry.trees}
    indexed = (article for article in articles if article.mesh)
    return [(article, {by_heading[one] for one in article.mesh if one in by_heading}) for article in indexed]


def article_counts(linked: Sequence[Linked], entries: Sequence[Entry]) -> Array:
    counts = Counter(concept for _, concepts in linked for concept in concepts)
    return np.array([counts[at] for at in range(len(entries))], np.int32)
