"""One page of a selection's articles, in order, without reading more of a much-cited gene's rows than it takes."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Connection, and_, cast, func, select, text, true
from sqlalchemy.types import ARRAY

from genewire.index.bulk import among
from genewire.index.database import is_postgres
from genewire.index.schema import IS_LEADING, gene_counts
from genewire.index.topics import membership
from genewire.search.remembering import remembering
from genewire.search.selection import Condition, DatedArticles, Selection
from genewire.search.shared_articles import ROWS_PER_LOOKUP

FEW_ROWS = 3000
"""Up to this many rows are read whole, which also counts their articles."""
_TRIED_PER_HIT, _MOST_TRIED = 8, 2000

SORT_KEYS = {
    "relevance": ("subject", "confidence", "pmid"),
    "newest": ("year", "pmid"),
    "indexed": ("first_indexed", "pmid"),
}
"""Each is the order of an index, descending."""
TITLE_BONUS = 0.5
"""What relevance adds to `subject` for a topic that is in the title."""


class Ranked(NamedTuple):
    pmids: list[int]
    """The first ones, at least as many as were wanted unless they are all."""
    total: int | None
    """None where counting would take long."""


@remembering()
def rank(connection: Connection, selection: Selection, wanted: int) -> Ranked:
    ranked = _by_index(connection, selection, wanted)
    if not selection.titled or len(ranked.pmids) < 2:
        return ranked
    if ranked.total == len(ranked.pmids):
        titled = set(selection.titled.with_words(connection, within=np.sort(ranked.pmids)).tolist())
    else:  # whatever is among the first with the bonus is among the first without it, or among the first that get it
        titled = set(_by_index(connection, selection.titled, wanted).pmids)
    if not titled:
        return ranked
    these = among(connection, selection.rows.c.pmid, titled.union(ranked.pmids))
    matching = select(*selection.rows.c[SORT_KEYS["relevance"]]).where(
        these, selection.keyed(connection, indexed=False), selection.confident()
    )
    rows = [
        (subject + TITLE_BONUS * (pmid in titled), confidence, pmid)
        for subject, confidence, pmid in connection.execute(matching)
    ]
    return Ranked(_in_order(rows)[:wanted], ranked.total)


def _by_index(connection: Connection, selection: Selection, wanted: int) -> Ranked:
    keys = [selection.rows.c[name] for name in SORT_KEYS[selection.query.order]]
    conditions = [*selection.filters(), *selection.probes_past_candidates(connection)]

    def first(number: int, *also: Condition) -> list[int]:
        return _first(connection, selection, keys, [*selection.filters(), *also], number)

    if selection.has_topic or selection.intersects:
        found = selection.candidates(connection)
        if len(found) <= FEW_ROWS:
            rows = sum(tallies(connection, selection).values()) if selection.key[0] == "gene_id" else inf
            scan = rows < ROWS_PER_LOOKUP * len(found)
            return _all(connection, keys, [*selection.within(connection, found, scan=scan), *conditions])
        # To pass very many PMIDs to the database takes longer than to look for them among the first articles.
        if not (selection.intersects or selection.led_by_topic) and wanted <= _MOST_TRIED // _TRIED_PER_HIT:
            tried = np.array(first(_TRIED_PER_HIT * wanted), np.int64)
            if len(hits := tried[membership(found)(tried)]) >= wanted:
                return Ranked(hits.tolist(), None)
        pmid = selection.rows.c.pmid if selection.led_by_topic else selection.rows.c.pmid + 0
        topic = [among(connection, pmid, found.tolist())] if selection.has_topic or selection.led_by_groups else []
        return Ranked(first(wanted, *topic), None)
    if selection.single:
        total = count(connection, selection)
        if total > FEW_ROWS or selection.since is None:
            return Ranked(first(wanted), total)
    elif not is_small(connection, selection):
        return Ranked(first(wanted), None)
    return _all(connection, keys, [selection.keyed(connection), *conditions])


def is_small(connection: Connection, selection: Selection) -> bool:
    rows = select(selection.rows.c.pmid).where(selection.keyed(connection), *selection.filters())
    return connection.execute(rows.offset(FEW_ROWS).limit(1)).first() is None


@remembering()
def count(connection: Connection, selection: Selection) -> int:
    if selection.single and is_tallied(selection):
        return tallies(connection, selection).get(selection.gene_ids[0], 0)
    if matches := selection.all_matches(connection):
        return len(matches.pmids)
    return connection.execute(select(article_count(selection)).where(*selection.conditions(connection))).scalar_one()


def article_count(selection: Selection) -> ColumnElement[int]:
    return func.count() if selection.single else func.count(selection.rows.c.pmid.distinct())


def is_tallied(selection: Selection) -> bool:
    """Whether `gene_counts` holds the answer."""
    whole_percent = round(selection.min_confidence, 2) == selection.min_confidence
    unfiltered = selection.is_unfiltered and not selection.has_topic
    return selection.key[0] == "gene_id" and not selection.former and whole_percent and unfiltered


def tallies(connection: Connection, selection: Selection) -> dict[int, int]:
    """Each gene's articles, at the nearest whole percent of confidence and with no other filter."""
    row = gene_counts.c
    confident = row.percent >= round(selection.min_confidence * 100)
    statement = select(row.gene_id, func.sum(row.articles)).where(selection.keyed(connection, gene_counts), confident)
    sums = connection.execute(statement.group_by(row.gene_id))
    return {gene_id: int(articles) for gene_id, articles in sums if articles}


