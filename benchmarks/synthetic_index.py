"""Fills an index with millions of assignments, without tagging anything.

Texts are real, cut to their first 500 characters, and repeat under fresh PMIDs. Genes are drawn with a
Zipf-Mandelbrot skew that gives the most-cited, TP53, about 1.7% of their assignments. The other types' concepts are
drawn in the same way, and independently of the genes.
"""

import sys
import time
from itertools import chain, islice, pairwise, product, zip_longest
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
from msgspec.structs import astuple, replace
from sqlalchemy import func, insert, select, update

from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.concepts import GENE, type_codes
from genewire.documents.sections import section_bits
from genewire.formats.inputs import read_citations
from genewire.index import schema
from genewire.index.annotation_blobs import pack_annotations
from genewire.index.bulk import insert_rows
from genewire.index.database import is_postgres, writing
from genewire.index.rows import Row, pack_citations
from genewire.index.stored_concepts import store_concepts
from genewire.index.terms import article_terms, concept_term
from genewire.index.topic_segments import replace_terms
from genewire.models.entity_types.sequence_variants import variant_concept
from genewire.models.rules_stamp import rules_stamp
from genewire.models.type_taggers import type_named
from genewire.numeric.pairs import pair_keys, unpair

TEXT_CHARACTERS = 500
BATCH = 20_000
DAILY_SHARE = 0.001
"""Of the articles, on each of the last 30 days. The rest came at once, as a baseline does."""
MOST_CITED = [7157, 7124, 3569, 1956, 7422, 7040, 207, 21926, 16193, 22059, 2064, 672, 3845, 24835, 24842]
MOST_CITED_DISEASE = "MESH:D009369"
"""Neoplasms."""
PER_ARTICLE = {"disease": 1.8, "chemical": 1.0, "species": 0.6, "variant": 0.2, "family": 0.2, "cell-line": 0.1}
CONCEPTS_PER_LETTER = 500


class Pool(NamedTuple):
    """One type's concepts, the most cited first."""

    numbers: np.ndarray
    per_article: float

    def draw(self, rng, count):
        bounds = np.cumsum(1 / (np.arange(len(self.numbers)) + 6))
        return self.numbers[bounds.searchsorted(rng.random(count) * bounds[-1])]


