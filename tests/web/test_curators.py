"""Curators' tokens, and the articles that they have open."""

import pytest
from click.testing import CliRunner

from genewire.index import curators, schema
from genewire.index.database import open_index, writing
from genewire.settings import Settings
from genewire_services.cli.main import main
from tests.support.indexes import table_rows


@pytest.fixture
def engine(tmp_path, database_url):
    opened = open_index(Settings(tmp_path, database_url), create=True)
    yield opened
    opened.dispose()


def test_a_token_is_kept_only_as_a_hash_and_ends_when_revoked(tmp_path, database_url, engine):
    def run(*words, status=0):
        settings = {"GENEWIRE_HOME": str(tmp_path), "GENEWIRE_DB": database_url}
        result = CliRunner().invoke(main, ["curators", *words], env=settings, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def holder(token):
        with engine.connect() as connection:
            return curators.holder_of(connection, token)

    ada, zoe = run("add", "Ada").stdout.strip(), run("add", "Zoë O'Neil").stdout.strip()
    assert [holder(token) for token in (ada, zoe, ada[:-1], "")] == ["Ada", "Zoë O'Neil", None, None]
    assert ada.removeprefix(curators.TOKEN_PREFIX) not in str(table_rows(engine, schema.curators))
    assert "revoke it first" in run("add", "Ada", status=1).stderr
    for name in ("", " Ada", "A\tda", "a" * 101):
        assert "printable" in run("add", name, status=1).stderr
    run("revoke", "Ada")
    assert "these do: Zoë O'Neil" in run("revoke", "Ada", status=1).stderr
    rows = [line.split("\t") for line in run("list").stdout.splitlines()[1:]]
    assert [(name, bool(revoked)) for name, _, revoked in rows] == [("Ada", True), ("Zoë O'Neil", False)]
    again = run("add", "Ada").stdout.strip()
    assert [holder(token) for token in (ada, again)] == [None, "Ada"]


def test_an_open_article_is_offered_to_nobody_else_for_a_while(engine, monkeypatch):
    with writing(engine) as connection:
        for name in "abc":
            curators.issue_token(connection, name)
        assert [curators.open_first_free(connection, name, [7, 8]) for name in "abca"] == [7, 8, None, 7]
        curators.revoke_token(connection, "b")
        assert curators.open_first_free(connection, "c", [7, 8]) == 8
        monkeypatch.setattr(curators, "OPEN_SECONDS", -1)
        assert curators.open_first_free(connection, "c", [7, 8]) == 7
