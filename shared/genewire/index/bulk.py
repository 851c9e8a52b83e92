"""Statements that differ between the databases. Those over thousands of rows take each one's fastest route."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, ColumnElement, Connection, Table, Text, any_, cast, func, literal, select
from sqlalchemy.types import ARRAY

from genewire.index.database import is_postgres, unavailable
from genewire.system.batching import batched

_ROWS_PER_STATEMENT = 32


def among(connection: Connection, column: ColumnElement[Any], numbers: Collection[int]) -> ColumnElement[bool]:
    """`column IN numbers`, with one parameter however many they are."""
    listed = json.dumps(list(numbers))
    if is_postgres(connection):
        # The planner folds this into a constant, but would parse a cast from text again for every row.
        return column == any_(cast(func.string_to_array(listed[1:-1], ","), ARRAY(BigInteger)))
    return column.in_(select(func.json_each(listed).table_valued("value").c.value))


def among_texts(connection: Connection, column: ColumnElement[Any], texts: Collection[str]) -> ColumnElement[bool]:
    """As `among`."""
    if is_postgres(connection):
        return column == any_(literal(list(texts), ARRAY(Text)))
    return column.in_(select(func.json_each(json.dumps(list(texts))).table_valued("value").c.value))


def use_indexes(connection: Connection) -> None:
    """For the rest of the transaction. Given thousands of keys, PostgreSQL would read all of a fast-growing table."""
    if is_postgres(connection):
        settings = ("enable_seqscan", "enable_mergejoin", "enable_hashjoin", "jit")
        connection.exec_driver_sql("; ".join(f"SET LOCAL {name} = off" for name in settings))


def insert_rows(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Insert tuples that are in the order of the table's columns."""
    if not rows:
        return
    target = _with_columns(table)
    if is_postgres(connection):
        types = [column.type.compile(connection.dialect).lower() for column in table.columns]
        copy_rows(connection, target, rows, types)
    else:
        _insert_into_sqlite(connection, target, ["?"] * len(table.c), rows)


def _insert_into_sqlite(
    connection: Connection, target: str, terms: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """`terms` is the SQL for each column, and `rows` has the values for its question marks.

    Each statement opens the table and its indexes anew, so it takes many rows. OR FAIL spares it the journal by which
    it could undo itself alone. An error ends the whole transaction anyway.
    """
    insert, one_row = f"INSERT OR FAIL INTO {target} VALUES ", f"({', '.join(terms)})"
    *full, last = batched(rows, _ROWS_PER_STATEMENT)
    if full:
        many_rows = ", ".join([one_row] * _ROWS_PER_STATEMENT)
        connection.exec_driver_sql(insert + many_rows, [tuple(chain.from_iterable(some)) for some in full])
    connection.exec_driver_sql(insert + one_row, last)


def _with_columns(table: Table) -> str:
    """They are named, since a migration can add a column only at the end."""
    return f"{table.name} ({', '.join(table.c.keys())})"


def array_type(table: Table) -> np.dtype[np.void]:
    """For arrays of the table's rows. A number that is NULL is NaN in them."""
    kinds = {int: np.int64, float: np.float64, bool: np.bool_}
    return np.dtype([(column.name, kinds.get(column.type.python_type, object)) for column in table.columns])


def python_values(column: NDArray[Any]) -> list[Any]:
    """With None for NaN."""
    if column.dtype.kind == "f" and (is_null := np.isnan(column)).any():
        column = np.where(is_null, np.array(None), column)
    values: list[Any] = column.tolist()
    return values


def insert_array(connection: Connection, table: Table, rows: NDArray[np.void]) -> None:
    """Insert an array whose fields are in the order of the table's columns."""
    if not len(rows):
        return
    columns = [rows[name] for name in rows.dtype.names or ()]
    if is_postgres(connection):
        insert_rows(connection, table, list(zip(*map(python_values, columns), strict=True)))
        return
    # Passing a value costs more than storing it, and most columns have the same in every row. SQLite takes NaN as NULL.
    terms = ["?", *(_constant(column) or "?" for column in columns[1:])]
    passed = (column for column, term in zip(columns, terms, strict=True) if term == "?")
    values = [(column.astype(np.int8) if column.dtype == bool else column).tolist() for column in passed]
    _insert_into_sqlite(connection, _with_columns(table), terms, zip(*values, strict=True))


def _constant(column: NDArray[Any]) -> str | None:
    """As SQL, if all of the column is NULL or one whole number."""
    if column.dtype.kind == "f" and np.isnan(column).all():
        return "NULL"
    if column.dtype.kind in "bi" and (column == column[0]).all():
        return str(int(column[0]))
    return None


def copy_rows(connection: Connection, table: str, rows: Sequence[tuple[Any, ...]], types: Sequence[str] = ()) -> None:
    """PostgreSQL's COPY: binary if the columns' types are given."""
    driver: Any = connection.connection.driver_connection
    statement = f"COPY {table} FROM STDIN (FORMAT {'BINARY' if types else 'TEXT'})"
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            if types:
                copy.set_types(types)
            for row in rows:
                copy.write_row(row)
    except connection.dialect.loaded_dbapi.OperationalError as error:
        connection.invalidate()
        raise unavailable(connection.engine.url, error) from error


def delete_pairs(connection: Connection, table: Table, keys: Collection[tuple[int, int]]) -> None:
    """Delete by a primary key of two numbers."""
    if not keys:
        return
    first, second = table.primary_key.columns.keys()
    if is_postgres(connection):
        connection.exec_driver_sql(
            f"DELETE FROM {table.name} USING unnest(%s::bigint[], %s::bigint[]) AS gone (a, b)"
            f" WHERE {first} = a AND {second} = b",
            tuple(map(list, zip(*keys, strict=True))),
        )
    else:
        connection.exec_driver_sql(f"DELETE FROM {table.name} WHERE {first} = ? AND {second} = ?", list(keys))


def add_to_counts(connection: Connection, table: Table, rows: Sequence[tuple[int, int, int]]) -> None:
    """Add to the third column of a table that is keyed by its first two."""
    if not rows:
        return
    first, second, count = table.columns.keys()
    adding = f"ON CONFLICT ({first}, {second}) DO UPDATE SET {count} = {table.name}.{count} + excluded.{count}"
    if is_postgres(connection):
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} SELECT * FROM unnest(%s::integer[], %s::integer[], %s::integer[]) {adding}",
            tuple(f"{{{','.join(map(str, values))}}}" for values in zip(*rows, strict=True)),
        )
    else:
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES (?, ?, ?) {adding}", list(rows))


def put(connection: Connection, table: Table, **values: object) -> None:
    """Add a row, or set these columns of the row that has the same key."""
    from sqlalchemy.dialects import postgresql, sqlite

    insert = postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)
    connection.execute(insert.values(values).on_conflict_do_update(index_elements=list(table.primary_key), set_=values))
