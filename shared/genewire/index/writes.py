"""Writing citations. The outcome depends on the rows written, not on their order or on how often each came."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import Any

from sqlalchemy import Connection, select, tuple_, update

from genewire.index import full_texts
from genewire.index.annotator import Annotator
from genewire.index.assignments import sync_assignments
from genewire.index.bulk import among, delete_pairs, insert_rows
from genewire.index.corrections.overlay import lay_over
from genewire.index.database import now
from genewire.index.files import NO_FILE, baseline_year, files_by_id, outdated
from genewire.index.layers import Key, in_need_of_layers, layered, restack
from genewire.index.news import News, find_news
from genewire.index.rows import NO_PMID, NO_RULES, Row, Stamp, fill_identifiers
from genewire.index.schema import citations, model_counts, totals
from genewire.index.topic_segments import replace_terms
from genewire.index.turns import in_turn, lock_articles, lock_index, update_totals

_HEAD = (
    *citations.c["pmid", "version", "rank", "file_id", "position", "deleted", "live"],
    *citations.c["input_hash", "model", "rules", "full_text_file"],
)
_columns = attrgetter(*citations.c.keys())


def write_rows(connection: Connection, rows: Sequence[Row], annotator: Annotator = Annotator()) -> int:  # noqa: B008
    """Apply records, full texts, tombstones and rescored citations within the caller's `writing` transaction.

    Returns how many of the own files' records stay hidden because NLM has deleted their articles.
    """
    rescored, records = [row for row in rows if row.rescored], [row for row in rows if not row.rescored]
    # A full text without a PMID may belong to any citation that another writer is adding.
    may_touch_any = any(row.as_it_came().pmid == NO_PMID for row in records if row.is_full_text)
    if may_touch_any or (rescored and records):
        lock_index(connection)
    lock_articles(connection, {row.pmid for row in rows})
    if rescored:
        _write_rescored(connection, rescored, annotator)
    return _write_records(connection, records, annotator)


def withdraw(connection: Connection, pmids: Collection[int], file_ids: Collection[int], annotator: Annotator) -> None:
    """Take these files' records out of the citations of these PMIDs."""
    lock_articles(connection, pmids)
    heads = _heads(connection, pmids)
    winners = restack(connection, pmids, annotator, baseline_year(connection), without_files=file_ids)
    _store(connection, heads, winners, (), annotator)


def rewrite(connection: Connection, pmids: Collection[int], annotator: Annotator, news: set[int]) -> None:
    """Store these articles again, under today's corrections. What those in `news` gain by it is new."""
    lock_articles(connection, pmids)
    winners = {(row.pmid, row.version): row for row in live_rows(connection, pmids)}
    _store(connection, _heads(connection, pmids), winners, (), annotator, News(news))


def live_rows(connection: Connection, pmids: Collection[int]) -> list[Row]:
    live = select(citations).where(among(connection, citations.c.pmid, pmids), citations.c.live)
    return [Row(*columns) for columns in connection.execute(live.order_by(citations.c.pmid))]


def _write_records(connection: Connection, rows: Sequence[Row], annotator: Annotator) -> int:
    year = baseline_year(connection)
    files = files_by_id(connection, {row.file_id for row in rows})
    unloaded = {file.id for file in files.values() if file.state == "unloaded"}
    rows = [row for row in rows if row.file_id not in unloaded and not outdated(row.rank, year)]
    if not rows:
        return 0
    fill_identifiers(rows)
    with_body = [row for row in rows if row.has_body]
    texts = [row.as_it_came() for row in with_body if row.is_full_text]
    records = [row.as_it_came() for row in rows if not row.is_full_text]
    given_text = full_texts.store(connection, texts)
    joined_ahead = {row.pmid for row in with_body if not row.is_full_text}

    heads = _heads(connection, {row.pmid for row in records} | given_text)
    stacked = layered(connection, {pmid for pmid, _ in heads}) | in_need_of_layers([*heads.values(), *records])
    stacked |= given_text | joined_ahead | full_texts.pmids_with_texts(connection, records)
    adding = [row for row in records if row.pmid in stacked]
    winners = restack(connection, stacked, annotator, year, adding=adding, tagged=with_body)
    for row in records:
        key = row.pmid, row.version
        rival = winners.get(key) or heads.get(key)
        if row.pmid not in stacked and (rival is None or row.origin >= rival.origin):
            winners[key] = row

    never_news = {NO_FILE, *(file.id for file in files.values() if file.baseline)}
    updated = {row.pmid for row in records if row.file_id not in never_news}
    if any(text.file_id not in never_news for text in texts):
        updated |= given_text
    _store(connection, heads, winners, updated, annotator)
    return _count_hidden(adding, texts, winners)


def _count_hidden(records: Sequence[Row], texts: Sequence[Row], winners: Mapping[Key, Row | None]) -> int:
    outcomes = (winners[row.pmid, row.version] for row in records if row.own and not row.deleted)
    hidden = sum(1 for row in outcomes if row and row.deleted and not row.own)
    shown = {row.pmid for row in winners.values() if row and not row.deleted} if texts else set()
    return hidden + sum(text.pmid != NO_PMID and text.pmid not in shown for text in texts)


