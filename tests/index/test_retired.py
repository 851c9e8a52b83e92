"""Rows that still have a retired gene ID answer as if they had its successor's."""

import shutil

import pytest

from genewire.index.database import writing
from genewire.index.writes import write_rows
from genewire.lexicon.catalog import Catalog
from genewire.models.model_store import ModelStore
from genewire.search import Index, Query
from tests.support.cluster import Cluster
from tests.support.indexes import citation_row, empty

OLD, NEW, TP53, KRAS = 675, 672, 7157, 3845  # BRCA2, as if it had been merged into BRCA1
STORED = {1: {OLD: 0.9, TP53: 0.9}, 2: {NEW: 0.9, KRAS: 0.9}, 3: {OLD: 0.9, NEW: 0.8, TP53: 0.9}, 4: {OLD: 0.1}}


def retire(store):
    model = store.current()
    genes = [model.catalog.get(gene_id) for gene_id in (NEW, TP53, KRAS)]
    with store.workspace() as folder:
        for part in model.folder.iterdir():
            if part.is_dir() and part.name != "catalog":
                shutil.copytree(part, folder / part.name)
        Catalog.write(folder / "catalog", genes, retired={OLD: NEW})
        store.publish(folder, inputs={}, quality={}, settings=model.manifest.settings)


def answers(index, name):
    def pmids(**asked):
        return [(hit.article.pmid, [gene.gene_id for gene in hit.genes]) for hit in index.search(Query(**asked)).hits]

    summary = index.summarize(Query(genes=[name, TP53]))
    return {
        "search": pmids(genes=name, order="newest"),
        "topic": pmids(genes=name, topic="repair", order="newest"),
        "both": pmids(genes=[name, TP53], all_genes=True, order="newest"),
        "count": (index.count(name), index.search(name).total, index.counts([NEW, TP53])),
        "overview": (index.overview(name), index.overview(TP53)),
        "summary": [(gene.gene_id, gene.articles, sorted(paper.pmid for paper in gene.top)) for gene in summary.genes],
        "covering": [hit.article.pmid for hit in summary.covering],
        "article": [(gene.gene_id, gene.symbol, gene.confidence) for gene in index.article(3).genes],
        "networks": [b"".join(index.export("network", query)) for query in (None, Query(genes=name))],
        "rows": b"".join(index.export("tsv", Query(genes=name))).count(b"\tBRCA1\t"),
    }


@pytest.mark.parametrize("name", ["BRCA1", OLD, NEW])
def test_a_retired_genes_articles_are_found_before_any_rescoring(database_url, tmp_path, name):
    def fill(articles):
        empty(cluster.engine)
        with writing(cluster.engine) as connection:
            write_rows(connection, [citation_row(p, genes, title="repair", year=2000) for p, genes in articles.items()])

    with Cluster(tmp_path, database_url) as cluster:
        fill(STORED)
        retire(ModelStore(cluster.settings.models))
        with Index(cluster.settings.home, database_url) as index:
            found = answers(index, name)
            fill({1: {NEW: 0.9, TP53: 0.9}, 2: STORED[2], 3: {NEW: 0.9, TP53: 0.9}, 4: {NEW: 0.1}})
            assert found == answers(index, name)
    assert found["search"] == [(3, [NEW]), (2, [NEW]), (1, [NEW])]
