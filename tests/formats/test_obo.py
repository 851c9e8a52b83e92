import pytest

from genewire import limits
from genewire.errors import InputError
from genewire.formats.obo import read_terms


def test_an_ontology_is_held_only_within_its_limit(tmp_path, monkeypatch):
    (path := tmp_path / "long.obo").write_text("[Term]\nid: X:1\nname: one\n" * 2)
    monkeypatch.setattr(limits, "ONTOLOGY_LINES", 6)
    assert len(read_terms(path)) == 2
    monkeypatch.setattr(limits, "ONTOLOGY_LINES", 5)
    with pytest.raises(InputError, match="limit of 5 lines"):
        read_terms(path)
