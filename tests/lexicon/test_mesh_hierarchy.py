"""What lies below a disease, where MeSH and Mondo are joined."""

import pytest

from genewire.lexicon.mesh_catalog import MeshCatalog
from genewire.lexicon.mesh_types import DISEASE
from tests.support.mesh import small_tables

MESH = """\
D000101\tClotting Disorders\t\tC01
D000102\tBleeder Disease A\tBleeder Disease\tC01.1
D000103\tBleeder Disease B\t\tC01.2
D000104\tThick Heart\t\tC02
D000105\tTall Syndrome\t\tC03
D000106\tSwelling\t\tC04
D000107\tFetal Swelling\t\tC01.1.1|C02.1|C04.1
C000101\tAuthor syndrome\t\tD000105
C000102\tTall syndrome, neonatal\t\tD000105
"""


def term(number, name, reference=None, parents=()):
    lines = ["[Term]", f"id: MONDO:{number:07}", f"name: {name}", *(f"is_a: MONDO:{one:07}" for one in parents)]
    return "\n".join([*lines, f"xref: MESH:{reference}" if reference else "", ""])


MONDO = "\n".join(
    [
        term(1, "clotting disorder", "D000101"),
        term(2, "bleeder disease", None, [1]),
        term(3, "bleeder disease A", "D000102", [2]),
        term(4, "bleeder disease B", "D000103", [2]),
        term(5, "acquired bleeding", None, [2]),
        term(6, "thick heart", "D000104"),
        term(7, "familial thick heart", None, [6]),
        term(8, "signalling disorder"),
        term(9, "tall syndrome", "D000105", [7, 8]),
        term(10, "stiff muscles", None, [7, 8]),
        term(11, "swelling", "D000106"),
        term(12, "fetal swelling", "D000107", [11]),
        term(13, "author syndrome", "C000101", [8]),
        term(14, "neonatal tall syndrome", "C000102"),
    ]
)


@pytest.fixture(scope="module")
def catalog(tmp_path_factory):
    return MeshCatalog(small_tables(tmp_path_factory.mktemp("mesh"), MESH, MONDO, ()), DISEASE)


@pytest.mark.parametrize(
    ("name", "below"),
    [
        ("Bleeder Disease A", set()),
        ("Clotting Disorders", {"Bleeder Disease A", "Bleeder Disease B", "acquired bleeding"}),
        ("Thick Heart", {"familial thick heart"}),
        ("Swelling", {"Fetal Swelling"}),
        ("Tall Syndrome", {"Tall syndrome, neonatal"}),
        ("signalling disorder", {"Tall Syndrome", "Tall syndrome, neonatal", "stiff muscles", "Author syndrome"}),
    ],
)
def test_only_its_own_kinds_are_below_a_disease(catalog, name, below):
    assert {concept.name for concept in catalog.below(catalog.ground(name).concept)} == below
