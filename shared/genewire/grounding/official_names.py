"""IDs and official symbols, which the catalog answers alone, so that they do not wait for the compiler."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from genewire.documents.concepts import GENE
from genewire.grounding.groundings import Grounding, Status, described
from genewire.grounding.spelling import with_species
from genewire.lexicon.catalog import Catalog, prominence
from genewire.lexicon.gene import Gene
from genewire.lexicon.link_tables import REFSEQ, UNIPROT
from genewire.lexicon.species import FLY, HUMAN, MOUSE, RAT, species_rank
from genewire.lexicon.variants import micro_rna_symbol

_NCBI_ID = re.compile(
    r"(?:(?:ncbi ?gene|ncbi|gene ?id|entrez|gene) ?: ?|(?:ncbi gene|gene ?id|entrez) )?([0-9]+)", re.IGNORECASE
)
_LONGEST_NCBI_ID = 20
_LOCUS = re.compile(r"LOC([0-9]{3,10})")
_ENSEMBL = re.compile(r"(ENS[A-Z]*G[0-9]+)(?:\.[0-9]+)?(?:_PAR_Y)?", re.IGNORECASE)
_ENSEMBL_PRODUCT = re.compile(r"ENS[A-Z]*[TP][0-9]{11}(?:\.[0-9]+)?")
_SPACED_ID = re.compile(r"(HGNC|MGI|RGD|O?MIM)(?::? | ?#)([0-9]+)", re.IGNORECASE)
_ENSEMBL_AND_NAME = re.compile(rf"(?:(?P<before>.+?)[-_:| ]+)?{_ENSEMBL.pattern}(?:[-_:| ]+(?P<after>.+))?")
_ACCESSION = re.compile(rf"({REFSEQ.pattern}|{UNIPROT.pattern})(?:[.-][0-9]+)?")
_UNIPROT_HEADER = re.compile(r"(?:sp|tr)\|(\w+(?:-[0-9]+)?)\|\w+")
_DATABASE = re.compile(
    r"^(?:ensembl|zfin|flybase|fb|wormbase|wb|sgd|tair|araport|uniprot(?:kb)?|refseq):|^(hgnc|mgi):(?=\1)|^o(?=mim:)",
    re.IGNORECASE,
)
_R_DECORATION = re.compile(r"^X(?=[0-9]{7})|\.[0-9]$")
_MOST_LOCI = 4
_CACHED_ACCESSIONS = 50_000
_HGNC_MITOCHONDRIAL = re.compile(r"MT-(?:T[A-Z][12]?|ND[1-6]L?|CO[1-3]|ATP[68]|CYB|RNR[12])")
_ONLY_MITOCHONDRIAL = ("ND1", "ND2", "ND3", "ND4", "ND4L", "ND5", "ND6", "ATP6", "ATP8", "CYTB", "COX3")
_PLAIN_SYMBOL = re.compile(r"[A-Za-z][\w.-]*")


def is_mitochondrial(gene: Gene) -> bool:
    """NCBI's symbols for these human genes are not HGNC's: its COX2 is MT-CO2."""
    return gene.tax_id == HUMAN and gene.symbol[0] != "M" and any(map(_HGNC_MITOCHONDRIAL.fullmatch, gene.synonyms))


def lists_mitochondrial_genes(names: Collection[str]) -> bool:
    """Whether these are written with NCBI's symbols, so that COX2 among them is mitochondrial too."""
    return any(symbol in names for symbol in _ONLY_MITOCHONDRIAL)


def has_weak_symbol(gene: Gene) -> bool:
    """Whether its symbol gives way to what articles mean by it. A gene of unknown type is only a mapped trait."""
    return gene.type == "unknown" or is_mitochondrial(gene)


@lru_cache(_CACHED_ACCESSIONS)
def accession(catalog: Catalog, gene_id: int) -> str:
    """PubTator3's name for a gene: its symbol if that is human and leads back to it alone, and otherwise its ID."""
    gene = catalog.get(gene_id)
    if gene and gene.tax_id == HUMAN and _PLAIN_SYMBOL.fullmatch(gene.symbol):
        named = Officials(catalog, ()).by_symbol(gene.symbol, catalog.human_genes_named(gene.symbol))
        if named and named.status == "exact" and named.gene == gene:
            return f"{GENE.accession_prefix}{gene.symbol}"
    return f"{GENE.accession_prefix}{gene_id}"


