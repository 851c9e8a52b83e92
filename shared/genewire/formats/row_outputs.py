"""Outputs with a row for each assignment."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE, GENE_PREFIX, EntityType
from genewire.system.batching import batched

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
CONCEPT_COLUMNS = {"type": "string", "id": "string", "name": "string", "sections": "string"}
CURATED_COLUMN = {"curated": "bool"}
"""Last, and only for an index that has been curated."""
GENE2PUBMED_HEADER = "#tax_id\tGeneID\tPubMed_ID\n"

_BREAKS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_FORMULA_STARTS = ("=", "+", "-", "@")
_ROW_GROUP = 50_000


def one_line(text: str) -> str:
    """A space for each tab, line break and other control character, so that offsets hold."""
    return text if text.isprintable() else _BREAKS.sub(" ", text)


@lru_cache(maxsize=1 << 10)  # an article's title is in each of its rows
def cell(text: str) -> str:
    """Text that pandas and spreadsheets read as one cell, and never as a formula."""
    text = one_line(text)
    if text.lstrip().startswith(_FORMULA_STARTS):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if '"' in text else text


def without_guard(text: str) -> str:
    """Takes off the apostrophe that `cell` puts before a formula."""
    return text[1:] if text.startswith("'") and text[1:].lstrip().startswith(_FORMULA_STARTS) else text


def _beyond_genes(types: Sequence[EntityType]) -> bool:
    """Whether a table is of concepts. With the default types it is of genes, unless families are put first."""
    return tuple(types) not in ((GENE,), DEFAULT_TYPES)


def columns(types: Sequence[EntityType], curated: bool = False) -> dict[str, str]:
    return COLUMNS | (CONCEPT_COLUMNS if _beyond_genes(types) else {}) | (CURATED_COLUMN if curated else {})


def _rows(types: Sequence[EntityType], curated: bool, article: Article) -> Iterator[tuple[object, ...]]:
    """The values of `columns`, with the genes first."""
    wide, source = _beyond_genes(types), (article.year, article.retracted, article.model, article.title)
    for gene in article.genes if GENE in types else ():
        scores = gene.ep, gene.confidence, gene.subject, gene.mentions
        named = (GENE.name, f"{GENE_PREFIX}{gene.gene_id}", gene.symbol, ",".join(gene.sections)) if wide else ()
        mark = (gene.curated,) if curated else ()
        yield article.pmid, gene.gene_id, gene.symbol, gene.tax_id, *scores, *source, *named, *mark
    others = {kind.name for kind in types if wide and kind != GENE}
    for concept in article.concepts:
        if concept.type in others:
            scores = concept.ep, concept.confidence, concept.subject, concept.mentions
            named = concept.type, concept.id, concept.name, ",".join(concept.sections)
            mark = (concept.curated,) if curated else ()
            yield article.pmid, None, None, None, *scores, *source, *named, *mark


def tsv_cell(value: object) -> str:
    if isinstance(value, str):
        return cell(value)
    return "" if value is None else str(value).lower()


def tsv(types: Sequence[EntityType], curated: bool, article: Article) -> str:
    return "".join("\t".join(map(tsv_cell, row)) + "\n" for row in _rows(types, curated, article))


def gene2pubmed(article: Article) -> str:
    return "".join(f"{gene.tax_id}\t{gene.gene_id}\t{article.pmid}\n" for gene in article.genes)


def gene2pubtator3(types: Sequence[EntityType], article: Article) -> str:
    """A concept whose ID PubTator does not write, as a family, has no row."""
    texts: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for mention in article.mentions:
        for concept_id in mention.concept_ids:
            texts[mention.type, concept_id][mention.text.replace("|", " ")] = None
    by_name = {kind.name: kind for kind in types}
    assigned = [(GENE.name, f"{GENE_PREFIX}{gene.gene_id}") for gene in article.genes]
    assigned += [(concept.type, concept.id) for concept in article.concepts if concept.type != GENE.name]
    return "".join(
        f"{article.pmid}\t{kind.label}\t{cell(written)}\t{cell('|'.join(texts[kind.label, concept_id]))}\tgenewire\n"
        for name, concept_id in assigned
        if (kind := by_name.get(name)) and (written := kind.written_ids([concept_id]))
    )


def parquet(
    batches: Iterable[Sequence[Article]], types: Sequence[EntityType] = DEFAULT_TYPES, curated: bool = False
) -> Iterator[bytes]:
    """The file's bytes, a row group at a time."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(columns(types, curated).items())
    rows = (row for batch in batches for article in batch for row in _rows(types, curated, article))
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, schema, compression="zstd") as writer:
        for group in batched(rows, _ROW_GROUP):
            writer.write_table(pa.table(list(zip(*group, strict=True)), schema=schema))
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()
