"""Reads NCBI's gene_info, HGNC's and OMIM's tables and a user's own names into one list of genes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path

from genewire.documents.records import single_spaced
from genewire.errors import GenewireError, InputError
from genewire.formats.cells import is_date, without_point
from genewire.formats.delimited import Layout, Table, numeric_id, open_table
from genewire.lexicon import species as taxonomy
from genewire.lexicon.gene import Gene

GENE_INFO = Layout(
    "NCBI's gene_info",
    "taxid geneid symbol locustag? synonyms dbxrefs? description? typeofgene symbolfromnomenclatureauthority? "
    "fullnamefromnomenclatureauthority? otherdesignations?",
    (16, (0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 13)),
)
HGNC = Layout(
    "an HGNC table with NCBI Gene IDs",
    "hgncid approvedsymbol|symbol approvedname|name? status? locustype? entrezid|ncbigeneid? ncbigeneidsuppliedbyncbi? "
    "aliassymbols|aliassymbol? previoussymbols|prevsymbol? aliasnames|aliasname? previousname|prevname? "
    "ensemblgeneid|ensemblidsuppliedbyensembl? omimid|omimidsuppliedbyomim? "
    "uniprotids|uniprotidsuppliedbyuniprot? refseqaccession|refseqids|refseqsuppliedbyncbi?",
)
MIM2GENE = Layout("mim2gene", "mimnumber geneid|entrezgeneidncbi")
GENEMAP = Layout("OMIM's genemap2", "entrezgeneid genesymbols|genelocusandotherrelatedsymbols genename mimnumber")
MIM_TITLES = Layout("OMIM's mimTitles", "prefix mimnumber preferredtitlesymbol alternativetitlessymbols")
_NAMES = "name|names|synonym|synonyms|alias|aliases"
OWN_NAMES = Layout(
    "your own table with the columns gene and name",
    f"gene|geneid|ncbigeneid|entrezid|entrezgeneid|id|symbol|genesymbol {_NAMES} symbol|genesymbol? "
    "species|taxid|organism?",
)

# NCBI's human and mouse files also hold the mitochondrial genes of Neanderthals, Denisovans and wild mice.
_SUBSPECIES = {"63221", "741158", "10091", "10092", "39442", "57486"}


def read_genes(
    paths: Iterable[Path], base: Iterable[Gene] = (), retired: Mapping[int, int] | None = None
) -> list[Gene]:
    """The genes of the tables, in any order, and of `base`, sorted by gene ID.

    A gene keeps every name that any of them gives it, and takes its symbol from the last gene_info that has it.
    A retired gene is left out, and its names go to its successor.
    """
    genes = _Genes({gene.gene_id: gene for gene in base})
    readers: dict[Layout, Callable[[Table], None]] = {
        GENE_INFO: genes.add_gene_info,
        HGNC: genes.add_hgnc,
        GENEMAP: genes.add_genemap,
        MIM2GENE: genes.add_mim2gene,
        MIM_TITLES: genes.add_mim_titles,
        OWN_NAMES: genes.add_own_names,
    }
    layouts = []
    for path in paths:
        with open_table(path, *readers) as table:
            if next(iter(table), None) is None:
                raise InputError(path, "the table has a header but no rows")
            layouts.append((path, table.layout))
    for layout, read in readers.items():
        if layout is OWN_NAMES:
            genes.retire(retired or {})
        for path in (path for path, found in layouts if found is layout):
            with open_table(path, layout) as table:
                read(table)
    return [genes.by_id[gene_id] for gene_id in sorted(genes.by_id)]


class _Genes:
    def __init__(self, by_id: dict[int, Gene]) -> None:
        self.by_id = by_id
        self.by_mim: dict[str, int] = {}
        self.retired: Mapping[int, int] = {}

    def add(self, gene: Gene) -> None:
        known = self.by_id.get(gene.gene_id) or Gene(gene.gene_id, gene.tax_id, gene.symbol)
        self.by_id[gene.gene_id] = known.merged(gene)

    def add_names(self, gene_id: int, synonyms: Iterable[str], designations: Iterable[str]) -> None:
        if gene_id in self.by_id:
            self.add(Gene(gene_id, 0, "", synonyms=tuple(synonyms), designations=tuple(designations)))

    def retire(self, retired: Mapping[int, int]) -> None:
        self.retired = retired
        for gene_id in sorted(self.by_id.keys() & retired.keys()):
            gene = self.by_id.pop(gene_id)
            self.add_names(retired[gene_id], (gene.symbol, *gene.synonyms), (gene.name, *gene.designations))

    def add_gene_info(self, table: Table) -> None:
        by_taxon: dict[int, list[Gene]] = {}
        for tax_id, gene_id, symbol, locus, synonyms, xrefs, name, kind, official, full_name, designations in table:
            if symbol == "NEWENTRY" or kind == "biological-region" or tax_id in _SUBSPECIES:
                continue
            if not (symbol and kind):
                raise ValueError("the row has no symbol or no type_of_gene; is the file cut off?")
            gene = Gene(
                numeric_id(gene_id),
                taxonomy.reference_taxon(numeric_id(tax_id)),
                _undated(symbol),
                single_spaced(name),
                kind,
            )
            # Yeast and plant papers name genes by locus tag; NCBI's own tags (Dmel_CG2995) are never written.
            tags = () if "_" in locus else (locus,)
            short, long = (*_items(synonyms), official, *tags), (full_name, *_items(designations))
            gene = gene.merged(Gene(0, 0, "", "", "", short, long, _xrefs(xrefs)))
            by_taxon.setdefault(numeric_id(tax_id), []).append(gene)
        for gene in _without_second_genomes(by_taxon):
            known = self.by_id.get(gene.gene_id)
            self.by_id[gene.gene_id] = gene.merged(known) if known else gene

    def add_hgnc(self, table: Table) -> None:
        linked = False
        for hgnc_id, symbol, name, status, locus, curated, supplied, *names, ensembl, omim, uniprot, refseq in table:
            if not (symbol and (curated or supplied)) or "withdrawn" in status.lower():
                continue
            linked = True
            aliases, previous, alias_names, previous_names = names
            xrefs = (
                f"HGNC:{hgnc_id.upper().removeprefix('HGNC:')}",
                *(f"Ensembl:{item}" for item in _items(ensembl, "[|,]")),
                *(f"MIM:{without_point(item)}" for item in _items(omim, "[|,]")),
                *(f"UniProt:{item}" for item in _items(uniprot, "[|,]")),
                *(f"RefSeq:{item}" for item in _items(refseq, "[|,]")),
            )
            short = _items(f"{aliases}|{previous}", r"\||, ")
            long = tuple(item.strip('"') for item in _items(f"{alias_names}|{previous_names}", r'\||", "'))
            gene_id = numeric_id(curated or supplied)
            self.add(
                Gene(
                    gene_id,
                    taxonomy.HUMAN,
                    _undated(symbol),
                    single_spaced(name),
                    _type_of_gene(locus),
                    short,
                    long,
                    xrefs,
                )
            )
        if not linked:
            raise ValueError("no row has an NCBI Gene ID; download the table again with that column")

    def add_genemap(self, table: Table) -> None:
        for gene_id, symbols, name, mim in table:
            if gene_id and (short := _items(symbols, ",")):
                self.by_mim[mim] = numeric_id(gene_id)
                self.add(Gene(numeric_id(gene_id), taxonomy.HUMAN, short[0], "", "", short, (name,), (f"MIM:{mim}",)))

    def add_mim2gene(self, table: Table) -> None:
        self.by_mim.update((mim, numeric_id(gene_id)) for mim, gene_id in table if gene_id)

    def add_mim_titles(self, table: Table) -> None:
        by_mim = {xref[4:]: gene.gene_id for gene in self.by_id.values() for xref in gene.xrefs if xref[:4] == "MIM:"}
        by_mim.update(self.by_mim)
        if not by_mim:
            raise ValueError("MIM numbers lead to genes through human gene_info, genemap2 or mim2gene; give one too")
        for prefix, mim, preferred, alternatives in table:
            # The other prefixes mark phenotypes and moved entries, whose titles are not gene names.
            if prefix.lower() in ("asterisk", "plus", "*", "+") and mim in by_mim:
                for title in _items(f"{preferred};;{alternatives}", ";;"):
                    name, *symbols = _items(title.replace(", FORMERLY", ""), ";") or ("",)
                    self.add_names(by_mim[mim], symbols, [name])

    def add_own_names(self, table: Table) -> None:
        by_symbol: dict[str, list[Gene]] = {}
        for gene in self.by_id.values():
            by_symbol.setdefault(gene.symbol.casefold(), []).append(gene)
        names_of: dict[int, list[str]] = {}
        for key, cell, symbol, species in table:
            if not (key := _undated(key or symbol)):
                raise ValueError("the row has a name but no gene")
            if not without_point(key).isdecimal():
                gene_id = _by_symbol(key, by_symbol.get(key.casefold(), []), _tax_id(species))
            elif (gene_id := self.retired.get(numeric_id(key)) or numeric_id(key)) not in self.by_id:
                if not (symbol and species):
                    raise ValueError(f"gene {key} is not in the gene tables; to add it, give its symbol and species")
                self.add(Gene(gene_id, _tax_id(species), _undated(symbol)))
            names_of.setdefault(gene_id, []).extend(map(_undated, _items(cell)))
        for gene_id, names in names_of.items():
            self.add_names(
                gene_id, (name for name in names if " " not in name), (name for name in names if " " in name)
            )


def _without_second_genomes(by_taxon: Mapping[int, list[Gene]]) -> Iterator[Gene]:
    """Of a species that is filed under two taxa, the genes of the one that has more.

    The other holds an organelle's genes over again, from another strain: yeast has ATP6 in 559292 and atp6 in 4932.
    """
    smallest_first = sorted(by_taxon, key=lambda taxon: len(by_taxon[taxon]))
    fullest = {taxonomy.reference_taxon(taxon): by_taxon[taxon] for taxon in smallest_first}
    return chain.from_iterable(fullest.values())


def _by_symbol(symbol: str, genes: list[Gene], tax_id: int) -> int:
    genes = [gene for gene in genes if tax_id in (0, gene.tax_id)]
    genes = [gene for gene in genes if gene.symbol == symbol] or genes
    if not genes:
        raise ValueError(f"no gene has the symbol {symbol!r}; give its official symbol or NCBI Gene ID")
    if len(genes) > 1:
        choices = ", ".join(f"{gene.gene_id} (taxon {gene.tax_id})" for gene in genes)
        raise ValueError(f"{symbol} could be gene {choices}; give its NCBI Gene ID or add a species column")
    return genes[0].gene_id


def _tax_id(species: str) -> int:
    if not species or without_point(species).isdecimal():
        return numeric_id(species or "0")
    try:
        return taxonomy.tax_id(species)
    except GenewireError as error:
        raise ValueError(str(error)) from error


def _items(cell: str, separator: str = r"\|") -> tuple[str, ...]:
    return tuple(name for item in re.split(separator, cell) if (name := single_spaced(item)))


def _undated(symbol: str) -> str:
    if is_date(symbol):
        raise ValueError(f"{symbol!r} looks like a symbol that a spreadsheet turned into a date; type it as text")
    return symbol


def _xrefs(cell: str) -> tuple[str, ...]:
    """NCBI doubles some prefixes (HGNC:HGNC:5), and AllianceGenome repeats the other databases' IDs."""
    return tuple(re.sub(r"^(\w+:)\1", r"\1", xref) for xref in _items(cell) if not xref.startswith("AllianceGenome:"))


def _type_of_gene(locus_type: str) -> str:
    if locus_type == "gene with protein product":
        return "protein-coding"
    return "pseudo" if "pseudogene" in locus_type else "ncRNA" if locus_type.startswith("RNA") else "other"
