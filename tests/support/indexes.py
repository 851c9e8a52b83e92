"""Rows made without a model, and an index's contents in a form that can be compared."""

from collections import defaultdict

import numpy as np
from sqlalchemy import delete, select, update

from genewire.documents.annotations import ASSIGNMENT, Annotations
from genewire.documents.document import Document
from genewire.index import schema
from genewire.index.annotation_blobs import pack_annotations
from genewire.index.expressions import AllOf, Phrase, parse
from genewire.index.postings import REPEAT_MARK, Postings, TermRange, pmids_of
from genewire.index.rows import Row, pack_citations
from genewire.index.terms import article_terms, concept_term
from genewire.index.topics import matching, read_postings
from genewire.models.rules_stamp import rules_stamp

INCIDENTAL = {"file_id", "full_text_file", "first_indexed", "change", "was_visible", "first_written"} | {
    f"announced_{s}" for s in ("ep", "confidence", "subject")
}


def assignments_blob(rows):
    return pack_annotations(Annotations(assignments=np.array(rows, ASSIGNMENT)), 1)[0].assignments


def citation_row(pmid, genes, *, version=1, rank=2, file_id=1, position=0, title="", model="a", **fields):
    """`genes` maps gene IDs to confidences."""
    citation = Document(pmid, title, version=version, **fields)
    packed = assignments_blob([(0, gene, 9606, 1, np.nan, genes[gene], 0.5) for gene in sorted(genes)])
    return Row(
        *(pmid, version, rank, file_id, position),
        input_hash=citation.input_hash(),
        model=model,
        rules=rules_stamp(),
        year=citation.year or 0,
        retracted=citation.retracted,
        record=pack_citations([citation])[0],
        assignments=packed,
        terms=article_terms(citation, genes) if genes else "",
    )


def empty(engine):
    with engine.begin() as connection:
        for table in schema.metadata.tables.values():
            if table is not schema.totals:
                connection.execute(delete(table))
        connection.execute(update(schema.totals).values(articles=0, assignments=0, last_change=0, baseline_year=0))


def table_rows(engine, table, *columns):
    """In key order; every column that does not depend on the order of loading, unless some are named."""
    names = columns or [name for name in table.c.keys() if name not in INCIDENTAL]  # noqa: SIM118
    with engine.connect() as connection:
        return list(map(tuple, connection.execute(select(*table.c[tuple(names)]).order_by(*table.primary_key))))


def pmids_about(engine, word, gene_id):
    with engine.connect() as connection:
        return set(matching(connection, AllOf((parse(word), Phrase((concept_term(gene_id),))))).tolist())


def terms_by_article(engine):
    """What the index of terms itself holds: each article's terms, with their places."""
    with engine.connect() as connection:
        everything = TermRange(b"", REPEAT_MARK * 2)
        postings = Postings.merged(list(read_postings(connection, [everything], with_positions=True)))
    found, terms = defaultdict(set), np.array(postings.terms, object).repeat(postings.sizes)
    for pmid, term, place in zip(pmids_of(postings.places).tolist(), terms, postings.places.tolist(), strict=True):
        found[pmid].add((term, place))
    return dict(found)


def contents(engine):
    return {
        "citations": table_rows(engine, schema.citations),
        "assignments": table_rows(engine, schema.assignments),
        "concept_assignments": table_rows(engine, schema.concept_assignments),
        "gene_counts": [row for row in table_rows(engine, schema.gene_counts) if row[2]],
        "totals": table_rows(engine, schema.totals, "articles", "assignments"),
        "full_texts": sorted(table_rows(engine, schema.full_texts, "pmid", "input_hash", "record")),
        "layers": sorted(table_rows(engine, schema.layers)),
        "model_counts": [row for row in table_rows(engine, schema.model_counts) if any(row[2:])],
        "topics": terms_by_article(engine),
    }
