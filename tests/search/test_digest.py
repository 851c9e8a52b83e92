"""The digest makes answers quicker, and must not change them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from genewire import Curation, Index, Query
from genewire.search import ranking
from genewire.search.associations import digest_cache, digest_keeper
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
    load(tmp_path, FIRST, "--baseline", db=database_url)
    with Index(tmp_path, database_url) as layered, Index(tmp_path, database_url) as fresh:
        layered.prepare_associations()
        load(tmp_path, UPDATE, number=2, deleted=[104], db=database_url)
        assert searched(layered) == searched(fresh)
        layered.prepare_associations()
        Curation(layered, "Ada").reject(8, "TP53")
        found = associations(layered)
        assert len(layered._literature().recent.changed) == len(UPDATE) + 2
        assert searched(layered) == searched(fresh)
        assert found == associations(fresh)

        monkeypatch.setattr(digest_keeper, "FEWEST_TO_MERGE", 0)
        Curation(layered, "Ada").add(61, "KIT")
        found = associations(layered)
        assert not len(layered._literature().recent.changed)
    with Index(tmp_path, database_url) as fresh:
        assert found == associations(fresh)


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
