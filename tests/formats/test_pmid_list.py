import pytest

from genewire.errors import InputError
from genewire.formats.pmid_list import read_pmids


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "pmids").write_bytes(text.encode())
        return read_pmids(tmp_path / "pmids")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "11\n22",
        "\ufeff11\r\n\r\n22\r\n",
        "# held out\nTest set\n11\n22",
        "My test set, 2024\n\npmid\n11\n22",
        '"11"\n""\n"22"',
        "PMID,\n11,\n,\n22,",
        "11;;\n22;;",
        ",pmid\n0,11.0\n1,\n2,22.0",
        '"Title";"PubMed ID"\n"One; two";"11"\n"Three";"22"',
    ],
)
def test_a_list_as_people_save_it(read, text):
    assert read(text) == {11, 22}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "one PMID to a row"),
        ("PMID\n", "holds no PMIDs"),
        ("11, 22, 33", "one PMID to a row"),
        ("11\t672\n22\t7157", "column headed PMID"),
        ("11\n22\t33", "line 2: the row has more cells"),
        ("11\n3.4E+07", "line 2: expected a numeric ID"),
        ("11\n" + "2" * 5000, "line 2: expected a numeric ID"),
    ],
    ids=lambda value: value[:20],
)
def test_an_ambiguous_or_empty_list_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
