"""The lexicon: every gene's names under their keys, with what helps to choose between genes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cached_property

import numpy as np

from genewire.lexicon.descriptions import Descriptions
from genewire.lexicon.fuzzy import FuzzyIndex
from genewire.lexicon.gene import Gene
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.species import HUMAN, MOUSE, RAT
from genewire.numeric.hashing import BASE
from genewire.numeric.kernels import in_place
from genewire.numeric.ragged import Array, Flags, Groups, Integers, Rows, members, offsets_of, positions


class Kind(IntEnum):
    """What a name is to its gene."""

    DESIGNATION = 1
    SYNONYM = 2
    FULL_NAME = 3
    SYMBOL = 4


# Names made by databases, which authors do not use.
_PLACEHOLDER = re.compile(
    r"uncharacteri[sz]ed|hypothetical|gene product from|RIKEN cDNA|predicted gene|Dmel\\|-P[A-Z]$|^EG:"
)
_OWN_NAME = 4
"""How much more a gene's citations count under a name of its own than under one that an ortholog lends it."""
_CASE_MARKS = 251
_FIRST_NUMBERS = np.array(list(b"123"), np.uint64)[:, None]
_QUALIFIER = re.compile(r" \([^()]*\)$")


def case_mark(cased: Array) -> Array:
    """Enough of a cased key to tell whether two spellings of one key have the same letter case."""
    return (cased % _CASE_MARKS).astype(np.uint8)


def _names(gene: Gene) -> Iterator[tuple[str, Kind]]:
    yield gene.symbol, Kind.SYMBOL
    yield from ((name, Kind.SYNONYM) for name in gene.synonyms if not _PLACEHOLDER.search(name))
    for name, kind in ((gene.name, Kind.FULL_NAME), *((name, Kind.DESIGNATION) for name in gene.designations)):
        if name and not _PLACEHOLDER.search(name):
            yield name, kind
            if _QUALIFIER.search(name):
                yield _QUALIFIER.sub("", name), Kind.DESIGNATION


def _leads(genes: Sequence[Gene], gene_ids: Array, orthologs: Array, citations: Array) -> Array:
    """Each gene's human ortholog (of the same symbol, or else the most cited), or the gene itself."""
    lead = np.arange(len(genes))
    human = np.array([gene.tax_id == HUMAN for gene in genes], bool)
    pairs = positions(gene_ids, np.vstack((orthologs, orthologs[:, ::-1])).ravel()).reshape(-1, 2)
    pairs = pairs[(pairs >= 0).all(axis=1)]
    pairs = pairs[human[pairs[:, 1]] & ~human[pairs[:, 0]]]
    best = pairs[Groups(pairs[:, 0]).argmax(citations[pairs[:, 1]])]
    lead[best[:, 0]] = best[:, 1]
    by_symbol = {gene.symbol.upper(): at for at, gene in enumerate(genes) if gene.tax_id == HUMAN}
    for at, gene in enumerate(genes):
        if gene.tax_id in (MOUSE, RAT) or lead[at] != at or gene.symbol[-1:].isdigit():
            lead[at] = by_symbol.get(gene.symbol.upper(), lead[at])
    return lead


@in_place
def _most_cited(rows: Array, offsets: Array, entry_gene: Array, lead: Array, citations: Array, best: Array) -> None:
    for at in range(len(rows)):
        best[at] = most = -1
        for entry in range(offsets[max(rows[at], 0)], offsets[rows[at] + 1]):
            gene = entry_gene[entry]
            cited = citations[lead[gene]] * (1 if lead[gene] != gene else _OWN_NAME)
            if cited > most:
                best[at], most = lead[gene], cited


@in_place
def _same_case(rows: Array, marks: Array, offsets: Array, entry_case: Array, same: Array) -> None:
    for at in range(len(rows)):
        if rows[at] >= 0:
            for entry in range(offsets[rows[at]], offsets[rows[at] + 1]):
                same[at] |= entry_case[entry] == marks[at]


