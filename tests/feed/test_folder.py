import pytest
from click.testing import CliRunner

from genewire.ingest import mirror as sources
from genewire_services.cli.main import main
from tests.feed.medline import baseline, medline, pmids, publish_updates, update


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(sources, "STILL_SECONDS", 0)


def test_all_of_a_folder_is_loaded_once_and_left_in_place(mirror, follow, engine):
    assert follow(folder=mirror.folder).catch_up().problems == {}
    publish_updates(mirror, 25, range(2, 7))
    mirror.publish(baseline(25, 1), medline(1))
    (mirror.folder / "mine.pubtator").write_text("9|t|TP53 in tumours\n9|a|\n")
    (mirror.folder / "README.txt").write_text("Not an article.")
    before = sorted(mirror.folder.rglob("*"))
    assert follow(folder=mirror.folder).catch_up().loaded == 6
    assert pmids(engine) == {9, *range(2502, 2507)}
    assert follow(folder=mirror.folder).catch_up().loaded == 0
    assert follow(folder=mirror.folder, baseline=True).catch_up().loaded == 1
    assert sorted(mirror.folder.rglob("*")) == before


@pytest.mark.parametrize("has_md5", [True, False])
def test_a_stalled_copy_is_left_alone_until_it_is_whole(mirror, follow, engine, monkeypatch, has_md5):
    content, path = medline(1, 2), mirror.folder / update(25, 1)
    mirror.publish(update(25, 1), content)
    if not has_md5:
        path.with_suffix(".gz.md5").unlink()
    path.write_bytes(content[:100])
    follower = follow(folder=mirror.folder)
    assert (follower.catch_up().problems, follower.behind, pmids(engine)) == ({}, 1, set())

    with monkeypatch.context() as later:
        later.setattr(sources, "COPYING_SECONDS", 0)
        [problem] = follower.catch_up().problems
        assert path.name in problem

    path.write_bytes(content)
    assert follower.catch_up().problems == {}
    assert pmids(engine) == {1, 2}


def test_a_growing_file_is_left_alone_though_each_part_reads(mirror, follow, engine, monkeypatch):
    path = mirror.folder / "mine.pubtator"
    path.write_text("1|t|First\n1|a|\n\n")
    with monkeypatch.context() as copying:
        copying.setattr(sources.time, "sleep", lambda _: path.write_text("1|t|First\n1|a|\n\n2|t|Second\n2|a|\n"))
        assert follow(folder=mirror.folder).catch_up().loaded == 0
    follow(folder=mirror.folder).catch_up()
    assert pmids(engine) == {1, 2}


@pytest.mark.parametrize("name", ["mine.xml.gz", "pubmed25n0001.xml.gz"])
def test_a_replaced_file_is_loaded_again(mirror, follow, engine, name):
    for content in medline(1), medline(1, 2):
        (mirror.folder / name).write_bytes(content)
        assert follow(folder=mirror.folder).catch_up().loaded == 1
    assert pmids(engine) == {1, 2}


def test_a_malformed_file_is_not_read_at_every_look(mirror, follow, engine, monkeypatch):
    mirror.publish(update(25, 1), medline(1)[:-20])
    follower = follow(folder=mirror.folder)
    problems = follower.catch_up().problems
    with monkeypatch.context() as unreadable:
        unreadable.delattr(sources.FolderMirror, "fetch")
        assert follower.catch_up().problems == problems != {}
    mirror.publish(update(25, 1), medline(1))
    assert (follower.catch_up().problems, pmids(engine)) == ({}, {1})


def test_an_unloaded_file_stays_out_until_it_changes(mirror, follow, engine, settings):
    path = mirror.folder / "mine.xml.gz"
    path.write_bytes(medline(1))
    follow(folder=mirror.folder).catch_up()
    result = CliRunner().invoke(main, ["unload", str(path)], env={"GENEWIRE_HOME": str(settings.home)})
    assert result.exit_code == 0, result.output
    assert (follow(folder=mirror.folder).catch_up().loaded, pmids(engine)) == (0, set())
    path.write_bytes(medline(2))
    follow(folder=mirror.folder).catch_up()
    assert pmids(engine) == {2}
