"""The digest makes answers quicker, and must not change them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from genewire import Curation, Index, Query
from genewire.search import ranking
from genewire.search.associations import digest_cache, digest_keeper, reading, snapshots
from genewire.search.associations.digest import Digest
from genewire.search.associations.layers import Layer, Part
from tests.search.test_associations import load
from tests.support.reports import ASIDE, DEAFNESS, MELANOMA, MELANOMA_GENES, REPORTS, report

NO_GENE = "Deafness and melanoma in a family.", "The patients had deafness and melanoma."
FIRST = [*REPORTS, report(60, NO_GENE, "", 2012), report(61, NO_GENE, "", 1999, "Review")]
UPDATE = [
    report(1, DEAFNESS, "GJB2", 1998),
    report(4, DEAFNESS, "OTOF", kind="Retracted Publication"),
    report(5, DEAFNESS, "CFTR", 2001),
    report(7, ASIDE, "TP53", 2020),
    report(60, MELANOMA, "KIT"),
    report(62, NO_GENE, "", 2012),
    report(63, MELANOMA, "BRAF"),
]
SEARCHES = [
    Query(disease="deafness"),
    Query(disease="neoplasms"),
    Query(disease=["deafness", "melanoma"], year_from=2002, reviews=False),
    Query(disease=["deafness", "melanoma"], all_genes=True),
    Query(disease="deafness", retracted=False),
    Query(disease="deafness", since="7d"),
    Query(disease="deafness", min_confidence=0.9),
    Query(disease="deafness", species="human"),
    Query(disease="deafness", genes=["GJB2", "OTOF", "CFTR", "TP53"], year_to=2010),
    Query(disease="melanoma", genes="BRAF", with_families=True),
    Query(disease="deafness", genes=["GJB2", "TP53"], section="title"),
    Query(disease="asthma"),
]


def searched(index):
    queries = (replace(query, order=order) for query, order in product(SEARCHES, ranking.SORT_KEYS))
    return [(index.search(query, limit=2), index.count(query), index.overview(query, sample=3)) for query in queries]


def associations(index):
    both = ["deafness", "melanoma"]
    return [
        *(index.genes(Query(disease=both, min_confidence=least), limit=None) for least in (None, 0.95)),
        index.genes(Query(topic="patients", reviews=False), pmids=2),
        index.genes(Query(disease=both, since="7d")),
        index.known(Query(genes=["OTOF", "KIT", "MITF", "TP53"], disease="deafness", orthologs=True)),
        index.associated("TP53"),
        index.enrich([*MELANOMA_GENES, "KIT", "GJB2", "CFTR"]),
        b"".join(index.export("associations")),
    ]


def test_answers_are_the_same_from_two_layers_from_one_and_without_a_digest(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(ranking, "FEW_ROWS", 1)
    monkeypatch.setattr(digest_cache, "cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(digest_cache, "WORTH_SAVING", 0)
    monkeypatch.setattr(reading, "_BATCH", 4)
    monkeypatch.setattr(snapshots, "ARTICLES_AT_ONCE", 2)
    load(tmp_path, FIRST, "--baseline", db=database_url)

    def asked(questions, cache):
        """Of another `Index`, which has no digest but what it finds in this cache or makes."""
        with monkeypatch.context() as patched, Index(tmp_path, database_url) as other:
            patched.setattr(digest_cache, "cache_dir", lambda: tmp_path / cache)
            return questions(other)

    with Index(tmp_path, database_url) as layered:
        layered.prepare_associations()
        load(tmp_path, UPDATE, number=2, deleted=[104], db=database_url)
        assert searched(layered) == asked(searched, "empty")
        layered.prepare_associations()
        Curation(layered, "Ada").reject(8, "TP53")
        assert associations(layered) == asked(associations, "cache") == asked(associations, "second")
        assert searched(layered) == asked(searched, "empty")
        held = layered._literature()
        assert (len(held.recent.changed), len(held.base.rest) > 1) == (len(UPDATE) + 2, True)

        monkeypatch.setattr(digest_keeper, "FEWEST_TO_MERGE", 0)
        Curation(layered, "Ada").add(61, "KIT")
        assert associations(layered) == asked(associations, "third")
        assert searched(layered) == asked(searched, "empty")
        assert not len(layered._literature().recent.changed)


def test_a_search_has_a_prepared_digest_catch_up_and_finds_new_narrower_diseases(tmp_path):
    query = Query(disease="neoplasms")
    load(tmp_path, REPORTS[:2])
    with Index(tmp_path) as index:
        assert index.prepare_associations(wait=600)
        assert index.count(query) == 0
        load(tmp_path, [report(63, MELANOMA, "BRAF")], number=2)
        assert index.count(query) == 1
        index._keeper()._worker.join()
        with index.engine.connect() as connection:
            assert index._select(query).all_matches(connection).pmids.tolist() == [63]


def test_the_best_articles_come_in_one_order_however_many_are_asked_for(tmp_path, monkeypatch):
    """A few come from the index of the leading assignments, and more from all of them."""
    monkeypatch.setattr(ranking, "FEW_ROWS", 1)
    load(tmp_path, FIRST)
    with Index(tmp_path) as index:
        query = Query(disease=["deafness", "melanoma"])
        hits = index.search(query, limit=100).hits
        between = (hits[2].best.subject + hits[-1].best.subject) / 2
        assert between > hits[-1].best.subject
        monkeypatch.setattr(ranking, "IS_LEADING", f"subject >= {between}")
        assert all(index.search(query, limit=limit).hits == hits[:limit] for limit in range(1, len(hits)))


@pytest.mark.parametrize("pmids", [[3, 5, 9], [3, 5, 2**40]])
def test_articles_are_found_by_pmids_of_any_size(pmids):
    empty = Layer.of([])
    articles = Part(np.array(pmids), np.zeros(3, np.int16), np.zeros(3, bool), np.zeros(3, np.int64))
    digest = Digest(Layer.of([articles]), empty, np.array([5]))
    assert digest.with_pmids(np.array(pmids[1:])).tolist() == [False, False, True]
    assert digest.with_pmids(np.array([3])).tolist() == [True, False, False]
