"""What rounds of self-training do to the profiles' coverage and to F1.

A third of gold/train's articles with gene IDs are held out, and the starter's confidence model is fitted again without
them. The real Medline files are indexed, less every gold article. Each round is made current whatever the check says,
and the index is rescored before the next. gold/test is not used.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

from genewire.documents.tag_options import TagOptions
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.gold_labels import Labels
from genewire.evaluation.predictions import Predictions, calibration_error
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import read_citations
from genewire.learning.learning_plan import Plan
from genewire.learning.schedule import learn
from genewire.models.model_store import ModelStore
from genewire.settings import Settings

CORPORA = ("nlm-gene", "gnormplus", "biored", "biored-dev")
STREAM = (
    "updatefiles/pubmed21n1298.xml.gz",
    "abstracts.tsv.gz",
    "genetics/genetics-1.xml.gz",
    "genetics/genetics-2.xml.gz",
)


def genewire(*arguments):
    subprocess.run([Path(sys.executable).with_name("genewire"), *arguments], check=True, stdout=sys.stderr)


def prepare(data, home, size):
    """Returns the held-out labels."""
    corpora = [data / "gold" / "train" / f"{name}.pubtator" for name in CORPORA]
    documents = {document.citation.pmid: document for path in reversed(corpora) for document in read_corpus(path)}
    gold = Labels().add_documents(document for pmid, document in documents.items() if pmid % 3 == 0)
    tested = (data / "gold" / "test" / "pmids.txt").read_text().split()
    (home / "held-out.txt").write_text("\n".join([*gold.citations, *tested]))
    genewire(
        "train",
        "--force",
        *(f"--linked-corpus={path}" for path in corpora),
        f"--partial-corpus={data / 'gold/train/bc6pm.partial.pubtator.gz'}",
        *(f"--articles={data / 'medline' / name}" for name in STREAM[1:]),
        f"--gene2pubmed={data / 'genes/gene2pubmed.human.gz'}",
        f"--exclude={home / 'held-out.txt'}",
    )
    annotated = {*documents, *map(int, tested)}
    with (home / "stream.jsonl").open("w") as stream:
        for name in STREAM:
            for citation in islice(read_citations(data / "medline" / name), size):
                if citation.pmid not in annotated:
                    fields = {field: getattr(citation, field) for field in ("pmid", "title", "abstract", "mesh")}
                    print(json.dumps(fields), file=stream)
    genewire("run", home / "stream.jsonl")
    return gold


def print_row(name, model, gold, verdict):
    predictions = Predictions.of(model, list(gold.citations.values()), TagOptions())
    pair = Comparison(gold, predictions.labels(model.cutoff), model.catalog).figures()["pair"]
    profiled = set(model.profiles.gene_ids.tolist())
    covered = sum(gene_id in profiled for _, gene_id in gold.pairs) / len(gold.pairs)
    rates = (f"{rate:.4f}" for rate in (*pair.values(), calibration_error(predictions.judged(gold))))
    cells = name, f"{len(profiled):,}", f"{covered:.1%}", *rates, verdict
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, help="index only this many of each file")
    parser.add_argument("--data", type=Path, default=os.environ.get("GENEWIRE_TEST_DATA", "../shared/data"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(GENEWIRE_HOME=home, GENEWIRE_DB="", GENEWIRE_BROKER="")
        settings = Settings.from_env()
        store, gold = ModelStore(settings.models), prepare(arguments.data, settings.home, arguments.articles)
        print(f"{len(gold.citations)} held-out articles with {len(gold.pairs)} pairs\n")
        print("| model | genes profiled | gold pairs profiled | precision | recall | F1 | calibration error | check |")
        print("|" + "---|" * 8)
        print_row("before", store.current(), gold, "")
        for number in range(4):
            plan = Plan(self_training=number > 0, gene2pubmed=arguments.data / "genes/gene2pubmed.human.gz")
            outcome = learn(settings, plan, lambda step: None)
            if outcome.version:
                store.switch(outcome.version)
                genewire("rescore")
            name = f"round {number}" if number else "a round without self-training"
            print_row(name, store.current(), gold, outcome.reason or "passed")


if __name__ == "__main__":
    main()
