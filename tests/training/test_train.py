import gzip
import os
import subprocess
from itertools import islice

import psutil
import pytest

from genewire.errors import GenewireError
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.learning.home_training import train
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.training.recipe import Recipe
from tests.support.programs import GENEWIRE
from tests.support.tagging import found, starter
from tests.support.waiting import wait_for


def trained(home, messages=None, **recipe):
    settings = Settings(home=home)
    outcome = train(settings, Recipe(**recipe), force=True, progress=(messages if messages is not None else []).append)
    return ModelStore(settings.models).open(outcome.version)


def changed_parts(model):
    before, after = starter().manifest.files, model.manifest.files
    return {name.split("/")[0] for name in before | after if before.get(name) != after.get(name)}


@pytest.fixture
def corpus(data, tmp_path):
    """Forty real abstracts. The offsets of 10880510 are known to be off."""
    documents = (data / "gold/train/gnormplus.pubtator").read_text().split("\n\n")
    path = tmp_path / "corpus.pubtator"
    path.write_text("\n\n".join(documents[:40]) + "\n")
    return path


def test_the_same_inputs_give_the_same_model_and_bad_offsets_are_reported(corpus, tmp_path):
    messages = []
    recipe = {"corpora": (corpus,), "linked_corpora": (corpus,), "folds": 2}
    one, other = trained(tmp_path / "one", messages, **recipe), trained(tmp_path / "other", processes=2, **recipe)
    assert one.version == other.version
    assert changed_parts(one) == {"crf", "confidence"}
    assert any("corpus.pubtator: left out 1 doc" in message and "10880510" in message for message in messages)
    assert 0.3 < one.manifest.quality["mentions"]["f1"] < 1
    assert "corpus.pubtator" in one.manifest.inputs
    assert "BRCA1" in found("Mutations in the human BRCA1 gene.", model=one)


def test_a_crf_can_be_trained_from_bioc(data, tmp_path):
    files = tuple(sorted((data / "gold/formats/bioc").iterdir()))
    model = trained(tmp_path, corpora=files)
    (document,) = islice(read_corpus(data / "gold/formats/bioc/12805933.BioC.XML"), 1)
    assert changed_parts(model) == {"crf"}
    assert "SERCA2" in found(document.citation.title, document.citation.abstract, model=model)


def test_adding_a_species_keeps_the_crf(tmp_path):
    text = "Deletion of the RAD52 gene in rabbits."
    (tmp_path / "rabbit.tsv").write_text("gene_id\tsymbol\tspecies\tname\n2000000001\tRAD52\trabbit\tRAD52\n")
    model = trained(tmp_path, genes=(tmp_path / "rabbit.tsv",))
    assert changed_parts(model) == {"catalog", "lexicon"}
    assert found(text, cutoff=starter().cutoff, types=("gene",)) == {"RAD52": []}
    assert found(text, model=model, cutoff=model.cutoff, types=("gene",)) == {"RAD52": [2000000001]}
    assert found("BRCA1 in patients.", model=model, cutoff=model.cutoff, types=("gene",)) == {"BRCA1": [672]}


def test_profiles_come_from_accessions_too(data, tmp_path):
    articles = data / "medline/formats/genbank_accessions.xml"
    accession = next(citation.accessions[0] for citation in read_citations(articles) if citation.accessions)
    with gzip.open(data / "genes/gene2accession.human.gz", "rt") as file:
        header = next(file)
    table = tmp_path / "gene2accession"
    table.write_text(header + "\t".join(["9606", "672", "-", f"{accession}.1", *["-"] * 11, "BRCA1"]) + "\n")
    profiles = trained(tmp_path, articles=(articles,), gene2accession=(table,), fresh=("profiles",)).profiles
    assert (profiles.gene_ids.tolist(), profiles.articles.tolist()) == ([672], [1])


def test_excluded_articles_are_not_learnt(corpus, tmp_path):
    pmids = tmp_path / "pmids.txt"
    pmids.write_text("PMID\r\n" + "".join(f"{document.citation.pmid}\r\n" for document in read_corpus(corpus)))
    with pytest.raises(GenewireError, match="no gene annotations"):
        trained(tmp_path, corpora=(corpus,), exclude=(pmids,))
    assert ModelStore(tmp_path / "models").versions() == []


@pytest.mark.parametrize("processes", [1, 2])
def test_sigterm_leaves_no_temporary_file_and_no_process(data, tmp_path, processes):
    (temporary := tmp_path / "tmp").mkdir()
    environment = os.environ | {"GENEWIRE_HOME": str(tmp_path), "TMPDIR": str(temporary)}
    command = [GENEWIRE, "train", "--corpus", data / "gold/train/nlm-gene.pubtator", f"--processes={processes}"]
    with subprocess.Popen(command, env=environment) as run:
        wait_for(lambda: [*temporary.iterdir(), *tmp_path.glob("models/.building-*/model/tmp*")], "a CRF", 200)
        children = psutil.Process(run.pid).children()
        run.terminate()
    assert run.returncode == 143
    assert [*temporary.iterdir(), *tmp_path.glob("models/.*")] == []
    wait_for(lambda: all(not child.is_running() or child.status() == "zombie" for child in children), "its children")


def test_the_command_says_what_is_missing(tmp_path):
    environment = os.environ | {"GENEWIRE_HOME": str(tmp_path)}
    for arguments, cause in (
        ([], "nothing to train from"),
        (["--sources"], "genewire sources"),
        (["--index"], "no index"),
    ):
        run = subprocess.run([GENEWIRE, "train", *arguments], env=environment, capture_output=True, text=True)
        assert run.returncode == 1
        assert cause in run.stderr
        assert len(run.stderr.splitlines()) == 1
