"""BioCreative II GM: a folder with `*.in` (an ID and a sentence a line), GENE.eval and ALTGENE.eval.

Its offsets skip white space, and the end is inclusive.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from genewire.documents.concepts import GENE
from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.errors import InputError
from genewire.formats.input_source import StrPath, open_source

_ROW = re.compile(r"([^|]+)\|([0-9]{1,9}) ([0-9]{1,9})(?:\|(.*))?")


def read(folder: Path) -> Iterator[Labelled]:
    """Each sentence as the title of a citation, with ordinary offsets."""
    files = sorted(folder.glob("*.in"))
    if not files:
        raise InputError(folder, "is not a BC2GM folder: it has no *.in file of sentences")
    rows = defaultdict(list)
    for name, first, last, text in read_eval(folder / "GENE.eval"):
        rows[name].append((first, last, text))
    for file in files:
        with open_source(file) as source:
            for _, line in source.lines():
                name, _, sentence = line.partition(" ")
                places = ordinary_offsets(sentence)
                if any(max(first, last) >= len(places) for first, last, _ in rows[name]):
                    raise InputError(folder / "GENE.eval", f"a mention lies beyond the end of sentence {name}")
                labels = [Label(places[first], places[last] + 1, text, GENE.label) for first, last, text in rows[name]]
                yield Labelled(Document(name, sentence), tuple(labels))


def read_eval(path: StrPath) -> Iterator[tuple[str, int, int, str]]:
    """Sentence ID, first and last offset as written, and text."""
    with open_source(path) as source:
        for number, line in source.lines():
            if not (row := _ROW.fullmatch(line)):
                raise source.error(f"line {number} is not ID|START END|TEXT: {line[:40]!r}")
            yield row[1], int(row[2]), int(row[3]), row[4] or ""


def ordinary_offsets(sentence: str) -> list[int]:
    """The place in the sentence of each of this format's offsets."""
    return [at for at, character in enumerate(sentence) if not character.isspace()]
