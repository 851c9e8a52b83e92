import json
import subprocess

import pytest

from genewire_services.cli.commands import follow
from genewire_services.feed.state import State
from tests.feed.medline import baseline, medline, pmids, publish_updates, update
from tests.support.programs import GENEWIRE
from tests.support.waiting import wait_for


@pytest.fixture(autouse=True)
def command_settings(settings, mirror, monkeypatch):
    monkeypatch.setenv("GENEWIRE_HOME", str(settings.home))
    monkeypatch.setenv("GENEWIRE_SOURCE", mirror.url.replace("//", "//user:not-for-the-logs@"))


def once(*options):
    return subprocess.run([GENEWIRE, "follow", "--once", *options], capture_output=True, text=True)


def test_once_exits_non_zero_on_a_gap_until_it_is_given_up(mirror, engine, settings):
    publish_updates(mirror, 25, [1, 3])
    mirror.fail(update(25, 3), 503)
    result = once()
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].endswith(f"{mirror.url.rstrip('/')} lacks pubmed25n0002")
    assert "not-for-the-logs" not in result.stderr + repr(vars(State(engine)))
    assert pmids(engine) == {2501, 2503}

    assert once("--since", "pubmed25n0003").returncode == 0
    assert once().stdout == "Loaded: 0. Not searchable yet: 0.\n"


@pytest.mark.parametrize("next_year", [False, True])
def test_a_file_that_failed_and_was_withdrawn_is_a_gap_until_it_is_given_up(mirror, next_year):
    publish_updates(mirror, 25, [1])
    mirror.publish(update(25, 2), b"broken")
    assert once().returncode == 1
    mirror.withdraw(update(25, 2))
    if next_year:
        mirror.withdraw(update(25, 1))
        publish_updates(mirror, 26, [7])
    result = once()
    assert (result.returncode, result.stderr.count("Error")) == (1, 1)
    assert result.stderr.endswith("lacks pubmed25n0002\n")
    assert once("--since", "pubmed25n0003").returncode == 0


def test_the_choice_of_the_baseline_is_remembered(mirror, engine):
    mirror.publish(baseline(25, 1), medline(1))
    publish_updates(mirror, 25, [2])
    assert once("--baseline").returncode == 0
    for options, expected in ((), True), (("--updates-only",), False), ((), False):
        mirror.requests.clear()
        once(*options)
        assert ("baseline/" in mirror.requests) is expected


def test_a_source_that_is_nothing_is_named(tmp_path):
    result = once("--source", tmp_path / "typo")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "typo: is neither a folder nor" in result.stderr


def test_the_service_rides_out_a_bad_source_and_runs_alone(mirror, engine):
    with subprocess.Popen([GENEWIRE, "follow", "--interval", "0.2"], stderr=subprocess.PIPE, text=True) as feed:
        try:
            wait_for(lambda: len(mirror.requests) > 4, "a few looks at the empty mirror")
            assert "another `genewire follow` is running" in once().stderr
            publish_updates(mirror, 25, [1])
            wait_for(lambda: pmids(engine) == {2501}, "the first file")
            publish_updates(mirror, 25, [2])
            wait_for(lambda: pmids(engine) == {2501, 2502}, "the second file")
        finally:
            feed.terminate()
        events = [json.loads(line)["event"] for line in feed.stderr]
    assert sum("lists no file" in event for event in events) == 1


def test_the_empty_settings_that_compose_passes_mean_the_defaults(monkeypatch):
    monkeypatch.setenv("GENEWIRE_SOURCE", "")
    monkeypatch.setenv("GENEWIRE_BASELINE", "")
    parsed = follow.command.make_context("follow", []).params
    assert (parsed["source"], parsed["baseline"]) == (follow.NLM, None)