def each(connection: Connection, numbers: list[int]) -> Any:
    """A table with one column, `value`."""
    if is_postgres(connection):
        array = cast(func.string_to_array(",".join(map(str, numbers)), ","), ARRAY(BigInteger))
        return func.unnest(array).table_valued("value").render_derived()
    return func.json_each(str(numbers)).table_valued("value")


def _all(connection: Connection, keys: list[Any], conditions: list[Condition]) -> Ranked:
    # Sorted here: an ORDER BY would draw the database to the index of that order, and through all of a gene's rows.
    pmids = _in_order(map(tuple, connection.execute(select(*keys).where(*conditions)).all()))
    return Ranked(pmids, len(pmids))


def _in_order(rows: Iterable[tuple[Any, ...]]) -> list[int]:
    """The PMIDs that end these rows of sort keys, each at the place of its highest row."""
    return list(dict.fromkeys(row[-1] for row in sorted(rows, reverse=True)))


def _first(
    connection: Connection, selection: Selection, keys: list[Any], conditions: list[Condition], wanted: int
) -> list[int]:
    if selection.query.order == "newest" and (matches := selection.all_matches(connection)):
        return _newest(matches, wanted)
    if selection.query.order == "relevance" and selection.by_concept and selection.listed:
        leading = _first_rows(connection, selection, keys, [*conditions, text(IS_LEADING)], wanted)
        if len(leading) >= wanted:
            return leading
    return _first_rows(connection, selection, keys, conditions, wanted)


def _newest(matches: DatedArticles, wanted: int) -> list[int]:
    from_each_year = np.bincount(matches.years)[::-1].cumsum()[::-1]
    last_year_needed = np.count_nonzero(from_each_year >= wanted) - 1
    recent = (matches.years >= last_year_needed).nonzero()[0]
    pmids, years = matches.pmids[recent], matches.years[recent]
    newest: list[int] = pmids[np.lexsort((pmids, years))[::-1][:wanted]].tolist()
    return newest


def _first_rows(
    connection: Connection, selection: Selection, keys: list[Any], conditions: list[Any], wanted: int
) -> list[int]:
    name, values = selection.key
    limit = wanted if selection.single else 2 * wanted
    has_index = not selection.by_concept or selection.query.order == "indexed"
    while True:
        rows = select(*keys).where(*conditions).order_by(*(key.desc() for key in keys)).limit(limit)
        if selection.led_by_topic:
            rows = rows.where(selection.keyed(connection, indexed=False))
        elif len(values) > 1 and has_index and is_postgres(connection):  # SQLite stops early in each value by itself
            listed = each(connection, values)
            best = rows.where(selection.rows.c[name] == listed.c.value).correlate(listed).lateral()
            rows = select(best).select_from(listed.join(best, true())).order_by(*(key.desc() for key in best.c))
            rows = rows.limit(limit)
        else:
            rows = rows.where(selection.keyed(connection))
        # Probing costs ten times as much as reading a row, so it comes after the cut.
        cut = rows.subquery()
        probed = select(cut.c.pmid, and_(true(), *selection.probes(connection, cut)))
        found = connection.execute(probed.order_by(*(key.desc() for key in cut.c))).all()
        pmids = list(dict.fromkeys(pmid for pmid, passes in found if passes))
        if len(pmids) >= wanted or len(found) < limit:
            return pmids
        limit *= 4
