"""Following a web mirror, with no broker."""

import gzip
import os

import pytest

from genewire.index.database import writing
from genewire.index.files import to_load_again
from genewire.ingest.local_run import load
from genewire.ingest.mirror import WebMirror
from genewire.system.downloads import Downloader
from genewire_services.feed.follower import MAX_FAILURES
from tests.feed.medline import baseline, medline, pmids, publish_updates, update
from tests.support.medline import invented_record, write_medline


@pytest.mark.parametrize("suffix", ["", "updatefiles", "updatefiles/"])
def test_nlms_own_listing_is_read(data, mirror, tmp_path, suffix):
    mirror.publish("updatefiles/index.html", (data / "medline/formats/listing_updatefiles_2025.html").read_bytes())
    with Downloader() as downloader:
        listing = WebMirror(mirror.url + suffix, downloader, tmp_path).listing(baseline=False)
    assert [file.location for file in listing] == [mirror.url + update(25, 1275), mirror.url + update(25, 1276)]


def test_a_newcomer_gets_the_latest_few_and_later_catches_up(mirror, follow, engine, settings):
    mirror.publish(baseline(25, 1), medline(1))
    publish_updates(mirror, 25, range(2, 7))
    assert follow(latest=2).catch_up().problems == {}
    assert pmids(engine) == {2505, 2506}

    publish_updates(mirror, 25, range(7, 18))
    assert follow(latest=2).catch_up().loaded == 11
    assert pmids(engine) == set(range(2505, 2518))
    assert list(settings.downloads.iterdir()) == []
    assert not [path for path in mirror.requests if path.startswith("baseline")]

    mirror.requests.clear()
    assert follow().catch_up().loaded == 0
    assert not [path for path in mirror.requests if path.endswith(".gz")]


def test_a_flat_mirror_works(mirror, follow, engine):
    mirror.publish("pubmed25n0007.xml.gz", medline(7))
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {7}


@pytest.mark.parametrize(("fault", "cause"), [("corrupt", "md5"), ("dropped", "closed"), (503, "503")])
def test_a_lasting_fault_holds_back_that_file_alone(mirror, follow, engine, settings, fault, cause):
    publish_updates(mirror, 25, [1, 2])
    mirror.fail(update(25, 1), fault, fault)
    follower = follow()
    [problem] = follower.catch_up().problems
    assert "pubmed25n0001" in problem
    assert cause in problem
    assert (pmids(engine), follower.behind, list(settings.downloads.iterdir())) == ({2502}, 1, [])

    assert follow().catch_up().problems == {}
    assert pmids(engine) == {2501, 2502}


def test_a_file_waits_for_its_md5(mirror, follow, engine):
    publish_updates(mirror, 25, [1])
    (mirror.folder / f"{update(25, 1)}.md5").unlink()
    [problem] = follow().catch_up().problems
    assert ".md5: HTTP 404" in problem
    assert update(25, 1) not in mirror.requests


def test_a_server_that_is_down_is_left_alone(mirror, follow):
    publish_updates(mirror, 25, range(1, 21))
    for number in range(1, 21):
        mirror.fail(update(25, number), 503, 503)
    assert "source" in follow(latest=20).catch_up().problems.values()
    assert sum(path.endswith(".gz") for path in mirror.requests) == 2 * MAX_FAILURES


def test_an_address_with_no_files_is_reported_and_fixes_no_start(mirror, follow, engine):
    [problem] = follow().catch_up().problems
    assert "lists no file" in problem
    publish_updates(mirror, 25, range(1, 4))
    follow(latest=1).catch_up()
    assert pmids(engine) == {2503}


def test_a_malformed_file_is_kept_for_a_month_and_not_downloaded_again(mirror, follow, engine, settings):
    mirror.publish(update(25, 1), medline(1)[:-20])
    for _ in range(2):
        [problem] = follow().catch_up().problems
        assert "pubmed25n0001" in problem
    assert mirror.requests.count(update(25, 1)) == 1

    [kept] = settings.downloads.iterdir()
    (settings.downloads / ".pubmed25n0009.xml.gz.part").touch()
    for path in kept, settings.downloads / ".pubmed25n0009.xml.gz.part":
        os.utime(path, (0, 0))
    mirror.withdraw(update(25, 1))
    publish_updates(mirror, 25, [2])
    follow().catch_up()
    assert list(settings.downloads.iterdir()) == []


