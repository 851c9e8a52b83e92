from pathlib import Path

import pytest

from genewire.errors import GenewireError
from genewire.learning.learning_plan import Plan


def test_settings_are_read_as_people_write_them(monkeypatch):
    for name, value in {"DAYS": " 0 ", "FILES": " ", "SELF_TRAINING": "Off", "GOLD": "~/g", "GENE2PUBMED": ""}.items():
        monkeypatch.setenv(f"GENEWIRE_LEARN_{name}", value)
    expected = {"days": 0, "files": 30, "self_training": False, "gold": Path.home() / "g", "gene2pubmed": None}
    assert dict(Plan.from_env()) == expected
    assert dict(Plan.from_env(self_training=True)) == expected | {"self_training": True}


@pytest.mark.parametrize(("name", "value"), [("DAYS", "-1"), ("FILES", "1.5"), ("SELF_TRAINING", "maybe")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"GENEWIRE_LEARN_{name}", value)
    with pytest.raises(GenewireError, match=f"GENEWIRE_LEARN_{name} cannot be '{value}'"):
        Plan.from_env()
