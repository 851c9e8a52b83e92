"""A full disk, a closed pipe and a signal end a command cleanly, and leave nothing half written."""

import errno
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from genewire.index.database import IndexUnavailableError, open_index
from genewire.ingest.spool import Spool
from genewire.system.atomic import write_whole
from tests.support.cluster import Cluster
from tests.support.medline import invented_record, write_medline
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.waiting import wait_for

SAMPLE = CHECKOUT / "examples/sample.xml"
WRITERS = [["tag", *[SAMPLE] * 20], ["export"], ["search", "672"], ["status"], ["--help"]]


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("indexed")) as cluster:
        cluster.env.pop("PYTHONUNBUFFERED", None)
        cluster.command("run", SAMPLE)
        yield cluster


def written_to(output, words, env, **options):
    done = subprocess.run([GENEWIRE, *words], env=env, stdout=output, stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr


def files_up_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@contextmanager
def files_here_up_to(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("words", [*WRITERS, ["export", "-o", "/dev/stdout"]], ids=lambda words: words[0])
def test_a_closed_pipe_ends_quietly(indexed, words):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert written_to(pipe, words, indexed.env) == (1, "")


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: words[0])
def test_a_full_standard_output_is_named(indexed, words):
    with open("/dev/full", "w") as device:  # noqa: PTH123
        assert written_to(device, words, indexed.env) == (1, "Error: standard output: No space left on device\n")


def test_an_unbuffered_output_that_fills_in_the_last_write_is_an_error(indexed, tmp_path):
    with (tmp_path / "out").open("wb") as file:
        file.seek(99_000)
        env = indexed.env | {"PYTHONUNBUFFERED": "1"}
        ending = written_to(file, ["export"], env, preexec_fn=files_up_to(100_000))
    assert ending == (1, "Error: standard output: File too large\n")


@pytest.mark.parametrize("cause", ["is malformed", "File too large"])
def test_a_failure_leaves_the_output_file_as_it_was(indexed, tmp_path, cause):
    (cut := tmp_path / "cut.xml").write_text("<PubmedArticleSet><PubmedArticle>")
    (out := tmp_path / "out").write_text("before")
    inputs, blamed = ([cut], cut) if cause == "is malformed" else ([SAMPLE] * 100, out)
    done = indexed.command("tag", *inputs, "-o", out, status=1, preexec_fn=files_up_to(500_000))
    assert done.stderr.startswith(f"Error: {blamed}: {cause}")
    assert out.read_text() == "before"
    assert set(tmp_path.iterdir()) == {cut, out}


def test_the_output_file_is_blamed_for_its_own_faults_alone(tmp_path):
    def pieces():
        yield b"a"
        raise OSError(errno.ENOSPC, "No space left on device", "cache")

    with pytest.raises(OSError, match="'cache'"):
        write_whole(tmp_path / "out", pieces())
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="file/out'"):
        write_whole(tmp_path / "file/out", [b"a"])


def test_a_copy_that_does_not_fit_is_blamed_on_the_spool(tmp_path):
    with pytest.raises(OSError, match="File too large") as caught, files_here_up_to(1000):
        Spool(tmp_path).copy_input("folder", "sample.xml", SAMPLE)
    assert caught.value.filename == str(tmp_path / "folder/input/sample.xml")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_part_of_the_output(indexed, tmp_path, how):
    command = [GENEWIRE, "tag", "-", "-o", tmp_path / "out"]
    with subprocess.Popen(command, env=indexed.env, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as tag:
        wait_for(lambda: list(tmp_path.iterdir()), "the output to be begun")
        tag.send_signal(how)
        assert tag.wait(120) > 0
        assert b"Traceback" not in tag.stderr.read()
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_stops_a_long_statement(indexed):
    code = """
import os, signal, threading
from genewire.index.database import Settings, open_index
with open_index(Settings.from_env()).connect() as connection:
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    connection.exec_driver_sql("WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n")
"""
    done = subprocess.run([sys.executable, "-c", code], env=indexed.env, capture_output=True, timeout=120)
    assert done.returncode == -signal.SIGINT


def test_a_disk_too_full_to_read_from_is_called_full(indexed, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=0))
    with pytest.raises(IndexUnavailableError, match=r"index\.sqlite: the disk is full"), files_here_up_to(1000):
        open_index(indexed.settings)


@pytest.mark.parametrize("words", [["rescore"], ["retry"], ["status"]], ids=" ".join)
def test_a_command_leaves_the_index_in_one_file(indexed, words):
    indexed.command(*words)
    assert [path.name for path in indexed.settings.home.iterdir()] == ["index.sqlite"]


def test_a_run_that_fills_the_disk_gives_the_room_back(indexed, tmp_path):
    path = write_medline(tmp_path / "a.xml", [invented_record(pmid, "The BRCA1 gene.") for pmid in range(1, 3000)])
    done = indexed.command("run", path, "--processes", 1, status=1, preexec_fn=files_up_to(500_000))
    assert "index.sqlite" in done.stderr
    assert [path.name for path in indexed.settings.home.iterdir()] == ["index.sqlite"]