def test_a_gap_is_reported_until_it_is_filled(mirror, follow, engine):
    publish_updates(mirror, 25, [1])
    follow().catch_up()
    mirror.withdraw(update(25, 1))
    publish_updates(mirror, 25, [4])
    [problem] = follow().catch_up().problems
    assert problem.endswith("lacks pubmed25n0002 to pubmed25n0003")
    assert pmids(engine) == {2501, 2504}

    publish_updates(mirror, 25, [2, 3])
    assert follow().catch_up().problems == {}
    assert pmids(engine) == {2501, 2502, 2503, 2504}


def test_a_reissued_file_is_loaded_again(mirror, follow, engine):
    publish_updates(mirror, 25, range(1, 7))
    follow(latest=6).catch_up()
    mirror.publish(update(25, 1), medline(2501, 7))
    assert [follow().catch_up().loaded for _ in range(2)] == [1, 0]
    assert 7 in pmids(engine)


def test_a_dated_listing_spares_asking_for_old_checksums(mirror, follow, engine):
    def list_with_dates(first_date):
        dates = dict.fromkeys(range(2, 7), "2025-01-02 14:00") | {1: first_date}
        lines = (f'<a href="pubmed25n{n:04}.xml.gz">a file</a>   {date}   19M\n' for n, date in dates.items())
        (mirror.folder / "updatefiles/index.html").write_text("".join(lines))

    publish_updates(mirror, 25, range(1, 7))
    list_with_dates("2025-01-01 14:00")
    follow(latest=6).catch_up()
    mirror.requests.clear()
    follow().catch_up()
    assert mirror.requests == ["updatefiles/", *(f"{update(25, number)}.md5" for number in (4, 5, 6))]

    mirror.publish(update(25, 1), medline(2501, 7))
    list_with_dates("2025-02-01 14:00")
    assert follow().catch_up().loaded == 1
    assert 7 in pmids(engine)


def test_a_file_that_was_reissued_since_run_loaded_it_is_loaded_again(mirror, follow, engine, settings):
    publish_updates(mirror, 25, [1, 2])
    list(load(settings, sorted(mirror.folder.rglob("*.gz"))))
    mirror.publish(update(25, 1), medline(2501, 7))
    assert follow().catch_up().loaded == 1
    assert (pmids(engine), mirror.requests.count(update(25, 2))) == ({7, 2501, 2502}, 0)


def test_a_download_that_broke_off_goes_on_in_the_next_round(mirror, follow, engine):
    publish_updates(mirror, 25, [1])
    mirror.fail(update(25, 1), "cut off", 503, 503)
    assert list(follow().catch_up().problems.values()) == ["file"]
    assert follow().catch_up().problems == {}
    assert mirror.sent[update(25, 1)] == (mirror.folder / update(25, 1)).stat().st_size


def test_a_reissue_leaves_no_trace_of_the_first_issue(mirror, follow, engine, tmp_path):
    publish_updates(mirror, 25, range(1, 4))
    first = write_medline(tmp_path / "first.xml", [invented_record(pmid, "Revised.") for pmid in (2502, 7)], [2501])
    mirror.publish(update(25, 4), gzip.compress(first.read_bytes()))
    follow(latest=4).catch_up()
    assert pmids(engine) == {2502, 2503, 7}
    mirror.publish(update(25, 4), medline(8))
    assert [follow().catch_up().loaded for _ in range(2)] == [3, 0]
    assert pmids(engine) == {2501, 2502, 2503, 8}


def test_files_that_an_own_file_overwrote_under_an_earlier_release_are_loaded_again(mirror, follow, engine):
    publish_updates(mirror, 25, range(2, 5))
    follow().catch_up()
    with writing(engine) as connection:
        connection.exec_driver_sql("UPDATE files SET overwritten = TRUE WHERE number < 4")  # as the migration does
    assert [follow().catch_up().loaded for _ in range(2)] == [2, 0]
    with engine.connect() as connection:
        assert to_load_again(connection) == []
