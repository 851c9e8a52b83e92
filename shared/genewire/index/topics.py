"""Reading the index of terms, which finds articles by the words of their titles and abstracts. Each has an assignment.

It is the same in both databases: segments that `topic_segments` writes, each a sorted run of blocks of `postings`.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from sqlalchemy import Connection, LargeBinary, and_, cast, func, literal, null, select, true, union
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
_ARTICLES_PER_PASS, _WORDS_KEPT = 1_000_000, 12
"""They bound the memory that the places of a phrase's words take."""


def membership(pmids: Array) -> Callable[[Array], Array]:
    """`np.isin` for these PMIDs, in a quarter of its time."""
    if (highest := int(pmids.max(initial=0))) > _HIGHEST_IN_TABLE:
        ascending = np.sort(pmids)
        return lambda asked: ascending.take(ascending.searchsorted(asked), mode="clip") == asked
    table = np.zeros(highest + 2, bool)
    table[pmids] = True
    return lambda asked: table.take(asked, mode="clip")


def matching(connection: Connection, expression: Expression, within: Array | None = None) -> Array:
    """The PMIDs of the articles that match, in ascending order; of all, or of those `within`, which must ascend."""
    if within is not None and not len(within):
        return within
    match expression:
        case Phrase():
            return matching(connection, AnyOf((expression,)), within)
        case AllOf(parts):
            first, *rest = sorted(dict.fromkeys(parts), key=_is_slow)
            left = matching(connection, first, within)
            for part in rest:
                left = matching(connection, part, left)
            return left
        case AnyOf(parts):
            phrases = [part.terms for part in parts if isinstance(part, Phrase)]
            found = [matching(connection, part, within) for part in parts if not isinstance(part, Phrase)]
            if lone := [terms[0] for terms in phrases if len(terms) == 1]:
                found.append(_with_any(connection, lone, within))
            if longer := [terms for terms in phrases if len(terms) > 1]:
                found += _with_phrases(connection, longer, within)
            return _distinct(joined(found))
        case Not(part):
            everything = _with_any(connection, [GAP], None) if within is None else within
            return everything.compress(~membership(matching(connection, part, within))(everything))


def _is_slow(expression: Expression) -> bool:
    """Whether it had better wait until the other conditions have left fewer articles."""
    if isinstance(expression, Phrase):
        return len(expression.terms) > 1
    return isinstance(expression, Not) or any(map(_is_slow, expression.parts))


def _with_any(connection: Connection, terms: Iterable[str], within: Array | None) -> Array:
    parts = read_postings(connection, _apart(map(_range_of, terms)), with_positions=False)
    if within is not None:
        is_wanted = membership(within)
        parts = (part.where(is_wanted(part.places)) for part in parts)
    return _distinct(Postings.merged(list(parts)).places)


def _with_phrases(connection: Connection, phrases: Sequence[Sequence[str]], within: Array | None) -> Iterator[Array]:
    """Lists of the articles that have one. The ways to write a name share most of their words, which are read once."""
    if within is None:
        within = _with_any(connection, [max(terms, key=len) for terms in phrases], None)
    for pmids in np.array_split(within, len(within) // _ARTICLES_PER_PASS + 1):
        places = lru_cache(_WORDS_KEPT)(partial(_places, connection, is_wanted=membership(pmids)))
        yield from (pmids_of(_starts(terms, places)) for terms in phrases)


def _starts(terms: Sequence[str], places: Callable[[str], Array]) -> Array:
    """The places where a phrase begins. Its longest words are likely to be the rarest, so they are sought first."""
    longest_first = sorted(enumerate(terms), key=lambda item: -len(item[1]))
    of_each = (places(term) - position for position, term in longest_first)
    starts = next(of_each)
    while len(starts) and (of_next := next(of_each, None)) is not None:
        starts = _in_both(starts, of_next)
    return starts


def _in_both(places: Array, others: Array) -> Array:
    both = np.sort(joined([places, others]), kind="stable")
    return both[1:].compress(both[1:] == both[:-1])


def _places(connection: Connection, term: str, is_wanted: Callable[[Array], Array]) -> Array:
    firsts = _range_of(term)
    repeats = TermRange(REPEAT_MARK + firsts.first, REPEAT_MARK + firsts.last)
    parts = read_postings(connection, [firsts, repeats], with_positions=True)
    kept = [part.places.compress(is_wanted(pmids_of(part.places))) for part in parts]
    return unpaired(joined(kept))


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
    keyed = segment.label("segment"), at_end.scalar_subquery().label("last_term")
    at_ends = select(*keyed).select_from(topic_segments.join(ends, true())).where(chosen)
    in_segments = select(other.segment, other.last_term).where(other.segment.in_(select(segment).where(chosen)))
    inside = [in_segments.where(other.last_term.between(*span)) for span in wanted if span.first != span.last]
    keys = (union(at_ends, *inside) if inside else at_ends.distinct()).subquery()
    columns = *block[Block._fields[:-1]], block.positions if with_positions else null()
    statement = select(*columns).join_from(
        keys, topic_blocks, and_(block.segment == keys.c.segment, block.last_term == keys.c.last_term)
    )
    with connection.execute(statement.execution_options(yield_per=_BLOCKS_PER_FETCH)) as rows:
        yield from unpack(map(Block._make, rows), wanted)


def _each(connection: Connection, terms: list[bytes]) -> Any:
    """A table with one column, `value`."""
    if is_postgres(connection):
        return func.unnest(literal(terms, ARRAY(LargeBinary))).table_valued("value").render_derived()
    return func.json_each(json.dumps([term.decode() for term in terms])).table_valued("value")
