"""Revision 0002 adds full texts, the identifiers by which they find their citations, and each assignment's sections."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

from genewire.documents.document import Document
from genewire.documents.sections import assignment_sections, outline_of
from genewire.index.annotation_blobs import unpack_annotations
from genewire.index.identifiers import doi_key, pmc_number_of
from genewire.index.rows import unpack_citations

_NEXT_BATCH = sa.text(
    "SELECT pmid, version, live, record, mentions, links, assignments FROM citations"
    " WHERE (pmid, version) > (:pmid, :version) AND NOT deleted ORDER BY pmid, version LIMIT 2000"
)
_IDENTIFY = sa.text("UPDATE citations SET pmcid = :pmcid, doi = :doi WHERE pmid = :pmid AND version = :version")
_PLACE = sa.text("UPDATE assignments SET sections = :sections WHERE pmid = :pmid AND gene_id = :gene_id")


def upgrade() -> None:
    op.create_table(
        "full_texts",
        sa.Column("file_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("position", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("rank", sa.BigInteger, nullable=False),
        sa.Column("pmid", sa.BigInteger, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("pmcid", sa.Integer),
        sa.Column("doi", sa.Text),
        sa.Column("input_hash", sa.BigInteger, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sa.Index("full_texts_by_pmid", "pmid"),
    )
    op.create_table(
        "full_text_fetches",
        sa.Column("pmcid", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("stamp", sa.Text),
        sa.Column("file_id", sa.BigInteger),
        sa.Column("misses", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double, nullable=False),
        sqlite_with_rowid=False,
    )
    for name, kind in (("pmcid", sa.Integer()), ("doi", sa.Text()), ("full_text_file", sa.BigInteger())):
        op.add_column("citations", sa.Column(name, kind))
    for table in ("assignments", "concept_assignments"):
        op.add_column(table, sa.Column("sections", sa.SmallInteger, nullable=False, server_default="0"))
    _fill(op.get_bind())
    for table in ("citations", "full_texts"):
        for name in ("pmcid", "doi"):
            known = sa.text(f"{name} IS NOT NULL")
            op.create_index(f"{table}_by_{name}", table, [name], sqlite_where=known, postgresql_where=known)


def _fill(connection: sa.Connection) -> None:
    after = {"pmid": 0, "version": 0}
    while rows := connection.execute(_NEXT_BATCH, after).all():
        documents = unpack_citations([row.record for row in rows])
        for statement, values in ((_IDENTIFY, _identifiers(rows, documents)), (_PLACE, _sections(rows, documents))):
            if values:
                connection.execute(statement, values)
        after = {"pmid": rows[-1].pmid, "version": rows[-1].version}


def _identifiers(rows: Sequence[Any], documents: Sequence[Document]) -> list[dict[str, Any]]:
    return [
        {"pmid": row.pmid, "version": row.version, "pmcid": pmc_number_of(document), "doi": doi_key(document.doi)}
        for row, document in zip(rows, documents, strict=True)
        if document.pmcid or document.doi
    ]


def _sections(rows: Sequence[Any], documents: Sequence[Document]) -> list[dict[str, Any]]:
    annotations = unpack_annotations(rows)
    sections = assignment_sections(annotations, list(map(outline_of, documents))).tolist()
    return [
        {"pmid": rows[article].pmid, "gene_id": gene_id, "sections": bits}
        for (article, gene_id), bits in zip(
            annotations.assignments[["article", "concept"]].tolist(), sections, strict=True
        )
        if rows[article].live
    ]
