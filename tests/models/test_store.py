import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from genewire.errors import GenewireError
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.models import starter
from genewire.models.manifest import CorruptModelError, IncompatibleModelError, ModelError
from genewire.models.model_store import ModelStore
from genewire.system.cache import cache_dir
from genewire_services.cli.main import main

RECORDS = "catalog/records_blob.npy"


def publish(store, symbol, **options):
    with store.workspace() as folder:
        Catalog.write(folder / "catalog", [Gene(1, 9606, symbol)])
        return store.publish(folder, **{"inputs": [], "quality": {}, "settings": {"cutoff": 0.5}, **options})


def serving(store):
    return store.current().catalog.get(1).symbol


def flip_a_byte(path):
    """As a bad disk would: the size and the time stay."""
    status = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b"!")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("GENEWIRE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(starter, "PACKED", tmp_path / "packed")
    source = ModelStore(tmp_path / "source")
    starter.pack(source.folder / publish(source, "START"))
    return ModelStore(tmp_path / "home" / "models")


def test_the_starter_serves_an_empty_store_and_is_unpacked_again_if_cleaned_away(store):
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(serving, [ModelStore(store.folder) for _ in range(4)])) == {"START"}
    assert not store.folder.exists()
    (store.current().folder / RECORDS).unlink()
    assert serving(ModelStore(store.folder)) == "START"
    assert store.open(starter.version(), thorough=True).version == starter.version()


@pytest.mark.parametrize("writing", ["starter.unpacked()", "save_arrays(cache_dir(), {'a': np.zeros(10_000)})"])
def test_a_failed_write_names_its_folder_and_cause(store, tmp_path, writing):
    script = "import resource, sys, pathlib, numpy as np; from genewire.numeric.arrays import save_arrays\n"
    script += "from genewire.system.cache import cache_dir; from genewire.models import starter\n"
    script += "starter.PACKED = pathlib.Path(sys.argv[1]); resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))\n"
    run = subprocess.run([sys.executable, "-c", script + writing, starter.PACKED], capture_output=True, text=True)
    assert f"File too large: '{tmp_path / 'cache'}" in run.stderr.splitlines()[-1]


def test_an_oversized_starter_is_not_packed(store, monkeypatch):
    monkeypatch.setattr(starter, "MAX_BYTES", 100)
    with pytest.raises(GenewireError, match="may take 100"):
        starter.pack(store.folder / publish(store, "A"))
    assert store.open("starter").catalog.get(1).symbol == "START"


def test_the_version_follows_from_the_content(store, tmp_path):
    (tmp_path / "genes.tsv").write_text("abc")
    first = publish(store, "A", inputs=[tmp_path / "genes.tsv"])
    assert store.open(first).manifest.inputs["genes.tsv"].sha256.startswith("ba7816bf")
    assert publish(store, "A") == first != publish(store, "A", settings={"cutoff": 0.6}) != publish(store, "B")
    assert len(store.versions()) == 3


def test_a_worker_follows_switches_and_roll_backs(store):
    worker = ModelStore(store.folder)
    first, _, third = publish(store, "A"), publish(store, "B"), publish(store, "C", activate=False)
    assert serving(worker) == "B"
    assert worker.current() is worker.current()
    seen = []
    for step in (third, "starter", None, None, None, None):
        store.switch(step) if step else store.roll_back()
        seen.append(serving(worker))
    assert seen == ["C", "START", "C", "B", "A", "START"]
    with pytest.raises(ModelError, match="nothing served before"):
        store.roll_back()
    with pytest.raises(ModelError, match="changed"):
        store.switch(third, expected=first)


def test_readers_see_only_whole_versions_while_others_publish(store, caplog):
    with ThreadPoolExecutor(3) as pool:
        publishing = [pool.submit(publish, ModelStore(store.folder), f"G{n}") for n in range(12)]
        while not all(future.done() for future in publishing):
            assert serving(store).startswith(("G", "START"))
    assert sorted(store.history()) == sorted(future.result() for future in publishing)
    assert not caplog.records


@pytest.mark.parametrize(
    ("damage", "error"),
    [
        (lambda folder: flip_a_byte(folder / RECORDS), CorruptModelError),
        (lambda folder: (folder / RECORDS).write_bytes(b""), CorruptModelError),
        (lambda folder: (folder / RECORDS).unlink(), CorruptModelError),
        (lambda folder: (folder / "manifest.json").unlink(), CorruptModelError),
        (lambda folder: (folder / "manifest.json").write_text("{"), CorruptModelError),
        (lambda folder: edit_manifest(folder, settings={"cutoff": 0}), CorruptModelError),
        (lambda folder: edit_manifest(folder, format=99, files="laid out anew"), IncompatibleModelError),
    ],
)
def test_an_unusable_version_is_refused_by_name_while_the_old_one_serves(store, caplog, damage, error):
    publish(store, "A")
    worker = ModelStore(store.folder)
    assert serving(worker) == "A"
    bad = publish(store, "B")
    damage(store.folder / bad)
    assert serving(worker) == serving(worker) == "A"
    assert [bad in record.getMessage() for record in caplog.records] == [True]
    with pytest.raises(error, match=bad):
        store.switch(bad)
    assert publish(store, "B") == bad
    assert serving(worker) == "B"


def test_prune_spares_what_is_current_recent_open_or_awaited(store):
    held, awaited, old, recent, current = (publish(store, symbol) for symbol in "ABCDE")
    unused, newer, newest = (publish(store, symbol, activate=False) for symbol in "FGH")
    script = "import sys, pathlib; from genewire.models.model_store import ModelStore\n"
    script += "store = ModelStore(pathlib.Path(sys.argv[1])); model = store.open(sys.argv[2])\n"
    script += "with store.workspace(): print(flush=True); input()"
    command = [sys.executable, "-c", script, store.folder, held]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert store.prune(2, in_use={awaited}) == [old, unused]
        assert len(list(store.folder.glob(".building-*"))) == 1
        process.kill()
    assert store.prune(0) == [held, awaited, recent, newer, newest]
    assert sorted(path.name for path in store.folder.iterdir()) == sorted([current, "current", "lock"])
    assert store.roll_back() == starter.version()


def test_the_models_command(store):
    def run(*arguments, status=0):
        result = CliRunner().invoke(main, ["models", *arguments])
        assert result.exit_code == status, result.output
        return result.output

    assert f"* {starter.version()}" in run()
    first, second = publish(store, "A", quality={"f1": 0.75}), publish(store, "B")
    assert f"* {second}" in run("list")
    assert first in run("rollback")
    assert "human  1" in run("show")
    assert json.loads(run("show", "--json"))["quality"] == {"f1": 0.75}
    (store.folder / second / RECORDS).unlink()
    assert f"refused: model {second} is corrupt" in run("list")
    assert run("switch", second, status=1) == f"Error: model {second} is corrupt: {RECORDS} is missing\n"
    assert "is not in" in run("switch", "../source", status=1)
    assert run("prune", "--keep", "0") == f"Removed {second}.\n"


def test_without_a_home_the_cache_is_a_private_temporary_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.delenv("GENEWIRE_CACHE", raising=False)
    monkeypatch.setattr("genewire.system.cache.user_cache_path", lambda name: tmp_path / "file" / name)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert cache_dir().parent == tmp_path
    cache_dir().chmod(0o777)
    with pytest.raises(GenewireError, match="not private"):
        cache_dir()
