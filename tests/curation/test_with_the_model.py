"""Corrections of the sample, as the starter tags it."""

from sqlalchemy import update

from genewire import Curation, Query
from genewire.curation import recording
from genewire.index import schema
from genewire.index.database import writing
from genewire.ingest.batch_commit import annotator_of
from tests.support.indexes import contents
from tests.support.models import genewire
from tests.support.programs import CHECKOUT

SAMPLE = CHECKOUT / "examples/sample.xml"
COLORECTAL, FLY = 99900008, 99900013


def test_corrections_outlast_reloading_and_rescoring_and_leave_no_trace_when_undone(tmp_path, monkeypatch):
    def ranked():
        return {gene.symbol for gene in index.genes(Query(disease="colorectal cancer")).rows}

    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    for name in ("pubmed25n0001.xml", "pubmed25n0002.xml", "own.xml"):
        (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    genewire("run", tmp_path / "pubmed25n0001.xml", "--processes", 1)
    with Curation(curator="alice") as alice:
        index, before = alice.index, contents(alice.index.engine)
        assert {"KRAS", "BRAF"} <= ranked()
        made = [
            alice.reject(COLORECTAL, "BRAF"),
            alice.add(COLORECTAL, "NRAS"),
            alice.add(FLY, "wg", species="fly", words="wingless"),
            alice.correct_name("RAD51", "RAD51"),
        ]
        assert ranked() & {"KRAS", "BRAF", "NRAS"} == {"KRAS", "NRAS"}
        assert "NRAS (human, 4893) [curated]" in genewire("show", COLORECTAL).stdout
        corrected = contents(index.engine)

        def check_and_undo():
            for table in ("assignments", "topics"):
                assert contents(index.engine)[table] == corrected[table]
            alice.undo(*(correction.id for correction in alice.corrections()))
            for table in ("assignments", "concept_assignments", "gene_counts", "totals", "topics"):
                assert contents(index.engine)[table] == before[table]

        for name in ("pubmed25n0002.xml", "own.xml"):  # these reuse the stored annotations
            genewire("run", tmp_path / name, "--processes", 1)
        check_and_undo()
        with writing(index.engine) as connection:
            recording.record(connection, made, annotator_of(index.model))
            for table in (schema.citations, schema.model_counts):
                connection.execute(update(table).where(table.c.rules != "").values(rules="earlier"))
        assert "14" in genewire("rescore").output
        check_and_undo()
