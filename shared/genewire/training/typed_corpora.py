"""The documents of annotated corpora that mark one type."""

from collections.abc import Collection, Iterable
from pathlib import Path

from genewire.documents.concepts import EntityType
from genewire.documents.labels import Label, Labelled
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus


def labels_of(kind: EntityType, document: Labelled) -> list[Label]:
    return [label for label in document.labels if kind.is_called(label.type)]


def labelled_with(kind: EntityType, paths: Iterable[Path], excluded: Collection[int]) -> list[Labelled]:
    documents = []
    for path in paths:
        some = list(read_corpus(path))
        if not any(labels_of(kind, one) for one in some):
            raise InputError(path, f"has no annotation of the type {kind.label}")
        documents += [one for one in some if one.citation.pmid not in excluded]
    return documents
