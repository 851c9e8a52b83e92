"""The documents of annotated corpora, with the labels of one type."""

from collections.abc import Collection, Iterable
from pathlib import Path

from genewire.documents.concepts import EntityType
from genewire.documents.labels import Labelled
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus


def labelled_with(kind: EntityType, paths: Iterable[Path], excluded: Collection[int]) -> list[Labelled]:
    documents = []
    for path in paths:
        some = [
            Labelled(one.citation, tuple(label for label in one.labels if kind.is_called(label.type)))
            for one in read_corpus(path)
        ]
        if not any(one.labels for one in some):
            raise InputError(path, f"has no annotation of the type {kind.label}")
        documents += [one for one in some if one.citation.pmid not in excluded]
    return documents
