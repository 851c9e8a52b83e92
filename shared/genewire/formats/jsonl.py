"""JSON Lines: an article, or a BioC document, on each line."""

from collections.abc import Iterator
from datetime import date

import msgspec

from genewire.article import Article
from genewire.citation import Citation
from genewire.formats import bioc
from genewire.formats.document import Document
from genewire.formats.source import Source
from genewire.medline.records import first_year, identifier


class _Line(msgspec.Struct):
    pmid: int | str = ""
    title: str | None = None
    abstract: str | None = None
    year: float | str | None = None
    entry_date: date | None = None
    journal: str | None = None
    mentions: object = None
    genes: object = None


def is_jsonl(source: Source) -> bool:
    """Whether the first line is a whole article, or a whole object with another after it."""
    first, _, rest = source.opening.replace(b"\r", b"\n").partition(b"\n")
    if not first.startswith(b"{") or b'"documents"' in first or b'"PubTator3"' in first:
        return False
    return b'"pmid"' in first.lower() or (first.rstrip().endswith(b"}") and rest.lstrip().startswith(b"{"))


def read(source: Source) -> Iterator[Document]:
    for number, text in source.lines():
        try:
            fields = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
            if "passages" in fields:
                yield bioc.from_json(source, msgspec.Raw(text.encode()))
                continue
            lowered = msgspec.json.encode({key.lower(): value for key, value in fields.items()})
            line = msgspec.json.decode(lowered, type=_Line, strict=False)
        except (msgspec.DecodeError, RecursionError) as error:
            raise source.error(f"line {number} is not an article in JSON: {error}") from error
        if line.title is None and line.abstract is None:
            raise source.error(f"line {number} has neither a title nor an abstract")
        yield Document(
            Citation(
                pmid=identifier(str(line.pmid)),
                title=line.title or "",
                abstract=line.abstract or "",
                year=first_year(str(line.year)),
                entry_date=line.entry_date,
                journal=line.journal or "",
            ),
            has_unread_labels=bool(line.mentions or line.genes),
        )


def write(article: Article) -> str:
    return msgspec.json.encode(article).decode() + "\n"
