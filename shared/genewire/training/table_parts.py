"""Builds the parts of a model that come from tables: the catalog, the lexicon and the vocabulary."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from genewire.documents.document import Document
from genewire.errors import InputError
from genewire.formats.input_source import open_source
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene import Gene
from genewire.lexicon.gene_tables import read_genes
from genewire.lexicon.headings import Headings
from genewire.lexicon.link_tables import (
    follow_successors,
    read_accessions,
    read_gene2accession,
    read_gene2pubmed,
    read_history,
    read_orthologs,
)
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.protein_concepts import with_mesh_names
from genewire.lexicon.vocabulary import Descriptor, Vocabulary
from genewire.models.model import Model
from genewire.numeric.arrays import save_arrays
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Groups, positions, take
from genewire.training.profile_training import MOST_GENES
from genewire.training.recipe import Recipe

Citations = Callable[[Array], Array]
"""Counts the articles of each of some sorted gene IDs."""


class GeneLinks:
    """The genes that NCBI links to each article: directly, and through its sequence accessions."""

    def __init__(self, gene2pubmed: Sequence[Path], excluded: Collection[int] = ()) -> None:
        tables = [np.stack(read_gene2pubmed(path)[1:]).astype(np.int64) for path in gene2pubmed]
        gene_id, pmid = np.hstack([np.zeros((2, 0), np.int64), *tables])
        pairs = np.unique(pair_keys(pmid, gene_id)[~np.isin(pmid, list(excluded))])
        self._pmid, self._gene_id = (column.astype(np.int32) for column in unpair(pairs))
        self._by_accession: dict[str, set[int]] = defaultdict(set)

    def translate(self, gene2accession: Sequence[Path], citations: Iterable[Document]) -> None:
        if gene2accession:
            wanted = {accession for citation in citations for accession in _accessions(citation)}
            for path in gene2accession:
                for accession, genes in read_gene2accession(path, wanted).items():
                    self._by_accession[accession] |= genes

    def of(self, citation: Document) -> set[int]:
        genes = {gene for accession in _accessions(citation) for gene in self._by_accession.get(accession, ())}
        if isinstance(citation.pmid, int):
            first, last = (self._pmid.searchsorted(np.int32(citation.pmid), side) for side in ("left", "right"))
            genes.update(self._gene_id[first:last].tolist())
        return genes

    def citations(self, gene_ids: Array) -> Array:
        """How many articles, surveys apart, are linked to each gene."""
        articles = Groups(self._pmid)
        gene = positions(gene_ids, self._gene_id[articles.size()[articles.of_row] <= MOST_GENES])
        return np.bincount(gene[gene >= 0], minlength=len(gene_ids))


def _accessions(citation: Document) -> Iterator[str]:
    return (accession.partition(".")[0].upper() for accession in citation.accessions)


def build_lexicon(folder: Path, recipe: Recipe, links: GeneLinks, base: Model | None) -> None:
    """The given tables are laid over the base model's genes, accessions, orthologs and citation counts."""
    retired = {**(base.catalog.retired if base else {})}
    for path in recipe.history:
        retired |= read_history(path)
    retired = follow_successors(retired)
    genes = read_genes(recipe.genes, base=base.catalog if base else (), retired=retired)
    if proteins := (*recipe.proteins, *recipe.vocabularies.mesh):
        genes = with_mesh_names(genes, [record for path in proteins for record in read_mesh(path)])
    pairs = [
        *map(read_orthologs, recipe.orthologs),
        base.catalog.ortholog_pairs if base else np.zeros((0, 2), np.int32),
    ]
    accessions = chain(*map(read_accessions, recipe.gene2accession), base.catalog.accessions if base else ())
    citations = [links.citations, *([citations_in(base)] if base else [])]
    write_gene_parts(folder, genes, np.vstack(pairs), retired, citations, accessions)


def write_gene_parts(
    folder: Path,
    genes: Iterable[Gene],
    ortholog_pairs: Array,
    retired: Mapping[int, int],
    citations: Iterable[Citations],
    accessions: Iterable[tuple[str, int]],
) -> None:
    """The catalog and the lexicon. A gene has the highest of its counts in `citations`."""
    Catalog.write(folder / "catalog", genes, ortholog_pairs, retired, accessions)
    catalog = Catalog(folder / "catalog")
    cited = np.max([_with_predecessors(count, catalog) for count in citations], axis=0)
    save_arrays(folder / "lexicon", Lexicon.build(list(catalog), catalog.ortholog_pairs, cited))


def citations_in(model: Model) -> Citations:
    return lambda gene_ids: take(model.lexicon.citations, positions(model.lexicon.gene_id, gene_ids))


def _with_predecessors(count: Citations, catalog: Catalog) -> Array:
    """Each gene's articles, with those of the retired genes that it replaced."""
    gene_ids = np.union1d(catalog.gene_ids, np.array(list(catalog.retired), np.int32))
    heirs = catalog.gene_ids.searchsorted(catalog.current_ids(gene_ids))
    return np.bincount(heirs, count(gene_ids), len(catalog)).astype(np.int64)


def _words(path: Path) -> list[str]:
    with open_source(path) as source:
        words = [line.strip() for _, line in source.lines()]
    if not words:
        raise InputError(path, "is empty")
    return words


def _descriptors(path: Path) -> list[Descriptor]:
    """Supplementary concepts have no tree numbers, and so no category."""
    descriptors = [Descriptor(record.names, record.trees, record.tax_ids) for record in read_mesh(path) if record.trees]
    if not descriptors:
        raise InputError(path, "has only supplementary concepts, and none of MeSH's descriptors")
    return descriptors


def build_vocabulary(folder: Path, recipe: Recipe) -> None:
    words = _words(recipe.english) if recipe.english else []
    descriptors = _descriptors(recipe.mesh) if recipe.mesh else []
    headings = Headings.build(descriptor.names for descriptor in descriptors)
    save_arrays(folder / "vocabulary", {**Vocabulary.build(words, descriptors), **headings})
