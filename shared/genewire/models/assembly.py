"""Joins documents, their annotations and their concepts' names into the articles that users get."""

from collections.abc import Mapping, Sequence
from math import isnan

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.documents.article import Article, Assignment, ConceptAssignment, Mention
from genewire.documents.concepts import GENE, GENE_PREFIX, Concept, type_codes
from genewire.documents.document import Document
from genewire.documents.sections import assignment_sections, outline_of, section_names
from genewire.grounding.accessions import concept_accession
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
            passages=c.passages if c.body else [],
            substances=c.substances,
            keywords=c.keywords,
            licence=c.licence,
        )
        for c, model in zip(citations, models, strict=True)
    ]
    concepts = _concepts(annotations, catalog)
    sections = assignment_sections(annotations, list(map(outline_of, citations))).tolist()
    _add_assignments(articles, annotations.assignments, sections, concepts, catalog)
    if mentions:
        _add_mentions(articles, annotations, concepts)
    return articles


def _concepts(annotations: Annotations, catalog: Catalog) -> dict[int, Concept]:
    """By number, with the genes."""
    numbers = annotations.assignments["concept"]
    gene_ids = numbers[type_codes(numbers) == GENE.code]
    symbols = dict(zip(gene_ids.tolist(), catalog.symbols(gene_ids), strict=True))
    genes = {gene_id: Concept(GENE, f"{GENE_PREFIX}{gene_id}", symbol) for gene_id, symbol in symbols.items()}
    return {**annotations.concepts, **genes}


def _add_assignments(
    articles: list[Article], rows: Table, sections: list[int], concepts: Mapping[int, Concept], catalog: Catalog
) -> None:
    accessions = {number: concept_accession(catalog, concept) for number, concept in concepts.items()}
    columns = rows[["article", "concept", "tax_id", "mentions", "ep"]].tolist()
    for (position, number, tax_id, count, ep), confidence, subject, named_in in zip(
        columns, _rounded(rows, "confidence"), _rounded(rows, "subject"), map(section_names, sections), strict=True
    ):
        article, concept = articles[position], concepts[number]
        scores = count, None if isnan(ep) else ep, confidence, subject
        article.concepts.append(
            ConceptAssignment(
                concept.type.name, concept.id, concept.name, *scores, accessions[number], sections=named_in
            )
        )
        if concept.type is GENE:
            article.genes.append(Assignment(number, concept.name, tax_id, *scores, sections=named_in))


def _add_mentions(articles: list[Article], annotations: Annotations, concepts: Mapping[int, Concept]) -> None:
    texts = [article.text for article in articles]
    spans = annotations.mentions[["article", "start", "end", "type"]].tolist()
    made, types = [], types_by_code()
    for (position, start, end, code), chance in zip(spans, _rounded(annotations.mentions, "probability"), strict=True):
        made.append(Mention(start, end, texts[position][start:end], types[code].label, [], chance))
        articles[position].mentions.append(made[-1])
    for mention, number in annotations.links.tolist():
        made[mention].concept_ids.append(concepts[number].id)
        if concepts[number].type is GENE:
            made[mention].gene_ids.append(number)


def _rounded(table: Table, column: str) -> list[float]:
    rounded: list[float] = table[column].astype(np.float64).round(4).tolist()
    return rounded
