"""A file that holds one text and nothing else."""

from collections.abc import Iterator
from pathlib import Path

from genewire import limits
from genewire.documents.document import Document
from genewire.documents.records import identifier
from genewire.formats import pasted
from genewire.formats.input_source import Source


def read(source: Source) -> Iterator[Document]:
    """It is read as pasted text is, and the file's name is its identifier."""
    lines, size = [], 0
    for _, line in source.lines():
        lines.append(line)
        if (size := size + len(line) + 1) > limits.TEXT_CHARACTERS:
            raise source.error(f"is over the limit of {limits.TEXT_CHARACTERS:,} characters for one plain text")
    name = Path(source.name.removesuffix(".gz")).stem
    yield Document(identifier(name), *pasted.title_and_abstract("\n".join(lines)))
