"""PubMed's "Abstract (text)": numbered records of paragraphs, with no tags but the identifiers in the last."""

import re
from collections.abc import Iterator

from genewire.documents.document import Document
from genewire.documents.records import Skipped, single_spaced, whole_number
from genewire.formats.input_source import RecordSize, Source

_PMID = re.compile(r"^PMID: *([0-9]+)(?: +\[[^\]\n]*\])?\s*$", re.MULTILINE)
_NUMBER = re.compile(r"([0-9]{1,6})\. ")
_JOURNAL_AND_YEAR = re.compile(r"(?P<journal>.{2,200}?)\. (?P<year>(?:1[89]|20)[0-9]{2})(?: [A-Z][a-z]{2}|[;:.(-])")
_IDENTIFIER = re.compile(r"(DOI|PMCID|PMID): *(\S+)")
_RETRACTED = "RETRACTED ARTICLE"
_LANGUAGE = "[Article in "
_NOT_ABSTRACT = re.compile(
    r"""Author\ information: | Collaborators: | Conflict\ of\ interest\ statement: | In:\s | © | Copyright\b
    | \([Cc]\)\ ?[0-9]{4} | Published\ by\s | This\ article\ is\ protected\ by\ copyright
    | [A-Z][\w ]{4,40}\ (?:in|on|of|for|from) \s*\n\s{2,}""",  # "Comment in" and the like, above indented citations
    re.VERBOSE,
)


def is_abstract_text(opening: str) -> bool:
    """Whether it has a line with a PMID, and starts as such a record does, perhaps under a title row."""
    lines = [line.strip() for line in opening.splitlines() if line.strip()]
    return any(map(_starts_record, lines[:4])) and any(map(_PMID.match, lines))


def read(source: Source) -> Iterator[Document | Skipped]:
    """A statement of conflicts may follow the PMID, so a record starts only at a number or a journal."""
    paragraphs: list[str] = []
    start = 0
    size = RecordSize(source, start)
    for number, paragraph in _paragraphs(source):
        if paragraphs and _starts_next_record(paragraph, paragraphs[0]):
            yield Skipped(f"line {start}", "the record has no PMID")
            paragraphs = []
        if not paragraphs:
            if not _starts_record(paragraph):
                if _PMID.search(paragraph):
                    yield Skipped(f"line {number}", "its record does not start with a number or a journal")
                continue
            start, size = number, RecordSize(source, number)
        size.add(paragraph)
        paragraphs.append(paragraph)
        if _PMID.search(paragraph):
            yield _citation(paragraphs, start)
            paragraphs = []
    if paragraphs and _JOURNAL_AND_YEAR.match(paragraphs[0]):
        raise source.error(f"is truncated: the record at line {start} does not end in a PMID")


def _starts_record(text: str) -> bool:
    return bool(_NUMBER.match(text) or _JOURNAL_AND_YEAR.match(text) or text == _RETRACTED)


def _starts_next_record(paragraph: str, opening: str) -> bool:
    """Whether it has the number after that of the record's `opening`, and a journal. Some abstracts are numbered."""
    own, following = _NUMBER.match(opening), _NUMBER.match(paragraph)
    if not (own and following) or int(following[1]) != int(own[1]) + 1:
        return False
    return bool(_JOURNAL_AND_YEAR.match(paragraph, following.end()))


def _paragraphs(source: Source) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    start, size = 0, RecordSize(source, 0)
    for number, line in source.lines():
        if number != start + len(lines):
            if lines:
                yield start, "\n".join(lines).strip()
            start, lines, size = number, [], RecordSize(source, number)
        size.add(line)
        lines.append(line)
    if lines:
        yield start, "\n".join(lines).strip()


def _citation(paragraphs: list[str], line: int) -> Document | Skipped:
    """In order: the journal (which a book lacks), title, authors, notes, abstract, copyright and identifiers."""
    *body, last = paragraphs
    identifiers = dict(_IDENTIFIER.findall(last))
    if body and (number := _NUMBER.match(body[0])):
        body[0] = body[0][number.end() :]
    retracted = _RETRACTED in body or any(paragraph.startswith("Retraction in\n") for paragraph in body)
    body = [paragraph for paragraph in body if paragraph != _RETRACTED and not paragraph.startswith(_LANGUAGE)]
    published = _JOURNAL_AND_YEAR.match(single_spaced(body[0])) if body else None
    if published:
        del body[0]
    pmid = whole_number(identifiers.get("PMID", ""))
    if not (pmid and body):
        return Skipped(f"line {line}", "the record has no title" if pmid else "the record has no PMID")
    title, *rest = body
    after_authors = rest[1:] if rest and _is_authors(rest[0]) else rest
    return Document(
        pmid=pmid,
        title=single_spaced(title),
        abstract=single_spaced(" ".join(part for part in after_authors if not _NOT_ABSTRACT.match(part))),
        year=int(published["year"]) if published else None,
        journal=published["journal"] if published else "",
        doi=identifiers.get("DOI", ""),
        pmcid=identifiers.get("PMCID", ""),
        publication_types=("Retracted Publication",) if retracted else (),
    )


def _is_authors(paragraph: str) -> bool:
    """Names, or a group's, rather than sentences: mostly capitals, and no full stop but the last."""
    words = paragraph.split()
    capitals = sum(word[0].isupper() for word in words)
    return 2 * capitals > len(words) or paragraph == "[No authors listed]"
