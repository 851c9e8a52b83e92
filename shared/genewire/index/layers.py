"""Own files lie over NLM's records without destroying them.

Each record that still has a say in a PMID's citations is a layer: NLM's latest of each version, and the own files'
records above it. The citations are a function of the set of layers, so neither the order in which they came nor a
layer that has been taken out again leaves a trace. Where there is nothing to merge, the citations are their own layers.

Last of all each citation takes its full text, if `full_texts` has one. That hides no record, and no record replaces it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from operator import attrgetter

from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Table, delete, select

from genewire.documents.document import Document
from genewire.index import full_texts, schema
from genewire.index.annotator import Annotator
from genewire.index.bulk import among, insert_rows
from genewire.index.corrections.kept import uncorrected
from genewire.index.files import NO_FILE, files_by_id, nlm_rank, outdated
from genewire.index.rows import Row, pack_citations

Key = tuple[int, int]
"""A PMID and a version."""

_origin = attrgetter("origin")
_columns = attrgetter(*schema.layers.c.keys())


def layered(connection: Connection, pmids: Collection[int]) -> set[int]:
    """Those of the PMIDs that have rows in `layers`."""
    pmid = schema.layers.c.pmid
    return set(connection.scalars(select(pmid).where(among(connection, pmid, pmids)))) if pmids else set()


def in_need_of_layers(rows: Collection[Row]) -> set[int]:
    """The PMIDs that have several of these rows, one of them from an own file."""
    counts = Counter(map(attrgetter("pmid"), rows))
    return {row.pmid for row in rows if counts[row.pmid] > 1 and row.own}


def restack(
    connection: Connection,
    pmids: Collection[int],
    annotator: Annotator,
    baseline_year: int,
    *,
    adding: Sequence[Row] = (),
    without_files: Collection[int] = (),
    tagged: Sequence[Row] = (),
) -> dict[Key, Row | None]:
    """Change these PMIDs' layers, and return the citations that change with them. None is one that is no more.

    `tagged` are further rows whose annotations may be of use.
    """
    if not pmids:
        return {}
    citations = _read(connection, schema.citations, pmids)
    unmerged = [row for row in citations if not row.full_text_file]
    stacks = _by_pmid(unmerged) | _by_pmid(_read(connection, schema.layers, pmids))
    for row in adding:
        stacks.setdefault(row.pmid, []).append(row)
    files = files_by_id(connection, {row.file_id for stack in stacks.values() for row in stack})
    paths = {file_id: file.path for file_id, file in files.items()}

    kept = [_with_a_say([row for row in stack if row.file_id not in without_files], paths) for stack in stacks.values()]
    merged = [_unless_outdated(row, baseline_year) for stack in kept for row in _citations(stack)]
    merged += full_texts.stand_ins(connection, set(pmids) - {row.pmid for row in merged})
    wanted = _with_full_texts(connection, merged)

    with_text = {row.pmid for row in wanted if row.full_text_file}
    layers = [
        row for stack in kept if in_need_of_layers(stack) or (stack and stack[0].pmid in with_text) for row in stack
    ]
    connection.execute(delete(schema.layers).where(among(connection, schema.layers.c.pmid, pmids)))
    insert_rows(connection, schema.layers, list(map(_columns, layers)))

    _annotate(connection, wanted, [*citations, *adding, *tagged], annotator)
    changed: dict[Key, Row | None] = {(row.pmid, row.version): None for row in citations}
    return changed | {(row.pmid, row.version): row for row in wanted}


def merge(lower: Document, upper: Document) -> Document:
    """`upper`, with what it lacks taken from `lower`. Publication types add up, so a retraction stays."""
    lacking = {name: getattr(lower, name) for name, value in asdict(upper).items() if not value}
    types = tuple(dict.fromkeys(upper.publication_types + lower.publication_types))
    return replace(upper, **lacking | {"publication_types": types})


def _with_full_texts(connection: Connection, rows: list[Row]) -> list[Row]:
    shelf = full_texts.Shelf.near(connection, rows)
    texts = [None if row.deleted else shelf.text_of(row) for row in rows]
    return [full_texts.attached(row, text) if text else row for row, text in zip(rows, texts, strict=True)]


def _with_a_say(stack: list[Row], paths: Mapping[int, str]) -> list[Row]:
    """One PMID's layers, lowest first, without those that can never count again."""
    kept: list[Row] = []
    seen = {(row.version, row.origin): row for row in stack}
    for row in sorted(seen.values(), key=_origin):
        kept = [lower for lower in kept if not _supersedes(row, lower, paths)]
        kept.append(row)
    return kept


def _supersedes(upper: Row, lower: Row, paths: Mapping[int, str]) -> bool:
    """NLM's records are complete. An own one replaces only what is unloaded with it and has nothing to add."""
    if upper.version != lower.version:
        return False
    if not upper.own:
        return True
    if not lower.own or paths[upper.file_id] != paths[lower.file_id]:
        return False
    if lower.deleted or upper.record == lower.record:
        return True
    return not upper.deleted and merge(lower.citation, upper.citation) == upper.citation


def _citations(stack: list[Row]) -> Iterable[Row]:
    """One for each version. A version that NLM lacks lies over the one that NLM shows, or else over its deletion."""
    nlm = {row.version: row for row in stack if not row.own}
    latest = max(nlm.values(), key=lambda row: (not row.deleted, row.version), default=None)
    for version in {row.version for row in stack}:
        own = [row for row in stack if row.own and row.version == version]
        base = nlm.get(version, latest)
        if base and base.deleted:
            yield replace(base, version=version)
        else:
            yield _merged([base, *own] if base else own)


def _merged(rows: list[Row]) -> Row:
    top = rows[-1]
    if top.deleted or (len(rows) == 1 and top.model):
        return replace(top)
    citation = reduce(merge, [row.citation for row in rows if not row.deleted])
    row = Row.of(citation, pack_citations([citation])[0], top.salt)
    row.rank, row.file_id, row.position = top.origin
    return row


def _unless_outdated(row: Row, baseline_year: int) -> Row:
    """A record that a new baseline would have removed, had no own file covered it, goes when it is uncovered."""
    if row.deleted or not outdated(row.rank, baseline_year):
        return row
    return Row(row.pmid, row.version, nlm_rank(baseline_year, 0), NO_FILE, 0, deleted=True)


def _annotate(connection: Connection, rows: list[Row], known: list[Row], annotator: Annotator) -> None:
    """Take the annotations of the latest of `known` that has the same inputs, and tag the rows that are left."""
    tagged = {(row.pmid, row.input_hash): row for row in sorted(known, key=_origin) if row.model}
    for row in rows:
        if row.untagged and (same := tagged.get((row.pmid, row.input_hash))):
            row.model, row.rules = same.stamp
            row.mentions, row.links, row.assignments = uncorrected(same)
    annotator.tag(connection, [row for row in rows if row.untagged])
    for row in rows:
        if not row.terms:
            row.add_terms()


def _read(connection: Connection, table: Table, pmids: Collection[int]) -> list[Row]:
    found = connection.execute(select(table).where(among(connection, table.c.pmid, pmids)))
    return [Row(**columns) for columns in found.mappings()]


def _by_pmid(rows: list[Row]) -> dict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.pmid].append(row)
    return groups
