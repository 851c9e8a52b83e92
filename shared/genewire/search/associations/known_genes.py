"""What is known of each gene of a list, with a row for each name as it was given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from genewire.documents.concepts import GENE
from genewire.grounding.groundings import GeneList, described
from genewire.lexicon.gene import Gene
from genewire.search.association_results import KnownGene, KnownGenes, Status
from genewire.search.associations.association import Association
from genewire.text.wording import counted

_NAMED_GENES = 5


def known_genes(association: Association, listed: GeneList, pmids: int | None) -> KnownGenes:
    groups = association.selection.groups
    by_gene: dict[int, dict[str, Any]] = {
        group[0]: fields | {"status": _status(association, association.lead(group))}
        for group, fields in zip(groups, association.gene_fields(groups, pmids), strict=True)
    }
    rows = [
        KnownGene(row.name, **by_gene[part.gene.gene_id]) if part.gene else KnownGene(row.name)
        for row in listed.rows
        for part in row.parts or (row,)
    ]
    notes, genes = association.notes, [match.gene for match in listed.matches]
    if association.selection.query.orthologs:
        notes.append("Each gene's counts include the articles on its orthologs.")
    else:
        notes += _on_orthologs(association, [gene for gene in genes if not by_gene[gene.gene_id]["articles"]])
    return KnownGenes(rows, len(association.articles), notes)


def _status(association: Association, concept: int) -> Status:
    if concept < 0:
        return "unstudied"
    if association.tally.articles[concept]:
        return "known" if association.tally.in_abstract[concept] else "body only"
    return "filtered out" if association.at_cutoff.ever.articles[concept] else "studied elsewhere"


def _on_orthologs(association: Association, unknown: Sequence[Gene]) -> list[str]:
    """A sentence if some of these genes have an ortholog that is known."""
    found = list(islice(_known_orthologs(association, unknown), _NAMED_GENES + 1))
    named = "; ".join(found[:_NAMED_GENES]) + "; and others" * (len(found) > _NAMED_GENES)
    return [f"Include orthologs to count their articles on this: {named}."] if found else []


def _known_orthologs(association: Association, genes: Sequence[Gene]) -> Iterator[str]:
    literature, digest, selection = association.literature, association.literature.digest, association.selection
    orthology = literature.model.grounder.orthology
    unlisted = (literature.of_types(GENE) & ~literature.flags(selection.gene_ids)).nonzero()[0]
    groups = orthology.groups(digest.numbers[unlisted])
    own_groups = orthology.groups(np.array([gene.gene_id for gene in genes], np.int64))
    is_counted = np.zeros(len(digest), bool)
    is_counted[association.articles] = True
    members = defaultdict(list)
    is_ortholog = np.isin(groups, own_groups)
    for concept, group in zip(unlisted[is_ortholog].tolist(), groups[is_ortholog].tolist(), strict=True):
        members[group].append(concept)

    def count(concept: int) -> int:
        holders = digest.articles_of(concept)
        if not len(articles := holders[is_counted[holders]]):
            return 0
        is_asked = literature.flags([digest.numbers[concept]])
        return int(digest.sure_of(articles, is_asked, selection.min_confidence).sum())

    for gene, group in zip(genes, own_groups.tolist(), strict=True):
        articles, best = max(((count(concept), concept) for concept in members[group]), default=(0, 0))
        if articles and (ortholog := literature.model.catalog.get(int(digest.numbers[best]))):
            yield f"for {gene.symbol}, {described(ortholog)} has {counted(articles, 'article')}"
