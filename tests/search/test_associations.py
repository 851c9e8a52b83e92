"""Ranked genes, what is known of a list, enrichment and the scored network, from Python and the command line."""

import csv
import io
from datetime import UTC, datetime
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import false_discovery_control, hypergeom

from genewire import GenewireError, Index, Query
from genewire.documents.concepts import HUMAN, NUMBERS_PER_TYPE
from genewire.lexicon.mesh_types import DISEASE
from genewire.search.associations import arrivals, digest_cache, digest_keeper, enrichment, gene_links
from genewire.search.associations.layers import Part
from genewire.search.associations.literature import Literature
from genewire.search.associations.reading import Batch
from genewire.search.associations.snapshots import Snapshot
from genewire_services.cli.main import main
from tests.support.medline import write_medline
from tests.support.reports import DEAFNESS, MELANOMA_GENES, OTHER_GENES, REPORTS, report

DEAF = Query(disease="deafness")


def run(home, *words, db="", status=0):
    settings = {"GENEWIRE_HOME": str(home), "GENEWIRE_DB": db}
    result = CliRunner().invoke(main, list(map(str, words)), env=settings, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def table(home, *words):
    return list(csv.DictReader(io.StringIO(run(home, *words).stdout), delimiter="\t"))


def load(home, reports, *options, number=1, deleted=(), db=""):
    path = write_medline(home / f"pubmed99n{number:04}.xml", reports, deleted)
    run(home, "run", "--processes", 1, *options, path, db=db)


def counts(found):
    return {row.symbol: row.articles for row in found.rows}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("reports")
    load(home, REPORTS)
    return home


@pytest.fixture(scope="module")
def index(home):
    with Index(home) as opened:
        yield opened


def test_a_gene_that_is_the_subject_beats_one_that_is_named_more_often_in_passing(index):
    found = index.genes(DEAF)
    assert list(counts(found).items()) == [("GJB2", 2), ("OTOF", 1), ("TP53", 3)]
    first, _, last = found.rows
    assert (first.total, first.same_sentence, first.first_year, sorted(first.pmids)) == (2, 2, 1997, [1, 2])
    assert first.sentence == DEAFNESS[1].format("GJB2")
    assert (last.total, last.same_sentence, last.sentence) == (23, 0, "We also sequenced the TP53 gene in them.")
    assert list(found.to_pandas()["symbol"]) == ["GJB2", "OTOF", "TP53"]


@pytest.mark.parametrize(
    "filters",
    [
        {"disease": "hearing loss"},
        {"disease": "neoplasms"},
        {"disease": ["deafness", "melanoma"], "year_from": 2003, "year_to": 2010},
        {"disease": "deafness", "reviews": False, "year_from": 2003},
        {"topic": "cloned NOT TP53", "species": "human"},
        {"topic": "family", "disease": "deafness"},
        {"disease": "deafness", "genes": ["OTOF", "BRAF"]},
    ],
)
def test_each_count_is_that_of_a_search(index, filters):
    found = index.genes(Query(**filters), limit=None)
    candidates = index.resolve(filters.get("genes") or ["GJB2", "OTOF", "TP53", *MELANOMA_GENES, *OTHER_GENES])
    searched = index.counts(candidates.gene_ids, Query(**filters, retracted=False))
    assert searched
    assert {row.gene_id: row.articles for row in found.rows} == searched


def test_a_higher_confidence_is_asked_of_the_gene_and_of_the_disease(index):
    gene_ids, sizes = index.resolve(["GJB2", "OTOF", "TP53", *MELANOMA_GENES]).gene_ids, set()
    for least in (0.6, 0.7, 0.8, 0.9, 0.95, 0.97, 0.99, 1):
        query = Query(disease=["deafness", "melanoma"], min_confidence=least, retracted=False)
        assert {row.gene_id: row.articles for row in index.genes(query).rows} == index.counts(gene_ids, query)
        sizes.add(index.genes(query).total)
    assert len(sizes) > 1


def test_the_ranking_follows_the_index_and_knows_what_is_newly_reported(tmp_path, database_url, monkeypatch):
    load(tmp_path, REPORTS, "--baseline", db=database_url)
    with Index(tmp_path, database_url) as index:
        assert index.genes(Query(disease="deafness", since="7d")).rows == []
        retracted = report(4, DEAFNESS, "OTOF", kind="Retracted Publication")
        update = [retracted, report(50, DEAFNESS, "GJB2"), report(51, DEAFNESS, "BRAF")]
        load(tmp_path, update, number=2, deleted=[7], db=database_url)
        assert counts(index.genes(DEAF)) == counts(index.genes(Query(topic="deafness")))
        assert counts(index.genes(DEAF)) == {"GJB2": 3, "BRAF": 1, "TP53": 2}
        for few, year_from in product((0, 100), (None, 2005)):
            monkeypatch.setattr(arrivals, "ROWS_PER_LOOKUP", few)
            (news,) = index.genes(Query(disease="deafness", since="7d", year_from=year_from)).rows
            assert (news.symbol, news.first_indexed <= datetime.now(UTC)) == ("BRAF", True)
        with Index(tmp_path, database_url) as fresh:
            assert fresh.genes(DEAF) == index.genes(DEAF)


def test_a_saved_digest_is_used_again_unless_it_is_damaged_or_of_another_index(tmp_path, monkeypatch):
    monkeypatch.setattr(digest_cache, "WORTH_SAVING", 0)
    monkeypatch.setattr(digest_cache, "cache_dir", lambda: tmp_path / "cache")

    def ranked():
        with Index(tmp_path) as index:
            return counts(index.genes(DEAF))

    load(tmp_path, REPORTS[:1])
    assert ranked() == {"GJB2": 1}
    load(tmp_path, REPORTS[1:4], number=2)
    with monkeypatch.context() as patched:
        patched.delattr(digest_keeper, "read_all")
        assert ranked() == {"GJB2": 2, "OTOF": 1}
    (saved,) = (tmp_path / "cache").glob("*/*/*/layer0/holders.npy")
    saved.write_bytes(saved.read_bytes()[:-4])
    assert ranked() == {"GJB2": 2, "OTOF": 1}
    for path in tmp_path.glob("index.sqlite*"):
        path.unlink()
    load(tmp_path, REPORTS[4:])
    assert ranked() == {"TP53": 3}


def test_what_enrichment_needs_is_saved_with_the_digest(tmp_path, monkeypatch):
    monkeypatch.setattr(digest_cache, "WORTH_SAVING", 0)
    monkeypatch.setattr(digest_cache, "cache_dir", lambda: tmp_path / "cache")

    def enriched():
        with Index(tmp_path) as index:
            return index.enrich(MELANOMA_GENES)

    load(tmp_path, REPORTS)
    first = enriched()
    (saved,) = (tmp_path / "cache").rglob("indices.npy")
    saved.write_bytes(saved.read_bytes()[:-4])
    assert enriched() == first
    with monkeypatch.context() as patched:
        patched.delattr(gene_links.SharedCounts, "of")
        assert enriched() == first
    load(tmp_path, [], number=2, deleted=[100])
    assert enriched() != first


def test_an_empty_index_has_no_genes(tmp_path):
    run(tmp_path, "migrate")
    with Index(tmp_path) as index:
        assert index.genes(Query(disease="deafness", since="7d")).rows == index.associated("BRAF").rows == []
        assert index.known(Query(genes="BRAF", topic="skin")).rows[0].status == "unstudied"
        assert b"".join(index.export("associations")).count(b"\n") == 1


def test_the_commands_give_tables(home):
    rows = table(home, "genes", "--disease", "deafness", "--first-year-from", 2011, "--format", "tsv")
    assert [(row["gene_id"], row["symbol"], row["articles"], row["pmids"]) for row in rows] == [
        ("9381", "OTOF", "1", "4")
    ]
    rows = table(home, "known", "CFTR", "BRAF", "GJB2", "--disease", "deafness", "--format", "tsv")
    assert [row["status"] for row in rows] == ["unstudied", "studied elsewhere", "known"]
    assert "Melanoma" in run(home, "associated", "BRAF").stdout
    assert "GJB2 (human)" in run(home, "genes", "--topic", "deafness").stdout
    assert "all human genes" in run(home, "enrich", *MELANOMA_GENES).stderr
    run(home, "genes", status=2)


def test_a_pair_has_one_score_from_either_side_and_in_the_network(home, index):
    (gene,) = index.genes(Query(disease="melanoma", genes="BRAF")).rows
    (disease,) = index.associated("BRAF", "disease").rows
    (edge,) = table(home, "export", "BRAF", "--format", "associations")
    assert (edge["source"], edge["target"], edge["pmid"], edge["first_year"]) == ("BRAF", "Melanoma", "100", "2010")
    assert gene.score == disease.score == float(edge["score"])


def test_enrichment_states_its_background_and_what_it_left_out(index):
    found = index.enrich([*MELANOMA_GENES, "OR4F5"])
    (row,) = found.rows
    assert (row.name, row.observed, sorted(row.symbols)) == ("Melanoma", 6, sorted(MELANOMA_GENES))
    assert row.fdr < 0.001
    assert "OR4F5" in found.notes[0]
    own = index.enrich(MELANOMA_GENES, background=[*MELANOMA_GENES[:5], "nosuch"])
    assert (own.rows, own.genes, own.background_genes) == ([], 5, 5)
    assert [
        word in " ".join(own.notes) for word in ("BAP1", "In the background: No gene was found for 1 name (nosuch)")
    ] == [True, True]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda index: index.genes(Query()), "give a disease"),
        (lambda index: index.genes(Query(disease="deafness", retracted=True)), "retracted"),
        (lambda index: index.known(DEAF), "give the genes"),
        (lambda index: index.known(Query(genes="GJB2", disease="deafness", since="7d")), "since"),
        (lambda index: index.associated("BRAF", "gene"), "other than gene"),
        (lambda index: index.enrich(["BRAF"]), "at least 2"),
        (lambda index: index.enrich(MELANOMA_GENES, types="variant"), "disease and chemical"),
    ],
)
def test_what_cannot_be_answered_is_refused(index, ask, message):
    with pytest.raises(GenewireError, match=message):
        ask(index)


