"""Queries on SQLite and PostgreSQL give what a few lines of Python give, by whichever plan they take."""

import csv
import io
import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import combinations

import numpy as np
import pytest
from sqlalchemy import update

from genewire import GenewireError, Index, Query
from genewire.annotations import ASSIGNMENT
from genewire.index import schema
from genewire.index.database import open_index, writing
from genewire.index.queries import ranking
from genewire.index.queries.query import Selection
from genewire.index.rows import Row
from genewire.index.writes import write_rows
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.models.store import ModelStore
from genewire.settings import Settings
from tests.support.indexes import citation_row

TAX_IDS = {1: 9606, 2: 9606, 3: 9606, 4: 10090, 5: 10090, 6: 9606}
ORTHOLOGS = {1: [4], 4: [1]}
DAY = 86400


class World:
    """An index, and what was put in it: by PMID, the citation's fields and each gene's (confidence, subject, day)."""

    def __init__(self, home, url):
        store = ModelStore(home / "models")
        with store.workspace() as folder:
            Catalog.write(folder / "catalog", [Gene(n, tax, f"G{n}") for n, tax in TAX_IDS.items()], [(1, 4)])
            store.publish(folder, inputs=[], quality={}, settings={"cutoff": 0.45})
        self.engine = open_index(Settings(home, url), create=True)
        self.index = Index(home, url)
        self.articles = {}
        self.rank = 0

    def put(self, articles):
        """None deletes."""
        self.rank += 2
        rows = [
            self._row(pmid, *given) if given else Row(pmid, 1, self.rank, 1, 0, True)
            for pmid, given in articles.items()
        ]
        with writing(self.engine) as connection:
            write_rows(connection, rows)
        self.articles = {pmid: given for pmid, given in (self.articles | articles).items() if given}

    def _row(self, pmid, fields, genes):
        row = citation_row(pmid, dict.fromkeys(genes, 0), rank=self.rank, **fields)
        packed = [(0, gene, TAX_IDS[gene], 1, np.nan, *genes[gene][:2]) for gene in sorted(genes)]
        row.assignments, row.review = np.array(packed, ASSIGNMENT).tobytes(), bool(fields.get("publication_types"))
        return row

    def backdate(self):
        row = schema.assignments.c
        with writing(self.engine) as connection:
            for pmid, (_, genes) in self.articles.items():
                for gene, (*_, day) in genes.items():
                    same = (row.pmid == pmid, row.gene_id == gene)
                    connection.execute(update(schema.assignments).where(*same).values(first_indexed=day * DAY))

    def matches(self, query):
        """By PMID, in order: the genes that match."""
        groups = [{gene, *(ORTHOLOGS.get(gene, []) if query.orthologs else [])} for gene in query.genes or ()]
        wanted = set().union(*groups) or {g for g, tax in TAX_IDS.items() if tax in query.species or not query.species}
        found = []
        for pmid, (fields, genes) in self.articles.items():
            own = {g: v for g, v in genes.items() if g in wanted and v[0] >= (query.min_confidence or 0.45)}
            first, year = min((day for *_, day in own.values()), default=0), fields["year"] or 0
            if (
                own
                and (not query.all_genes or all(group & own.keys() for group in groups))
                and (query.year_from is None or year >= query.year_from)
                and (query.year_to is None or 0 < year <= query.year_to)
                and query.reviews in (None, bool(fields["publication_types"]))
                and set(query.topic.lower().split()) <= set(fields["title"].split())
                and query.mesh.title() in ("", *fields["mesh"])
                and (query.since is None or first >= query.since.day - 1)
            ):
                best = max((subject, confidence) for confidence, subject, _ in own.values())
                found.append(({"relevance": best, "newest": year, "indexed": first}[query.order], pmid, set(own)))
        return {pmid: genes for _, pmid, genes in sorted(found, reverse=True)}


@pytest.fixture
def world(tmp_path, database_url):
    made = World(tmp_path, database_url)
    yield made
    made.index.close()
    made.engine.dispose()


@pytest.fixture
def filled(world):
    pick = random.Random(0)
    articles = {}
    for pmid in range(1, 121):
        fields = {
            "title": " ".join(pick.sample(["cancer", "repair", "liver", "brain"], 2)),
            "year": pick.choice([None, 2019, 2020, 2021]),
            "publication_types": pick.choice([(), (), ("Review",)]),
            "mesh": pick.choice([(), ("Dna Repair",)]),
        }
        genes = {
            gene: (pick.choice([0.2, 0.45, 0.7, 0.9]), pick.choice([0.1, 0.5, 0.8]), pick.randrange(5))
            for gene in pick.sample(range(1, 6), pick.randrange(5))
        }
        articles[pmid] = fields, genes
    world.put(articles)
    world.backdate()
    return world


