import csv
import os
import pty
import resource
import signal
import subprocess
from contextlib import suppress
from itertools import permutations

import psutil
import pytest

from genewire.documents.tag_options import TagOptions
from genewire.index import files, schema
from genewire.index.database import writing
from genewire.index.schema import NEVER_NEW
from genewire.ingest.local_run import load
from genewire.ingest.rescore import rescore_here
from genewire.models import stages
from genewire.models.model_store import ModelStore
from tests.support.cluster import Cluster
from tests.support.indexes import empty, table_rows
from tests.support.medline import invented_record, real_records, write_medline
from tests.support.programs import CHECKOUT, GENEWIRE
from tests.support.waiting import wait_for

UPDATES = sorted((CHECKOUT / "tests/cases/updates").glob("*.xml"))
BRCA1 = "Mutations of the BRCA1 gene in human breast cancer."


@pytest.fixture
def here(tmp_path):
    with Cluster(tmp_path) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def real(data, tmp_path_factory):
    """A file of a few chunks, and the rows that it gives."""
    folder = tmp_path_factory.mktemp("real")
    records = real_records(data / "medline/updatefiles/pubmed21n1298.xml.gz", 1500)
    path = write_medline(folder / "pubmed21n1298.xml.gz", records)
    with Cluster(folder) as cluster:
        cluster.command("run", path, "--processes", 1)
        return path, cluster.contents()


def dump(cluster):
    return {name: cluster.table(name) for name in schema.metadata.tables}


def assert_one_line(done, *parts):
    assert done.stderr.count("\n") == 1
    assert all(str(part) in done.stderr for part in parts)


def test_the_update_cases_in_every_order_and_twice_over(database_url, tmp_path):
    with (UPDATES[0].parent / "expected.tsv").open() as table:
        expected = [(int(row["pmid"]), row["symbol"]) for row in csv.DictReader(table, delimiter="\t")]
    model = ModelStore(tmp_path).current()
    stages.warm_up(model)
    results = []
    with Cluster(tmp_path, database_url) as cluster:
        for order in permutations(UPDATES):
            empty(cluster.engine)
            assert not any(outcome.error for outcome in load(cluster.settings, [*order, *order[::-1]]))
            results.append(cluster.contents())
        rows = table_rows(cluster.engine, schema.assignments, "pmid", "gene_id", "confidence")
    assert [(pmid, model.catalog.get(gene).symbol) for pmid, gene, p in rows if p >= model.cutoff] == expected
    assert all(result == results[0] for result in results)


def test_every_real_file_loads_with_its_counts(data, tmp_path):
    with (data / "medline/counts.tsv").open() as table:
        counts = {data / "medline" / row["file"]: row for row in csv.DictReader(table, delimiter="\t")}
    stages.warm_up(ModelStore(tmp_path).current())
    for number, (path, row) in enumerate(counts.items()):
        with Cluster(tmp_path / str(number)) as cluster:
            [outcome] = load(cluster.settings, [path])
            stored = table_rows(cluster.engine, schema.citations, "pmid", "deleted", "live")
        assert (outcome.records, outcome.deletions, outcome.set_aside) == (
            int(row["records"]),
            int(row["deletions"]),
            [],
        )
        assert sum(live for _, _, live in stored) == int(row["distinct_pmids"]), path


def test_a_run_reports_and_a_second_one_changes_nothing(here):
    first = here.command("run", *UPDATES)
    assert "The index holds" in first.stdout
    assert first.stderr == ""
    before = dump(here)
    assert here.command("run", *UPDATES).stdout.count("already in the index") == 3
    assert dump(here) == before
    assert "3 done; the newest of NLM's is pubmed99n0003.xml" in here.command("status").stdout


