"""One record of a table or of a reference manager's export: what its fields mean, and the citation that they make."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from genewire.documents.document import Document
from genewire.documents.records import Skipped, first_year, whole_number
from genewire.formats import pasted
from genewire.formats.cells import column_name, without_point


class Role(Enum):
    PMID = auto()
    TITLE = auto()
    ABSTRACT = auto()
    TEXT = auto()
    """The abstract if there is a title, and otherwise both."""
    YEAR = auto()
    JOURNAL = auto()
    DOI = auto()
    ID = auto()
    """The name that the user knows the record by."""
    KEY = auto()
    """The exporting program's own name for it."""
    ACCESSION = auto()
    """Its number in the database that it came from."""
    CUSTOM = auto()
    """Where Scopus and Embase put the PMID, and other programs other things."""
    DATABASE = auto()
    URL = auto()
    NOTE = auto()


Names = Mapping[Role, str]
"""For each role, the fields that have it, set apart by spaces. The first that a record fills is read."""

COLUMNS: Names = {
    Role.PMID: "pmid pubmedid pubmedpmid medlinepmid pmids pubmed pm",
    Role.TITLE: "title articletitle documenttitle papertitle primarytitle itemtitle titles ti",
    Role.ABSTRACT: "abstract abstracttext abstractnote articleabstract paperabstract abstracts ab",
    Role.TEXT: "text fulltext content body sentence summary",
    Role.YEAR: "year publicationyear publishedyear yearpublished yearofpublication pubyear py issued date "
    "publicationdate publisheddate datepublished pubdate firstpublicationdate coverdate",
    Role.JOURNAL: "journal journaltitle journalbook sourcetitle publicationtitle containertitle so",
    Role.DOI: "doi di",
    Role.ID: "id externalid docid documentid articleid paperid recordid textid identifier uid",
    Role.KEY: "pmcid eid ut utuniquewosid key",
    Role.ACCESSION: "accessionnumber eprint",
    Role.DATABASE: "source database eprinttype archiveprefix",
    Role.URL: "url link",
    Role.NOTE: "extra note",
}
"""The names of columns, JSON keys and BibTeX fields, as `column_name` gives them."""
IDENTIFYING = frozenset({Role.PMID, Role.ID, Role.DOI, Role.KEY})
TEXTUAL = frozenset({Role.TITLE, Role.ABSTRACT, Role.TEXT})

_ROLES = {name: role for role, names in COLUMNS.items() for name in names.split()}
_MISSING = frozenset({"", "na", "n/a", "nan", "none", "null", "-", "[no abstract available]"})
_PMID_LABEL = r"(?:PMID|PubMed(?:[ -]?ID)?|MEDLINE)[\s:]*"
_PUBMED_URL = (
    r"(?:https?://)?(?:www\.)?"
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed|europepmc\.org/(?:abstract|article)/MED)/"
)
_DECLARED_PMID = re.compile(rf"(?:{_PMID_LABEL}|{_PUBMED_URL})([0-9]+)(?=$|[\s/?,;.])", re.IGNORECASE)
_PMID_AND_ADDRESS = re.compile(r"([0-9]+)\s+\[https?://\S+\]")  # as Ovid writes it
_PMID_AMONG_FIELDS = re.compile(r"\bPMID: ?([0-9]+)\b")
_OF_ANOTHER_ARTICLE = re.compile(r"\b(?:comment|errat|correct|retract|reply|update|cit|see\b)", re.IGNORECASE)
_NUMBERED_BY_PMID = re.compile(r"pubmed(?! ?central)|medline|\bnlm\b", re.IGNORECASE)
_NUMBERED_OTHERWISE = re.compile(r"embase|cinahl|psyc|pubmed ?central|\bpmc\b", re.IGNORECASE)
_LARGEST_LIKELY_PMID = 99_999_999
_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")
_PROSE_WORDS = 30
_NOT_THE_ARTICLE = re.compile(
    "author|affil|address|corresp|refer|cit|fund|note|annot|keyword|mesh|term|tag|extra|copyr"
)
_PROSE = re.compile(r" (?:is|are|was|were|that|we|with) ", re.IGNORECASE)


def role_of(column: str) -> Role | None:
    return _ROLES.get(column_name(column))