def fill(engine, model, texts_file, size):
    """`size` is the number of the genes' assignments. The other types' come on top."""
    rng = np.random.default_rng(0)
    texts = list(islice((c for c in read_citations(texts_file) if len(c.abstract) > TEXT_CHARACTERS), 10_000))
    texts = [replace(c, abstract=c.abstract[: max(TEXT_CHARACTERS - len(c.title), 200)]) for c in texts]
    texts = [(citation, article_terms(citation, ())) for citation in texts]
    coding = [gene.gene_id for gene in model.catalog if gene.type == "protein-coding"]
    genes = Pool(np.array(list(dict.fromkeys([*MOST_CITED, *rng.permutation(coding).tolist()]))), 3)
    concepts = {name: _concepts(model, name) for name in PER_ARTICLE}
    others = [Pool(np.array([one.number for one in concepts[name]]), mean) for name, mean in PER_ARTICLE.items()]
    indexes = [*schema.assignments.indexes, *schema.concept_assignments.indexes]
    with writing(engine) as connection:
        store_concepts(connection, {one.number: one for some in concepts.values() for one in some})
        postgres = is_postgres(connection)
        for index in indexes:
            index.drop(connection)
    articles = written = changes = 0
    while written < size:
        count = min(BATCH, size // 300 + 1)
        annotations = _annotations(rng, count, genes, others, model.catalog)
        of_genes = np.count_nonzero(annotations.assignments["tax_id"])
        progress = (written + np.arange(count) * of_genes / count) / size
        with writing(engine) as connection:
            _write(connection, rng, texts, annotations, articles + 1, changes + 1, progress, model.version)
        articles, written, changes = articles + count, written + int(of_genes), changes + len(annotations.assignments)
        print(f"{written / size:.0%}", end="\r", file=sys.stderr)
    with writing(engine) as connection:
        if postgres:
            connection.exec_driver_sql("SET LOCAL maintenance_work_mem = '1GB'")
        for index in indexes:
            index.create(connection)
        _summarize(connection, articles, written, changes, model.version)
    if postgres:  # as autovacuum would have by now
        with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")


def _concepts(model, type_name):
    """The model's own, so that a disease has its narrower ones: each letter's commonest first."""
    if type_name == "variant":
        forms = product(range(2, 1000), zip(MOST_CITED, model.catalog.symbols(MOST_CITED), strict=True))
        return [variant_concept(f"p.V{place}E", *gene) for place, gene in forms]
    catalog = model.catalog_of(type_named(type_name))
    by_letter = zip_longest(*(catalog.complete(letter, CONCEPTS_PER_LETTER) for letter in ascii_lowercase))
    first = [catalog.get(MOST_CITED_DISEASE)] if type_name == "disease" else []
    return list(dict.fromkeys(filter(None, chain(first, *by_letter))))


def _annotations(rng, count, genes, others, catalog):
    sizes = [np.minimum(rng.geometric(1 / genes.per_article, count), 20)]
    sizes += [rng.poisson(pool.per_article, count) for pool in others]
    owners = np.concatenate([np.arange(count).repeat(size) for size in sizes])
    drawn = np.concatenate([pool.draw(rng, size.sum()) for pool, size in zip([genes, *others], sizes, strict=True)])
    numbers, places = np.unique(drawn, return_inverse=True)
    owners, places = unpair(np.unique(pair_keys(owners, places)))
    rows = np.zeros(len(owners), ASSIGNMENT)
    rows["article"], rows["concept"], rows["mentions"] = owners, numbers[places], 1
    is_gene = type_codes(rows["concept"]) == GENE.code
    rows["tax_id"][is_gene] = catalog.tax_ids[np.searchsorted(catalog.gene_ids, rows["concept"][is_gene])]
    rows["ep"], rows["subject"] = rng.random(len(rows)) ** 4, rng.random(len(rows)) ** 2
    rows["confidence"] = 0.05 + 0.95 * rng.beta(1.6, 0.4, len(rows))
    mentions, links = np.zeros(len(rows), MENTION), np.zeros(len(rows), LINK)
    mentions["article"], mentions["type"], mentions["probability"] = owners, type_codes(rows["concept"]), 0.9
    first, following = owners.searchsorted(owners), owners.searchsorted(owners, "right")
    mentions["start"] = (np.arange(len(rows)) - first) * (TEXT_CHARACTERS - 10) // (following - first)
    mentions["end"] = mentions["start"] + 4
    links["mention"], links["concept"] = np.arange(len(rows)), rows["concept"]
    return Annotations(mentions, links, rows)


def _write(connection, rng, texts, annotations, first_pmid, first_change, progress, version):
    count, stamp = len(progress), rules_stamp()
    pmids = first_pmid + np.arange(count)
    years = (1975 + 50 * np.minimum(progress, 1) ** 0.4 - rng.geometric(0.7, count) + 1).astype(int)
    reviews = rng.random(count) < 0.1
    arrivals = (time.time() // 86400 - np.clip((1 - progress) // DAILY_SHARE, 0, 30)) * 86400 + progress
    chosen = [texts[at] for at in rng.integers(len(texts), size=count).tolist()]
    citations = [
        replace(text, pmid=pmid, version=1, year=year, publication_types=("Review",) * review)
        for (text, _), pmid, year, review in zip(chosen, pmids.tolist(), years.tolist(), reviews.tolist(), strict=True)
    ]
    blank = Row(0, version=1, rank=2, file_id=1, position=0, live=True, model=version, rules=stamp)
    rows = [
        replace(blank, pmid=c.pmid, year=c.year, review=bool(c.publication_types), record=record, **own._asdict())
        for c, record, own in zip(
            citations, pack_citations(citations), pack_annotations(annotations, count), strict=True
        )
    ]
    width = len(schema.citations.c)
    insert_rows(connection, schema.citations, [astuple(row)[:width] for row in rows])

    found = annotations.assignments
    changes = first_change + np.arange(len(found))
    is_gene = type_codes(found["concept"]) == GENE.code
    for table, kept in ((schema.assignments, is_gene), (schema.concept_assignments, ~is_gene)):
        at = found["article"][kept]
        own = {name: found[name][kept] for name in ASSIGNMENT.names[1:]}
        own |= {"pmid": pmids[at], "gene_id": own["concept"], "year": years[at], "review": reviews[at]}
        own |= {"first_indexed": arrivals[at], "change": changes[kept]}
        same = {"retracted": False, "model": version, "was_visible": True}
        same |= {"curated": False, "sections": section_bits(["abstract"])}
        columns = (own[c.name].tolist() if c.name in own else [same.get(c.name)] * len(at) for c in table.c)
        insert_rows(connection, table, list(zip(*columns, strict=True)))

    terms = list(map(concept_term, found["concept"].tolist()))
    bounds = pairwise(found["article"].searchsorted(np.arange(count + 1)).tolist())
    joined = (" ".join((words, *terms[start:end])) for (_, words), (start, end) in zip(chosen, bounds, strict=True))
    replace_terms(connection, (), list(zip(pmids.tolist(), joined, strict=True)))


def _summarize(connection, articles, assignments, changes, version):
    row = schema.assignments.c
    percent = func.floor(row.confidence * 100).label("percent")
    counts = select(row.gene_id, percent, func.count()).group_by(row.gene_id, percent)
    connection.execute(insert(schema.gene_counts).from_select(schema.gene_counts.c.keys(), counts))
    connection.execute(update(schema.totals).values(articles=articles, assignments=assignments, last_change=changes))
    insert_rows(connection, schema.model_counts, [(version, rules_stamp(), articles, assignments, time.time())])
    connection.execute(insert(schema.change_runs).values(first_change=1, mark=0))
    same = {"path": "", "year": 25, "options": "{}", "model": version, "state": "done", "records": 0, "deletions": 0}
    same |= {"arrived_at": time.time(), "finished_at": time.time()}
    files = [
        same | {"name": f"pubmed25n{number:04}.xml.gz", "number": number, "rank": 2 * number, "baseline": number < 1275}
        for number in range(1, 1600)
    ]
    connection.execute(insert(schema.files), files)
