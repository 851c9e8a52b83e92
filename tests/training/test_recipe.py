from pathlib import Path

import numpy as np
import pytest

from genewire.models.model_store import ModelStore
from genewire.numeric.arrays import save_arrays
from genewire.training import builder
from genewire.training.crf_training import CrfTrainer
from genewire.training.part_builders import PartBuilder, Section, part_builders
from genewire.training.recipe_file import read_recipe
from tests.support.models import genewire, unpack_release


class Words(Section):
    words: Path
    shortest: int = 1


def build_words(section, workshop):
    words = [word for word in section.words.read_text().split() if len(word) >= section.shortest]
    save_arrays(workshop.folder, {"words": np.array(words)})
    return {"words": len(words)}


def build_initials(_, workshop):
    save_arrays(workshop.folder, {"initials": workshop.part("words")["words"].astype("U1")})


@pytest.fixture
def home(tmp_path, monkeypatch):
    """With a small model, and two toy parts declared."""
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    unpack_release("0.2.0", tmp_path)
    monkeypatch.setitem(part_builders(), "words", PartBuilder("words", Words, build_words))
    monkeypatch.setitem(part_builders(), "initials", PartBuilder("initials", Section, build_initials, ("words",)))
    (tmp_path / "words.txt").write_text("ox zebra")
    return tmp_path


def train(home, recipe, *options, status=0):
    (home / "recipe.toml").write_text(recipe)
    return genewire("train", "--force", "--recipe", home / "recipe.toml", *options, status=status).stderr


def current(home):
    return ModelStore(home / "models").current()


def test_a_declared_part_is_rebuilt_only_when_its_files_settings_needs_or_code_change(home, monkeypatch):
    monkeypatch.setattr(builder, "source_stamp", lambda module: "first")

    def built(settings=""):
        said = train(home, f"[parts.initials]\n[parts.words]\nwords = 'words.txt'\n{settings}")
        return [part for part in ("words", "initials") if f"building the part {part}" in said]

    assert built() == ["words", "initials"]
    assert current(home).part("initials")["initials"].tolist() == ["o", "z"]
    assert built() == []
    assert current(home).manifest.quality["words"] == {"words": 2}
    assert built("shortest = 2") == ["words"]
    (home / "words.txt").write_text("yak")
    assert built("shortest = 2") == ["words", "initials"]
    monkeypatch.setattr(builder, "source_stamp", lambda module: "second")
    assert built("shortest = 2") == ["words", "initials"]
    (home / "names.tsv").write_text("gene\tname\n672\tKLM7\n")
    train(home, "genes = ['names.tsv']")
    assert current(home).part("initials")["initials"].tolist() == ["y"]


def test_a_crf_is_trained_once_and_from_as_many_documents_as_its_corpus_allows(home, monkeypatch):
    text = "{0}|t|The BRCA1 gene in patients.\n{0}|a|It is so.\n{0}\t4\t9\tBRCA1\tGene\t672\n\n"
    (home / "own.pubtator").write_text("".join(map(text.format, range(1, 9))))
    recipe = "folds = 3\n[[corpus]]\npath = 'own.pubtator'\nlimit = 5"
    assert "training the CRF on 5 documents\n" in train(home, recipe, "--folds=0")
    version = current(home).version
    assert "keeping crf" in train(home, recipe, "--folds=0")
    monkeypatch.setattr(CrfTrainer, "train", None)
    assert "keeping crf" not in train(home, recipe, "--folds=0", "--seed=1")
    assert current(home).version == version


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("gens = []", "unknown field `gens`"),
        ("genes = [", "is not TOML"),
        ("genes = 'a'", "Expected `array`"),
        ("genes = [3]", "$.genes[0]"),
        ("genes = ['absent']", "absent: no such file"),
        ("corpora = ['words.txt']", "[[corpus]]"),
        ("[[corpus]]\npath = 'words.txt'\nlimit = 0", ">= 1"),
        ("[[corpus]]\npath = 'words.txt'\nmentions = 'none'", "needs `links`"),
        ("[parts.wordz]", "[parts.wordz] is unknown"),
        ("[parts.words]\nwords = 'absent'", "absent: no such file"),
        ("[parts.words]\nwords = 'words.txt'\nlongest = 3", "unknown field `longest`"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(home, recipe, cause):
    assert cause in train(home, recipe, status=1)


def test_a_recipe_reads_the_same_as_windows_saves_it_and_on_a_worker(home):
    text = "seed = 3\n[[corpus]]\npath = 'words.txt'\nlimit = 2\n[parts.words]\nwords = 'words.txt'\n"
    (home / "plain.toml").write_text(text)
    (home / "windows.toml").write_text(text, "utf-8-sig", newline="\r\n")
    recipe = read_recipe(home / "plain.toml")
    assert read_recipe(home / "windows.toml") == recipe == recipe.from_json(recipe.to_json())


def test_the_starters_recipe_names_files_that_exist_and_learns_from_no_test_set(data):
    recipe = read_recipe(Path(__file__).parents[2] / "tools/starter.toml", data)
    recipe.check()
    assert tuple(path for path in recipe.inputs if path.parent.name == "test") == recipe.exclude != ()
