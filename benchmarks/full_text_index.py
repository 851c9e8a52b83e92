"""What full texts cost the index, and what bodies do to the ranking of genes.

python -m benchmarks.full_text_index [--genetics FOLDER]

Each of the sample's full texts gets a citation with its title, abstract and identifiers, and the two are loaded in both
orders. --genetics is the home of an index of medline/genetics. Every article in that is then given what one of the
sample's bodies names, which has nothing to do with it, and the ranking is judged as by `benchmarks.gene_ranking`.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

from benchmarks import gene_ranking
from benchmarks.web import DATA
from genewire.formats.inputs import read_citations
from genewire.ingest import local_run
from genewire.numeric.ragged import members
from genewire.search import Index, Query
from genewire.search.associations.evidence import Weights
from genewire.search.associations.layers import Layer, Part
from genewire.search.associations.literature import Literature
from genewire.settings import Settings
from tests.support.full_texts import citation
from tests.support.indexes import contents
from tests.support.medline import write_medline

ARCHIVES = [DATA / f"fulltext/{name}.tar.gz" for name in ("pmc", "europepmc", "elife", "biorxiv")]
NOTHING = np.zeros(0, np.int64)


def citations():
    for number, text in enumerate((text for path in ARCHIVES for text in read_citations(path)), 1):
        pmid = text.pmid if isinstance(text.pmid, int) else number
        yield citation(pmid, pmcid=text.pmcid, doi=text.doi, title=escape(text.title), abstract=escape(text.abstract))


def cpu_seconds():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def load(home, name, paths):
    started = cpu_seconds()
    records = sum(outcome.records for outcome in local_run.load(Settings(home), paths))
    size = (home / "index.sqlite").stat().st_size
    print(f"  {records} {name}: {cpu_seconds() - started:.1f} CPU seconds; the index has {size / 1e6:.1f} MB")


def check_and_time(index):
    articles = index.articles([hit.article.pmid for hits in index.hits(Query()) for hit in hits], types="all")
    texts = [one.text for one in articles]
    pieces = [
        (text, piece) for text, one in zip(texts, articles, strict=True) for piece in (*one.mentions, *one.passages)
    ]
    misplaced = sum(text[piece.start : piece.end] != piece.text for text, piece in pieces)
    print(f"{sum(bool(one.passages) for one in articles)} of {len(articles)} articles with a gene have their bodies")
    print(f"{misplaced} of {len(pieces):,} mentions and passages are off their text")
    started = time.process_time()
    index.search(Query(species="mouse"))
    print(f"a page of 20 hits, all with full texts: {1000 * (time.process_time() - started):.0f} CPU ms")


def with_bodies(layer, donor):
    """Each article gets the body-only assignments of one of the donor's, but for concepts that it has already."""
    own, given = layer.without(NOTHING), np.arange(len(layer.pmids)) % len(donor.pmids)
    owner, rows = members(donor.starts, given)
    owner, rows = owner[donor.body_only[rows]], rows[donor.body_only[rows]]
    articles = np.concatenate((np.arange(len(given)).repeat(own.sizes), owner))
    numbers = np.concatenate((own.numbers[own.concept], donor.numbers[donor.concept[rows]]))
    numbers, concept = np.unique(numbers, return_inverse=True)
    _, kept = np.unique(articles * len(numbers) + concept, return_index=True)
    names = "confidence", "subject", "sentences", "body_only"
    columns = {name: np.concatenate((getattr(own, name), getattr(donor, name)[rows]))[kept] for name in names}
    sizes = np.bincount(articles[kept], minlength=len(given))
    return Layer.of([Part(own.pmids, own.years, own.reviews, sizes, concept[kept], **columns, numbers=numbers)])


def judge(genetics, donor):
    plain = genetics._literature()
    counted = with_bodies(plain.base.counted, donor)
    swamped = Literature(plain.base._replace(counted=counted, shared=None), plain.recent, plain.model)
    print(f"{len(plain.base.counted.concept):,} assignments, and {len(counted.concept):,} with bodies")
    trials = {"abstracts alone": (plain, [Weights()]), "with bodies": (swamped, [Weights(), Weights(body=1)])}
    for name, (literature, tried) in trials.items():
        _, held_out = gene_ranking.halves(genetics, literature)
        for weights in tried:
            first, precision = gene_ranking.judged(held_out, gene_ranking.by_score(weights))
            print(f"{name}, body={weights.body}: curated first {first:.1%}, mean average precision {precision:.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--genetics", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        medline = write_medline(Path(scratch, "pubmed25n0001.xml"), citations())
        steps = [("citations", [medline]), ("full texts", ARCHIVES)]
        homes = Path(scratch, "citations first"), Path(scratch, "full texts first")
        for home, order in zip(homes, (steps, steps[::-1]), strict=True):
            print(home.name)
            for name, paths in order:
                load(home, name, paths)
        with Index(homes[0]) as index, Index(homes[1]) as other:
            print(f"the same rows in either order: {contents(index._engine) == contents(other._engine)}")
            check_and_time(index)
            if arguments.genetics:
                with Index(arguments.genetics) as genetics:
                    judge(genetics, index._literature().base.counted)


if __name__ == "__main__":
    main()
