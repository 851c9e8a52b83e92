import gzip
import re

from genewire.learning.round_outcome import LastRound
from genewire.models.model_store import ModelStore
from tests.lexicon.gene_tables import publish_ncbi
from tests.support.cluster import PIPELINE, Cluster
from tests.support.waiting import wait_for

RECORDS = 400


def real_files(data, folder, count):
    with gzip.open(data / "medline/genetics/genetics-1.xml.gz", "rt") as file:
        records = re.findall(r"<PubmedArticle>.*?</PubmedArticle>", file.read(30_000_000), re.DOTALL)
    paths = [folder / f"pubmed99n{number + 1:04}.xml" for number in range(count)]
    for number, path in enumerate(paths):
        some = records[number * RECORDS : (number + 1) * RECORDS]
        path.write_text(f"<PubmedArticleSet>{''.join(some)}</PubmedArticleSet>")
    return paths, {re.search(r"<PMID[^>]*>(\d+)", record)[1] for record in records[: count * RECORDS]}


def test_the_workers_train_check_and_take_up_a_model_and_refuse_a_bad_one(data, tmp_path, mirror, redis_server):
    (first, second, third), pmids = real_files(data, tmp_path, 3)
    publish_ncbi(mirror)
    with gzip.open(data / "genes/gene2pubmed.human.gz", "rt") as table:
        links = next(table) + "".join(line for line in table if line.split()[2] in pmids)
    mirror.publish("gene2pubmed.gz", gzip.compress(links.encode()))

    with Cluster(tmp_path, broker=redis_server.url, faulty=False, learn_files=1) as cluster:
        store = ModelStore(cluster.settings.models)
        starter = store.current()

        def round_of_learning(number):
            def finished():
                return [job for job in cluster.table("jobs") if job.stage == "train" and job.finished_at][number:]

            return wait_for(finished, "a round of learning", 400)[0]

        def models_of(file_id):
            return {row.model for row in cluster.table("citations") if row.file_id == file_id}

        cluster.command("sources", "--source", mirror.url, "--species", "human")
        cluster.start(*PIPELINE, "train")
        cluster.command("submit", first, "--wait")
        good = round_of_learning(0)
        assert (good.state, good.error, store.current().version) == ("done", None, good.model)
        assert store.current().catalog.named("ZORP1")
        measures = LastRound.read(store.folder).outcome.measures
        assert "F1 on held-out gene2pubmed links" in [measure.name for measure in measures]

        # A table gone wrong at the source: every second human gene is retired.
        retired = starter.catalog.gene_ids[starter.catalog.tax_ids == 9606][::2]
        history = "#tax_id\tGeneID\tDiscontinued_GeneID\n" + "".join(f"9606\t-\t{gene_id}\n" for gene_id in retired)
        mirror.publish("gene_history.gz", gzip.compress(history.encode()))
        cluster.command("submit", second, "--wait")
        bad = round_of_learning(1)
        assert bad.state == "refused"
        assert re.search("gene2pubmed links fell.*jumped", bad.error)
        assert store.current().version == good.model != bad.model

        cluster.kill(cluster.workers["train"])
        cluster.command("submit", third, "--wait")
        wait_for(lambda: not models_of(1) - {good.model}, "the first file to be rescored")
        assert [models_of(file_id) for file_id in (1, 2, 3)] == [{good.model}] * 3