def literature_of(genes, diseases):
    """Each article has one gene and one disease."""
    count, ids = len(genes), np.unique(genes)
    pairs = np.column_stack((genes, DISEASE.code * NUMBERS_PER_TYPE + diseases))
    numbers, concept = np.unique(pairs.ravel(), return_inverse=True)
    articles = np.arange(count), np.zeros(count, np.int16), np.zeros(count, bool), np.full(count, 2)
    scores = np.ones(2 * count, np.float32), np.ones(2 * count, np.float32), np.ones(2 * count, np.uint32)
    model = SimpleNamespace(cutoff=0.5, catalog=SimpleNamespace(gene_ids=ids, tax_ids=np.full(len(ids), HUMAN)))
    base = Snapshot.of(0, [Batch(Part(*articles, concept, *scores, np.zeros(2 * count, bool), numbers), Part())])
    return Literature(base, Snapshot.of(0), model), np.arange(len(ids))


def test_a_list_of_much_studied_genes_is_not_enriched_for_everything():
    rng = np.random.default_rng(0)
    literature, genes = literature_of(rng.zipf(1.2, 30_000) % 2000, rng.zipf(1.3, 30_000) % 300)
    odds = literature.totals()[genes] / literature.totals()[genes].sum()
    lists = [rng.choice(genes, 100, replace=False, p=odds) for _ in range(100)]
    tests = [enrichment.tests_of(literature, listed, genes, [DISEASE]) for listed in lists]
    assert np.mean([(test.fdr <= 0.05).any() for test in tests]) <= 0.05
    assert np.allclose(tests[0].fdr, false_discovery_control(tests[0].p_value))


def test_among_equally_studied_genes_the_p_value_is_a_little_above_the_hypergeometric():
    literature, genes = literature_of(np.arange(1000), np.arange(1000) // 100)
    tests = enrichment.tests_of(literature, np.r_[:8, 100:1000:75], genes, [DISEASE])
    exact = hypergeom.sf(7, 1000, 100, 20)
    assert (tests.observed[0], tests.expected[0]) == (8, pytest.approx(2))
    assert exact < tests.p_value[0] < 2 * exact
