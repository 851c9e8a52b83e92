"""Joins documents, their annotations and their concepts' names into the articles that users get."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.documents.article import Article, Assignment, Mention
from genewire.documents.document import Document
from genewire.lexicon.catalog import Catalog
from genewire.models.type_taggers import types_by_code


def assemble(
    citations: Sequence[Document],
    annotations: Annotations,
    catalog: Catalog,
    models: Sequence[str],
    *,
    mentions: bool = True,
) -> list[Article]:
    """One article for each citation. `models` has the version that tagged each."""
    articles = [
        Article(
            *(c.pmid, c.version, c.year, c.entry_date, c.journal, c.first_author, c.doi, c.pmcid),
            *(c.publication_types, c.mesh, c.retracted, c.title, c.abstract, model),
            mentions=[],
            genes=[],
            retraction_notice=c.retraction_notice,
        )
        for c, model in zip(citations, models, strict=True)
    ]
    rows = annotations.assignments
    for position, gene_id, symbol, tax_id, count, ep, confidence, subject in zip(
        *(rows["article"].tolist(), rows["concept"].tolist(), catalog.symbols(rows["concept"])),
        *(rows["tax_id"].tolist(), rows["mentions"].tolist(), rows["ep"].tolist()),
        *(_rounded(rows, "confidence"), _rounded(rows, "subject")),
        strict=True,
    ):
        assignment = Assignment(gene_id, symbol, tax_id, count, None if isnan(ep) else ep, confidence, subject)
        articles[position].genes.append(assignment)
    if mentions:
        _add_mentions(articles, annotations)
    return articles


def _add_mentions(articles: list[Article], annotations: Annotations) -> None:
    texts = [article.text for article in articles]
    spans = annotations.mentions[["article", "start", "end", "type"]].tolist()
    made, types = [], types_by_code()
    for (position, start, end, code), chance in zip(spans, _rounded(annotations.mentions, "probability"), strict=True):
        made.append(Mention(start, end, texts[position][start:end], types[code].label, [], chance))
        articles[position].mentions.append(made[-1])
    for mention, gene_id in annotations.links.tolist():
        made[mention].gene_ids.append(gene_id)


def _rounded(table: Table, column: str) -> list[float]:
    rounded: list[float] = table[column].astype(np.float64).round(4).tolist()
    return rounded
