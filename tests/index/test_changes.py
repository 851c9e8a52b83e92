"""What a reader of changes is told, and which cursors are refused."""

import shutil

import pytest

from genewire.index.annotator import Annotator
from genewire.index.cursors import CursorError
from genewire.index.database import open_index, writing
from genewire.index.rows import Row
from genewire.index.writes import write_rows
from genewire.search import Index
from genewire.settings import Settings
from tests.support.indexes import citation_row


class Home:
    def __init__(self, folder):
        self.folder = folder

    def write(self, *rows):
        engine = open_index(Settings(self.folder), create=True)
        with writing(engine) as connection:
            write_rows(connection, rows, Annotator("writer", cutoff=0.5))
        engine.dispose()

    def add(self, *pmids):
        self.write(*(citation_row(pmid, {7: 0.9}) for pmid in pmids))

    def rescore(self, confidence, model):
        row = citation_row(1, {7: confidence}, model=model)
        row.rescored = True
        self.write(row)

    def changes(self, cursor=0, limit=100):
        with Index(self.folder) as index:
            return index.changes(cursor, limit=limit)

    def back_up(self):
        shutil.copy(self.folder / "index.sqlite", self.folder / "backup")

    def restore(self):
        shutil.copy(self.folder / "backup", self.folder / "index.sqlite")


@pytest.fixture
def home(tmp_path, monkeypatch):
    marks = iter(range(1, 100))  # random ones would coincide once in 262,144 times
    monkeypatch.setattr("secrets.randbelow", lambda _: next(marks))
    return Home(tmp_path)


@pytest.mark.parametrize("regrown", [(), (5, 6), (5, 6, 7, 8)])
def test_a_cursor_from_after_the_backup_is_refused_however_the_index_has_grown(home, regrown):
    home.add(1, 2)
    home.back_up()
    early = home.changes().cursor
    home.add(3, 4)
    late = home.changes(early).cursor
    home.restore()
    home.add(*regrown)
    with pytest.raises(CursorError, match="start again from cursor 0"):
        home.changes(late)
    assert tuple(change.pmid for change in home.changes(early).changes) == regrown


def test_a_reader_that_passed_over_a_row_which_the_restore_brings_back_is_refused(home):
    home.add(1, 2, 3)
    home.back_up()
    home.write(citation_row(1, {7: 0.6}, rank=4))
    page = home.changes(limit=1)
    assert [change.pmid for change in page.changes] == [2]
    assert [change.pmid for change in home.changes(page.cursor).changes] == [3, 1]
    home.restore()
    with pytest.raises(CursorError):
        home.changes(page.cursor)


@pytest.mark.parametrize("cursor", [-1, 1, 10**6, 2**53, 2**62, 2**80])
def test_a_cursor_that_was_never_given_is_refused(home, cursor):
    home.add(1, 2)
    with pytest.raises(CursorError):
        home.changes(cursor)


def test_changes_name_their_model(home):
    home.add(1, 2, 3)
    home.rescore(0.6, "b")
    home.write(citation_row(2, {}, rank=4, model="c"), Row(3, 1, 4, 1, 0, deleted=True))
    found = [(change.pmid, change.removed, change.model) for change in home.changes().changes]
    assert found == [(1, False, "b"), (2, True, "c"), (3, True, "writer")]


def test_small_moves_are_no_change_until_they_add_up_or_cross_the_cutoff(home):
    home.add(1)
    cursor, told = home.changes().cursor, []
    for step, confidence in enumerate([0.904, 0.908, 0.912, 0.916, 0.501, 0.502, 0.499]):
        home.rescore(confidence, f"model {step}")
        page = home.changes(cursor)
        cursor, told = page.cursor, told + [change.confidence for change in page.changes]
        assert [change.confidence for change in home.changes().changes] == [confidence]
    assert told == [0.912, 0.501, 0.499]
