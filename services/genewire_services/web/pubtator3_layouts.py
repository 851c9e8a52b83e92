"""Articles and hits with the fields that PubTator3's clients read."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE
from genewire.formats import bioc
from genewire.grounding.grounder import Grounder
from genewire.grounding.groundings import Named
from genewire.search.search_results import Hit


def accessions(grounder: Grounder, genes: Iterable[Named]) -> dict[int, str]:
    """For each gene ID, what leads `/search/` back to it: the symbol, unless that means another gene."""
    symbols = {gene.gene_id: gene.symbol for gene in genes}
    found = {}
    for gene_id, named in zip(symbols, grounder.ground(symbols.values()), strict=True):
        leads_back = named.gene_id == gene_id and named.status == "exact" and " " not in named.name
        found[gene_id] = f"{GENE.accession_prefix}{named.name if leads_back else gene_id}"
    return found


def documents(grounder: Grounder, articles: Sequence[Article]) -> list[dict[str, Any]]:
    named = accessions(grounder, (gene for article in articles for gene in article.genes))
    return [_document(article, named) for article in articles]


def search_results(grounder: Grounder, hits: Sequence[Hit]) -> list[dict[str, object]]:
    named = accessions(grounder, (gene for hit in hits for gene in hit.genes))
    return [
        {
            "_id": str(hit.article.pmid),
            "title": hit.article.title,
            **_source(hit.article),
            "score": hit.genes[0].subject,
            "text_hl": _highlighted(hit, named),
        }
        for hit in hits
    ]


def _source(article: Article) -> dict[str, object]:
    return {
        "pmid": article.pmid,
        "pmcid": article.pmcid or None,
        "journal": article.journal,
        "authors": [article.first_author] if article.first_author else [],
        "date": f"{article.year}-01-01T00:00:00Z" if article.year else None,
        "doi": article.doi,
        "retracted": article.retracted,
    }


def _document(article: Article, named: dict[int, str]) -> dict[str, Any]:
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
            "accession": first and named[first],
        }
    layout: dict[str, Any] = msgspec.to_builtins(document)
    # PubTator3 has None after the bar for an article without full text.
    return {"_id": f"{article.pmid}|None", **layout, **_source(article), "meta": {}, "relations_display": []}


def _highlighted(hit: Hit, named: dict[int, str]) -> str:
    matching = {gene.gene_id for gene in hit.genes}
    marked = []
    for text, mention in hit.article.pieces(*hit.sentence, matching):
        genes = [gene_id for gene_id in (mention.gene_ids if mention else ()) if gene_id in matching]
        marked += [f"@<m>{named[gene_id].removeprefix('@')}</m> {GENE.accession_prefix}{gene_id} " for gene_id in genes]
        marked.append(f"@@@{text}@@@" if mention else text)
    return "".join(marked)
