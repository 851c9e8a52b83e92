from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import msgspec
import numpy as np
import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import select

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.document import Document
from genewire.index import schema
from genewire.index.annotation_blobs import pack_annotations, unpack_annotations
from genewire.index.annotator import Annotator
from genewire.index.database import open_index, writing
from genewire.index.rows import RECORD_DICTIONARY, Row, unpack_citations
from genewire.index.writes import write_rows
from genewire.settings import Settings
from tests.support.indexes import citation_row, contents, empty, pmids_about, table_rows


@pytest.fixture
def engine(database_url):
    engine = open_index(Settings(db=database_url), create=True)
    yield engine
    engine.dispose()


def write(engine, *rows):
    with writing(engine) as connection:
        write_rows(connection, rows)


def changes(engine, cursor):
    """(change, pmid, gene, confidence or None for a removal) after `cursor`."""
    found = table_rows(engine, schema.assignments, "change", "pmid", "gene_id", "confidence")
    found += [(*row, None) for row in table_rows(engine, schema.removals, "change", "pmid", "gene_id")]
    return sorted(row for row in found if row[0] > cursor)


def test_a_row_that_an_earlier_release_left_waiting_gets_its_identifiers(engine):
    """In the spool or set aside, release 0.2.0 kept 18 fields, and its records had no version."""
    record = zstandard.compress(msgspec.msgpack.encode(Document(1, "Title", doi="10.1000/A", pmcid="PMC12")))
    fields = [1, 1, 2, 1, 0, False, False, 0, "a", 0, None, False, False, record, b"", b"", b"", ""]
    write(engine, msgspec.msgpack.decode(msgspec.msgpack.encode(fields), type=Row))
    assert table_rows(engine, schema.citations, "pmcid", "doi") == [(12, "10.1000/a")]


GENES = st.dictionaries(st.integers(1, 3), st.sampled_from([0.25, 0.5, 1.0]), max_size=3)
CONTENT = st.none() | st.tuples(st.sampled_from(["red", "green"]), GENES)  # None deletes
FILES = st.lists(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 3), CONTENT), min_size=1, max_size=6), max_size=5)


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(files=FILES, random=st.randoms(use_true_random=False))
def test_any_batches_in_any_order_equal_the_files_read_in_order(engine, files, random):
    latest = {(pmid, version): content for file in files for pmid, version, content in file}
    shown = {pmid: (version, *content) for (pmid, version), content in sorted(latest.items()) if content}
    expected = {(pmid, gene): p for pmid, (_, _, genes) in shown.items() for gene, p in genes.items()}

    def row(number, position, pmid, version, content):
        origin = {"version": version, "rank": 2 * number, "file_id": 9 - number, "position": position}
        if content is None:
            return Row(pmid, deleted=True, **origin)
        return citation_row(pmid, content[1], title=content[0], **origin)

    empty(engine)
    entries = [(n, i, *record) for n, file in enumerate(files, 1) for i, record in enumerate(file)]
    entries += random.sample(entries, len(entries) // 2)
    random.shuffle(entries)
    replica, cursor = {}, 0
    while entries:
        size = random.randint(1, 6)
        write(engine, *(row(*entry) for entry in entries[:size]))
        del entries[:size]
        for change, pmid, gene, confidence in changes(engine, cursor):
            assert change > cursor
            replica[pmid, gene], cursor = confidence, change

    found = contents(engine)
    assert {(row[0], row[1]): row[5] for row in found["assignments"]} == expected
    assert {key: confidence for key, confidence in replica.items() if confidence} == expected
    assert found["totals"] == [(len(shown), len(expected))]
    assert {row[:2]: row[2] for row in found["gene_counts"]} == Counter((g, p * 100) for (_, g), p in expected.items())
    stored = table_rows(engine, schema.citations, "pmid", "version", "deleted", "live")
    assert stored == [(p, v, not c, p in shown and shown[p][0] == v) for (p, v), c in sorted(latest.items())]
    red = {pmid for pmid, gene in expected if shown[pmid][1] == "red" and gene == 2}
    assert pmids_about(engine, "red", 2) == red
    assert found["topics"].keys() == {pmid for pmid, _ in expected}


def test_a_revision_or_a_rescoring_that_changes_nothing_is_no_change(engine):
    write(engine, citation_row(1, {7: 0.5}))
    before = table_rows(engine, schema.assignments, "first_indexed", "change")
    write(engine, citation_row(1, {7: 0.5}, rank=4, title="reworded", model="b"))
    assert table_rows(engine, schema.assignments, "first_indexed", "change") == before
    assert table_rows(engine, schema.assignments, "model") == [("b",)]


def test_an_assignment_is_new_only_once(engine):
    write(engine, citation_row(1, {7: 0.5}))
    first_indexed = table_rows(engine, schema.assignments, "first_indexed")
    write(engine, citation_row(1, {7: 0.5}, rank=4, publication_types=("Retracted Publication",)))
    assert changes(engine, 1) == [(2, 1, 7, 0.5)]
    write(engine, Row(1, 1, 6, 1, 0, deleted=True))
    assert changes(engine, 0) == [(3, 1, 7, None)]
    write(engine, citation_row(1, {7: 0.75}, rank=8))
    assert changes(engine, 0) == [(4, 1, 7, 0.75)]
    assert table_rows(engine, schema.assignments, "first_indexed") == first_indexed


def test_a_reader_of_changes_misses_nothing_among_concurrent_writers(engine):
    seen, cursor = [], 0
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(write, engine, citation_row(pmid, {7: 0.5})) for pmid in range(1, 61)]
        finished = False
        while not finished:
            finished = all(future.done() for future in writes)
            for change, pmid, _, _ in changes(engine, cursor):
                seen.append(pmid)
                cursor = change
    assert sorted(seen) == list(range(1, 61))


