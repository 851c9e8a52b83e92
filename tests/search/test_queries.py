"""Queries on SQLite and PostgreSQL give what a few lines of Python give, by whichever plan they take."""

import csv
import io
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import combinations

import numpy as np
import pytest

from genewire import GenewireError, Query
from genewire.index.expressions import parse
from genewire.search import ranking
from genewire.search.selection import Selection
from tests.support.world import BRCA1, BRCA2, CFTR, MOUSE_BRCA1, TP53, World, phrase, random_queries


@pytest.fixture
def world(tmp_path, database_url):
    with World(tmp_path, database_url) as made:
        yield made


@pytest.fixture
def filled(world):
    return world.fill()


@pytest.mark.parametrize("few_rows", [2, 3000])
def test_search_count_and_export(filled, monkeypatch, few_rows):
    monkeypatch.setattr(ranking, "FEW_ROWS", few_rows)
    for query in random_queries(120):
        expected = filled.matches(query)
        page = filled.index.search(query, limit=4, offset=2)
        assert [(hit.article.pmid, {g.gene_id for g in hit.genes}) for hit in page.hits] == list(expected.items())[2:6]
        assert [hit.article.pmid for hit in filled.index.search(query, limit=1).hits] == list(expected)[:1]
        assert page.more == (len(expected) > 6)
        assert page.total == len(expected) or (page.total is None and few_rows == 2)
        assert filled.index.count(query) == len(expected)
        assert [hit.article.pmid for batch in filled.index.hits(query) for hit in batch] == list(expected)
        rows = [line.split()[1:] for line in b"".join(filled.index.export("gene2pubmed", query)).splitlines()[1:]]
        assert [(int(pmid), int(gene)) for gene, pmid in rows] == filled.rows(query)


def test_a_topic_among_thousands_of_genes(filled):
    with filled.engine.connect() as connection:
        query, groups = Query(topic=phrase("liver")), [[gene] for gene in range(1, 20_000, 4)] + [[BRCA1]]
        selection = Selection(query, groups, [], filled.index.model.cutoff, parse(query.topic))
        expected = filled.matches(replace(query, genes=selection.gene_ids))
        assert ranking.rank(connection, selection, 1000).pmids == list(expected) != []


def test_an_overview_counts_the_articles_of_its_list(filled):
    for query in random_queries(50, seed=2):
        own = list(filled.matches(replace(query, order="newest")))
        for sample in (None, 10):
            overview = filled.index.overview(query, sample=sample)
            assert (overview.years, overview.sample) == (filled.years(own), sample if own[10:] else None)
            named_with = [(gene.gene_id, gene.articles) for gene in overview.named_with]
            assert named_with == filled.named_with(query, own[:sample])


@pytest.mark.parametrize(
    "filters",
    [{}, {"year_from": 2020}, {"min_confidence": 0.701}, {"topic": phrase("liver")}, {"retracted": False}],
    ids=str,
)
def test_summary_and_counts(filled, filters):
    query = Query(genes=[CFTR, TP53, BRCA2, BRCA1], **filters)
    summary = filled.index.summarize(query, limit=5)
    for gene, gene_id in zip(summary.genes, query.genes, strict=True):
        own = list(filled.matches(replace(query, genes=[gene_id])))
        assert (gene.gene_id, gene.articles, [paper.pmid for paper in gene.top]) == (gene_id, len(own), own[:3])
    assert filled.index.counts(query.genes, query) == {g.gene_id: g.articles for g in summary.genes if g.articles}
    covered = sorted(((len(genes), pmid) for pmid, genes in filled.matches(query).items()), reverse=True)
    assert [(len(hit.genes), hit.article.pmid) for hit in summary.covering] == [c for c in covered[:5] if c[0] > 1]
    assert summary.sample is None
    assert filled.index.summarize(query, budget=9).sample == 3


def edges(index, query):
    rows = csv.DictReader(io.StringIO(b"".join(index.export("network", query)).decode()), delimiter="\t")
    return {tuple(sorted((int(row["source_id"]), int(row["target_id"])))): int(row["weight"]) for row in rows}


