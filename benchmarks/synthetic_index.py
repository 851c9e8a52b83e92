"""Fills an index with millions of assignments, without tagging anything.

Texts are real, cut to their first 500 characters, and repeat under fresh PMIDs. Genes are drawn with a
Zipf-Mandelbrot skew that gives the most-cited, TP53, about 1.7% of all assignments.
"""

import time
from itertools import islice

import numpy as np
from msgspec.structs import astuple, replace
from sqlalchemy import func, insert, select, update

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.formats.inputs import read_citations
from genewire.index import schema
from genewire.index.annotation_blobs import pack_annotations
from genewire.index.bulk import insert_rows
from genewire.index.database import is_postgres, writing
from genewire.index.rows import Row, pack_citations
from genewire.index.terms import article_terms
from genewire.index.topics import replace_terms
from genewire.models.rules_stamp import rules_stamp

TEXT_CHARACTERS = 500
BATCH = 20_000
DAILY_SHARE = 0.001
"""Of the articles, on each of the last 30 days. The rest came at once, as a baseline does."""
MOST_CITED = [7157, 7124, 3569, 1956, 7422, 7040, 207, 21926, 16193, 22059, 2064, 672, 3845, 24835, 24842]


def fill(engine, model, texts_file, size):
    rng = np.random.default_rng(0)
    texts = list(islice((c for c in read_citations(texts_file) if len(c.abstract) > TEXT_CHARACTERS), 10_000))
    texts = [replace(c, abstract=c.abstract[: max(TEXT_CHARACTERS - len(c.title), 200)]) for c in texts]
    coding = [gene.gene_id for gene in model.catalog if gene.type == "protein-coding"]
    genes = np.array(list(dict.fromkeys([*MOST_CITED, *rng.permutation(coding).tolist()])))
    odds = 1 / (np.arange(len(genes)) + 6)
    with writing(engine) as connection:
        postgres = is_postgres(connection)
        for index in schema.assignments.indexes:
            index.drop(connection)
        if postgres:
            gin = connection.exec_driver_sql("SELECT pg_get_indexdef('topics_by_term'::regclass)").scalar_one()
            connection.exec_driver_sql("DROP INDEX topics_by_term")
    articles = written = 0
    while written < size:
        count = min(BATCH, size // 300 + 1)
        annotations = _annotations(rng, count, genes, odds / odds.sum(), model.catalog)
        progress = (written + np.arange(count) * len(annotations.assignments) / count) / size
        with writing(engine) as connection:
            _write(connection, rng, texts, annotations, articles + 1, written + 1, progress, model.version)
        articles, written = articles + count, written + len(annotations.assignments)
    with writing(engine) as connection:
        if postgres:
            connection.exec_driver_sql("SET LOCAL maintenance_work_mem = '1GB'")
            connection.exec_driver_sql(gin)
        for index in schema.assignments.indexes:
            index.create(connection)
        _summarize(connection, articles, written, model.version)
    if postgres:  # as autovacuum would have by now
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def _annotations(rng, count, genes, odds, catalog):
    owners = np.repeat(np.arange(count), np.minimum(rng.geometric(0.33, count), 20))
    keys = np.unique(owners << 32 | rng.choice(genes, len(owners), p=odds))
    rows = np.zeros(len(keys), ASSIGNMENT)
    rows["article"], rows["concept"], rows["mentions"] = keys >> 32, keys & 0xFFFFFFFF, 1
    rows["tax_id"] = catalog.tax_ids[np.searchsorted(catalog.gene_ids, rows["concept"])]
    rows["ep"], rows["subject"] = rng.random(len(rows)) ** 4, rng.random(len(rows)) ** 2
    rows["confidence"] = 0.05 + 0.95 * rng.beta(1.6, 0.4, len(rows))
    mentions, links = np.zeros(len(rows), MENTION), np.zeros(len(rows), LINK)
    mentions["article"], mentions["probability"] = rows["article"], 0.9
    mentions["start"] = 10 * (np.arange(len(rows)) - np.searchsorted(rows["article"], rows["article"]))
    mentions["end"] = mentions["start"] + 4
    links["mention"], links["concept"] = np.arange(len(rows)), rows["concept"]
    return Annotations(mentions, links, rows)


def _write(connection, rng, texts, annotations, first_pmid, first_change, progress, version):
    count = len(progress)
    years = (1975 + 50 * np.minimum(progress, 1) ** 0.4 - rng.geometric(0.7, count) + 1).astype(int).tolist()
    reviews = (rng.random(count) < 0.1).tolist()
    arrivals = (time.time() // 86400 - np.clip((1 - progress) // DAILY_SHARE, 0, 30)) * 86400 + progress
    citations = [
        replace(texts[text], pmid=first_pmid + at, version=1, year=years[at], publication_types=("Review",) * review)
        for at, (text, review) in enumerate(zip(rng.integers(len(texts), size=count), reviews, strict=True))
    ]
    rows = [
        Row(
            c.pmid,
            1,
            2,
            1,
            c.pmid,
            live=True,
            model=version,
            rules=rules_stamp(),
            year=c.year,
            review=review,
            record=record,
            **own._asdict(),
        )
        for c, review, record, own in zip(
            citations, reviews, pack_citations(citations), pack_annotations(annotations, count), strict=True
        )
    ]
    insert_rows(connection, schema.citations, [astuple(row)[: len(schema.citations.c)] for row in rows])
    assignments, gene_ids, arrivals = [], [[] for _ in rows], arrivals.tolist()
    for change, (at, gene_id, *values) in enumerate(annotations.assignments.tolist(), first_change):
        article = (years[at], reviews[at], False, version, arrivals[at], change)
        announced = (True, None, None, None)
        assignments.append((first_pmid + at, gene_id, *values, *article, *announced))
        gene_ids[at].append(gene_id)
    insert_rows(connection, schema.assignments, assignments)
    replace_terms(connection, (), [(c.pmid, article_terms(c, ids)) for c, ids in zip(citations, gene_ids, strict=True)])


def _summarize(connection, articles, assignments, version):
    row = schema.assignments.c
    percent = func.floor(row.confidence * 100).label("percent")
    counts = select(row.gene_id, percent, func.count()).group_by(row.gene_id, percent)
    connection.execute(insert(schema.gene_counts).from_select(schema.gene_counts.c.keys(), counts))
    connection.execute(
        update(schema.totals).values(articles=articles, assignments=assignments, last_change=assignments)
    )
    insert_rows(connection, schema.model_counts, [(version, rules_stamp(), articles, assignments, time.time())])
    connection.execute(insert(schema.change_runs).values(first_change=1, mark=0))
    same = {"path": "", "year": 25, "options": "{}", "model": version, "state": "done", "records": 0, "deletions": 0}
    same |= {"arrived_at": time.time(), "finished_at": time.time()}
    files = [
        same | {"name": f"pubmed25n{number:04}.xml.gz", "number": number, "rank": 2 * number, "baseline": number < 1275}
        for number in range(1, 1600)
    ]
    connection.execute(insert(schema.files), files)
