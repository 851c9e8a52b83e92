"""What is submitted is what is indexed, whatever becomes of the original, the spool or the home."""

import shutil

import pytest

from tests.feed.medline import medline, pmids, update
from tests.support.cluster import PIPELINE, Cluster
from tests.support.medline import invented_record, write_medline
from tests.support.waiting import wait_for


def refusal(cluster, *arguments):
    return cluster.command(*arguments, status=1, timeout=120).stderr.splitlines()[-1]


def beside(cluster, name="other"):
    """The same database and broker, under another home."""
    return Cluster(cluster.folder / name, cluster.settings.db, cluster.settings.broker, lease_seconds=5)


def test_batches_written_in_turn_to_one_name_are_all_indexed(cluster):
    path = cluster.folder / "batch.xml.gz"
    for pmid in 1, 2, 3:
        path.write_bytes(medline(pmid))
        cluster.command("submit", path)
    cluster.start(*PIPELINE)
    cluster.drain()
    assert pmids(cluster.engine) == {1, 2, 3}


def test_an_original_that_has_changed_does_not_stand_in_for_a_lost_copy(cluster):
    paths = [cluster.folder / "kept.xml.gz", cluster.folder / "changed.xml.gz"]
    for pmid, path in enumerate(paths, 1):
        path.write_bytes(medline(pmid))
    cluster.command("submit", *paths)
    paths[1].write_bytes(medline(3))
    shutil.rmtree(cluster.settings.spool)
    cluster.start(*PIPELINE)
    cluster.drain()
    assert pmids(cluster.engine) == {1}
    [failed] = cluster.status()["failed_files"]
    assert failed["error"].endswith("the original has changed")


@pytest.mark.parametrize("remedy", [("follow", "--once"), ("retry",)], ids=lambda remedy: remedy[0])
def test_a_download_that_is_lost_half_loaded_is_fetched_again(cluster, stream, mirror, remedy):
    mirror.publish(update(25, 1), stream.paths[0].read_bytes())
    cluster.env["GENEWIRE_SOURCE"] = mirror.url
    cluster.command("follow", "--once")
    cluster.fault("hold-score")
    cluster.start(*PIPELINE)
    cluster.held("score")
    wait_for(lambda: {job.stage for job in cluster.table("jobs")} == {"score"}, "all to be tagged")
    for folder in cluster.settings.spool, cluster.settings.downloads:
        shutil.rmtree(folder)
    cluster.mend()
    cluster.drain()
    assert 0 < len(pmids(cluster.engine)) < 900
    assert "lost from the spool" in cluster.command("status").stdout

    cluster.command(*remedy)
    cluster.command("submit", stream.paths[1])
    cluster.drain()
    assert cluster.contents() == stream.rows


def test_a_home_that_is_not_the_indexs_is_refused_until_it_is_adopted(cluster, stream):
    cluster.command("submit", stream.paths[0])
    with beside(cluster) as other, beside(cluster, "copy") as copy:
        shutil.copytree(cluster.settings.home, copy.settings.home)
        for stranger, command in (other, ("worker", "tag")), (other, ("submit", *stream.paths)), (copy, ("retry",)):
            message = refusal(stranger, *command)
            assert f"GENEWIRE_HOME is {stranger.settings.home}" in message
            assert str(cluster.settings.home) in message
        copy.spawn("worker", "parse", "--adopt-home")
        wait_for(lambda: cluster.table("files")[0].state == "parsed", "the copy to serve")


def test_a_worker_with_an_index_of_its_own_does_not_take_the_others_messages(tmp_path, redis_server):
    with Cluster(tmp_path, broker=redis_server.url, lease_seconds=5) as cluster, beside(cluster) as other:
        cluster.start("parse")
        with redis_server.client() as client:
            wait_for(lambda: client.exists("genewire.home"), "the first worker")
        assert f"the running workers use ({cluster.settings.home})" in refusal(other, "worker", "parse")


def test_a_home_may_be_moved_or_lost(cluster):
    path = cluster.folder / "mine.xml.gz"
    path.write_bytes(medline(1))
    cluster.command("submit", path)
    with beside(cluster) as moved:
        cluster.settings.home.rename(moved.settings.home)
        moved.command("submit", path)
        shutil.rmtree(moved.settings.home)
        moved.command("submit", path)
    assert len(cluster.table("files")) == 3


def test_batches_that_keep_vanishing_fail_their_file(cluster):
    path = cluster.folder / "mine.xml.gz"
    path.write_bytes(medline(1))
    cluster.fault("blind")
    cluster.start("parse", "tag")
    assert "do all workers share one GENEWIRE_HOME?" in refusal(cluster, "submit", path, "--wait")


def test_commands_without_workers_heed_the_indexs_home_too(cluster):
    path = cluster.folder / "mine.xml.gz"
    path.write_bytes(medline(1))
    cluster.command("submit", path)
    with beside(cluster) as other:
        for command in "run", "unload":
            assert "not the folder that this index uses" in refusal(other, command, path)
        assert (
            "not the folder that this index uses"
            in other.command("serve", "--curate", "--port", 0, status=1, timeout=120).stderr
        )
        for command in "status", "models":
            assert "Warning: GENEWIRE_HOME" in other.command(command).stderr
    assert not cluster.command("status").stderr


def test_the_workers_report_what_they_pass_over_and_take_back_an_earlier_issue(cluster):
    cluster.start(*PIPELINE)
    issue = cluster.folder / "pubmed25n0001.xml"
    for pmid in 2, 3:
        cluster.command("submit", write_medline(issue, [invented_record(pmid, "On BRCA1.")], [1]), "--wait")
    assert pmids(cluster.engine) == {3}
    (mine := cluster.folder / "mine.pubtator").write_text("1|t|BRCA1\n1|a|\n1\t0\t5\tBRCA1\tGene\t672\n\n")
    said = cluster.command("submit", mine, "--wait").stderr
    assert "ignored the annotations of 1 record" in said
    assert "1 record not shown" in said
