"""PubTator: `ID|t|title`, `ID|a|abstract`, then a tab-separated row for each mention."""

import re
from collections.abc import Iterator, Sequence

from genewire import limits
from genewire.documents.article import Article
from genewire.documents.concepts import EntityType
from genewire.documents.document import Document
from genewire.documents.labels import Label, Labelled
from genewire.documents.records import identifier
from genewire.formats.cells import unquoted
from genewire.formats.input_source import Source
from genewire.formats.row_outputs import one_line

SIGNATURE = re.compile(r"^([^|\t\n]+)\|([ta])\|", re.IGNORECASE | re.MULTILINE)
EXCERPT_MARK = " [Excerpted: the licence allows only single sentences of the body.]"
"""It ends the text, since the format has no field for it and offsets must hold."""
_RELATION_LINE = re.compile(r"[^|\s]+\|r\|", re.IGNORECASE)
_OFFSET = re.compile(r"-?[0-9]{1,9}")


def read(source: Source, *, labelled: bool) -> Iterator[Labelled]:
    """Unless `labelled`, the rows of mentions are passed over unread."""
    name = ""
    passages: dict[str, str] = {}
    labels: list[Label] = []
    unread = False

    def document() -> Labelled:
        return Labelled(Document(identifier(name), passages.get("t", ""), passages.get("a", "")), tuple(labels), unread)

    for number, written in source.lines():
        # A spreadsheet pads a text's line with empty cells, and may quote it.
        line = unquoted(written.lstrip(" ").rstrip("\t"))
        if heading := SIGNATURE.match(line):
            kind = heading[2].lower()
            if kind == "a" and list(passages) == ["t"] and heading[1].strip() != name:
                raise source.error(f"line {number} is the abstract of {heading[1][:40]!r}, under the title of {name!r}")
            if heading[1].strip() != name or kind in passages:
                if passages:
                    yield document()
                name, passages, labels, unread = heading[1].strip(), {}, [], False
            passages[kind] = line[heading.end() :]
        elif not passages or line.startswith("#") or not line.strip("\t ,;"):
            continue  # a title row, a comment, or a spreadsheet's empty row
        elif _is_relation(line):
            unread = True
        elif not line.startswith(name) or line[len(name) : len(name) + 1].isalnum():
            raise source.error(f"line {number} is not a title, an abstract or a row of document {name}: {line[:40]!r}")
        elif not labelled:
            unread = True
        else:
            labels.append(_label(source, number, line))
            if len(labels) > limits.RECORD_ROWS:
                raise source.error(f"document {name} is over the limit of {limits.RECORD_ROWS:,} rows")
    if passages:
        yield document()


def _is_relation(line: str) -> bool:
    """Tools differ in what such a row starts with, and in how many cells it has. None has a mention's offsets."""
    row = line.split("\t")
    if len(row) == 1:
        return bool(_RELATION_LINE.match(line))
    return len(row) >= 3 and not _OFFSET.fullmatch(row[1].strip().partition(".")[0])


def _label(source: Source, number: int, line: str) -> Label:
    row = line.split("\t")
    if len(row) < 5 or not all(_OFFSET.fullmatch(offset.strip()) for offset in row[1:3]):
        raise source.error(f"line {number} is not ID, start, end, text and type, separated by tabs: {line[:40]!r}")
    return Label(int(row[1]), int(row[2]), row[3], row[4].strip(), "".join(row[5:6]).strip())


def write(types: Sequence[EntityType], article: Article) -> str:
    """The format has two passages, so a body follows the abstract on its line."""
    name = one_line(str(article.pmid)).replace("|", "_")
    rest = article.text[len(article.title) + 1 :] + EXCERPT_MARK * article.excerpted
    rows = [
        f"{name}\t{m.start}\t{m.end}\t{one_line(m.text)}\t{m.type}\t{one_line(kind.written_ids(m.concept_ids))}\n"
        for m, kind in article.mentions_of(types)
    ]
    return f"{name}|t|{one_line(article.title)}\n{name}|a|{one_line(rest)}\n{''.join(rows)}\n"
