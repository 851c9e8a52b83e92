"""Articles and hits with the fields that PubTator3's clients read."""

from collections.abc import Sequence
from typing import Any

import msgspec

from genewire.documents.article import Article
from genewire.documents.concepts import DEFAULT_TYPES, GENE, GENE_PREFIX, Concept, EntityType
from genewire.formats import bioc
from genewire.grounding.accessions import concept_accession
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.mesh_types import MESH
from genewire.lexicon.species import species_name
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.search.search_results import Hit
from genewire_services.web.rendering import TYPES_BY_LABEL, as_matched


def documents(articles: Sequence[Article], kinds: Sequence[EntityType]) -> list[dict[str, Any]]:
    return [_document(article, kinds) for article in articles]


def search_results(hits: Sequence[Hit]) -> list[dict[str, object]]:
    return [
        {
            "_id": str(hit.article.pmid),
            "title": hit.article.title,
            **_source(hit.article),
            "score": hit.best.subject,
            "text_hl": _highlighted(hit),
        }
        for hit in hits
    ]


def entity(catalog: Catalog, concept: Concept) -> dict[str, str]:
    """An answer of the autocompletion."""
    kind = concept.type
    # The ID of a gene's variant starts with that of the gene.
    gene = catalog.get(int(concept.id.split(":")[1])) if concept.id.startswith(GENE_PREFIX) else None
    name, db_id, description = concept.name, str(_normalized(kind, concept.id)), ""
    if gene and kind == GENE:
        description = species_name(gene.tax_id)
    elif gene:
        name, db_id, description = db_id, f"#{gene.gene_id}#{db_id}", f"{gene.symbol} ({species_name(gene.tax_id)})"
    elif kind == VARIANT:
        db_id += "##"
    named = {"db_id": db_id, "db": kind.database, "name": name, "description": description}
    return {"_id": concept_accession(catalog, concept), "biotype": _biotype(kind), **named}


def _biotype(kind: EntityType) -> str:
    return GENE.name if kind in DEFAULT_TYPES else kind.label.lower()


def _normalized(kind: EntityType, concept_id: str) -> int | str:
    """The ID in its own database. It is empty for a family, which PubTator3 does not link."""
    written = kind.written_ids([concept_id]).removeprefix(MESH)
    return int(written) if written.isdecimal() else written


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


def _document(article: Article, kinds: Sequence[EntityType]) -> dict[str, Any]:
    document = bioc.from_article(article, kinds, str)
    document.passages[0].infons |= {**document.infons, "authors": article.first_author}
    annotations = [annotation for passage in document.passages for annotation in passage.annotations]
    for annotation, (mention, kind) in zip(annotations, article.mentions_of(kinds), strict=True):
        normalized = list(filter(None, (_normalized(kind, concept_id) for concept_id in mention.concept_ids)))
        first = next(iter(normalized), None)
        annotation.infons |= {
            "valid": first is not None,
            "normalized": normalized,
            "normalized_id": first,
            "biotype": _biotype(kind),
            "accession": annotation.infons.get("accession") if first else None,
        }
    layout: dict[str, Any] = msgspec.to_builtins(document)
    # PubTator3 has None after the bar for an article without full text.
    pmcid = article.pmcid if article.passages and article.pmcid else None
    return {"_id": f"{article.pmid}|{pmcid}", **layout, **_source(article), "meta": {}, "relations_display": []}


def _highlighted(hit: Hit) -> str:
    article = as_matched(hit)
    accessions = {concept.id: concept.accession for concept in article.concepts}
    marked = []
    for text, mention in article.pieces(*hit.sentence):
        if not mention:
            marked.append(text)
            continue
        kind = TYPES_BY_LABEL[mention.type]
        for concept_id in filter(accessions.get, mention.concept_ids):
            name = accessions[concept_id].removeprefix("@")
            marked.append(f"@<m>{name}</m> {kind.accession_prefix}{kind.written_ids([concept_id])} ")
        marked.append(f"@@@{text}@@@")
    return "".join(marked)