@dataclass
class Reference:
    file: str
    number: int
    """Of the line where it starts, or of the record in a file that has no lines to speak of."""
    names: Names
    unit: str = "line"
    fields: dict[str, list[str]] = field(default_factory=dict)
    """By name, the lines of each field."""

    def add(self, name: str, value: str) -> None:
        if value.strip().lower() not in _MISSING:
            self.fields.setdefault(name, []).append(value)

    def citation(self) -> Document | Skipped:
        written = self._first(Role.PMID)
        if written and not _pmid(written):
            return self.skipped(f"{written[:40]!r} is not a PMID")
        title, abstract = self.title_and_abstract()
        if not (title or abstract):
            return self.skipped("it has neither a title nor an abstract")
        return self.with_text(title, abstract)

    def skipped(self, reason: str) -> Skipped:
        return Skipped(f"{self.unit} {self.number}", reason)

    def title_and_abstract(self) -> tuple[str, str]:
        title, abstract, text = (self.whole(role) for role in (Role.TITLE, Role.ABSTRACT, Role.TEXT))
        if title or abstract:
            return pasted.clean(title), pasted.clean(abstract or text)
        return pasted.title_and_abstract(text)

    def with_text(self, title: str, abstract: str) -> Document:
        found = _DOI.search(self._first(Role.DOI))
        doi = found[0] if found else ""
        return Document(
            pmid=next(filter(None, self._pmids()), None) or self._other_identifier(doi),
            title=title,
            abstract=abstract,
            year=first_year(self.whole(Role.YEAR)),
            journal=pasted.clean(self.whole(Role.JOURNAL)),
            doi=doi,
        )

    def whole(self, role: Role) -> str:
        """All the lines of the first field in this role."""
        return next(("\n".join(self.fields[name]) for name in self._names(role) if name in self.fields), "")

    def _names(self, role: Role) -> list[str]:
        return self.names.get(role, "").split()

    def _lines(self, *roles: Role) -> list[str]:
        values = (value for role in roles for name in self._names(role) for value in self.fields.get(name, ()))
        return [line.strip() for value in values for line in value.strip().splitlines()]

    def _first(self, role: Role) -> str:
        return next(iter(self._lines(role)), "")

    def _pmids(self) -> Iterator[int | None]:
        """The surest first. Another database's number must never pass for a PMID: it would replace that article."""
        yield from map(_pmid, self._lines(Role.PMID))
        yield from map(_declared_pmid, self._lines(Role.ID, Role.ACCESSION, Role.CUSTOM, Role.KEY, Role.URL))
        database = " ".join(self._lines(Role.DATABASE)).lower()
        origin = " ".join([database, *self._lines(Role.URL)])
        if (not database or _NUMBERED_BY_PMID.search(database)) and not _NUMBERED_OTHERWISE.search(origin):
            yield whole_number(self._first(Role.ACCESSION), _LARGEST_LIKELY_PMID)
        if "scopus" in origin or "embase" in origin:
            yield from map(whole_number, self._lines(Role.CUSTOM))
        if database == "med":  # Europe PMC's word for Medline
            yield whole_number(self._first(Role.ID))
        if database.startswith("ovid medline"):
            yield whole_number(self._first(Role.KEY))
        yield from map(_declared_pmid, self._lines(Role.NOTE))
        yield _pmid_in_extra(" ".join(self.fields.get("extra", ())))

    def _other_identifier(self, doi: str) -> str:
        """A string, even if it is all digits, so that the index does not take it for a PMID."""
        own = self._first(Role.PMID) or self._first(Role.ID) or doi or self._first(Role.ACCESSION)
        return own or self._first(Role.KEY) or f"{Path(self.file).name}:{self.number}"


def _pmid(written: str) -> int | None:
    linked = _PMID_AND_ADDRESS.fullmatch(written)
    return whole_number(linked[1] if linked else without_point(written)) or _declared_pmid(written)


def _pmid_in_extra(extra: str) -> int | None:
    """Zotero's Extra, with its lines run together."""
    found = _PMID_AMONG_FIELDS.findall(extra)
    is_its_own = len(found) == 1 and not _OF_ANOTHER_ARTICLE.search(extra.partition("PMID:")[0])
    return whole_number(found[0]) if is_its_own else None


def _declared_pmid(written: str) -> int | None:
    found = _DECLARED_PMID.match(written)
    return whole_number(found[1]) if found else None


class UnreadColumns:
    """Reports, once each, the columns that may hold an article's text and are not read."""

    def __init__(self) -> None:
        self._reported: set[str] = set()

    def among(self, reference: Reference) -> Iterator[Skipped]:
        has_abstract = bool(reference.whole(Role.ABSTRACT))
        for name, (value, *_) in reference.fields.items():
            role = _ROLES.get(name)
            unread = role is None or (role is Role.TEXT and has_abstract)
            if not unread or name in self._reported or _NOT_THE_ARTICLE.search(name):
                continue
            is_prose = value.count(" ") >= _PROSE_WORDS and _PROSE.search(value)
            if is_prose or (not has_abstract and "abstract" in name and " " in value):
                self._reported.add(name)
                yield Skipped(f"the column {name[:40]!r}", "only title and abstract, or text, are tagged")
