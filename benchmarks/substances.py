"""What a round gains on gold/dev by learning names and species from an index's substances.

    python -m benchmarks.substances

The starter has already learnt from every record with substances in the data folder, so a real round would skip them.
Here they are taught to the starter again, and to a starter whose usage of names is counted from gene2pubmed alone.
"""

import tempfile
import time
from pathlib import Path

from benchmarks.streams import MEDLINE, REAL
from benchmarks.unseen_corpus import GOLD, documents_of, with_parts
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.gold_labels import Labels
from genewire.evaluation.predictions import Predictions, calibration_error
from genewire.formats.inputs import read_citations
from genewire.formats.pmid_list import read_pmids
from genewire.learning.teaching import Material, teach
from genewire.lexicon.usage import Usage
from genewire.models import starter
from genewire.models.model import Model
from genewire.training.indexed_articles import teaches_by_substances, with_indexed_genes
from genewire.training.profile_training import MOST_GENES
from genewire.training.table_parts import GeneLinks
from genewire.training.usage_training import linked_usage


def print_row(name: str, model: Model, gold: Labels) -> None:
    predictions = Predictions.of(model, list(gold.citations.values()), TagOptions(families="member"))
    labels = predictions.labels(model.cutoff)
    rates = (
        *Comparison(gold, labels, model.catalog).figures()["pair"].values(),
        calibration_error(predictions.judged(gold)),
    )
    print("|", " | ".join([name, *(f"{rate:.3f}" for rate in rates), str(len(gold.pairs ^ labels.pairs))]), "|")


def main() -> None:
    model, gold = Model(starter.unpacked()), Labels().add_documents(documents_of("dev"))
    excluded = set(read_pmids(GOLD / "test/pmids.txt"))
    citations = [
        c for path in (*REAL["daily"], *REAL["genetics"]) for c in read_citations(path) if c.pmid not in excluded
    ]
    with_substances = with_indexed_genes(((c, ()) for c in citations if teaches_by_substances(c)), model.lexicon)
    indexed = [(citation, genes) for citation, genes in with_substances if 0 < len(genes) <= MOST_GENES]

    links = GeneLinks([MEDLINE.parent / "genes/gene2pubmed.human.gz"])
    linked = [(citation, genes) for citation in citations if 0 < len(genes := links.of(citation)) <= MOST_GENES]
    confidence = model.part("confidence")
    usage = Usage.build(Usage(confidence).tallies()[0], linked_usage(model.tagger, model.vocabulary, linked))

    print("| model | precision | recall | F1 | calibration error | errors |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        without = with_parts(model, Path(folder) / "model", {"confidence": {**confidence, **usage}})
        for name, base in (("the starter", model), ("usage from gene2pubmed alone", without)):
            print_row(name, base, gold)
            began = time.process_time()
            taught = teach(base, Material(indexed=indexed), lambda _: None)
            seconds = time.process_time() - began
            names = {key: values for key, values in taught.items() if key.startswith("usage.")}
            print_row("with the substances' names", base.retaught(names), gold)
            print_row("and their species", base.retaught(taught), gold)
    size = sum(values.nbytes for values in taught.values())
    print(f"\n{len(indexed):,} records are learnt in {seconds:.1f} CPU seconds, and take {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
