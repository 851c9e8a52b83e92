"""Files of curated pairs: a table, NCBI's gene2pubmed, or an annotated corpus."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast

from genewire import limits
from genewire.documents.concepts import EntityType
from genewire.documents.labels import Labelled
from genewire.documents.records import whole_number
from genewire.errors import GenewireError
from genewire.formats import corpora
from genewire.formats.cells import is_missing, is_number, without_point
from genewire.formats.delimited import Layout, Table, numeric_id
from genewire.formats.format_detection import Format, detect
from genewire.formats.input_source import Source, open_source
from genewire.formats.row_outputs import without_guard
from genewire.grounding.list_reading import SPECIES_HEADINGS
from genewire.index.corrections.log import ANY_ARTICLE, Action, checked_text
from genewire.lexicon.link_tables import GENE2PUBMED
from genewire.models.type_taggers import type_named

WORD_SEPARATOR = "|"
_ACTIONS = ("add", "accept", "reject", "replace", "seen")
_CORPUS_FORMATS = (Format.PUBTATOR, Format.BIOC_XML, Format.JSON, Format.JSONL)
_OPTIONAL = (
    f"type? {'|'.join(SPECIES_HEADINGS)}? action|decision|verdict? replacementid|replacement? words? coveredname? "
    "curator? madeat? note|notes|comment? undoneby?"
)
_OWN_TABLE = Layout(
    "a table with the columns pmid and gene",
    f"pmid|pubmedid geneid|ncbigeneid|entrezid|entrezgeneid|gene|symbol|genesymbol|id|name id? {_OPTIONAL}",
)
_NCBIS_HEADER = b"#tax_id\tGeneID\tPubMed_ID\n"
_BARE_PAIRS = Layout("those two columns alone", _OWN_TABLE.columns, (2, (0, 1)))


class Claim(NamedTuple):
    """One row of a file, with its concepts as they are written."""

    pmid: int
    concept: str = ""
    action: Action = "add"
    kind: EntityType | None = None
    species: str = ""
    replacement: str = ""
    words: tuple[str, ...] = ()
    covered_name: str = ""
    curator: str = ""
    made_at: datetime | None = None
    note: str = ""
    extent: int = 0
    """For the `seen` of a corpus's document, the length of its text."""
    line: int = 0
    """In a table."""

    @property
    def place(self) -> str:
        """Such as "PMID 1 on line 2"."""
        numbers = {"PMID": self.pmid, "line": self.line}
        return " on ".join(f"{noun} {number}" for noun, number in numbers.items() if number)


class PairFile:
    """Iterates over a file's claims. Each article of a corpus ends with a `seen`."""

    def __init__(self, path: Path, types: Collection[EntityType]) -> None:
        self._path, self._types = path, types
        self.is_corpus = False
        self.labelled_types: set[EntityType] = set()
        """Those of which a corpus has an ID."""
        self.passed_over: Counter[str] = Counter()
        """How many rows give no claim, by the reason."""
        self.unread_columns: list[str] = []

    def __iter__(self) -> Iterator[Claim]:
        with open_source(self._path) as source:
            self.is_corpus = (found := _corpus_format(source)) is not None
            if found is None:
                yield from self._rows(source)
                return
            for document in corpora.documents(source, found, labelled=True):
                if isinstance(document, Labelled) and isinstance(pmid := document.citation.pmid, int):
                    yield from self._labels(pmid, document)
                else:
                    self.passed_over["a document has no PMID or cannot be read"] += 1

    def _rows(self, source: Source) -> Iterator[Claim]:
        is_ncbis = source.opening.startswith(_NCBIS_HEADER)
        table = Table(source, [GENE2PUBMED] if is_ncbis else [_OWN_TABLE, _BARE_PAIRS, GENE2PUBMED])
        if table.layout is _BARE_PAIRS and source.opening.startswith(b"#"):
            raise source.error("has two columns under a comment; give them the header pmid and gene")
        is_export = {"correction", "undoes"} <= set(table.unread_columns)
        self.unread_columns = [] if is_export else table.unread_columns
        try:
            for row in table:
                if table.layout is GENE2PUBMED:
                    tax_id, gene_id, pmid = map(numeric_id, row)
                    yield Claim(pmid, str(gene_id), species=str(tax_id), line=table.line)
                elif table.layout is _BARE_PAIRS:
                    yield Claim(pmid_in(row[0]), without_point(row[1]), line=table.line)
                elif claim := _claim(row):
                    yield claim._replace(line=table.line)
                else:
                    self.passed_over["it was undone, or is an undoing"] += 1
        except UnicodeDecodeError:
            raise
        except ValueError as error:
            raise source.error(f"line {table.line}: {error}") from error

    def _labels(self, pmid: int, document: Labelled) -> Iterator[Claim]:
        words: dict[tuple[EntityType, str], dict[str, None]] = defaultdict(dict)
        for label in document.labels:
            kind = next((kind for kind in self._types if kind.is_called(label.type)), None)
            if kind and (concept_ids := kind.concept_ids(label.ids)):
                self.labelled_types.add(kind)
                for concept_id in concept_ids:
                    words[kind, concept_id][label.text] = None
            else:
                self.passed_over[
                    "a mention has no ID that can be read" if kind else "a mention is of another type"
                ] += 1
        for (kind, concept_id), names in words.items():
            yield Claim(pmid, concept_id, kind=kind, words=tuple(filter(None, names)))
        yield Claim(pmid, action="seen", extent=len(document.citation.text))


