"""Annotated corpora, for training and evaluation."""

from collections.abc import Iterator
from pathlib import Path

from genewire import limits
from genewire.documents.labels import Label, Labelled
from genewire.documents.records import Skipped
from genewire.formats import bc2gm, bioc, jsonl, pubtator, xml_chunks
from genewire.formats.format_detection import Format, detect, expand
from genewire.formats.input_source import Source, StrPath, open_source

__all__ = ["Label", "Labelled", "documents", "read_corpus"]


def read_corpus(path: StrPath) -> Iterator[Labelled]:
    """The documents of a PubTator or BioC file, or of a folder of them or in BC2GM's layout, with text as written."""
    if not Path(path).is_dir():
        with open_source(path) as source:
            yield from (item for item in documents(source, detect(source), labelled=True) if isinstance(item, Labelled))
    elif any(Path(path).glob("*.in")) or (Path(path) / "GENE.eval").exists():
        yield from bc2gm.read(Path(path))
    else:
        for file in expand([path]):
            yield from read_corpus(file)


def documents(source: Source, found: Format, *, labelled: bool) -> Iterator[Labelled | Skipped]:
    match found:
        case Format.PUBTATOR:
            yield from pubtator.read(source, labelled=labelled)
        case Format.BIOC_XML:
            for chunk in xml_chunks.split(source, xml_chunks.read_prolog(source), bioc.XML_RECORD_TAGS, limits.MB):
                yield from bioc.parse_xml(chunk)
        case Format.JSON:
            yield from jsonl.read_whole(source, labelled=labelled)
        case Format.JSONL if not labelled or b'"passages"' in source.head:
            yield from jsonl.read(source, labelled=labelled)
        case _:
            raise source.error(f"is {found.value}; annotations are read from PubTator, BioC or a BC2GM folder")
