"""The index of terms against a plain reading of the texts, through revisions, merges and a migration."""

import random
from pathlib import Path

import numpy as np
import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import func, inspect, select

from genewire import Index, Query
from genewire.documents.records import MAX_PMID
from genewire.index import migrations, postings, topic_segments, topics
from genewire.index.database import open_index, writing
from genewire.index.expressions import AllOf, AnyOf, Not, Phrase, parse
from genewire.index.inversion import inverted
from genewire.index.postings import REPEAT_MARK, Postings, TermRange, pmids_of, unpack
from genewire.index.schema import topic_segments as segments
from genewire.index.topic_segments import Tier, replace_terms
from genewire.index.writes import write_rows
from genewire.settings import Settings
from tests.index.test_released import RELEASES, restore, run_sql
from tests.support.indexes import citation_row

WORDS = ["the", "of", "gene", "genes", "genetic", "geneticist", "geneticists", "ß", "中文", "zz"]
TOPICS = [
    *WORDS[:3],
    "gene*",
    "genetici*",
    "gene* OR genet* OR 中文 OR absent",
    '"of the"',
    '"the the the"',
    '"gene* of"',
    '"the zz" OR "zz the" OR ß',
    '"of geneticists the" OR ("of of" zz)',
    'of NOT "of the"',
    "NOT (gene* OR the)",
]
SECOND_REVISION = {
    "sqlite": "CREATE VIRTUAL TABLE topics_by_term USING fts5 (terms, tokenize=ascii, content='', columnsize=0)",
    "postgresql": """
        CREATE TABLE topics (pmid bigint PRIMARY KEY, terms tsvector NOT NULL) PARTITION BY HASH (pmid);
        CREATE TABLE topics_0 PARTITION OF topics FOR VALUES WITH (MODULUS 1, REMAINDER 0);
        CREATE INDEX topics_by_term ON topics USING gin (terms)
    """,
}


@pytest.fixture
def engine(database_url):
    made = open_index(Settings(db=database_url), create=True)
    yield made
    made.dispose()


@pytest.fixture
def small_parts(monkeypatch):
    """So that a few articles fill many blocks, and are merged twice over, in several steps."""
    monkeypatch.setattr(topic_segments, "TIERS", (Tier(range(300), 3), Tier(range(300, 900), 2)))
    monkeypatch.setattr(topic_segments, "_BLOCKS_IN_MEMORY", 7)
    monkeypatch.setattr(postings, "_BLOCK_PLACES", 16)
    monkeypatch.setattr(topics, "_ARTICLES_PER_PASS", 9)


def holds(expression, words):
    match expression:
        case Phrase():
            return expression.is_in(words)
        case AllOf(parts):
            return all(holds(part, words) for part in parts)
        case AnyOf(parts):
            return any(holds(part, words) for part in parts)
        case Not(part):
            return not holds(part, words)


def found(engine, topic):
    with engine.connect() as connection:
        return topics.matching(connection, parse(topic)).tolist()


def segment_count(engine):
    with engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(segments))


def test_searches_are_exact_through_revisions_and_merges(engine, small_parts):
    chance, titles, writes = random.Random(0), {}, 30
    pmids = [*range(1, 40), 70_000, 39_000_000, MAX_PMID]
    for rank in range(writes):
        batch = {pmid: " ".join(chance.choices(WORDS, k=chance.randint(1, 9))) for pmid in chance.sample(pmids, 8)}
        without_genes = chance.sample(sorted(batch), 1)
        rows = [
            citation_row(pmid, {} if pmid in without_genes else {1: 0.9}, title=title, position=rank)
            for pmid, title in batch.items()
        ]
        with writing(engine) as connection:
            write_rows(connection, rows)
        titles = {pmid: title for pmid, title in (titles | batch).items() if pmid not in without_genes}
        for topic in TOPICS if rank % 3 == 2 else ():
            texts = {pmid: title.replace("ß", "ss").split() for pmid, title in titles.items()}
            assert found(engine, topic) == sorted(pmid for pmid in texts if holds(parse(topic), texts[pmid])), topic
    assert segment_count(engine) < writes / 3


def test_a_revision_writes_only_what_differs():
    written = inverted([(5, "long qt ¦ ¤1 ¤2"), (5, "long qt ¦ §mice ¤2 ¤1 ¤1")])
    assert (written.terms, pmids_of(written.places).tolist()) == (["§mice".encode()], [5])


def test_blocks_give_back_many_terms_of_the_highest_and_lowest_pmids():
    text = " ".join(f"w{number} w{number // 2}" for number in range(40_000))
    written = inverted([(MAX_PMID, text), (1, text)])
    read = Postings.merged(list(unpack(written.blocks(), [TermRange(b"", REPEAT_MARK * 2)])))
    assert (read.terms, len(read.terms)) == (written.terms, 60_000)
    assert np.array_equal(read.places, written.places)
    assert np.bincount(pmids_of(read.places) == MAX_PMID).tolist() == [80_000, 80_000]


@pytest.mark.parametrize("database_url", [pytest.param("postgresql", marks=pytest.mark.server)], indirect=True)
def test_a_writer_does_not_wait_for_anothers_merge(engine, small_parts):
    for pmid in 1, 2:
        with writing(engine) as connection:
            replace_terms(connection, (), [(pmid, "gene")])
    with writing(engine) as merging:
        replace_terms(merging, (), [(3, "gene")])
        with writing(engine) as other:
            other.exec_driver_sql("SET LOCAL lock_timeout = '1ms'")
            replace_terms(other, (), [(4, "gene")])
        assert found(engine, "gene") == [1, 2, 4]
    assert (found(engine, "gene"), segment_count(engine)) == ([1, 2, 3, 4], 2)


def test_an_index_of_the_second_revision_gets_its_terms_again(tmp_path, database_url):
    restore(RELEASES[0], database_url)
    earlier = open_index(Settings(db=database_url), migrate=False)
    with writing(earlier) as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0002")
    earlier.dispose()
    run_sql(database_url, f"DROP TABLE topics; {SECOND_REVISION[earlier.name]}")
    with Index(tmp_path, database_url) as index:
        asked = {'"ubiquitin ligase"': [99900003], '"ligase ubiquitin"': []}
        assert {topic: [hit.article.pmid for hit in index.search(Query(topic=topic)).hits] for topic in asked} == asked
        assert [hit.article.pmid for hit in index.search(Query(mesh="Ovarian Neoplasms")).hits] == [99900001]
        assert not [name for name in inspect(index.engine).get_table_names() if name.startswith("topics")]
