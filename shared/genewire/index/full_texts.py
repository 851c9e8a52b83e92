"""Full texts are kept as they came, and each citation takes the latest that is its own.

A full text with a PMID belongs to that citation alone. One without belongs to the citations with its PMCID or, where
either has no PMCID, its DOI. So what a citation gets depends on the stored texts, and not on which came first.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Table, delete, select

from genewire.documents.document import RETRACTED, Document
from genewire.index.bulk import among, among_texts, delete_pairs, insert_rows
from genewire.index.files import files_by_id
from genewire.index.rows import NO_PMID, Row, pack_citations
from genewire.index.schema import citations, full_texts

_IDENTIFIERS = ("pmid", "pmcid", "doi")
_HEAD = (*_IDENTIFIERS, "version", "rank", "file_id", "position")
_FILLED_IN = ("title", "abstract", "pmcid", "doi")
_origin = attrgetter("origin")
_place = attrgetter("file_id", "position")
_columns = attrgetter(*full_texts.c.keys())


class Shelf:
    """Stored full texts, by their identifiers."""

    def __init__(self, texts: Iterable[Row] = ()) -> None:
        self._texts: dict[tuple[str, object], list[Row]] = defaultdict(list)
        for text in texts:
            for key in _keys(text):
                self._texts[key].append(text)

    @classmethod
    def near(cls, connection: Connection, rows: Collection[Row], *, records: bool = True) -> "Shelf":
        """Those that share an identifier with one of these rows."""
        if not rows or not has_full_texts(connection):
            return cls()
        return cls(_sharing(connection, full_texts, rows, full_texts.c.keys() if records else _HEAD))

    def text_of(self, citation: Row) -> Row | None:
        if not self._texts:
            return None
        near = (text for key in _keys(citation) for text in self._texts.get(key, ()))
        return max((text for text in near if belongs_to(text, citation)), key=_origin, default=None)


def has_full_texts(connection: Connection) -> bool:
    return connection.execute(select(full_texts.c.file_id).limit(1)).first() is not None


def belongs_to(text: Row, citation: Row) -> bool:
    if text.pmid != NO_PMID:
        return text.pmid == citation.pmid
    if text.pmcid and citation.pmcid:
        return text.pmcid == citation.pmcid
    return text.doi is not None and text.doi == citation.doi


def attached(citation: Row, text: Row) -> Row:
    """The citation with the text's body, untagged. It keeps its origin, and is tagged under the text's options."""
    whole, own = text.citation, citation.citation
    lacking = {name: getattr(whole, name) for name in _FILLED_IN if not getattr(own, name)}
    joined: Document = replace(own, body=whole.body, licence=whole.licence, **lacking)
    if whole.retracted and not own.retracted:
        joined = replace(joined, publication_types=(*own.publication_types, RETRACTED))
    row = Row.of(joined, pack_citations([joined])[0], text.input_hash ^ whole.input_hash())
    row.rank, row.file_id, row.position = citation.origin
    row.full_text_file = text.file_id
    return row


def stand_ins(connection: Connection, pmids: Collection[int]) -> list[Row]:
    """For PMIDs that have no record at all, the latest full text of each. It is the citation until a record comes."""
    if not pmids:
        return []
    found = connection.execute(select(full_texts).where(among(connection, full_texts.c.pmid, pmids)))
    texts = sorted((Row(**columns) for columns in found.mappings()), key=_origin)
    return list({text.pmid: text for text in texts}.values())


def pmids_with_texts(connection: Connection, rows: Collection[Row]) -> set[int]:
    """Those of these records and tombstones that a stored full text bears on."""
    shelf = Shelf.near(connection, rows, records=False)
    return {row.pmid for row in rows if shelf.text_of(row)}


def citations_near(connection: Connection, texts: Collection[Row]) -> list[Row]:
    """The live citations, with their records, that share an identifier with one of these texts."""
    return [row for row in _sharing(connection, citations, texts, (*_HEAD, "live", "record")) if row.live]


def store(connection: Connection, texts: Sequence[Row]) -> set[int]:
    """Returns the PMIDs that they bear on. A text replaces one with the same identifiers from the same path."""
    if not texts:
        return set()
    stored = _sharing(connection, full_texts, texts, _HEAD)
    both = sorted([*stored, *texts], key=_origin)
    paths = {file.id: file.path for file in files_by_id(connection, {text.file_id for text in both}).values()}
    latest = {(text.pmid, text.pmcid, text.doi, paths.get(text.file_id)): text for text in both}.values()
    old, kept = set(map(_place, stored)), set(map(_place, latest))
    delete_pairs(connection, full_texts, sorted(old - kept))
    insert_rows(connection, full_texts, [_columns(text) for text in latest if _place(text) not in old])
    return _affected(connection, texts)


def remove(connection: Connection, file_ids: Collection[int]) -> set[int]:
    """Drop the full texts of these loads, and return the PMIDs that they bore on."""
    theirs = delete(full_texts).where(among(connection, full_texts.c.file_id, file_ids))
    removed = connection.execute(theirs.returning(*full_texts.c[_HEAD])).mappings()
    return _affected(connection, [Row(**columns) for columns in removed])


def _affected(connection: Connection, texts: Collection[Row]) -> set[int]:
    """A citation shows the identifiers that an earlier text filled in, so this may hold more PMIDs than it must."""
    nameless = [text for text in texts if text.pmid == NO_PMID]
    found = _sharing(connection, citations, nameless, _HEAD)
    return {row.pmid for row in (*texts, *found)} - {NO_PMID}


def _keys(row: Row) -> list[tuple[str, object]]:
    return [(name, value) for name in _IDENTIFIERS if (value := getattr(row, name))]


def _sharing(connection: Connection, table: Table, rows: Collection[Row], columns: Sequence[str]) -> list[Row]:
    """The table's rows that have the PMID, the PMCID or the DOI of one of `rows`."""
    found: dict[tuple[int, ...], Row] = {}
    for name in _IDENTIFIERS:
        if values := set(filter(None, map(attrgetter(name), rows))):
            matching = select(*table.c[tuple(columns)]).where(_one_of(connection, table.c[name], values))
            for row in (Row(**fields) for fields in connection.execute(matching).mappings()):
                found[row.pmid, row.version, *row.origin] = row
    return list(found.values())


def _one_of(connection: Connection, column: ColumnElement[Any], values: set[Any]) -> ColumnElement[bool]:
    return (among_texts if column.name == "doi" else among)(connection, column, values)