def test_counts_by_percent_agree_with_a_cutoff_on_float32(engine):
    write(engine, citation_row(1, {7: 0.45}), citation_row(2, {7: 0.4499}), citation_row(3, {7: 1}))
    assert table_rows(engine, schema.gene_counts) == [(7, 44, 1), (7, 45, 1), (7, 100, 1)]


def test_annotations_survive_being_cut_by_citation():
    annotations = Annotations(
        np.array([(0, 0, 4, False, 0.5), (2, 1, 3, True, 0.5), (2, 5, 9, False, 1)], MENTION),
        np.array([(0, 7), (2, 7), (2, 8)], LINK),
        np.array([(0, 7, 1, 1, 0.1, 1, 1), (2, 7, 1, 1, 0.2, 1, 1), (2, 8, 1, 1, 0.3, 1, 1)], ASSIGNMENT),
    )
    packed = pack_annotations(annotations, 4)
    again = unpack_annotations(packed)
    for name in ("mentions", "links", "assignments"):
        assert getattr(again, name).tolist() == getattr(annotations, name).tolist()
    assert unpack_annotations(packed[2:3]).links.tolist() == [(1, 7), (1, 8)]


@pytest.mark.parametrize(("end", "mentions"), [(65_535, 1), (65_536, 1), (9, 65_537)])
def test_annotations_too_large_for_the_narrow_layout_are_stored_beside_others(end, mentions):
    articles = [0, *[1] * mentions, 2]
    annotations = Annotations(
        np.array([(article, 0, end if article == 1 else 5, 0, 1) for article in articles], MENTION),
        np.array([(mention, 7 + article) for mention, article in enumerate(articles)], LINK),
        np.array([(article, 7 + article, 1, 1, 0.5, 1, 1) for article in range(3)], ASSIGNMENT),
    )
    packed = pack_annotations(annotations, 3)
    assert [blobs.mentions[0] for blobs in packed] == [2, 2 if end == 65_535 else 1, 2]
    again = unpack_annotations(packed)
    for name in ("mentions", "links", "assignments"):
        assert getattr(again, name).tolist() == getattr(annotations, name).tolist()


def test_the_stored_format_is_fixed(engine):
    """Changing any of these would misread existing indexes."""
    assert [[dtype[name].str for name in dtype.names] for dtype in (MENTION, LINK, ASSIGNMENT)] == [
        ["<i4", "<i4", "<i4", "|u1", "<f4"],
        ["<i4", "<i8"],
        ["<i4", "<i8", "<i4", "<i4", "<f8", "<f4", "<f4"],
    ]
    assert " ".join(Document.__struct_fields__).startswith(
        "pmid title abstract version year entry_date journal first_author doi pmcid publication_types mesh accessions"
    )
    assert sha256(RECORD_DICTIONARY.read_bytes()).hexdigest().startswith("ef8aea8848a36e66")
    write(engine, citation_row(1, {}, title="a\0b 𝛼"))
    with engine.connect() as connection:
        assert unpack_citations(connection.scalars(select(schema.citations.c.record)).all()) == [Document(1, "a\0b 𝛼")]


def test_a_gene_is_new_when_a_revision_first_lifts_it_over_the_cutoff_and_not_when_a_rescoring_does(engine):
    def dates(*rows):
        with writing(engine) as connection:
            write_rows(connection, rows, Annotator(cutoff=0.5, successor={7: 70}.get))
        return dict(table_rows(engine, schema.assignments, "gene_id", "first_indexed"))

    arrived = dates(citation_row(1, {7: 0.07, 8: 0.07}))
    revised = dates(citation_row(1, {7: 0.99, 8: 0.07}, rank=4, title="revised"))
    assert revised[7] > arrived[7] == revised[8]
    rescored = citation_row(1, {70: 0.99, 8: 0.99, 9: 0.99}, rank=4, title="revised", model="b")
    rescored.rescored = True
    assert dates(rescored) == {70: revised[7], 8: schema.NEVER_NEW, 9: schema.NEVER_NEW}
