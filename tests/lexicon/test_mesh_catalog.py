import subprocess
import sys

import pytest

from genewire.errors import InputError
from genewire.formats.obo import read_terms
from genewire.lexicon.mesh_catalog import MeshCatalog
from genewire.lexicon.mesh_types import CHEMICAL, DISEASE
from tests.support.mesh import MESH, small_tables


@pytest.fixture(scope="module")
def catalogs(tmp_path_factory):
    arrays = small_tables(tmp_path_factory.mktemp("mesh"))
    return {kind: MeshCatalog(arrays, kind) for kind in (DISEASE, CHEMICAL)}


@pytest.mark.parametrize(
    ("kind", "name", "status", "concept_id"),
    [
        (DISEASE, "Alzheimer’s disease", "exact", "MESH:D000005"),
        (DISEASE, " ANAEMIA ", "exact", "MESH:D000006"),
        (DISEASE, "@DISEASE_Breast_Neoplasms", "exact", "MESH:D000002"),
        (DISEASE, "renal tumours", "inferred", "MESH:D000004"),
        (DISEASE, "cancer of the breast", "inferred", "MESH:D000002"),
        (DISEASE, "anemic", "inferred", "MESH:D000006"),
        (DISEASE, "mammary inventoma", "exact", "MONDO:0000002"),
        (DISEASE, "mesh:d000005", "exact", "MESH:D000005"),
        (DISEASE, "MONDO_0000003", "exact", "MESH:D000005"),
        (DISEASE, "OMIM #100002", "exact", "MONDO:0000002"),
        (DISEASE, "Alzheimer's", "inferred", "MESH:D000005"),
        (CHEMICAL, "inventinib", "exact", "MESH:D000012"),
        (CHEMICAL, "D000010", "exact", "MESH:D000010"),
        (CHEMICAL, "CO", "exact", "MESH:D000007"),
        (CHEMICAL, "Co", "exact", "MESH:D000008"),
        (CHEMICAL, "Inventformin", "exact", "MESH:C000001"),
    ],
)
def test_names_and_ids_as_people_type_them(catalogs, kind, name, status, concept_id):
    named = catalogs[kind].ground(name)
    assert (named.status, named.concept.id) == (status, concept_id)


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        *((DISEASE, name) for name in ("metformin", "D000010", "lump", "obsolete inventitis", "left breast cancer")),
        *((CHEMICAL, name) for name in ("INV1 protein, human", "OMIM:100002", "", "of the", "\ud800")),
    ],
)
def test_nothing_is_guessed(catalogs, kind, name):
    named = catalogs[kind].ground(name)
    assert (named.status, named.concept) == ("unresolved", None)


def test_a_shared_name_has_rivals(catalogs):
    named = catalogs[DISEASE].ground("ad")
    assert named.status == "ambiguous"
    assert {concept.id for concept in (named.concept, *named.rivals)} == {"MESH:D000005", "MESH:D000011"}


def test_below_follows_mesh_and_mondo(catalogs):
    def below(kind, concept_id):
        return {concept.name for concept in catalogs[kind].below(catalogs[kind].get(concept_id))}

    neoplasms = {"Breast Neoplasms", "Ovarian Neoplasms", "Kidney Neoplasms", "breast inventoma"}
    assert below(DISEASE, "MESH:D000001") == neoplasms
    assert below(CHEMICAL, "MESH:D000009") == {"Metformin", "inventformin"}
    assert below(CHEMICAL, "MESH:D000010") == set()


def test_completion_gives_each_concept_once(catalogs):
    assert [one.name for one in catalogs[DISEASE].complete("BREAST ", 5)] == ["Breast Neoplasms", "breast inventoma"]
    assert [one.name for one in catalogs[CHEMICAL].complete("met", 5)] == ["Metformin"]


def test_a_table_is_not_an_ontology(tmp_path):
    (tmp_path / "mondo.obo").write_text(MESH)
    with pytest.raises(InputError, match="OBO"):
        read_terms(tmp_path / "mondo.obo")


def test_the_catalog_needs_no_compiler():
    code = "import sys, genewire.lexicon.mesh_catalog; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
