"""How well genes are linked in each species, on real records.

    python -m benchmarks.species [MODEL_FOLDER]

It gives the share of the genes that NLM's substances name which are found, on the records whose substances no training
learns, and the share of a species' official symbols that are linked where the title names the species.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from benchmarks.streams import MEDLINE
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.species import HUMAN, MOUSE, RAT, tax_id
from genewire.linking.indexed_genes import indexed_gene_ids
from genewire.mentions.reading import Reading
from genewire.models import starter
from genewire.models.article_tagging import tag_citations
from genewire.models.model import Model
from genewire.training.indexed_articles import is_held_out

FILES = [MEDLINE / "updatefiles", MEDLINE / "genetics", MEDLINE / "abstracts.tsv.gz"]
GROUPS = {HUMAN: "human", MOUSE: "rodent", RAT: "rodent"}
ORGANISMS = {"yeast": "cerevisiae", "worm": "elegans", "Arabidopsis": "Arabidopsis"}


def found_genes(model: Model, records: Sequence[Document]) -> list[set[int]]:
    return [{gene.gene_id for gene in article.genes} for article in tag_citations(model, records, TagOptions())]


def indexed_recall(model: Model, records: Sequence[Document], truth: Model) -> None:
    """`truth` is the model whose lexicon reads the substances."""
    held_out = [record for record in records if record.substances and record.abstract and is_held_out(record)]
    named = [pair for pair in zip(held_out, indexed_gene_ids(held_out, truth.lexicon), strict=True) if pair[1]]
    views = {
        "text alone": [Document(record.pmid, record.title, record.abstract) for record, _ in named],
        "with headings": [replace(record, substances=()) for record, _ in named],
        "whole record": [record for record, _ in named],
    }
    for view, documents in views.items():
        wanted, hits = Counter[str](), Counter[str]()
        for (_, gene_ids), found in zip(named, found_genes(model, documents), strict=True):
            for gene in filter(None, map(truth.catalog.get, gene_ids)):
                wanted[GROUPS.get(gene.tax_id, "other")] += 1
                hits[GROUPS.get(gene.tax_id, "other")] += gene.gene_id in found
        print(
            view,
            *(f"{group} {hits[group] / count:.1%} of {count}" for group, count in sorted(wanted.items())),
            sep="\t",
        )


def written_symbols(model: Model, records: Sequence[Document], taxon: int) -> list[list[set[int]]]:
    """For each symbol with a digit that stands in each record, its genes. Arabidopsis gives some symbols to two."""
    reading = Reading(records, model.vocabulary)
    matches, symbols = reading.listed(model.lexicon).matches, [dict[str, set[int]]() for _ in records]
    names = map(str.lower, reading.strings(matches.first, matches.last))
    for article, name in zip(reading.tokens.text_of(matches.first).tolist(), names, strict=True):
        named = model.catalog.named(name) if any(map(str.isdigit, name)) else []
        if genes := {gene.gene_id for gene in named if gene.tax_id == taxon and gene.symbol.lower() == name}:
            symbols[article][name] = genes
    return [list(by_name.values()) for by_name in symbols]


def symbol_rates(model: Model, records: Sequence[Document]) -> None:
    """By their text alone, and without the records whose substances may have trained the model."""
    unseen = [record for record in records if not record.substances or is_held_out(record)]
    for species, word in ORGANISMS.items():
        some = [Document(record.pmid, record.title, record.abstract) for record in unseen if word in record.title]
        written = written_symbols(model, some, tax_id(species))
        pairs = zip(written, found_genes(model, some), strict=True)
        linked = [not genes.isdisjoint(found) for symbols, found in pairs for genes in symbols]
        print(species, f"{sum(linked) / len(linked):.1%} of {len(linked)}", sep="\t")


def main() -> None:
    model = Model(Path(sys.argv[1]) if sys.argv[1:] else starter.unpacked())
    records = list({record.pmid: record for path in expand(FILES) for record in read_citations(path)}.values())
    indexed_recall(model, records, model)
    symbol_rates(model, records)


if __name__ == "__main__":
    main()
