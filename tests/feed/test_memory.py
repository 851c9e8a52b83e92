"""What the feed knows after a change of source, of home or of release."""

import json
import os
from dataclasses import replace

import pytest

from genewire.ingest import mirror as sources
from genewire.ingest.local_run import load
from genewire.settings import Settings
from tests.feed.medline import baseline, medline, pmids, publish_updates, update
from tests.support.mirror import Mirror


@pytest.fixture
def settings(tmp_path, database_url, monkeypatch):
    monkeypatch.setattr(sources, "STILL_SECONDS", 0)
    return Settings(home=tmp_path / "home", db=database_url)


@pytest.fixture
def other(tmp_path):
    with Mirror(tmp_path / "other") as server:
        yield server


@pytest.mark.parametrize("followed", [True, False], ids=["after follow", "after run"])
def test_a_new_mirror_in_a_new_year_is_loaded_from_its_first_update(mirror, other, follow, engine, settings, followed):
    publish_updates(mirror, 26, [70])
    follow().catch_up() if followed else list(load(settings, [mirror.folder / update(26, 70)]))
    publish_updates(other, 27, range(41, 47))
    assert follow(mirror=other).catch_up().problems == {}
    assert pmids(engine) == {2670, *range(2741, 2747)}


def test_a_new_mirror_fills_the_holes_and_reports_what_it_lacks(mirror, other, follow, engine):
    publish_updates(mirror, 26, [1, 3])
    follow().catch_up()
    publish_updates(other, 26, [2, *range(6, 10)])
    [problem] = follow(mirror=other).catch_up().problems
    assert problem.endswith("lacks pubmed26n0004 to pubmed26n0005")
    assert pmids(engine) == {2601, 2602, 2603, *range(2606, 2610)}


def test_a_lost_home_forgets_nothing(mirror, follow, engine, settings, tmp_path):
    mirror.publish(baseline(26, 1), medline(1))
    publish_updates(mirror, 26, [2])
    follow(baseline=True).catch_up()
    mirror.publish(baseline(27, 1), medline(1, 2))
    publish_updates(mirror, 27, range(2, 8))
    assert follow(settings=replace(settings, home=tmp_path / "new")).catch_up().problems == {}
    assert pmids(engine) == {1, 2, *range(2702, 2708)}


def test_two_sources_in_turn_keep_their_edits(mirror, other, follow, engine):
    (mirror.folder / "a.xml.gz").write_bytes(medline(1))
    (other.folder / "b.xml.gz").write_bytes(medline(2))
    for folder in mirror.folder, other.folder:
        follow(folder=folder).catch_up()
    (mirror.folder / "a.xml.gz").write_bytes(medline(1, 3))
    os.utime(mirror.folder / "a.xml.gz", (0, 0))
    assert follow(folder=mirror.folder).catch_up().loaded == 1
    assert pmids(engine) == {1, 2, 3}


def test_a_file_that_was_edited_since_run_loaded_it_is_loaded_again(mirror, follow, engine, settings):
    paths = [mirror.folder / "a.xml.gz", mirror.folder / "b.xml.gz"]
    for pmid, path in enumerate(paths, 1):
        path.write_bytes(medline(pmid))
    list(load(settings, paths))
    paths[0].write_bytes(medline(1, 3))
    assert follow(folder=mirror.folder).catch_up().loaded == 1
    assert pmids(engine) == {1, 2, 3}


def test_the_state_file_of_an_earlier_release_is_taken_over_and_then_has_no_say(follow, mirror, settings):
    source, own = mirror.url.rstrip("/"), str(mirror.folder / "mine.xml")
    settings.home.mkdir(exist_ok=True)
    earlier = {"baseline": True, "starts": {source: [25, 4]}, "stamps": {own: "12 34"}}
    (settings.home / "follow.json").write_text(json.dumps(earlier))
    follow()
    state = follow(settings=replace(settings, home=mirror.folder)).state
    assert (state.baseline, state.starts, state.seen[own].stamp) == (True, {source: (25, 4)}, "12 34")

    state.choose_baseline(False)
    state.start_at(source, (25, 9))
    state = follow().state
    assert (state.baseline, state.starts) == (False, {source: (25, 9)})
