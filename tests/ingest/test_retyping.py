import json
from hashlib import md5

import pytest

from genewire import Query
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.index import files
from genewire.index.database import writing
from genewire.index.held_types import types_notice
from genewire.ingest import rescore
from genewire.ingest.batch_commit import commit_batch
from genewire.ingest.convergence import Convergence
from genewire.ingest.intake import queue_file
from genewire.ingest.retyping import retype
from genewire.ingest.spool import Spool
from tests.ingest.test_full_texts import CITATIONS, TEXTS, Home
from tests.support.full_texts import citation
from tests.support.indexes import contents
from tests.support.models import genewire

GENES = ("gene",)


def load_every_kind(home, types):
    """Plain citations, a deleted one, one under an own record, and full texts that are attached or still waiting."""
    home.folder.mkdir(exist_ok=True)
    (own := home.folder / "own.tsv").write_text("4\tTP53 in melanoma.\t\n9\tKRAS in lung cancer.\tA gene.\n")
    for path in home.medline("25n0001", [*CITATIONS[:2], *CITATIONS[3:], citation(5)], [6]), own, home.texts(TEXTS):
        home.run(path, types=types)


@pytest.mark.parametrize(("before", "after"), [(GENES, None), (None, GENES)])
def test_the_rows_become_those_of_an_index_that_was_loaded_so(tmp_path, database_url, before, after):
    with Home(tmp_path / "direct") as direct, Home(tmp_path / "changed", database_url) as changed:
        load_every_kind(direct, after)
        load_every_kind(changed, before)
        retype(changed.engine, after)
        assert Convergence(changed.settings, changed.engine).advance() == 5
        assert contents(changed.engine) == contents(direct.engine)


def test_a_batch_that_was_read_before_the_types_changed_is_dropped(tmp_path):
    with Home(tmp_path) as home:
        home.run(home.medline("25n0001", CITATIONS), types=GENES)
        model = home.index.model
        (early,) = rescore.stale_batches(home.engine, "another model")
        retype(home.engine, None)
        with writing(home.engine) as connection:
            commit_batch(connection, rescore.batch_worker(model)(early), model=model)
        assert rescore.count_stale(home.engine, model.version) == len(CITATIONS)


def test_a_file_that_the_workers_are_loading_keeps_its_types(tmp_path):
    with Home(tmp_path) as home:
        path = home.medline("25n0001", CITATIONS)
        queue_file(home.engine, Spool(home.settings.spool), path, files.describe(path, "model", TagOptions()))
        with pytest.raises(GenewireError, match="still loading"):
            retype(home.engine, GENES)


def test_the_types_change_only_when_that_is_asked_for_and_a_mixture_is_reported(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    (source := tmp_path / "source").mkdir()

    def held():
        return json.loads(genewire("status", "--json").stdout)["records_by_types"]

    def follow(name, records, *options):
        home.medline(name, records).rename(source / f"pubmed{name}.xml")
        (source / f"pubmed{name}.xml.md5").write_text(md5((source / f"pubmed{name}.xml").read_bytes()).hexdigest())
        genewire("follow", "--once", "--source", source, *options)

    with Home(tmp_path) as home:
        follow("25n0001", CITATIONS, "--types", "gene")
        follow("25n0002", [citation(5)])
        assert held() == {"gene": 5}
        assert "Types        gene for 5 records\n" in genewire("status").stdout
        assert "without the type disease" in genewire("export", "--types", "disease").stderr
        with home.engine.connect() as connection:
            assert types_notice(connection, ["gene"]) == ""
            assert types_notice(connection, ["gene", "disease"]).startswith(
                "The index was loaded without the type disease."
            )
        for notes in (
            home.index.notes(Query(disease="breast cancer")),
            home.index.associated("BRCA1", "disease").notes,
        ):
            assert notes[-1].startswith("The index was loaded without the type disease.")

        assert "unlike others in the index (gene for 5 records)" in genewire("run", home.texts(TEXTS[:1])).stderr
        follow("25n0003", [citation(6)])
        genewire("rescore")
        assert held() == {"gene": 6, "all": 1}

        assert genewire("rescore", "--types", "all").stdout.startswith("Rescored 5 citations")
        follow("25n0004", [citation(7)])
        assert held() == {"all": 8}
        assert home.index.count(Query(disease="breast cancer")) == 7
        assert "Types" not in genewire("status").stdout