@pytest.mark.parametrize("filters", [{}, {"topic": phrase("of", "a")}, {"year_to": 2020}], ids=str)
def test_network(filled, filters):
    everything = filled.matches(Query(**filters))
    expected = Counter(pair for genes in everything.values() for pair in combinations(sorted(genes), 2))
    assert edges(filled.index, Query(**filters)) == expected
    neighbours = {pair: weight for pair, weight in expected.items() if {BRCA1, MOUSE_BRCA1} & {*pair}}
    assert edges(filled.index, Query(genes="BRCA1", orthologs=True, **filters)) == neighbours


def test_an_empty_list_of_genes_matches_nothing(filled):
    index = filled.index
    nothing = index.resolve(["qqqzzz"]).gene_ids
    for filters in ({}, {"species": "mouse"}, {"topic": "liver"}, {"all_genes": True}, {"order": "indexed"}):
        query = Query(genes=nothing, **filters)
        assert (index.search(query).hits, index.search(query).total, index.count(query)) == ([], 0, 0)
        assert (index.overview(query).years, index.summarize(query).genes, index.counts(nothing)) == ({}, [], {})
        assert b"".join(index.export("jsonl", query)) == b""
        assert edges(index, query) == {}


def test_genes_may_be_an_array_or_a_generator(filled):
    expected = b"".join(filled.index.export("gene2pubmed", Query(genes=[BRCA1, TP53])))
    for genes in (np.array([BRCA1, TP53]), iter(["BRCA1", "TP53"])):
        query = Query(genes=genes)
        assert filled.index.count(query) == len(filled.matches(Query(genes=[BRCA1, TP53])))
        assert b"".join(filled.index.export("gene2pubmed", query)) == expected


def test_a_species_that_the_model_lacks_is_an_error(world):
    for query in (Query(species="horse"), Query(genes="BRCA1", species=["human", 12345])):
        with pytest.raises(GenewireError, match="has no genes of"):
            world.index.count(query)


def test_a_copy_stays_in_step_through_the_changes(filled):
    copy, cursor = {}, 0

    def catch_up():
        nonlocal cursor
        while True:
            page = filled.index.changes(cursor, limit=7)
            cursor = page.cursor
            for change in page.changes:
                copy[change.pmid, change.gene_id] = None if change.removed else change.confidence
            if not page.more:
                return {key: value for key, value in copy.items() if value}

    for update_file in (
        {},
        {1: None, 2: None, 3: ({}, {CFTR: (0.5, 0.5)}), 4: ({}, {})},
        {1: ({}, {BRCA1: (0.9, 0.5)})},
    ):
        filled.put(update_file)
        assert catch_up() == {(p, g): v[0] for p, (_, genes) in filled.articles.items() for g, v in genes.items()}
    assert filled.index.changes(cursor).changes == []


def test_a_longer_list_hides_no_news_of_a_shorter_one(world):
    world.put({pmid: ({"title": "old"}, {BRCA1: (0.9, 0.5, 1)}) for pmid in (1, 3)})
    world.backdate()
    world.put({1: ({"title": "revised"}, {BRCA1: (0.8, 0.5), TP53: (0.9, 0.5)}), 2: ({}, {TP53: (0.9, 0.5)})})
    world.put({3: ({"title": "revised"}, {BRCA1: (0.8, 0.5)})})
    hits = world.index.search(Query(genes=[BRCA1, TP53], order="indexed")).hits
    old = datetime(1970, 1, 2, tzinfo=UTC)
    assert [(hit.article.pmid, hit.first_indexed > old) for hit in hits] == [(2, True), (1, True), (3, False)]
    for asked in {"genes": [TP53]}, {"genes": [BRCA1, TP53]}, {"species": "human"}, {}:
        query = Query(**asked, since=date(2000, 1, 1))
        assert world.index.count(query) == 2
        rows = b"".join(world.index.export("gene2pubmed", query)).decode().splitlines()[1:]
        assert rows == [f"9606\t{TP53}\t{pmid}" for pmid in (1, 2)]


def test_what_a_user_types_stays_text(filled):
    for words in (
        "cancer'; DROP TABLE topics; --",
        '"cancer* NEAR(x) ¤672 \\ & | ! \0 : <-> ^ {terms}"',
        "¦ ¶liver 𝛼",
    ):
        assert filled.index.count(Query(genes=[BRCA1], topic=f"{words} absent")) == 0
    with pytest.raises(GenewireError, match="No gene is called"):
        filled.index.search("qqqzzz';--")
    assert filled.index.article(10**30) is None
