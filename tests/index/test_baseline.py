import pytest

from genewire.curation import recording
from genewire.errors import GenewireError
from genewire.index import files, schema
from genewire.index.annotator import Annotator
from genewire.index.baseline import ImplausibleRemovalError, remove_outdated
from genewire.index.corrections.log import Correction
from genewire.index.database import open_index, writing
from genewire.index.stored_concepts import gene_concept
from genewire.index.writes import write_rows
from genewire.ingest.intake import forget_failures
from genewire.settings import Settings
from tests.support.indexes import citation_row, table_rows

RETIRED, SUCCESSOR = 70, 71
MODEL = Annotator(successor={RETIRED: SUCCESSOR}.get)


@pytest.fixture
def engine(database_url):
    engine = open_index(Settings(db=database_url), create=True)
    yield engine
    engine.dispose()


def load(engine, name, pmids, *, gene=7, version=1, baseline=False, state="done"):
    year, number = files.nlm_number(name) or (None, None)
    with writing(engine) as connection:
        rank, file_id = files.register(connection, files.Arrival(name, name, year, number, None, baseline, "{}", "a"))
        rows = [citation_row(pmid, {gene: 1}, version=version, rank=rank, file_id=file_id) for pmid in pmids]
        write_rows(connection, rows, MODEL)
        files.set_state(connection, file_id, state)


def genes(engine):
    return dict(table_rows(engine, schema.assignments, "pmid", "gene_id"))


def test_a_users_file_ranks_above_what_was_loaded_before_it(engine):
    load(engine, "pubmed25n0005.xml.gz", [1, 2, 3], gene=1)
    load(engine, "mine.xml", [1, 2, 3], gene=2)
    load(engine, "pubmed25n0005.xml.gz", [1, 2, 3], gene=1)
    load(engine, "pubmed24n1400.xml.gz", [1, 2, 3], gene=3)
    load(engine, "also-mine.xml", [2], gene=4)
    load(engine, "pubmed25n0006.xml.gz", [3], gene=5)
    assert genes(engine) == {1: 2, 2: 4, 3: 5}


def test_a_failed_file_is_not_forgotten_while_it_lies_under_another(engine):
    load(engine, "failed.xml", [1], state="failed")
    load(engine, "mine.xml", [1], gene=2)
    with writing(engine) as connection:
        forget_failures(connection)
    load(engine, "also-mine.xml", [1], gene=3)
    assert genes(engine) == {1: 3}


def test_a_new_baseline_removes_what_it_lacks_but_not_a_users_own(engine):
    load(engine, "pubmed25n0001.xml.gz", [1, 2, 3])
    load(engine, "mine.xml", [3, 4])
    load(engine, "pubmed26n0001.xml.gz", [1], baseline=True)
    assert remove_outdated(engine, 26, MODEL) == 1
    assert genes(engine).keys() == {1, 3, 4}
    assert table_rows(engine, schema.removals, "pmid") == [(2,)]
    assert remove_outdated(engine, 26, MODEL) == 0

    load(engine, "pubmed25n1500.xml.gz", [2, 5])
    assert genes(engine).keys() == {1, 3, 4}
    load(engine, "pubmed26n0002.xml.gz", [2])
    assert genes(engine).keys() == {1, 2, 3, 4}


def test_corrections_outlast_a_new_baseline(engine):
    """It brings article 1 again, lacks article 2, and has only an earlier version of article 3."""
    load(engine, "pubmed25n0001.xml.gz", [1, 2], gene=RETIRED)
    load(engine, "pubmed25n0002.xml.gz", [3], gene=RETIRED, version=2)
    replacing = {"concept": gene_concept(RETIRED, ""), "replacement": gene_concept(9, "")}
    with writing(engine) as connection:
        made = [Correction(action="replace", curator="alice", pmid=pmid, **replacing) for pmid in (1, 2, 3)]
        recording.record(connection, made, Annotator())

    load(engine, "pubmed26n0001.xml.gz", [1, 3], gene=SUCCESSOR, baseline=True)
    assert remove_outdated(engine, 26, MODEL) == 2
    assert table_rows(engine, schema.assignments, "pmid", "gene_id") == [(1, 9), (3, 9)]
    load(engine, "pubmed26n0002.xml.gz", [2], gene=SUCCESSOR)
    assert table_rows(engine, schema.assignments, "pmid", "gene_id") == [(1, 9), (2, 9), (3, 9)]


def test_an_implausible_removal_stops_and_asks(engine):
    load(engine, "pubmed25n0001.xml.gz", range(1, 2502))
    load(engine, "pubmed26n0001.xml.gz", [1], baseline=True)
    with pytest.raises(ImplausibleRemovalError, match="lacks 2,500 citations"):
        remove_outdated(engine, 26, MODEL)
    assert len(genes(engine)) == 2501
    assert remove_outdated(engine, 26, MODEL, force=True) == 2500
    assert genes(engine) == {1: 7}


def test_nothing_goes_while_the_baseline_is_loading(engine):
    load(engine, "pubmed26n0001.xml.gz", [1], baseline=True, state="parsed")
    with pytest.raises(GenewireError, match="still loading"):
        remove_outdated(engine, 26, MODEL)
