import gzip
import hashlib
import random

import pytest
import tenacity

from genewire.system.downloads import Downloader, DownloadError

CONTENT = random.Random(0).randbytes(300_000)
MD5 = hashlib.md5(CONTENT).hexdigest()


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(tenacity.nap, "time", type("Clock", (), {"sleep": taken.append}))
    return taken


@pytest.fixture
def downloader(mirror, pauses):
    mirror.publish("file", CONTENT)
    with Downloader(attempts=4, pause=0.25) as downloader:
        yield downloader


def test_passing_faults_are_retried_with_growing_pauses(mirror, downloader, pauses, tmp_path):
    mirror.fail("file", 503, "dropped", 502, "corrupt")
    downloader.save(mirror.url + "file", tmp_path / "saved", md5=MD5)
    assert (tmp_path / "saved").read_bytes() == CONTENT
    assert pauses == [0.25, 0.5, 1, 0.25]


def test_retry_after_is_obeyed(mirror, downloader, pauses):
    mirror.fail("file", 429)
    assert downloader.read(mirror.url + "file") == CONTENT
    assert pauses == [1]


@pytest.mark.parametrize(
    ("fault", "cause", "requests"), [("corrupt", "md5", 4), ("dropped", "closed", 4), (503, "503", 4), (404, "404", 1)]
)
def test_a_lasting_fault_leaves_nothing_and_hides_the_password(mirror, downloader, tmp_path, fault, cause, requests):
    mirror.fail("file", *[fault] * 4)
    with pytest.raises(DownloadError, match=f"^{mirror.url}file: .*{cause}"):
        downloader.save(mirror.url.replace("//", "//user:secret@") + "file", tmp_path / "new" / "saved", md5=MD5)
    assert list((tmp_path / "new").iterdir()) == []
    assert len(mirror.requests) == requests


@pytest.mark.parametrize("ranges", [True, False])
def test_a_stream_goes_on_after_a_cut(mirror, downloader, ranges):
    packed = gzip.compress(CONTENT)
    mirror.ranges = ranges
    mirror.publish("file.gz", packed)
    mirror.fail("file.gz", "cut off", 503, "cut off")
    reports = []
    content, _ = downloader.stream(
        mirror.url + "file.gz", lambda body: gzip.GzipFile(fileobj=body).read(), lambda *report: reports.append(report)
    )
    assert content == CONTENT
    assert reports[-1] == (len(packed), len(packed))
    assert (mirror.sent["file.gz"] == len(packed)) is ranges


def test_a_line_that_keeps_breaking_is_no_failure_while_bytes_arrive(mirror, downloader, tmp_path):
    mirror.fail("file", *["cut off"] * 10)
    downloader.save(mirror.url + "file", tmp_path / "saved", md5=MD5)
    assert (tmp_path / "saved").read_bytes() == CONTENT
    assert mirror.sent["file"] == len(CONTENT)


def test_a_later_process_goes_on_from_what_arrived(mirror, downloader, tmp_path):
    mirror.fail("file", "cut off", 404)
    with pytest.raises(DownloadError):
        downloader.save(mirror.url + "file", tmp_path / "new" / "saved", md5=MD5)
    with Downloader() as later:
        later.save(mirror.url + "file", tmp_path / "new" / "saved", md5=MD5)
    assert [path.read_bytes() for path in (tmp_path / "new").iterdir()] == [CONTENT]
    assert mirror.sent["file"] == len(CONTENT)


@pytest.mark.parametrize("left", [b"wrong", CONTENT, CONTENT + b"more"], ids=["wrong", "whole", "too long"])
def test_whatever_was_left_of_a_download_the_result_is_right(mirror, downloader, tmp_path, left):
    (tmp_path / f".saved.{MD5}.part").write_bytes(left)
    downloader.save(mirror.url + "file", tmp_path / "saved", md5=MD5)
    assert (tmp_path / "saved").read_bytes() == CONTENT


def test_two_editions_are_never_joined(mirror, downloader):
    mirror.fail("file", "cut off")
    replaced = CONTENT[::-1]
    content, _ = downloader.stream(
        mirror.url + "file", lambda body: body.read(), lambda *_: mirror.publish("file", replaced)
    )
    assert content == replaced
