"""The types, IDs and names of the concepts that are not genes. Readers need no model to show them."""

from collections.abc import Collection, Iterable, Mapping
from functools import partial

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select

from genewire.documents.concepts import GENE, GENE_PREFIX, NUMBERS_PER_TYPE, Concept, EntityType, concept_number
from genewire.index.bulk import among, insert_rows
from genewire.index.files import printable
from genewire.index.schema import concept_assignments, concepts
from genewire.index.terms import words
from genewire.index.turns import in_turn
from genewire.lexicon.catalog import Catalog
from genewire.models.type_taggers import types_by_code

_KEY_BYTES = 200
_PAST_ANY_TEXT = b"\xff"  # UTF-8 has no such byte
_ASSIGNED = exists().where(concept_assignments.c.concept == concepts.c.number)


def store_concepts(connection: Connection, named: Mapping[int, Concept]) -> None:
    """Add those that are new, and rename those whose names have changed."""
    if not named:
        return
    stored = select(concepts.c.number, concepts.c.name).where(among(connection, concepts.c.number, named))
    names = dict(connection.execute(stored).all())
    changed = {number: concept for number, concept in named.items() if names.get(number) != concept.name}
    rows = [(n, c.type.name, printable(c.id), printable(c.name), _name_key(c.name)) for n, c in changed.items()]
    if rows:
        in_turn(connection, partial(_replace, connection, sorted(rows)))


def _replace(connection: Connection, rows: list[tuple[int, str, str, str, bytes]]) -> None:
    """Another writer may have added some of them since they were looked for."""
    connection.execute(delete(concepts).where(among(connection, concepts.c.number, [number for number, *_ in rows])))
    insert_rows(connection, concepts, rows)


def by_number(connection: Connection, numbers: Collection[int]) -> dict[int, Concept]:
    if not numbers:
        return {}
    return _read(connection, types_by_code().values(), among(connection, concepts.c.number, numbers))


def gene_concept(gene_id: int, symbol: str) -> Concept:
    return Concept(GENE, f"{GENE_PREFIX}{gene_id}", symbol)


def named_concepts(connection: Connection, catalog: Catalog, numbers: Iterable[int]) -> dict[int, Concept]:
    """As `by_number`, and genes too."""
    wanted = set(numbers)
    gene_ids = [number for number in wanted if number < NUMBERS_PER_TYPE]
    genes = dict(zip(gene_ids, map(gene_concept, gene_ids, catalog.symbols(gene_ids)), strict=True))
    return genes | by_number(connection, wanted - genes.keys())


def matching(connection: Connection, text: str, types: Collection[EntityType], limit: int) -> list[Concept]:
    """The assigned concepts with this ID or, failing that, with a name that starts so, the shortest first."""
    spellings = {printable(text).strip(), printable(text).strip().upper()}
    numbers = [concept_number(kind.code, spelling) for kind in types if kind != GENE for spelling in spellings]
    found = _read(connection, types, among(connection, concepts.c.number, numbers), _ASSIGNED, limit=limit)
    if not found and (key := _name_key(text)):
        found = _read(connection, types, concepts.c.name_key.between(key, key + _PAST_ANY_TEXT), _ASSIGNED, limit=limit)
    return list(found.values())


def _read(
    connection: Connection, types: Collection[EntityType], *conditions: ColumnElement[bool], limit: int | None = None
) -> dict[int, Concept]:
    kinds, row = {kind.name: kind for kind in types}, concepts.c
    statement = select(row.number, row.type, row.id, row.name).where(row.type.in_(kinds), *conditions)
    found = connection.execute(statement.order_by(func.length(row.name_key), row.name_key, row.number).limit(limit))
    return {number: Concept(kinds[kind], concept_id, name) for number, kind, concept_id, name in found}


def _name_key(name: str) -> bytes:
    return " ".join(words(name)).encode()[:_KEY_BYTES]
