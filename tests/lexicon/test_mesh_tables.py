import pytest

from genewire.errors import InputError
from genewire.lexicon.mesh_tables import read_mesh


def test_spaces_and_empty_rows_do_not_matter(tmp_path):
    (path := tmp_path / "mesh.tsv").write_text('D001249 \t Asthma\tAsthmas\tC08.127 \n""\t""\n')
    assert [record[:3] for record in read_mesh(path)] == [("D001249", ["Asthma", "Asthmas"], ["C08.127"])]


@pytest.mark.parametrize("text", ["id\theading\nD001249\tAsthma\n", "Asthma\tD001249\n", "D001249,Asthma\n"])
def test_a_row_that_does_not_start_with_an_id_is_refused(tmp_path, text):
    (path := tmp_path / "mesh.tsv").write_text(text)
    with pytest.raises(InputError, match="line 1: expected a MeSH ID"):
        list(read_mesh(path))
