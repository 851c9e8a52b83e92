"""Reading the index of terms, which finds articles by the words of their titles and abstracts. Each has an assignment.

It is the same in both databases: segments that `topic_segments` writes, each a sorted run of blocks of `postings`.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import Connection, LargeBinary, cast, func, literal, null, select, true, tuple_, union_all
from sqlalchemy.types import ARRAY

from genewire.index.bulk import among
from genewire.index.database import is_postgres
from genewire.index.expressions import AllOf, AnyOf, Expression, Not, Phrase
from genewire.index.postings import (
    PAST_ALL_LETTERS,
    REPEAT_MARK,
    Array,
    Block,
    Postings,
    TermRange,
    joined,
    pmids_of,
    unpack,
    unpaired,
)
from genewire.index.schema import topic_blocks, topic_segments
from genewire.index.terms import GAP

_HIGHEST_IN_TABLE = 100_000_000
"""NLM's PMIDs are well below it. A user's own numbers need not be."""
_BLOCKS_PER_FETCH = 64
_ARTICLES_PER_PASS = 1_000_000
"""Of those that have all the words of a phrase. It bounds the memory that their places take."""
_LISTS_KEPT = 16


def matching(connection: Connection, expression: Expression, within: Array | None = None) -> Array:
    """The PMIDs of the articles that match, in ascending order; of all, or of those `within`, which must ascend."""
    return _Search(connection).matching(expression, within)


def membership(pmids: Array) -> Callable[[Array], Array]:
    """`np.isin` for these PMIDs, in a quarter of its time."""
    if (highest := int(pmids.max(initial=0))) > _HIGHEST_IN_TABLE:
        return lambda asked: np.isin(asked, pmids)
    table = np.zeros(highest + 2, bool)
    table[pmids] = True
    return lambda asked: table.take(asked, mode="clip")


class _Search:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._with_any = lru_cache(_LISTS_KEPT)(lambda *terms: _with_any(connection, terms))

    def matching(self, expression: Expression, within: Array | None) -> Array:
        if within is not None and not len(within):
            return within
        match expression:
            case Phrase((term,)):
                return _shared(self._with_any(term), within)
            case Phrase(terms):
                with_words = self.matching(AllOf(tuple(Phrase((term,)) for term in terms)), within)
                passes = np.array_split(with_words, len(with_words) // _ARTICLES_PER_PASS + 1)
                return np.concatenate([_in_a_row(self.connection, terms, pmids) for pmids in passes])
            case AllOf(parts):
                first, *rest = sorted(parts, key=_is_slow)
                found = self.matching(first, within)
                for part in rest:
                    found = self.matching(part, found)
                return found
            case AnyOf(parts):
                lone = {part: part.terms[0] for part in parts if isinstance(part, Phrase) and len(part.terms) == 1}
                lists = [self.matching(part, within) for part in parts if part not in lone]
                return _distinct(np.concatenate([_shared(self._with_any(*lone.values()), within), *lists]))
            case Not(part):
                everything = self._with_any(GAP) if within is None else within
                kept: Array = everything[~membership(self.matching(part, within))(everything)]
                return kept


def _is_slow(expression: Expression) -> bool:
    """Whether it had better wait until the other conditions have left fewer articles."""
    if isinstance(expression, Phrase):
        return len(expression.terms) > 1
    return isinstance(expression, Not) or any(map(_is_slow, expression.parts))


def _with_any(connection: Connection, terms: Sequence[str]) -> Array:
    parts = list(read_postings(connection, _apart(map(_range_of, terms)), with_positions=False))
    return _distinct(pmids_of(Postings.merged(parts).places))


def _in_a_row(connection: Connection, terms: Sequence[str], pmids: Array) -> Array:
    """Those of the articles that have the phrase."""
    ends = None
    for term in terms:
        if not len(pmids):
            break
        places = _places(connection, term, membership(pmids))
        ends = places if ends is None else np.intersect1d(ends + 1, places, assume_unique=True)
        pmids = _distinct(pmids_of(ends))
    return pmids


def _places(connection: Connection, term: str, is_wanted: Callable[[Array], Array]) -> Array:
    firsts = _range_of(term)
    repeats = TermRange(REPEAT_MARK + firsts.first, REPEAT_MARK + firsts.last)
    parts = read_postings(connection, [firsts, repeats], with_positions=True)
    kept = [part.places.compress(is_wanted(pmids_of(part.places))) for part in parts]
    return unpaired(joined(kept))


def _shared(pmids: Array, within: Array | None) -> Array:
    return pmids if within is None else within.compress(membership(pmids)(within))


def _distinct(pmids: Array) -> Array:
    if (pmids[1:] > pmids[:-1]).all():
        return pmids
    ascending = np.sort(pmids)
    return ascending.compress(np.concatenate([[True], ascending[1:] != ascending[:-1]]))


def _range_of(term: str) -> TermRange:
    stem = term.removesuffix("*").encode()
    return TermRange(stem, stem + PAST_ALL_LETTERS if term.endswith("*") else stem)


def _apart(ranges: Iterable[TermRange]) -> list[TermRange]:
    """In order, and with those that overlap made one."""
    apart: list[TermRange] = []
    for span in sorted(ranges):
        if apart and span.first <= apart[-1].last:
            apart[-1] = TermRange(apart[-1].first, max(apart[-1].last, span.last))
        else:
            apart.append(span)
    return apart


def read_postings(
    connection: Connection, wanted: Sequence[TermRange], *, with_positions: bool, segments: Collection[int] = ()
) -> Iterator[Postings]:
    """From all segments, unless some are given. It is one statement, so that a merge cannot come in between."""
    if not wanted:
        return
    block, other, segment = topic_blocks.c, topic_blocks.alias("other").c, topic_segments.c.id
    chosen = among(connection, segment, segments) if segments else true()
    ends = _each(connection, [span.last for span in wanted])
    at_end = select(other.last_term).where(other.segment == segment, other.last_term >= cast(ends.c.value, LargeBinary))
    at_end = at_end.order_by(other.last_term).limit(1).correlate(topic_segments, ends)
    keys = [select(segment, at_end.scalar_subquery()).select_from(topic_segments.join(ends, true())).where(chosen)]
    keys += [
        select(other.segment, other.last_term).where(
            other.segment.in_(select(segment).where(chosen)), other.last_term.between(*span)
        )
        for span in wanted
        if span.first != span.last
    ]
    columns = *block[Block._fields[:-1]], block.positions if with_positions else null()
    statement = select(*columns).where(tuple_(block.segment, block.last_term).in_(union_all(*keys)))
    with connection.execute(statement.execution_options(yield_per=_BLOCKS_PER_FETCH)) as rows:
        yield from unpack(map(Block._make, rows), wanted)


def _each(connection: Connection, terms: list[bytes]) -> Any:
    """A table with one column, `value`."""
    if is_postgres(connection):
        return func.unnest(literal(terms, ARRAY(LargeBinary))).table_valued("value").render_derived()
    return func.json_each(json.dumps([term.decode() for term in terms])).table_valued("value")
