"""Outputs with a row for each assignment."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from genewire.documents.article import Article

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
