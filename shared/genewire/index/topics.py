"""The index of terms, which finds articles by the words of their titles and abstracts. Each has an assignment.

In PostgreSQL, `topics` holds each article's terms as a tsvector, in partitions that have a GIN index each. In SQLite,
`topics_by_term` is an FTS5 index without a copy of the text. It can forget an article only if given its terms again,
which are made anew from the stored citation.
"""

from collections.abc import Collection, Sequence
from functools import cache

from sqlalchemy import BigInteger, Connection, Select, cast, column, delete, literal, select, table
from sqlalchemy.types import UserDefinedType

from genewire.index.bulk import among, copy_rows
from genewire.index.database import is_postgres
from genewire.index.expressions import AllOf, AnyOf, Expression, Not, Phrase
from genewire.index.rows import Row
from genewire.index.schema import citations
from genewire.index.terms import GAP

_topics = table("topics", column("pmid", BigInteger))
_LAST_POSITION = 16_383  # of a tsvector


class _Tsquery(UserDefinedType[str]):
    cache_ok = True

    def get_col_spec(self, **_: object) -> str:
        return "tsquery"


def matching(connection: Connection, expression: Expression) -> Select[int]:
    """The PMIDs of the articles that match, in one column, `pmid`."""
    if is_postgres(connection):
        has_terms = column("terms").bool_op("@@")(cast(literal(_tsquery(expression)), _Tsquery()))
        return select(column("pmid", BigInteger).label("pmid")).select_from(table("topics")).where(has_terms)
    found = column("topics_by_term").match(_fts5_query(expression))
    return select(column("rowid", BigInteger).label("pmid")).select_from(table("topics_by_term")).where(found)


def replace_terms(connection: Connection, old: Collection[int], new: Sequence[tuple[int, str]]) -> None:
    """Drop the PMIDs in `old`, then add (PMID, terms), which FTS5 wants in ascending order.

    The live citations of `old` must still be those whose terms were added.
    """
    if old:
        _drop(connection, old)
    if new and is_postgres(connection):
        copy_rows(connection, "topics", [(pmid, _tsvector(terms)) for pmid, terms in new])
    elif new:
        connection.exec_driver_sql("INSERT INTO topics_by_term (rowid, terms) VALUES (?, ?)", list(new))


def _drop(connection: Connection, pmids: Collection[int]) -> None:
    if is_postgres(connection):
        connection.execute(delete(_topics).where(among(connection, _topics.c.pmid, pmids)))
        return
    live = select(citations).where(among(connection, citations.c.pmid, pmids), citations.c.live)
    rows = [Row(*columns) for columns in connection.execute(live.order_by(citations.c.pmid))]
    for row in rows:
        row.add_terms()
    if forgotten := [(row.pmid, row.terms) for row in rows if row.terms]:
        statement = "INSERT INTO topics_by_term (topics_by_term, rowid, terms) VALUES ('delete', ?, ?)"
        connection.exec_driver_sql(statement, forgotten)


def _tsvector(terms: str) -> str:
    """`long:1 qt:2`. The terms past the last position have none."""
    in_order = terms.split()
    placed = min(len(in_order), _LAST_POSITION)
    pieces = [""] * (2 * placed)
    pieces[::2], pieces[1::2] = in_order[:placed], _position_suffixes()[:placed]
    return "".join(pieces) + " ".join(in_order[placed:])


@cache
def _position_suffixes() -> list[str]:
    return [f":{position} " for position in range(1, _LAST_POSITION + 1)]


# No term holds a character that either of these syntaxes would read as more than a letter, but for a last `*`.
def _tsquery(expression: Expression) -> str:
    match expression:
        case Phrase(terms):
            return "(" + " <-> ".join(terms).replace("*", ":*") + ")"
        case AllOf(parts):
            return "(" + " & ".join(map(_tsquery, parts)) + ")"
        case AnyOf(parts):
            return "(" + " | ".join(map(_tsquery, parts)) + ")"
        case Not(part):
            return f"(!{_tsquery(part)})"


def _fts5_query(expression: Expression) -> str:
    match expression:
        case Phrase(terms):
            return " + ".join(terms)
        case AllOf(parts):
            return "(" + " AND ".join(map(_fts5_query, parts)) + ")"
        case AnyOf(parts):
            return "(" + " OR ".join(map(_fts5_query, parts)) + ")"
        case Not(part):
            return f"({GAP} NOT {_fts5_query(part)})"
