"""Writers that work at the same time on PostgreSQL."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event

import pytest
from sqlalchemy import true

from genewire.documents.concepts import FAMILY, Concept
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.index import jobs, schema, turns
from genewire.index.bulk import insert_rows
from genewire.index.database import IndexUnavailableError, open_index, writing
from genewire.index.rows import Row, pack_citations
from genewire.index.stored_concepts import store_concepts
from genewire.index.turns import in_line, lock_articles, lock_index, wait_for_turn
from genewire.index.writes import write_rows
from genewire.ingest.batches import start_batch
from genewire.search import Index
from genewire.settings import Settings
from tests.support.consumer import Consumer
from tests.support.indexes import citation_row, contents, table_rows
from tests.support.waiting import wait_for

PATIENCE = 120
ERK = Concept(FAMILY, "FPLX:ERK", "ERK")


class Writers:
    def __init__(self, engine, index, threads):
        self.engine, self.index, self.threads = engine, index, threads

    def start(self, work):
        """A transaction in another thread."""

        def transaction():
            with writing(self.engine) as connection:
                work(connection)

        return self.threads.submit(transaction)

    def blocked(self, count):
        """Returns when so many transactions wait for a lock."""
        waiting = (
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )

        def enough():
            with self.engine.connect() as connection:
                return connection.exec_driver_sql(waiting).scalar() == count

        wait_for(enough, "writers to wait")

    @contextmanager
    def paused_in_line(self, work, *, fails=False):
        """A transaction that has its change numbers and has inserted its rows, but goes no further until the end."""
        placed, may_go = Event(), Event()

        def pause(place):
            placed.set()
            assert may_go.wait(PATIENCE)
            if fails:
                raise ConnectionAbortedError

        paused = self.start(lambda connection: (work(connection), in_line(connection, 0, pause)))
        assert placed.wait(PATIENCE)
        try:
            yield
        finally:
            may_go.set()
            with suppress(ConnectionAbortedError):
                paused.result(PATIENCE)

    def changed(self, cursor=0):
        return [change.pmid for change in self.index.changes(cursor).changes]


@pytest.fixture
def writers(postgres_url, tmp_path):
    engine = open_index(Settings(tmp_path, postgres_url), create=True)
    with Index(tmp_path, db=postgres_url) as index, ThreadPoolExecutor(8) as threads:
        yield Writers(engine, index, threads)
    engine.dispose()


def adding(*pmids, rank=2, confidence=0.9):
    """All name one gene and one new concept, so they share every row that writers can share."""

    def work(connection):
        write_rows(connection, [citation_row(pmid, {7: confidence, ERK.number: 1}, rank=rank) for pmid in pmids])
        store_concepts(connection, {ERK.number: ERK})

    return work


def test_a_batch_commits_while_the_transaction_of_another_is_held_open(writers):
    with writing(writers.engine) as held:
        adding(*range(1, 3000, 2))(held)
        writers.start(adding(*range(2, 3001, 2))).result(PATIENCE)
        seen = writers.index.changes(limit=10_000)
        assert [change.pmid for change in seen.changes] == list(range(2, 3001, 2))
    later = writers.index.changes(seen.cursor, limit=10_000)
    assert [change.pmid for change in later.changes] == list(range(1, 3000, 2))
    dates = dict(table_rows(writers.engine, schema.assignments, "pmid", "first_indexed"))
    assert dates[1] > dates[2]
    assert table_rows(writers.engine, schema.totals, "articles", "assignments") == [(3000, 3000)]
    assert [articles for _, _, articles in table_rows(writers.engine, schema.gene_counts)] == [3000]


def test_writers_of_one_article_take_turns_though_it_is_not_stored_yet(writers):
    with writing(writers.engine) as held:
        adding(1, 2, rank=4, confidence=0.5)(held)
        older = writers.start(adding(2, 3))
        writers.blocked(1)
    older.result(PATIENCE)
    assert table_rows(writers.engine, schema.citations, "pmid", "rank") == [(1, 4), (2, 4), (3, 2)]


def test_to_lock_an_article_again_does_no_harm_and_leaves_no_row(writers):
    with writing(writers.engine) as held:
        lock_articles(held, [1])
        same = writers.start(lambda connection: lock_articles(connection, [1]))
        writers.blocked(1)
        lock_articles(held, [1, 2])
    same.result(PATIENCE)
    assert table_rows(writers.engine, schema.article_locks) == []


def test_only_a_full_text_without_a_pmid_waits_for_the_writers_of_other_articles(writers):
    def full_text(pmid, position):
        document = Document(pmid, "A title", doi=f"10.1000/{position}", body=(("results", "Some results."),))
        (row,) = start_batch([document], TagOptions())[0].rows
        row.rank, row.file_id, row.position = 3, 1, position
        return lambda connection: write_rows(connection, [row])

    with writing(writers.engine) as held:
        write_rows(held, [Row.of(cited := Document(1, "Cited", doi="10.1000/1"), *pack_citations([cited]), 0)])
        writers.start(full_text(2, position=2)).result(PATIENCE)
        by_doi = writers.start(full_text("10.1000/1", position=1))
        writers.blocked(1)
    by_doi.result(PATIENCE)
    assert table_rows(writers.engine, schema.citations, "pmid", "full_text_file") == [(1, 1), (2, 1)]


def test_a_writer_may_lock_more_articles_than_postgresql_has_locks(writers):
    writers.start(lambda connection: lock_articles(connection, range(1, 20_000))).result(PATIENCE)


def test_no_change_shows_before_a_lower_one_even_if_the_writer_between_them_fails(writers):
    with writers.paused_in_line(adding(1)):
        with writers.paused_in_line(adding(2), fails=True):
            last = writers.start(adding(3))
            writers.blocked(1)
        writers.blocked(1)
        assert writers.changed() == []
    last.result(PATIENCE)
    assert writers.changed() == [1, 3]
    assert table_rows(writers.engine, schema.totals, "articles", "assignments") == [(2, 2)]


@pytest.mark.parametrize("reached", [lambda connection: None, wait_for_turn], ids=["its articles", "its turn"])
def test_a_writer_that_dies_leaves_nothing_and_holds_nobody_up(writers, reached):
    with pytest.raises(IndexUnavailableError), writing(writers.engine) as dying:
        adding(1, 2)(dying)
        reached(dying)
        other = writers.start(adding(2, 3))
        writers.blocked(1)
        dying.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
    other.result(PATIENCE)
    cursor = writers.index.changes().cursor
    writers.start(adding(1, 2)).result(PATIENCE)
    assert (writers.changed(), writers.changed(cursor)) == ([2, 3, 1], [1])
    assert table_rows(writers.engine, schema.totals, "articles", "assignments") == [(3, 3)]


@pytest.mark.parametrize(
    ("patience", "reached"),
    [("_PATIENCE_AT_WORK", lambda connection: None), ("_PATIENCE_IN_LINE", wait_for_turn)],
    ids=["its articles", "its turn"],
)
@pytest.mark.parametrize(
    "on_waking",
    [lambda connection: None, lambda connection: insert_rows(connection, schema.article_locks, [(9,)])],
    ids=["commits", "copies"],
)
def test_a_frozen_writer_is_dropped_and_not_blamed(writers, monkeypatch, patience, reached, on_waking):
    with pytest.raises(IndexUnavailableError), writing(writers.engine) as frozen:
        with monkeypatch.context() as patched:
            patched.setattr(turns, patience, "1s")
            adding(1, 2)(frozen)
            reached(frozen)
        writers.start(adding(2, 3)).result(PATIENCE)
        on_waking(frozen)
    assert writers.changed() == [2, 3]


def test_a_writer_that_has_lost_its_lease_holds_up_no_other_job(writers):
    def forget_all(connection):
        connection.exec_driver_sql("SET LOCAL lock_timeout = '5s'")
        return jobs.forget_workers(connection, true())

    with writing(writers.engine) as connection:
        added = jobs.add(connection, "score", ["a", "b"], jobs.Priority.UPDATE, None)
        held, free = (jobs.claim(connection, job_id, "score", "lost") for job_id in added)
    with writing(writers.engine) as frozen:
        jobs.remove(frozen, held)
        with writing(writers.engine) as connection:
            assert forget_all(connection) == [free.id]
        frozen.rollback()
    with writing(writers.engine) as connection:
        assert forget_all(connection) == [held.id]


def test_a_writer_of_the_whole_index_waits_for_all_others_and_they_for_it(writers):
    with writing(writers.engine) as held:
        adding(1)(held)
        whole = writers.start(lambda connection: (lock_index(connection), adding(2)(connection)))
        writers.blocked(1)
        behind = writers.start(adding(3))
        writers.blocked(2)
    whole.result(PATIENCE), behind.result(PATIENCE)
    assert writers.changed() == [1, 2, 3]


def test_a_transaction_may_write_an_article_twice(writers):
    with writing(writers.engine) as connection:
        adding(1, 2)(connection)
        adding(1, rank=4, confidence=0.5)(connection)
    assert [(change.pmid, change.confidence) for change in writers.index.changes().changes] == [(2, 0.9), (1, 0.5)]
    assert table_rows(writers.engine, schema.totals, "articles", "assignments") == [(2, 2)]


def random_batch(number):
    """Most batches share a few articles, and some none."""
    choice = random.Random(number)
    rows = []
    for pmid in choice.sample(range(1, 1500), 25):
        genes = {gene: choice.choice([0.25, 0.5, 1]) for gene in choice.sample([7, 8, 9, ERK.number], 2)}
        version, rank = choice.choice([1, 1, 2]), 2 * number
        deleted = choice.random() < 0.1
        rows.append(
            Row(pmid, version, rank, 1, 0, deleted=True)
            if deleted
            else citation_row(pmid, genes, version=version, rank=rank, title=f"word{number}")
        )
    return rows


def test_eight_writers_of_overlapping_articles_give_the_rows_of_one_and_exact_changes(writers, tmp_path):
    numbers = range(1, 81)
    writers.start(lambda connection: store_concepts(connection, {ERK.number: ERK})).result(PATIENCE)
    with Consumer(writers.index, writers.engine) as consumer:
        shuffled = random.Random(0).sample(numbers, len(numbers))
        started = [writers.start(lambda c, n=number: write_rows(c, random_batch(n))) for number in shuffled]
        for transaction in started:
            transaction.result(PATIENCE)
    consumer.check()

    alone = open_index(Settings(tmp_path / "alone"), create=True)
    with writing(alone) as connection:
        write_rows(connection, [row for number in numbers for row in random_batch(number)])
    assert contents(writers.engine) == contents(alone)
    alone.dispose()
