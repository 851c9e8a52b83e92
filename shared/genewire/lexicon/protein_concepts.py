"""MeSH's concepts for one species' protein or RNA, such as "Il6 protein, mouse": which gene each is, and its names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from genewire.documents.document import Document
from genewire.lexicon.gene import Gene
from genewire.lexicon.headings import heading_key
from genewire.lexicon.mesh_tables import MeshRecord
from genewire.lexicon.species import BY_NAME, HUMAN, PRESUMED_NAMES_OF, VIRUSES

_TAXA = {heading_key(name): number for name, number in BY_NAME.items()}
_IN_HUMANS = (HUMAN, *VIRUSES)
_KIND_OF_PRODUCT = re.compile(r" (?:protein|microRNA|long non-?coding RNA|non-?coding RNA|lncRNA|RNA)$")
_INCOMPLETE = re.compile(
    r".|.*[ -](?:binding|finger|related|associated|interacting|containing|like|membrane|disease|syndrome|\w+al)"
)
"""Names that need their last word, as "S protein" and "retinol-binding protein" do."""
_MICRO_RNA = re.compile(r"^mirn(?=\d|let)", re.IGNORECASE)
_CUT_FROM_A_POLYPROTEIN = re.compile(r"\bnsp\d+\b|protease", re.IGNORECASE)
_NONSTRUCTURAL = re.compile(r"nsp(\d\d?)", re.IGNORECASE)
_CHEMICALS = "D"
"""The branch of MeSH that holds proteins. A name in another is a disease's, an organ's or an organism's."""
_SHORTEST_NEW_SYMBOL = 5
"""A shorter word without a digit is more often an abbreviation of something else."""


class Product(NamedTuple):
    name: str
    tax_id: int


@lru_cache(maxsize=10_000)
def _taxon_named(name: str) -> int | None:
    return _TAXA.get(heading_key(name))


@lru_cache(maxsize=50_000)
def product_named(term: str) -> Product | None:
    """Il6 and the mouse for "Il6 protein, mouse"; None for a term that does not end in a well-known species."""
    name, _, species = term.rpartition(", ")
    if not name or not (tax_id := _taxon_named(species)):
        return None
    bare = _MICRO_RNA.sub("MIR", _KIND_OF_PRODUCT.sub("", name))
    return Product(name if _INCOMPLETE.fullmatch(bare) else bare, tax_id)


def is_on_humans_alone(document: Document) -> bool:
    """By its headings. NLM has given many such records a homolog's concept in bulk, as "Ret protein, Drosophila"."""
    return "Humans" in document.mesh and "Animals" not in document.mesh


def products_of(document: Document) -> list[Product]:
    """Those among its substances, but for any whose species its headings rule out."""
    products = list(filter(None, map(product_named, document.substances)))
    if not products or not is_on_humans_alone(document):
        return products
    return [
        product
        for product in products
        if product.tax_id in _IN_HUMANS or product.tax_id in map(_taxon_named, document.mesh)
    ]


class _Names:
    """Which genes go by each name, species by species."""

    def __init__(self, genes: Iterable[Gene], records: Iterable[MeshRecord]) -> None:
        unrelated = (record for record in records if not all(tree.startswith(_CHEMICALS) for tree in record.trees))
        self.of_other_things = {heading_key(name) for record in unrelated for name in record.names}
        self.official: dict[Product, set[int]] = defaultdict(set)
        self.other: dict[Product, set[int]] = defaultdict(set)
        self.polyproteins: dict[int, int] = {}
        for gene in genes:
            for name in (gene.symbol, gene.name, *([f"{gene.symbol} protein"] if len(gene.symbol) == 1 else [])):
                self.official[Product(heading_key(name), gene.tax_id)].add(gene.gene_id)
            for name in (*gene.synonyms, *gene.designations):
                self.other[Product(heading_key(name), gene.tax_id)].add(gene.gene_id)
            if gene.tax_id in VIRUSES and "polyprotein" in gene.name:
                self.polyproteins[gene.tax_id] = gene.gene_id

    def gene_of(self, names: Sequence[str], tax_id: int) -> int | None:
        """The one gene that has the heading as its official name; or else any of the terms; or else as another name."""
        keys = [Product(heading_key(name), tax_id) for name in names]
        for table, some in ((self.official, keys[:1]), (self.official, keys), (self.other, keys)):
            if genes := {gene for key in some for gene in table.get(key, ())}:
                return genes.pop() if len(genes) == 1 else None
        return self.polyproteins.get(tax_id) if any(map(_CUT_FROM_A_POLYPROTEIN.search, names)) else None

    def is_worth_adding(self, name: str, tax_id: int) -> bool:
        """The well-curated species gain only names that none of them has, so MeSH makes no name of theirs ambiguous."""
        key, is_curated = heading_key(name), tax_id in PRESUMED_NAMES_OF
        if key in self.of_other_things and tax_id not in VIRUSES:
            return False
        if is_curated and key.isalpha() and (len(key) < _SHORTEST_NEW_SYMBOL or name == key):
            return False
        keys = [Product(key, taxon) for taxon in (PRESUMED_NAMES_OF if is_curated else (tax_id,))]
        is_taken = any(key in self.official or key in self.other for key in keys)
        return ", " not in name and (not is_taken or name[1:] == " protein")


def _concepts(records: Iterable[MeshRecord]) -> Iterator[tuple[list[str], int]]:
    """Each concept's names, the heading's first, and its species. A fusion of two genes is neither."""
    for record in records:
        if not record.trees and (product := product_named(record.names[0])) and "fusion" not in product.name:
            terms = filter(None, map(product_named, record.names))
            yield [term.name for term in terms if term.tax_id == product.tax_id], product.tax_id


def _nonstructural_proteins(names: Iterable[str]) -> list[str]:
    """They are numbered along the polyprotein, and MeSH has concepts for only some."""
    last = max((int(found[1]) for found in map(_NONSTRUCTURAL.fullmatch, names) if found), default=0)
    return [f"{stem}{number}" for number in range(1, last + 1) for stem in ("nsp", "nonstructural protein ")]


def with_mesh_names(genes: Sequence[Gene], records: Sequence[MeshRecord]) -> list[Gene]:
    """The genes, with the names that MeSH gives their products."""
    known, added = _Names(genes, records), defaultdict[int, list[str]](list)
    for names, tax_id in _concepts(records):
        if gene_id := known.gene_of(names, tax_id):
            added[gene_id] += [name for name in names if known.is_worth_adding(name, tax_id)]
    for gene_id in known.polyproteins.values():
        added[gene_id] += _nonstructural_proteins(added[gene_id])
    return [_with_names(gene, added[gene.gene_id]) if added.get(gene.gene_id) else gene for gene in genes]


def _with_names(gene: Gene, names: Sequence[str]) -> Gene:
    """A phrase around one of the gene's symbols, such as "lncRNA ZEB1-AS1", would hide that symbol from the tagger."""
    synonyms = tuple(name for name in names if " " not in name)
    symbols = {heading_key(name) for name in (gene.symbol, *gene.synonyms, *synonyms) if name[1:] != name[1:].lower()}
    symbols |= {heading_key(gene.symbol)} if len(gene.symbol) > 1 else set()
    phrases = tuple(name for name in names if " " in name and symbols.isdisjoint(map(heading_key, name.split())))
    return gene.merged(Gene(0, 0, "", synonyms=synonyms, designations=phrases))