class Officials:
    """Each method gives None for a name that it leaves to the others."""

    def __init__(self, catalog: Catalog, tax_ids: Collection[int], *, mitochondrial: bool = False) -> None:
        self._among_mitochondrial = mitochondrial
        self._catalog = catalog
        self._tax_ids = tax_ids
        self._first_species = min(tax_ids, key=species_rank, default=HUMAN)

    def answer(self, name: str) -> Grounding | None:
        if number := _NCBI_ID.fullmatch(name):
            return self._by_ncbi_id(name, number[1])
        if spaced := _SPACED_ID.fullmatch(name):
            return self._by_other_id(name, f"{spaced[1]}:{spaced[2]}")
        if " " in name:
            return self._by_form(name, ())
        listing = self._catalog.named(name)
        return self.by_symbol(name, listing) or self._by_other_id(name, name, listing) or self._by_form(name, listing)

    def _by_ncbi_id(self, name: str, digits: str) -> Grounding:
        gene_id = int(digits) if len(digits) <= _LONGEST_NCBI_ID else 0
        successor = self._catalog.successor(gene_id)
        gene = self._catalog.get(successor or gene_id)
        if successor:
            return self._identified(name, [gene] if gene else [], "a retired NCBI Gene ID", "inferred")
        return self._identified(name, [gene] if gene else [], "an NCBI Gene ID")

    def by_symbol(self, name: str, listing: Sequence[Gene]) -> Grounding | None:
        """Symbols of flies and fish are left to usage, as they include p53 and tau."""
        genes = self._wanted(listing)
        key = name.casefold()
        official = [gene for gene in genes if gene.symbol.casefold() == key]
        trusted = (self._first_species,) if name.islower() else (self._first_species, MOUSE, RAT)
        first = [gene for gene in genes if gene.tax_id == self._first_species]
        if own_case := [gene for gene in official if gene.symbol == name and gene.tax_id in trusted]:
            gene, why = own_case[0], "the official symbol"
            shared = sum(other.tax_id == gene.tax_id for other in own_case) > 1
            status: Status = "ambiguous" if shared else "exact"
        elif len(first) == 1 and first[0] in official and not any(_is_own_symbol(name, gene) for gene in official):
            gene, why = first[0], "the official symbol in another letter case"
            status = "exact" if len(official) == 1 else "inferred"
        elif _HGNC_MITOCHONDRIAL.fullmatch(name) and (approved := list(filter(is_mitochondrial, genes))):
            return Grounding(name, "exact", "HGNC's symbol", approved[0])
        else:
            return None
        if self._gives_way(gene, genes):
            return None
        rivals = dict.fromkeys(other for other in (*official, *genes) if other is not gene)
        return Grounding(name, status, why, gene, tuple(rivals))

    def _gives_way(self, gene: Gene, genes: Sequence[Gene]) -> bool:
        """Whether the symbol is weak, and a protein-coding gene of the same species has it as a synonym."""
        if len(genes) == 1 or not has_weak_symbol(gene) or (self._among_mitochondrial and is_mitochondrial(gene)):
            return False
        coding = (other for other in genes if other.tax_id == gene.tax_id and other.type == "protein-coding")
        return any(gene.symbol in other.synonyms for other in coding if other is not gene)

    def _by_other_id(self, name: str, written: str, listing: Sequence[Gene] = ()) -> Grounding | None:
        header = _UNIPROT_HEADER.fullmatch(written)
        bare = (header[1] if header else _DATABASE.sub("", written)).upper()
        ensembl, accession = _ENSEMBL.fullmatch(bare), _ACCESSION.fullmatch(bare)
        if versioned := ensembl or accession:
            bare = versioned[1]
        candidates = listing if bare == name.upper() else self._catalog.named(bare)
        genes = [gene for gene in candidates if _has_id(gene, bare)]
        if accession and not genes:
            genes = self._catalog.with_accession(bare)
        # B3GAT1 and P2RY12 have the form of UniProt accessions.
        if genes or ensembl or (accession and not listing and REFSEQ.fullmatch(bare)):
            kind = "an Ensembl ID" if ensembl else "a UniProt or RefSeq ID" if accession else "another database's ID"
            return self._identified(name, genes, kind)
        return None

    def _by_form(self, name: str, listing: Sequence[Gene]) -> Grounding | None:
        hyphenated = name.replace(".", "-")
        if stem := micro_rna_symbol(hyphenated):
            _, taxon = with_species(hyphenated) or (name, self._first_species)
            return self._by_micro_rna(name, stem) if taxon == self._first_species else None
        if listing:
            return None
        if _ENSEMBL_PRODUCT.fullmatch(name):
            return Grounding(name, "unresolved", "an Ensembl transcript or protein ID; only gene IDs are known")
        if locus := _LOCUS.fullmatch(name):
            genes = self._by_ncbi_id(name, locus[1])
            return Grounding(name, "inferred", "the symbol before it was named", genes.gene) if genes.gene else genes
        if _ENSEMBL.search(name) and (joined := _ENSEMBL_AND_NAME.fullmatch(name)):
            return self._by_joined_id(name, joined[2], joined["before"] or joined["after"] or "")
        # R writes HLA-DRA as HLA.DRA, a second TBCE as TBCE.1, and an X before a digit.
        for symbol in dict.fromkeys((hyphenated, _R_DECORATION.sub("", name).replace(".", "-"))):
            if symbol != name and (found := self.by_symbol(symbol, self._catalog.named(symbol))):
                return Grounding(name, "inferred", "the official symbol as R rewrites it", found.gene, found.rivals)
        return None

    def _by_joined_id(self, name: str, ensembl: str, symbol: str) -> Grounding | None:
        if len(symbol.split()) != 1 or _ENSEMBL.search(symbol):
            return None
        by_symbol = self.by_symbol(symbol, self._catalog.named(symbol))
        if not (genes := self._catalog.named(ensembl)):
            why = "the official symbol, beside an unknown Ensembl ID"
            return by_symbol and Grounding(name, "inferred", why, by_symbol.gene)
        if agreed := [gene for gene in genes if gene.symbol.casefold() == symbol.casefold()]:
            return self._identified(name, agreed, "an Ensembl ID with its symbol")
        if by_symbol and by_symbol.gene:
            return None if " " in name else self._identified(name, [*genes, by_symbol.gene], "an Ensembl ID")
        return self._identified(name, genes, "an Ensembl ID", "inferred")

    def _by_micro_rna(self, name: str, stem: str) -> Grounding | None:
        """One mature microRNA may come from several genes: miR-16 from MIR16-1 and MIR16-2."""
        joint = "-" if stem[-1].isdigit() else ""
        numbered = (f"{stem}{joint}{locus}" for locus in range(1, _MOST_LOCI + 1))
        for symbols in ([re.sub(r"(?<=\D)-", "", stem)], numbered):
            genes = [
                gene
                for symbol in symbols
                for gene in self._catalog.named(symbol)
                if gene.symbol.casefold() == symbol.casefold() and gene.tax_id == self._first_species
            ]
            if genes:
                return self._identified(name, genes, "a microRNA's name", "inferred")
        return None

    def _identified(self, name: str, genes: Sequence[Gene], kind: str, status: Status = "exact") -> Grounding:
        if not genes:
            return Grounding(name, "unresolved", f"{kind} that the model does not know")
        if not (wanted := self._wanted(genes)):
            why = f"{described(min(genes, key=prominence))}, which is not of the species asked for"
            return Grounding(name, "unresolved", why, rivals=tuple(genes))
        if len(wanted) > 1:
            return Grounding(name, "ambiguous", f"{kind}, which fits several genes", wanted[0], tuple(wanted[1:]))
        return Grounding(name, status, kind, wanted[0])

    def _wanted(self, genes: Sequence[Gene]) -> list[Gene]:
        return [gene for gene in genes if not self._tax_ids or gene.tax_id in self._tax_ids]


def _is_own_symbol(name: str, gene: Gene) -> bool:
    """Not for fish, frogs or yeasts, many of whose symbols are the human ones as people type them in haste."""
    return gene.symbol == name and gene.tax_id in (HUMAN, MOUSE, RAT, FLY)


def _has_id(gene: Gene, wanted: str) -> bool:
    xrefs = "|".join(gene.xrefs).upper()
    return wanted in xrefs and any(wanted in (xref, xref.partition(":")[2]) for xref in xrefs.split("|"))
