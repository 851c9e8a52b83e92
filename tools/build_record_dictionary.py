"""Trains the dictionary with which the index compresses its records: `build_record_dictionary.py FILE...`.

Stored records cannot be read without the dictionary that they were written with. So the one in the package never
changes, and a new one needs a new version of the record in `genewire/index/rows.py`.
"""

import random
from collections import Counter
from pathlib import Path

import click
import msgspec
import zstandard
from msgspec.structs import replace

from genewire.documents.document import Document
from genewire.formats.inputs import read_citations
from genewire.index.rows import RECORD_LEVEL

SIZE = 48_000
SAMPLES = 8000
PHRASE_WORDS = 3
LEAST_USES = 3
"""The words of a rarer phrase are shuffled one by one."""


def phrases(text: str) -> list[str]:
    words = text.split()
    return [" ".join(words[start : start + PHRASE_WORDS]) for start in range(0, len(words), PHRASE_WORDS)]


def scrambled(citation: Document, uses: Counter[str], choice: random.Random) -> Document:
    """With its words and stock phrases in a random order, so that the dictionary holds nobody's text."""

    def shuffled(text: str) -> str:
        pieces = [piece for one in phrases(text) for piece in ([one] if uses[one] >= LEAST_USES else one.split())]
        return " ".join(choice.sample(pieces, len(pieces)))

    anonymous = replace(citation, pmid=1, first_author="", doi=citation.doi.partition("/")[0], pmcid="")
    return replace(anonymous, title=shuffled(citation.title), abstract=shuffled(citation.abstract))


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--output", required=True, type=click.Path(path_type=Path))
def main(files: tuple[Path, ...], output: Path) -> None:
    citations = [citation for path in files for citation in read_citations(path)]
    uses = Counter(phrase for citation in citations for phrase in phrases(citation.text))
    choice = random.Random(0)
    samples = [msgspec.msgpack.encode(scrambled(one, uses, choice)) for one in choice.sample(citations, SAMPLES)]
    output.write_bytes(zstandard.train_dictionary(SIZE, list(samples), k=100, d=8, level=RECORD_LEVEL).as_bytes())


if __name__ == "__main__":
    main()
