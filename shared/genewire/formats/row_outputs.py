"""Outputs with a row for each assignment, or for each pair of genes."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from genewire.documents.article import Article
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.species import species_name

COLUMNS = {
    "pmid": "int64",
    "gene_id": "int32",
    "symbol": "string",
    "tax_id": "int32",
    "ep": "float64",
    "confidence": "float64",
    "subject": "float64",
    "mentions": "int32",
    "year": "int32",
    "retracted": "bool",
    "model": "string",
    "title": "string",
}
TSV_HEADER = "\t".join(COLUMNS) + "\n"
GENE2PUBMED_HEADER = "#tax_id\tGeneID\tPubMed_ID\n"

_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_ROW_GROUP = 50_000


def one_line(text: str) -> str:
    """A space for each tab, line break and other control character, so that offsets hold."""
    return text if text.isprintable() else _BREAKS.sub(" ", text)


def cell(text: str) -> str:
    """Text that pandas and spreadsheets read as one cell, and never as a formula."""
    text = one_line(text)
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def tsv(article: Article) -> str:
    if not article.genes:
        return ""
    pmid = article.pmid if isinstance(article.pmid, int) else cell(article.pmid)
    ending = f"{article.year or ''}\t{str(article.retracted).lower()}\t{article.model}\t{cell(article.title)}\n"
    return "".join(
        f"{pmid}\t{gene.gene_id}\t{cell(gene.symbol)}\t{gene.tax_id}\t{'' if gene.ep is None else gene.ep}\t"
        f"{gene.confidence}\t{gene.subject}\t{gene.mentions}\t{ending}"
        for gene in article.genes
    )


def gene2pubmed(article: Article) -> str:
    return "".join(f"{gene.tax_id}\t{gene.gene_id}\t{article.pmid}\n" for gene in article.genes)


def gene2pubtator3(article: Article) -> str:
    names: dict[int, dict[str, None]] = {gene.gene_id: {} for gene in article.genes}
    for mention in article.mentions:
        for gene_id in mention.gene_ids:
            if gene_id in names:
                names[gene_id][mention.text.replace("|", " ")] = None
    return "".join(
        f"{article.pmid}\tGene\t{gene_id}\t{cell('|'.join(names[gene_id]))}\tgenewire\n" for gene_id in names
    )


def network(batches: Iterable[Sequence[Sequence[int]]], catalog: Catalog) -> Iterator[bytes]:
    """An edge list from batches of (gene ID, gene ID, weight). Nodes go by symbols, which Cytoscape shows."""
    edges = [np.array([tuple(edge) for edge in batch], np.int32).reshape(-1, 3) for batch in batches]
    gene_ids = sorted({gene_id for batch in edges for gene_id in np.unique(batch[:, :2]).tolist()})
    symbols = dict(zip(gene_ids, map(cell, catalog.symbols(gene_ids)), strict=True))
    names = _node_names(symbols, catalog)
    yield b"source\ttarget\tweight\tsource_symbol\ttarget_symbol\tsource_id\ttarget_id\n"
    for batch in edges:
        yield "".join(
            f"{names[source]}\t{names[target]}\t{weight}\t{symbols[source]}\t{symbols[target]}\t{source}\t{target}\n"
            for source, target, weight in batch.tolist()
        ).encode()


def _node_names(symbols: dict[int, str], catalog: Catalog) -> dict[int, str]:
    """Cytoscape merges nodes of one name, so a shared symbol gets its species or, failing that, its ID."""
    names = dict(symbols)
    for gene_id in _sharing_a_name(names):
        if gene := catalog.get(gene_id):
            names[gene_id] = cell(f"{gene.symbol} ({species_name(gene.tax_id)})")
    for gene_id in _sharing_a_name(names):
        names[gene_id] = f"{symbols[gene_id]} ({gene_id})"
    return names


def _sharing_a_name(names: dict[int, str]) -> list[int]:
    uses = Counter(names.values())
    return [gene_id for gene_id, name in names.items() if uses[name] > 1]


def parquet(batches: Iterable[Sequence[Article]]) -> Iterator[bytes]:
    """The file's bytes, a row group at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(COLUMNS.items())
    rows = (
        (
            *(article.pmid, gene.gene_id, gene.symbol, gene.tax_id, gene.ep, gene.confidence, gene.subject),
            *(gene.mentions, article.year, article.retracted, article.model, article.title),
        )
        for batch in batches
        for article in batch
        for gene in article.genes
    )
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()