def _corpus_format(source: Source) -> Format | None:
    try:
        found = detect(source)
    except GenewireError:  # it looks for articles, which a table of pairs has not
        return None
    return found if found in _CORPUS_FORMATS else None


def _claim(row: list[str]) -> Claim | None:
    """Raises ValueError. None for a row of the log that no longer stands."""
    cells = ["" if is_missing(cell) else without_guard(cell) for cell in row]
    pmid, named, concept_id, type_name, species, action, replacement, words, covered_name, *signature = cells
    curator, made_at, note, undone_by = signature
    action = action.lower() or "add"
    concept = without_point(named) or ("" if is_number(concept_id) else concept_id)  # which may number the rows
    if undone_by or action == "undo":
        return None
    _check_cells(action, concept, replacement, covered_name, pmid)
    try:
        return Claim(
            ANY_ARTICLE if covered_name else pmid_in(pmid),
            concept,
            cast(Action, action),
            kind=type_named(type_name) if type_name else None,
            species=without_point(species),
            replacement=without_point(replacement),
            words=tuple(filter(None, checked_text(words, "the words", limits.NOTE_CHARACTERS).split(WORD_SEPARATOR))),
            covered_name=covered_name,
            curator=checked_text(curator, "the curator's name", limits.NAME_CHARACTERS),
            made_at=_moment(made_at),
            note=checked_text(note, "the note", limits.NOTE_CHARACTERS),
        )
    except GenewireError as error:
        raise ValueError(str(error)) from error


def _check_cells(action: str, concept: str, replacement: str, covered_name: str, pmid: str) -> None:
    if action not in _ACTIONS:
        raise ValueError(f"unknown action {action[:40]!r}: choose from {', '.join(_ACTIONS)}")
    if not concept and action != "seen":
        raise ValueError("it names no gene or other concept")
    if (action == "replace") != bool(replacement):
        raise ValueError("the action replace, and no other, needs a replacement")
    if covered_name and (pmid or action not in ("reject", "replace")):
        raise ValueError("a row that covers a name has no PMID, and the action reject or replace")


def pmid_in(cell: str) -> int:
    """Such as 123 or PMID:123. Raises ValueError."""
    if not (pmid := whole_number(without_point(cell.upper().removeprefix("PMID").lstrip(": ")))):
        raise ValueError(f"expected a PMID, found {cell[:40]!r}")
    return pmid


def _moment(cell: str) -> datetime | None:
    if not cell:
        return None
    try:
        moment = datetime.fromisoformat(cell)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError(f"made_at must be like 2026-01-31T14:00:00, not {cell[:40]!r}") from None
