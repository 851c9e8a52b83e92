import shutil

import pytest

from genewire.errors import GenewireError
from genewire.index.baseline import PLAUSIBLE_COUNT
from genewire.ingest.local_run import load
from tests.feed.medline import baseline, medline, pmids, publish_updates, update


def new_year(mirror, *files):
    for folder in mirror.folder.iterdir():
        shutil.rmtree(folder)
    for number, content in enumerate(files, 1):
        mirror.publish(baseline(26, number), content)
    publish_updates(mirror, 26, [len(files) + 1])


def test_a_follower_of_updates_finishes_the_old_year_and_goes_on(mirror, follow, engine):
    publish_updates(mirror, 25, [8])
    follow().catch_up()
    new_year(mirror, medline(1))
    publish_updates(mirror, 25, [9])
    publish_updates(mirror, 26, range(3, 7))
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {2508, 2509, *range(2602, 2607)}
    assert mirror.requests.index(update(25, 9)) < mirror.requests.index(update(26, 2))
    assert not [path for path in mirror.requests if path.startswith("baseline")]


def test_what_a_new_baseline_lacks_goes_only_once_it_is_whole(mirror, follow, engine, settings, tmp_path):
    mirror.publish(baseline(25, 1), medline(1, 2, 3, 4))
    publish_updates(mirror, 25, range(2, 7))
    assert follow(baseline=True).catch_up().problems == {}
    (tmp_path / "own.xml.gz").write_bytes(medline(77))
    list(load(settings, [tmp_path / "own.xml.gz"]))
    before = {1, 2, 3, 4, 77, *range(2502, 2507)}
    assert pmids(engine) == before

    new_year(mirror, medline(1), medline(2), medline(3, 2502))
    mirror.withdraw(baseline(26, 3))
    assert list(follow().catch_up().problems.values()) == ["gap"]
    assert pmids(engine) == before | {2604}

    mirror.publish(baseline(26, 3), medline(3, 2502))
    mirror.fail(baseline(26, 3), "corrupt", "corrupt")
    assert list(follow().catch_up().problems.values()) == ["file"]
    assert pmids(engine) == before | {2604}

    assert follow().catch_up().problems == {}
    assert pmids(engine) == {1, 2, 3, 77, 2502, 2604}


def test_an_implausible_removal_waits_for_a_yes(mirror, follow, engine):
    everything = set(range(1, PLAUSIBLE_COUNT + 3))
    mirror.publish(baseline(25, 1), medline(*everything))
    follow(baseline=True).catch_up()
    new_year(mirror, medline(1))
    with pytest.raises(GenewireError, match="has not loaded whole"):
        follow().confirm_removal(2026)

    [problem] = follow().catch_up().problems
    assert "genewire follow --confirm-removal 2026" in problem
    assert pmids(engine) == everything | {2602}

    assert follow().confirm_removal(2026) == PLAUSIBLE_COUNT + 1
    assert pmids(engine) == {1, 2602}
    assert follow().catch_up().problems == {}


@pytest.fixture
def old_year(mirror, follow):
    mirror.publish(baseline(25, 1), medline(1, 2, 3))
    follow(baseline=True).catch_up()


def test_a_baseline_is_not_whole_until_an_update_follows_on_it(mirror, follow, engine, old_year):
    mirror.publish(baseline(26, 1), medline(1))
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {1, 2, 3}

    mirror.publish(baseline(26, 2), medline(2))
    publish_updates(mirror, 26, [3])
    follow().catch_up()
    assert pmids(engine) == {1, 2, 2603}


def test_a_gap_among_the_updates_can_be_given_up(mirror, follow, engine, old_year):
    new_year(mirror, medline(1, 2))
    publish_updates(mirror, 26, [4])
    assert list(follow().catch_up().problems.values()) == ["gap"]
    follow().start_at((26, 4))
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {1, 2, 2602, 2604}


def test_giving_up_a_file_of_the_baseline_removes_nothing_unasked(mirror, follow, engine, old_year):
    new_year(mirror, medline(1), medline(2))
    mirror.withdraw(baseline(26, 2))
    follow().start_at((26, 3))
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {1, 2, 3, 2603}
    assert follow().confirm_removal(2026) == 2
