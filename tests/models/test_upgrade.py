"""The small models of two releases stand in for an old starter and a new one."""

import json
import shutil

import numpy as np
import pytest

import genewire as library
from genewire.models import origin, starter
from genewire.models.manifest import Manifest, Origin
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.numeric.arrays import save_arrays
from tests.index.test_released import RELEASES, restore, run_sql, start_earlier_worker
from tests.support.models import genewire, unpack_release

OLD, NEW = "3cd568c111f4", "97185aeaf2df"


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def install(tmp_path, cache, monkeypatch):
    today = starter.unpacked()
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(starter, "PACKED", shutil.copytree(starter.PACKED, tmp_path / "packed"))
    monkeypatch.setattr(starter, "cache_dir", lambda: cache)
    monkeypatch.chdir(tmp_path)

    def install(release, version):
        """A starter has every part, so those that came after the release are today's."""
        released = Model(unpack_release(release, tmp_path / release) / version)
        whole = shutil.copytree(released.parts, tmp_path / f"starter-{release}")
        for name in Manifest.read(today).digests().keys() - Manifest.read(whole).digests().keys():
            shutil.copytree(today / name, whole / name)
        Manifest.write(whole, released.manifest.inputs, released.manifest.quality, released.manifest.settings)
        starter.pack(whole)

    install("0.1.0", OLD)
    (tmp_path / "names.tsv").write_text("gene\tname\n672\tKLM7\n")
    (tmp_path / "links.tsv").write_text("9606\t672\t5000\n")
    (tmp_path / "articles.tsv").write_text("5000\tBRCA1 and zorping.\tThe gene zorps.\n")
    genewire("train", "--genes=names.tsv", "--gene2pubmed=links.tsv", "--articles=articles.tsv")
    return lambda: install("0.2.0", NEW)


@pytest.fixture
def opened(tmp_path):
    def opened():
        """As any command finds it."""
        genewire("ground", "BRCA1")
        return ModelStore(tmp_path / "home" / "models")

    return opened


def part(model, name):
    return {path: checksum for path, checksum in model.manifest.files.items() if path.startswith(f"{name}/")}


@pytest.mark.parametrize("recorded", [True, False])
def test_an_upgrade_gives_the_new_starters_parts_with_own_names_and_profiles(install, opened, monkeypatch, recorded):
    genewire("run", "articles.tsv")
    genewire("learn")
    old = opened().current()
    if not recorded:
        monkeypatch.setattr(origin, "_UNRECORDED", (old.manifest.origin,))
        path = old.folder / "manifest.json"
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "origin"}))
    install()
    model, new = opened().current(), opened().open("starter")
    for name in ("crf", "clusters", "confidence", "vocabulary"):
        assert part(model, name) == part(new, name) != part(old, name)
    assert part(model, "file-profiles") == part(old, "file-profiles")
    assert model.profiles.links.tolist() == old.profiles.links.tolist()
    assert set(model.catalog.gene_ids) == {*old.catalog.gene_ids, *new.catalog.gene_ids}
    assert "\tKLM7\tGene\t672\n" in genewire("tag", "-", text="Loss of KLM7 impairs tissue repair in patients.").stdout
    assert f"upgraded from {old.version}" in genewire("models").stdout

    genewire("models", "rollback")
    assert opened().current().version == old.version
    assert "genewire models upgrade" in genewire("status").stdout
    assert f"{model.version} is current" in genewire("models", "upgrade").stdout


def test_a_crf_of_ones_own_keeps_serving(install, opened, tmp_path):
    text = "{0}|t|The BRCA1 gene in patients.\n{0}|a|It is so.\n{0}\t4\t9\tBRCA1\tGene\t672\n\n"
    (tmp_path / "own.pubtator").write_text("".join(map(text.format, range(1, 9))))
    genewire("train", "--corpus=own.pubtator", "--folds=0", "--force")
    old = opened().current()
    install()
    genewire("models", "upgrade", "--force")
    model = opened().current()
    assert (part(model, "crf"), part(model, "clusters")) == (part(old, "crf"), part(old, "clusters"))
    assert part(model, "confidence") == part(opened().open("starter"), "confidence")


@pytest.mark.parametrize("named", [[], ["starter"]])
def test_a_pinned_model_outlasts_a_release(install, opened, named):
    genewire("models", "pin", *named)
    pinned = opened().current().version
    install()
    assert opened().current().version == pinned


def test_the_python_interface_upgrades_too(install, tmp_path):
    install()
    assert library.ground("KLM7")[0].gene_id == 672
    assert "upgraded" in ModelStore(tmp_path / "home" / "models").current().manifest.quality


def test_a_later_part_is_borrowed_while_pinned_and_gained_by_the_upgrade(install, opened, tmp_path):
    genewire("models", "pin")
    later = shutil.copytree(starter.unpacked(), tmp_path / "later")
    save_arrays(later / "toys", {"sizes": np.array([3])})
    Manifest.write(later, {}, {}, starter.manifest().settings)
    assert starter.pack(later) == ["toys"]
    pinned = opened().current()
    assert (part(pinned, "toys"), pinned.part("toys")["sizes"].tolist()) == ({}, [3])
    genewire("models", "unpin")
    assert part(opened().current(), "toys") == part(opened().open("starter"), "toys") != {}


def test_a_part_that_was_converted_and_kept_still_counts_as_its_starters(install, tmp_path, monkeypatch):
    store = ModelStore(unpack_release("0.1.0", tmp_path / "other"))
    digests = store.current().manifest.digests()
    monkeypatch.setattr(origin, "_UNRECORDED", (Origin("earlier", {"crf": digests["crf"]}),))
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path / "other"))
    genewire("models", "pin")
    kept = store.open(genewire("train", "--genes=names.tsv", "--no-activate").stdout.strip())
    assert kept.manifest.digests()["crf"] != digests["crf"]
    borrowed = starter.manifest().digests().keys() - digests.keys()
    assert origin.inherited_parts(kept, origin.origin_of(kept)) == {"crf", *borrowed}


def test_a_model_is_not_upgraded_under_the_workers_of_an_earlier_release(install, opened, tmp_path):
    old, url = opened().current().version, f"sqlite:///{tmp_path}/home/index.sqlite"
    install()
    restore(RELEASES[0], url)
    start_earlier_worker(url)
    assert opened().current().version == old
    run_sql(url, "DELETE FROM workers")
    assert opened().current().version != old
