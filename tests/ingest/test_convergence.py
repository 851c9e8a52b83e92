import json
import shutil

import pytest
from sqlalchemy import insert

from genewire.index import schema
from genewire.index.database import open_index, writing
from genewire.ingest import rescore
from genewire.ingest.convergence import Convergence, rescoring_lock
from genewire.models import starter
from genewire.settings import Settings
from tests.support.models import genewire


@pytest.fixture
def engine(tmp_path, monkeypatch):
    """An index of ten articles, which the model that serves did not tag."""
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    (tmp_path / "own.tsv").write_text("".join(f"{n}\tBRCA1 in {n} patients.\tA gene.\n" for n in range(1, 11)))
    genewire("run", tmp_path / "own.tsv")
    assert "genewire rescore" in genewire("train", "--index", "--force").stderr
    engine = open_index(Settings.from_env())
    yield engine
    engine.dispose()


def status():
    return json.loads(genewire("status", "--json").stdout)


def test_stale_rows_are_reported_until_follow_has_rescored_them(engine, tmp_path):
    assert f"{starter.version()} is stale: 10 citations" in genewire("status").stdout
    assert "genewire rescore" in genewire("search", "BRCA1", "--format", "tsv").stderr
    before = status()
    assert before["stale"] == 10
    (tmp_path / "source").mkdir()
    genewire("follow", "--once", "--source", tmp_path / "source")
    after = status()
    assert (after["stale"], list(after["models"])) == (0, [after["model"]])
    assert "stale" not in genewire("status").stdout + genewire("search", "BRCA1").stderr


def test_it_gives_way_at_its_deadline_and_to_another_process_and_leaves_what_was_set_aside(engine, monkeypatch):
    monkeypatch.setattr(rescore, "BATCH_RECORDS", 4)
    with writing(engine) as connection:
        failed = {"file_id": 1, "place": "PMID 10", "stage": "tag", "reason": "it failed", "entry": b"\xc0"}
        connection.execute(insert(schema.set_aside), failed)
    convergence = Convergence(Settings.from_env(), engine)
    with rescoring_lock(Settings.from_env()):
        assert convergence.advance() == 0
    assert [convergence.advance(deadline=0) for _ in range(6)] == [4, 4, 1, 0, 0, 0]
    assert status()["stale"] == 1


def test_a_lost_store_does_not_send_the_index_back_to_the_starter_unasked(engine, caplog, tmp_path):
    genewire("rescore")
    trained = status()["model"]
    shutil.rmtree(Settings.from_env().models)
    assert Convergence(Settings.from_env(), engine).advance() == 0
    assert f"lacks {trained}" in caplog.text
    assert f"lacks {trained}" in genewire("status").stdout
    (source := tmp_path / "source").mkdir()
    for command in ["learn"], ["follow", "--once", "--source", source]:
        assert f"lacks {trained}" in genewire(*command, status=1).stderr
    assert list(status()["models"]) == [trained]
    genewire("rescore")
    assert (status()["lost_model"], status()["stale"]) == (None, 0)