def _write_rescored(connection: Connection, rows: Sequence[Row], annotator: Annotator) -> None:
    """A citation that has changed since it was read for rescoring stays as it is."""
    heads = _heads(connection, {row.pmid for row in rows})
    # A merged citation can change and keep its origin, through a layer below the top one or through its full text.
    merged = {row.pmid for row in (*rows, *heads.values()) if row.own or row.full_text_file}
    stored = select(*citations.c["record", "input_hash", "full_text_file"])
    records = set(map(tuple, connection.execute(stored.where(among(connection, citations.c.pmid, merged)))))
    winners = {}
    for row in rows:
        head = heads.get((row.pmid, row.version))
        is_same = (row.record, row.input_hash, row.full_text_file) in records if row.pmid in merged else True
        if head and head.origin == row.origin and head.input_hash == row.input_hash and is_same:
            winners[row.pmid, row.version] = row
    _store(connection, heads, winners, (), annotator)


def _heads(connection: Connection, pmids: Collection[int]) -> dict[Key, Row]:
    """The stored citations, without their records and annotations."""
    found = connection.execute(select(*_HEAD).where(among(connection, citations.c.pmid, pmids)))
    return {(head.pmid, head.version): Row(**head._mapping) for head in found}


def _store(
    connection: Connection,
    heads: Mapping[Key, Row],
    winners: Mapping[Key, Row | None],
    updated: Collection[int],
    annotator: Annotator,
    news: News | None = None,
) -> None:
    """Put `winners` in place of the stored citations, whose articles the caller locked before it read `heads`.

    `updated` are the PMIDs that updates and own files touched. New assignments and counts may be put off to the commit.
    """
    was_live = {head.pmid: head for head in heads.values() if head.live}
    shown = _choose_live(heads, winners, was_live)
    shown |= {p: _whole(connection, row) for p, row in shown.items() if row and (p, row.version) not in winners}
    lay_over(connection, shown, annotator)
    winners = {**winners, **{(pmid, row.version): row for pmid, row in shown.items() if row}}
    arrived = {pmid: row for pmid, row in shown.items() if row and pmid in updated}
    news = news or find_news(connection, arrived, was_live, annotator)

    synced = sync_assignments(connection, shown, was_live, news, annotator)
    reworded = {
        pmid: row
        for pmid, row in shown.items()
        if not row or pmid not in was_live or row.input_hash != was_live[pmid].input_hash or pmid in synced.regrouped
    }
    terms = [(pmid, row.terms) for pmid, row in reworded.items() if row and row.terms]
    # This must come before the citations change, since the old terms are made again from them.
    replace_terms(connection, was_live.keys() & reworded.keys(), terms)

    for pmid in shown:
        if (old := was_live.get(pmid)) and (pmid, old.version) not in winners:
            connection.execute(update(citations).where(*_is(old)).values(live=False))
    written = [row for _, row in sorted(winners.items()) if row]
    for row in written:
        row.live = shown.get(row.pmid) is row
    replaced = sorted(heads.keys() & winners.keys())
    delete_pairs(connection, citations, replaced)
    insert_rows(connection, citations, list(map(_columns, written)))

    tagged = Counter(row.stamp for row in written if not row.deleted)
    tagged.subtract(heads[key].stamp for key in replaced if not heads[key].deleted)
    articles = sum((row is not None) - (pmid in was_live) for pmid, row in shown.items())
    in_turn(connection, partial(_count, connection, articles, tagged, synced.growth))


def _choose_live(
    heads: Mapping[Key, Row], winners: Mapping[Key, Row | None], was_live: Mapping[int, Row]
) -> dict[int, Row | None]:
    """The highest version that is not deleted, for the PMIDs where that is no longer the stored row, in order."""
    highest: dict[int, Row | None] = dict.fromkeys(sorted({pmid for pmid, _ in winners}))
    for (pmid, _), row in sorted({**heads, **winners}.items()):
        if row and not row.deleted and pmid in highest:
            highest[pmid] = row
    return {pmid: row for pmid, row in highest.items() if row is not was_live.get(pmid)}


def _is(row: Row) -> tuple[Any, ...]:
    return citations.c.pmid == row.pmid, citations.c.version == row.version


def _whole(connection: Connection, head: Row) -> Row:
    columns: Any = connection.execute(select(citations).where(*_is(head))).one()
    row = Row(*columns)
    row.add_terms()
    return row


def _count(connection: Connection, articles: int, tagged: Counter[Stamp], assigned: Counter[Stamp]) -> None:
    """Add to the totals, and to those of each model."""
    grown = {"articles": totals.c.articles + articles, "assignments": totals.c.assignments + assigned.total()}
    connection.execute(update_totals.values(grown))
    for stamp in tagged.keys() | assigned.keys():
        add_to_model_counts(connection, stamp, tagged[stamp], assigned[stamp])


def add_to_model_counts(connection: Connection, stamp: Stamp, tagged: int, assigned: int) -> None:
    """NO_RULES is dated before every release, so that none leaves its rows to a later one."""
    counts = model_counts.c
    sums = {"citations": counts.citations + tagged, "assignments": counts.assignments + assigned}
    same = tuple_(counts.model, counts.rules) == stamp
    if not connection.execute(update(model_counts).where(same).values(sums)).rowcount:
        _, rules = stamp
        first_written = 0.0 if rules == NO_RULES else now(connection)
        insert_rows(connection, model_counts, [(*stamp, tagged, assigned, first_written)])