class Lexicon:
    """A gene is known here by its position in `gene_id`. An entry is one gene under one key."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.names = NameTable(arrays, "names")
        self.fuzzy = FuzzyIndex(arrays)
        self.descriptions = Descriptions(arrays)
        self.gene_id: Integers = arrays["gene_id"]
        self.tax_id: Integers = arrays["tax_id"]
        self.coding: Integers = arrays["coding"]
        """1 for a protein-coding gene, -1 for a pseudogene, else 0."""
        self.citations: Integers = arrays["citations"]
        self.lead: Rows = arrays["lead"]
        """The gene that stands for a gene and its orthologs."""
        self.species = arrays["species"]
        self.has_human_genes = HUMAN in self.species
        self.entry_gene = arrays["entry_gene"]
        self.entry_kind = arrays["entry_kind"]
        self.entry_case = arrays["entry_case"]
        self._entry_offsets = arrays["entry_offsets"]
        self._led_offsets = arrays["led_offsets"]
        self._led = arrays["led"]

    @staticmethod
    def build(genes: Sequence[Gene], orthologs: Array, citations: Array) -> dict[str, Array]:
        """`genes` are in order of ID, `orthologs` are pairs of IDs, and `citations` counts each gene's articles."""
        gene_ids = np.array([gene.gene_id for gene in genes], np.int32)
        tax_ids = np.array([gene.tax_id for gene in genes], np.int32)
        coding = np.array([{"protein-coding": 1, "pseudo": -1}.get(gene.type, 0) for gene in genes], np.int8)
        lead = _leads(genes, gene_ids, orthologs, citations)
        listed = [(at, name, kind) for at, gene in enumerate(genes) for name, kind in _names(gene)]
        texts = [name for _, name, _ in listed]
        gene, kind = np.array([(at, kind) for at, _, kind in listed], np.int32).reshape(-1, 2).T
        keys, fame = name_keys(texts), citations[lead][gene]
        arrays = NameTable.build("names", keys, kind=kind.astype(np.uint8), fame=np.log2(1 + fame).astype(np.uint8))
        row, case = NameTable(arrays, "names").find(keys.key), case_mark(keys.cased)
        entries = Groups((row * len(genes) + gene) * _CASE_MARKS + case).argmax(kind)
        entries = entries[row[entries] >= 0]
        well_known = (coding[gene] > 0) | ((coding[gene] == 0) & (fame > 2))
        long = (keys.words > 1) & np.isin(kind, (Kind.DESIGNATION, Kind.FULL_NAME)) & (row >= 0) & well_known
        long = long.nonzero()[0][Groups(row[long]).first]
        led = lead.argsort(kind="stable")
        return {
            **arrays,
            **FuzzyIndex.build([texts[at] for at in long], row[long]),
            **Descriptions.build(genes, (lead == np.arange(len(genes))) & ((coding > 0) | (citations > 0))),
            "gene_id": gene_ids,
            "tax_id": tax_ids,
            "coding": coding,
            "citations": citations.astype(np.int32),
            "lead": lead.astype(np.int32),
            "species": np.unique(tax_ids),
            "entry_gene": gene[entries],
            "entry_kind": kind[entries].astype(np.uint8),
            "entry_case": case[entries],
            "entry_offsets": offsets_of(row[entries], len(arrays["names.hashes"])).astype(np.int32),
            "led_offsets": offsets_of(lead[led], len(genes)).astype(np.int32),
            "led": led.astype(np.int32),
        }

    @cached_property
    def _species_columns(self) -> Array:
        return self.species.searchsorted(self.tax_id).astype(np.min_scalar_type(len(self.species)))

    def species_column(self, genes: Array) -> Array:
        """Each gene's position in `species`."""
        return self._species_columns.take(genes).astype(np.int64)

    def entries(self, rows: Array) -> tuple[Array, Array]:
        """The entries under some rows of `names`: a position in `rows`, and an entry."""
        return members(self._entry_offsets, rows)

    def entry_counts(self, rows: Array) -> Array:
        counts: Array = self._entry_offsets[rows + 1] - self._entry_offsets[rows]
        return counts

    def most_cited(self, rows: Array) -> Array:
        """Of the leads of the genes under each row of `names`; -1 for no row."""
        best = np.empty(len(rows), np.int64)
        _most_cited(rows, self._entry_offsets, self.entry_gene, self.lead, self.citations, best)
        return best

    def led_by(self, leads: Array) -> tuple[Array, Array]:
        """Each lead itself and its orthologs: a position in `leads`, and a gene."""
        source, at = members(self._led_offsets, leads)
        return source, self._led[at].astype(np.int64)

    def same_case(self, rows: Array, cased: Array) -> Array:
        """Whether some gene lists each name in just this letter case."""
        same = np.zeros(len(rows), bool)
        _same_case(rows, case_mark(cased), self._entry_offsets, self.entry_case, same)
        return same

    def numbered_members(self, keys: Array) -> Array:
        """How many of the names with 1, 2 or 3 added are listed: a family's stem has several."""
        numbered = keys * BASE + _FIRST_NUMBERS
        return np.asarray((self.names.find(numbered.ravel()) >= 0).reshape(numbered.shape).sum(axis=0))

    def kind(self, rows: Array) -> Array:
        return self.names.at("kind", rows)

    def is_symbol(self, rows: Array) -> Flags:
        return np.asarray(self.kind(rows) == Kind.SYMBOL.value)

    def fame(self, rows: Array) -> Array:
        """The base-2 logarithm of the citations of the best-known gene of each name."""
        return self.names.at("fame", rows)
