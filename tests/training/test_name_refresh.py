import json
import os
import subprocess

import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.listed_types import CELL_LINE, SPECIES_TYPE
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from genewire.models import stages
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from tests.support.mirror import Mirror
from tests.support.programs import GENEWIRE
from tests.support.tagging import starter
from tests.support.vocabularies import CELLOSAURUS, NEW_CHEMICAL, NEW_DISEASE, publish_vocabularies

TITLE = "Zorbatinib treatment of patients with Zorbell syndrome and Quillfeather dystrophy."
ABSTRACT = "Zorbatinib (5 mg/kg) inhibited Zorbella quillensis in ZRB-4471 cells and in QFX-9912 cells."
FAMILIAR = Document(
    2,
    "Cisplatin and aspirin in patients with breast cancer or asthma.",
    "BRCA1 was measured in mice infected with S. aureus, and in HeLa and MCF-7 cells.",
)
PARTS = ("mesh", "species", "cell-lines")


def run(home, *arguments):
    command, settings = [GENEWIRE, *map(str, arguments)], os.environ | {"GENEWIRE_HOME": str(home)}
    result = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


def current(home):
    return ModelStore(Settings(home=home).models).current()


def tagged(model, document):
    return stages.annotate(model, [document], TagOptions(types=None)).above(model.cutoff)


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    """A home whose model has the mirror's vocabularies, with one article indexed after that."""
    home = tmp_path_factory.mktemp("home")
    with Mirror(tmp_path_factory.mktemp("mirror")) as mirror:
        run(home, "sources", *(f"--{name}-source={url}" for name, url in publish_vocabularies(mirror).items()))
        run(home, "train", "--sources")
        (home / "new.jsonl").write_text(json.dumps({"pmid": 1, "title": TITLE, "abstract": ABSTRACT}))
        run(home, "run", home / "new.jsonl")
        yield home, mirror


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--disease", "Zorbell disorder"),
        ("--disease", "quillfeather myopathy"),
        ("--disease", "Nervous System Diseases"),
        ("--chemical", "zorbatinib"),
        ("--organism", "Zorbella"),
        ("--cell-line", "Zorbex"),
    ],
)
def test_a_new_concept_can_be_searched_for(refreshed, option, name):
    assert "Zorbatinib treatment" in run(refreshed[0], "search", option, name)


def test_new_concepts_are_tagged(refreshed):
    model = current(refreshed[0])
    found = tagged(model, Document(1, TITLE, ABSTRACT))
    ids = {found.concepts[number].id for number in found.assignments["concept"].tolist() if number in found.concepts}
    assert ids >= {NEW_DISEASE, NEW_CHEMICAL, "MONDO:0999003", "NCBITaxon:9999003", "CVCL:ZZ99"}


def test_other_concepts_keep_their_numbers_scores_and_names(refreshed):
    model = current(refreshed[0])
    before, after = (tagged(one, FAMILIAR).assignments for one in (starter(), model))
    assert len(before) >= 8
    for column in before.dtype.names:
        np.testing.assert_array_equal(before[column], after[column])
    for kind, name in (
        (DISEASE, "cystic fibrosis"),
        (CHEMICAL, "aspirin"),
        (SPECIES_TYPE, "rats"),
        (CELL_LINE, "HeLa"),
    ):
        old, new = starter().catalog_of(kind), model.catalog_of(kind)
        assert new.ground(name) == old.ground(name)
        assert new.complete(name[:4], 5) == old.complete(name[:4], 5)


def test_a_name_goes_to_the_concept_that_has_it_now(refreshed):
    chemicals = current(refreshed[0]).catalog_of(CHEMICAL)
    assert starter().catalog_of(CHEMICAL).ground("Aeron").concept.id == "MESH:C025735"
    assert chemicals.ground("Aeron").concept.id == "MESH:D000999005"
    assert chemicals.get("MESH:C025735")


def test_gene_options_keep_the_names_and_a_round_renews_them(refreshed):
    home, mirror = refreshed
    before = current(home).manifest.digests()
    (home / "names.tsv").write_text("gene\tname\n7157\tguardian of the genome\n")
    run(home, "train", "--genes", home / "names.tsv")
    assert all(current(home).manifest.digests()[part] == before[part] for part in PARTS)

    mirror.publish("cellosaurus/cellosaurus.obo", f"{CELLOSAURUS}\n[Term]\nid: CVCL_ZZ98\nname: QFX-9912\n".encode())
    run(home, "learn")
    assert [part for part in PARTS if current(home).manifest.digests()[part] != before[part]] == ["cell-lines"]
    run(home, "rescore")
    assert "Zorbatinib treatment" in run(home, "search", "--cell-line", "QFX-9912")
