"""The network of genes and the concepts that they are named with, as an edge list."""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlalchemy import Connection

from genewire.documents.concepts import GENE, GENE_PREFIX, EntityType
from genewire.errors import GenewireError
from genewire.formats.row_outputs import cell
from genewire.index import stored_concepts
from genewire.numeric.ragged import Array, Groups
from genewire.search.associations import evidence
from genewire.search.associations.chosen_articles import chosen, published, wanted_genes
from genewire.search.associations.evidence import Scope, Weights
from genewire.search.associations.literature import Literature
from genewire.search.network import node_names
from genewire.search.selection import Selection

COLUMNS = (
    "source",
    "target",
    "score",
    "articles",
    "same_sentence",
    "first_year",
    "pmid",
    "source_id",
    "target_id",
    "type",
)
_NO_YEAR = np.iinfo(np.int16).max


def scored_edges(
    connection: Connection, literature: Literature, selection: Selection, kinds: Sequence[EntityType]
) -> Iterator[bytes]:
    """Gene by gene, and each gene's best first. Two genes have one edge, and none leads to another gene's variant."""
    if selection.since is not None or selection.min_confidence < literature.model.cutoff:
        raise GenewireError("the network of associations takes no date, and no confidence below the model's cutoff")
    digest, weights, least = literature.digest, Weights(), selection.min_confidence
    is_chosen = chosen(connection, literature, selection, needs_genes=False)
    is_published = published(digest, selection.query)
    is_source = wanted_genes(literature, selection)
    is_anchor, is_wanted = np.zeros(len(digest.numbers), bool), literature.of_types(*kinds)
    is_narrower = np.zeros_like(is_anchor)
    totals, nodes = literature.totals(least), _nodes(connection, literature, is_wanted | is_source)
    variant_genes, first_years = np.zeros((2, len(digest.numbers)), np.int64)
    variant_genes[is_wanted] = literature.variant_genes(connection, is_wanted.nonzero()[0])
    yield ("\t".join(COLUMNS) + "\n").encode()
    for gene in is_source.nonzero()[0].tolist():
        holders = digest.articles_of(gene)
        articles = holders[is_chosen[holders]]
        is_anchor[gene], is_wanted[gene] = True, False
        articles = articles[digest.sure_of(articles, is_anchor, least)]
        found = evidence.pairs(digest, Scope(articles, is_anchor, is_narrower, is_wanted, np.float32(least), weights))
        is_anchor[gene] = False
        found = found.taken(np.isin(variant_genes[found.concept], (0, digest.numbers[gene])))
        found = found.taken(digest.pmids[found.article].argsort(kind="stable"))
        ever, years = Groups(found.concept), digest.years[found.article]
        first_years[found.concept[ever.first]] = -ever.max(-np.where(years > 0, years, _NO_YEAR))
        if is_published is not None:
            articles, found = articles[is_published[articles]], found.taken(is_published[found.article])
        edges = ever if is_published is None else Groups(found.concept)
        targets = found.concept[edges.first]
        scores = evidence.scores(edges.sum(found.weight), totals[targets], len(articles), weights)
        best = digest.pmids[found.article[edges.argmax(found.same_sentence + found.weight)]]
        in_one_sentence = edges.sum(found.same_sentence).astype(int)
        columns = targets, scores, edges.size(), in_one_sentence, first_years[targets], best
        order = np.argsort(-scores, kind="stable")
        source, source_id, _ = nodes[gene]
        lines = []
        for target, score, count, together, year, pmid in zip(*(one[order].tolist() for one in columns), strict=True):
            name, target_id, type_name = nodes[target]
            figures = f"{score:.4g}\t{count}\t{together}\t{'' if year == _NO_YEAR else year}\t{pmid}"
            lines.append(f"{source}\t{name}\t{figures}\t{source_id}\t{target_id}\t{type_name}\n")
        yield "".join(lines).encode()


def _nodes(connection: Connection, literature: Literature, flags: Array) -> dict[int, tuple[str, str, str]]:
    """The name, ID and type of each flagged concept, as cells."""
    numbers, is_gene = literature.digest.numbers, literature.of_types(GENE)
    genes, others = (flags & is_gene).nonzero()[0], (flags & ~is_gene).nonzero()[0]
    catalog, gene_ids = literature.model.catalog, numbers[genes].tolist()
    names = node_names(dict(zip(gene_ids, map(cell, catalog.symbols(gene_ids)), strict=True)), catalog)
    nodes = {number: (name, f"{GENE_PREFIX}{number}", GENE.name) for number, name in names.items()}
    for number, concept in stored_concepts.by_number(connection, numbers[others].tolist()).items():
        nodes[number] = cell(concept.name), cell(concept.id), concept.type.name
    return {at: nodes[int(numbers[at])] for at in flags.nonzero()[0].tolist()}