def test_a_terminal_gets_a_progress_bar(here):
    ours, theirs = pty.openpty()
    run = subprocess.Popen(
        [GENEWIRE, "run", UPDATES[0]], env=here.env | {"TERM": "xterm"}, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown = b""
    with suppress(OSError):
        while block := os.read(ours, 4096):
            shown += block
    os.close(ours)
    assert run.wait() == 0
    assert b"100%" in shown


@pytest.mark.parametrize("damage", ["cut gzip", "cut XML", "bad tag"])
def test_a_malformed_file_changes_nothing_and_stops_no_other(here, real, damage):
    records = real_records(real[0], 1500)
    bad = here.folder / ("bad.xml.gz" if damage == "cut gzip" else "bad.xml")
    write_medline(bad, [*records[:-9], b"<a></b>", *records[-9:]] if damage == "bad tag" else records)
    if damage != "bad tag":
        bad.write_bytes(bad.read_bytes()[:-3000])
    with Cluster(here.folder / "clean") as clean:
        clean.command("run", UPDATES[0])
        assert_one_line(here.command("run", bad, UPDATES[0], status=1), bad)
        assert here.contents() == clean.contents()
    assert [file.name for file in here.table("files")] == [UPDATES[0].name]


def test_an_unusable_record_is_skipped_and_reported(here):
    path = write_medline(here.folder / "a.xml", [invented_record("x", "No PMID"), invented_record(2, BRCA1)])
    for _ in range(2):
        done = here.command("run", path)
        assert "a.xml: 1 record, 0 deletions, 1 set aside" in done.stdout
        assert_one_line(done, "a.xml: skipped")
    assert (here.status()["articles"], here.status()["set_aside"]) == (1, 1)
    assert "1 record" in here.command("retry", "--forget").stdout
    assert here.status()["set_aside"] == 0


def test_a_text_without_a_pmid_is_pointed_to_tag(here):
    (path := here.folder / "notes.txt").write_text(BRCA1)
    assert_one_line(here.command("run", path, status=1), path, "genewire tag")


def test_a_record_that_fails_the_model_is_set_aside_until_retried(here):
    path = write_medline(here.folder / "a.xml", [invented_record(pmid, BRCA1) for pmid in range(660, 670)])
    here.fault("poison-tag")
    assert here.spawn("run", path).wait() == 0
    assert here.status()["articles"] == 9
    assert "PMID 666, at tag: ValueError: this record is poison" in here.command("status").stdout
    here.command("retry")
    assert (here.status()["articles"], here.status()["set_aside"]) == (10, 0)


def test_a_baseline_file_that_is_retried_is_still_no_news(here):
    path = write_medline(here.folder / "a.xml", [invented_record(1, BRCA1)])
    with writing(here.engine) as connection:
        _, file_id = files.register(connection, files.describe(path, "", TagOptions(), baseline=True))
        files.set_state(connection, file_id, "failed", error="its batches were missing from the spool")
    here.command("retry")
    assert {row.first_indexed for row in here.table("assignments")} == {NEVER_NEW}


def test_only_a_revision_that_the_model_can_see_is_tagged_again(here):
    review = "<PublicationTypeList><PublicationType>Review</PublicationType></PublicationTypeList>"
    first = write_medline(here.folder / "pubmed25n0001.xml", [invented_record(1, BRCA1), invented_record(2, BRCA1)])
    second = write_medline(
        here.folder / "pubmed25n0002.xml", [invented_record(1, BRCA1, review), invented_record(2, "No")]
    )
    assert [here.spawn("run", path).wait() for path in (first, second)] == [0, 0]
    assert here.tagged() == [1, 2, 2]
    assert set(table_rows(here.engine, schema.assignments, "pmid", "review")) == {(1, True)}
    assert here.spawn("run", second, "--species", "mouse").wait() == 0
    assert here.tagged() == [1, 2, 2, 1, 2]


@pytest.mark.parametrize("how", ["kill all", "kill parent", "kill child", "Ctrl-C"])
def test_an_interrupted_run_leaves_nothing_and_can_be_repeated(here, real, how):
    path, expected = real
    stage = "tag" if how == "kill child" else "score"
    here.fault(f"hold-{stage}")
    run = here.spawn("run", path)
    pid = here.held(stage)
    children = psutil.Process(run.pid).children(recursive=True)
    if how in ("kill parent", "kill child"):
        os.kill(pid, signal.SIGKILL)
        here.mend()
        assert run.wait(120) != 0
    else:
        assert here.kill(run, signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL) != 0
    wait_for(lambda: all(p.status() == "zombie" for p in psutil.process_iter() if p in children), "the children to end")
    assert "Traceback" not in here.logs()
    assert here.table("citations") == here.table("files") == []
    here.command("run", path)
    assert here.contents() == expected


def test_two_runs_at_once(database_url, tmp_path, real):
    path, expected = real
    with Cluster(tmp_path, database_url) as cluster:
        runs = [cluster.spawn("run", path) for _ in range(2)]
        assert [run.wait() for run in runs] == [0, 0]
        assert cluster.contents() == expected


def test_a_full_disk_is_one_line_and_loses_nothing(here, real):
    here.command("run", UPDATES[0])
    before = dump(here)
    done = here.command(
        "run", real[0], status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000,) * 2)
    )
    assert_one_line(done, "index.sqlite", "disk")
    assert dump(here) == before
    here.command("run", real[0])


def test_a_read_only_home_refuses_a_run_and_still_answers(here):
    def as_a_user(*arguments):
        drop = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
        return subprocess.run([*drop, GENEWIRE, *arguments], env=here.env, capture_output=True, text=True)

    here.command("run", UPDATES[0])
    here.settings.home.chmod(0o555)
    refused = as_a_user("run", UPDATES[1])
    assert refused.returncode == 1
    assert_one_line(refused, here.settings.home, "read-only")
    assert "1 done" in as_a_user("status").stdout
    here.settings.home.chmod(0o755)


def test_a_closed_pipe_does_not_stop_the_loading(here):
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([GENEWIRE, "run", *UPDATES], env=here.env, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert run.stderr == b""
    assert here.status()["files"] == {"done": 3}


def test_rescoring_resumes_and_equals_a_fresh_load(database_url, tmp_path, data):
    records = real_records(data / "medline/genetics/genetics-1.xml.gz", 2000)
    paths = [write_medline(tmp_path / "pubmed25n0001.xml", records), *UPDATES]
    with Cluster(tmp_path / "old", database_url) as old, Cluster(tmp_path / "new") as new:
        old.command("run", *paths)
        before = {row[:2]: row for row in old.table("assignments")}
        version = old.publish_other_model()
        run = rescore_here(old.engine, ModelStore(old.settings.models).current())
        done = next(run)
        assert {row.model for row in old.table("assignments")} > {version}
        run.close()
        stored = sum(not row.deleted for row in old.table("citations"))
        assert f"Rescored {stored - done} citations" in old.command("rescore").stdout
        assert "already" in old.command("rescore").stdout
        assert new.publish_other_model() == version
        new.command("run", *paths)
        assert old.contents() == new.contents()
        after = old.table("assignments")
    kept = [row for row in after if row[:10] == before.get(row[:2], ())[:10]]
    assert kept
    assert len(kept) < len(before)
    assert all(row[11:13] == before[row[:2]][11:13] for row in kept)
