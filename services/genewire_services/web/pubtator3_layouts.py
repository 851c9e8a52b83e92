"""Articles and hits with the fields that PubTator3's clients read."""

from collections.abc import Sequence
from typing import Any

import msgspec

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE, GENE_PREFIX
from genewire.formats import bioc
from genewire.search.search_results import Hit


def documents(articles: Sequence[Article]) -> list[dict[str, Any]]:
    return [_document(article) for article in articles]


def search_results(hits: Sequence[Hit]) -> list[dict[str, object]]:
    return [
        {
            "_id": str(hit.article.pmid),
            "title": hit.article.title,
            **_source(hit.article),
            "score": hit.genes[0].subject,
            "text_hl": _highlighted(hit),
        }
        for hit in hits
    ]


def _date(article: Article) -> str | None:
    """The day of publication is not kept. That on which the article entered PubMed is near it, if in the same year."""
    if article.entry_date and article.year in (None, article.entry_date.year):
        return f"{article.entry_date}T00:00:00Z"
    return f"{article.year}-01-01T00:00:00Z" if article.year else None


def _source(article: Article) -> dict[str, object]:
    return {
        "pmid": article.pmid,
        "pmcid": article.pmcid or None,
        "journal": article.journal,
        "authors": [article.first_author] if article.first_author else [],
        "date": _date(article),
        "doi": article.doi,
        "retracted": article.retracted,
    }


def _document(article: Article) -> dict[str, Any]:
    document = bioc.from_article(article, DEFAULT_TYPES, str)
    document.passages[0].infons |= {**document.infons, "authors": article.first_author}
    annotations = [annotation for passage in document.passages for annotation in passage.annotations]
    for annotation, mention in zip(annotations, article.mentions, strict=True):
        first = next(iter(mention.gene_ids), None)
        annotation.infons |= {
            "valid": first is not None,
            "normalized": mention.gene_ids,
            "normalized_id": first,
            "biotype": "gene",
            "accession": annotation.infons.get("accession") if first else None,
        }
    layout: dict[str, Any] = msgspec.to_builtins(document)
    # PubTator3 has None after the bar for an article without full text.
    return {"_id": f"{article.pmid}|None", **layout, **_source(article), "meta": {}, "relations_display": []}


def _highlighted(hit: Hit) -> str:
    matching = {gene.gene_id for gene in hit.genes}
    named = {concept.id: concept.accession for concept in hit.article.concepts}
    marked = []
    for text, mention in hit.article.pieces(*hit.sentence, matching):
        genes = [gene_id for gene_id in (mention.gene_ids if mention else ()) if gene_id in matching]
        for gene_id in genes:
            name = named[f"{GENE_PREFIX}{gene_id}"].removeprefix("@")
            marked.append(f"@<m>{name}</m> {GENE.accession_prefix}{gene_id} ")
        marked.append(f"@@@{text}@@@" if mention else text)
    return "".join(marked)