def random_queries(count):
    pick = random.Random(1)
    for _ in range(count):
        genes = pick.sample(range(1, 7), pick.choice([0, 1, 1, 2, 3]))
        rare = {
            "all_genes": True,
            "orthologs": True,
            "min_confidence": pick.choice([0.1, 0.7, 0.701]),
            "year_from": 2020,
            "year_to": 2020,
            "reviews": pick.random() < 0.5,
            "topic": pick.choice(["Cancer", "liver repair", "absent"]),
            "mesh": "DNA repair",
            "since": date(1970, 1, pick.randrange(1, 6)),
        }
        yield Query(
            genes=genes or None,
            species=() if genes else pick.choice([(), (10090,)]),
            order=pick.choice(["relevance", "newest", "indexed"]),
            **{name: value for name, value in rare.items() if pick.random() < 0.2},
        )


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
        assert [(int(pmid), int(gene)) for gene, pmid in rows] == sorted((p, g) for p in expected for g in expected[p])


def test_a_topic_among_thousands_of_genes(filled):
    with filled.engine.connect() as connection:
        selection = Selection(Query(topic="liver"), [[gene] for gene in range(1, 5001)], [], 0.45)
        assert ranking.rank(connection, selection, 1000).pmids == list(filled.matches(selection.query))


def test_overview(filled):
    own = filled.matches(Query(genes=[1], order="newest"))
    everything = filled.matches(Query())
    years = Counter(filled.articles[pmid][0]["year"] for pmid in own)
    del years[None]
    for sample in (None, 10):
        overview = filled.index.overview("G1", sample=sample)
        others = Counter(gene for pmid in list(own)[:sample] for gene in everything[pmid] - {1})
        assert (overview.years, overview.sample) == (years, sample)
        assert [(-gene.articles, gene.gene_id) for gene in overview.named_with] == sorted(
            (-n, g) for g, n in others.items()
        )


@pytest.mark.parametrize("filters", [{}, {"year_from": 2020}, {"min_confidence": 0.701}, {"topic": "liver"}])
def test_summary(filled, filters):
    query = Query(genes=[6, 3, 2, 1], **filters)
    summary = filled.index.summarize(query, limit=5)
    for gene, gene_id in zip(summary.genes, query.genes, strict=True):
        own = list(filled.matches(replace(query, genes=[gene_id])))
        assert (gene.gene_id, gene.articles, [paper.pmid for paper in gene.top]) == (gene_id, len(own), own[:3])
    covered = sorted(((len(genes), pmid) for pmid, genes in filled.matches(query).items()), reverse=True)
    assert [(len(hit.genes), hit.article.pmid) for hit in summary.covering] == [c for c in covered[:5] if c[0] > 1]
    assert summary.sample is None
    assert filled.index.summarize(query, budget=9).sample == 3


def test_network(filled):
    edges = csv.DictReader(io.StringIO(b"".join(filled.index.export("network")).decode()), delimiter="\t")
    expected = Counter(pair for genes in filled.matches(Query()).values() for pair in combinations(sorted(genes), 2))
    assert {(int(edge["source"]), int(edge["target"])): int(edge["weight"]) for edge in edges} == expected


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

    for update_file in ({}, {1: None, 2: None, 3: ({}, {6: (0.5, 0.5)}), 4: ({}, {})}, {1: ({}, {1: (0.9, 0.5)})}):
        filled.put(update_file)
        assert catch_up() == {(p, g): v[0] for p, (_, genes) in filled.articles.items() for g, v in genes.items()}
    assert filled.index.changes(cursor).changes == []


def test_a_revision_does_not_make_an_article_new_again(world):
    world.put({1: ({"title": "old"}, {1: (0.9, 0.5, 0)})})
    world.backdate()
    world.put({1: ({"title": "revised"}, {1: (0.8, 0.5), 2: (0.9, 0.5)}), 2: ({}, {2: (0.9, 0.5)})})
    query = Query(genes=[1, 2], order="indexed")
    new, old = world.index.search(query).hits
    assert (new.article.pmid, old.article.pmid, old.first_indexed) == (2, 1, datetime(1970, 1, 1, tzinfo=UTC))
    assert world.index.count(replace(query, since=date(2000, 1, 1))) == 1


def test_what_a_user_types_stays_text(filled):
    for words in ("cancer'; DROP TABLE topics; --", 'cancer" OR "liver', "cancer* NEAR(x) ¤1 \\ & | ! \0", "NOT 𝛼"):
        assert filled.index.count(Query(genes=[1], topic=f"{words} absent", mesh=words)) == 0
    with pytest.raises(GenewireError, match="No gene is called"):
        filled.index.search("G1' OR 1=1")
    assert filled.index.article(10**30) is None
