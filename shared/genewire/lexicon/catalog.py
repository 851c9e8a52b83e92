"""A model's genes, looked up by ID or by a name just as it is listed. Memory-mapped, so opening it reads nothing."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from genewire.lexicon.gene import Gene
from genewire.lexicon.species import HUMAN, species_rank
from genewire.numeric.arrays import Strings, load_arrays, save_arrays

_CACHED_TERMS = 50_000
_CACHED_GENES = 20_000

# A gene's record is a line of tab-separated fields, with _ITEM between the items of a list.
_ITEM = "\x1f"
_TERM = re.compile(rb"[^\t\n\x1f]+")
_SEPARATORS = str.maketrans("\t\n\x1f", "   ")


class Catalog:
    def __init__(self, folder: Path) -> None:
        arrays = load_arrays(folder)
        self.gene_ids: NDArray[np.int32] = arrays["gene_ids"]
        self.tax_ids: NDArray[np.int32] = arrays["tax_ids"]
        self.ortholog_pairs: NDArray[np.int32] = arrays["orthologs"].T
        """Shape (n, 2): each pair once, the lower gene ID first."""
        self._retired, self._successors = arrays["retired"]
        self._records = Strings.from_arrays(arrays, "records")
        self._text = self._records.blob.data
        self._offsets = self._records.offsets.data
        self._terms = arrays["terms"]
        """Where each searchable term starts in the records, in the order of the case-folded terms and of species."""
        # Every binary search starts with the same few thousand terms.
        self._folded_term = lru_cache(_CACHED_TERMS)(partial(_folded_term, self._text))
        self.at = lru_cache(_CACHED_GENES)(partial(_gene_at, self._text, self._offsets, self.gene_ids, self.tax_ids))
        """The gene at a position in `gene_ids`, by which the lexicon knows it too."""
        self._accessions = arrays.get("accessions", np.zeros(0, "S1"))  # models before 0.3.0 have none
        self._accession_genes = arrays.get("accession_genes", np.zeros(0, np.int32))

    @staticmethod
    def write(
        folder: Path,
        genes: Iterable[Gene],
        orthologs: ArrayLike = (),
        retired: Mapping[int, int] | None = None,
        accessions: Iterable[tuple[str, int]] = (),
    ) -> None:
        """`retired` gives each retired ID's successor, or 0. Whatever leads outside `genes` is left out."""
        genes = sorted(genes, key=lambda gene: gene.gene_id)
        gene_ids = np.array([gene.gene_id for gene in genes], np.int32)
        known = set(gene_ids.tolist())
        successors = {old: new for old, new in sorted((retired or {}).items()) if new in known and old not in known}
        ends = [successors.get(gene_id, gene_id) for gene_id in np.ravel(orthologs).tolist()]
        pairs = np.sort(np.array(ends, np.int32).reshape(-1, 2), axis=1)
        pairs = np.unique(pairs[np.isin(pairs, gene_ids).all(axis=1) & (pairs[:, 0] != pairs[:, 1])], axis=0)
        current = ((accession, successors.get(gene_id, gene_id)) for accession, gene_id in accessions)
        sequences = sorted({(accession, gene_id) for accession, gene_id in current if gene_id in known})
        records = Strings.of(map(_record, genes))
        terms = sorted(_terms(records, [species_rank(gene.tax_id) for gene in genes]))
        save_arrays(
            folder,
            {
                "gene_ids": gene_ids,
                "tax_ids": np.array([gene.tax_id for gene in genes], np.int32),
                "orthologs": pairs.T,
                "retired": np.array([list(successors), list(successors.values())], np.int32),
                "terms": np.array([start for *_, start in terms], np.uint32),
                "accessions": np.array([accession for accession, _ in sequences], np.bytes_),
                "accession_genes": np.array([gene_id for _, gene_id in sequences], np.int32),
                **records.to_arrays("records"),
            },
        )

    def __len__(self) -> int:
        return len(self.gene_ids)

    def __iter__(self) -> Iterator[Gene]:
        return map(_gene, self.gene_ids.tolist(), self.tax_ids.tolist(), self._records)

    @property
    def retired(self) -> dict[int, int]:
        """The successor of each retired ID that has one."""
        return dict(zip(self._retired.tolist(), self._successors.tolist(), strict=True))

    @property
    def accessions(self) -> Iterator[tuple[str, int]]:
        """Each UniProt and RefSeq accession with its gene ID."""
        return zip(map(bytes.decode, self._accessions.tolist()), self._accession_genes.tolist(), strict=True)

    def get(self, gene_id: int) -> Gene | None:
        position = _position(self.gene_ids, gene_id)
        return None if position is None else self.at(position)

    def position(self, gene_id: int) -> int | None:
        return _position(self.gene_ids, gene_id)

    def successor(self, gene_id: int) -> int | None:
        """The gene that replaced a retired one; None for any other ID."""
        position = _position(self._retired, gene_id)
        return None if position is None else int(self._successors[position])

    def current_ids(self, gene_ids: NDArray[np.int32]) -> NDArray[np.int32]:
        """These IDs, with each retired one replaced by its successor."""
        current, retired = np.array(gene_ids), np.isin(gene_ids, self._retired)
        current[retired] = self._successors[self._retired.searchsorted(current[retired])]
        return current

    def take_back(self, later: "Catalog") -> None:
        """Read the new IDs that a later catalog gave to these genes as if they were the retired ones."""
        renamed = np.isin(later._retired, self.gene_ids) & ~np.isin(later._successors, self.gene_ids)
        retired = np.concatenate((self._retired, later._successors[renamed]))
        successors = np.concatenate((self._successors, later._retired[renamed]))
        retired, first = np.unique(retired, return_index=True)
        self._retired, self._successors = retired, successors[first]

    def symbols(self, gene_ids: ArrayLike) -> list[str]:
        """A retired gene has its successor's symbol, and an unknown one an empty symbol."""
        wanted = np.asarray(gene_ids, np.int64).tolist()
        found = {gene_id: self._current_position(gene_id) for gene_id in set(wanted)}
        symbols = {gene_id: "" if at is None else _term(self._text, self._offsets[at]) for gene_id, at in found.items()}
        return [symbols[gene_id] for gene_id in wanted]

    def _current_position(self, gene_id: int) -> int | None:
        position = self.position(gene_id)
        return self.position(successor) if position is None and (successor := self.successor(gene_id)) else position

    def named(self, term: str) -> list[Gene]:
        """The genes with just this symbol, synonym, full name or other database's ID, in any letter case."""
        return sorted(map(self.at, set(self._owners(term))), key=prominence)

    def human_genes_named(self, term: str) -> list[Gene]:
        human = takewhile(lambda position: self.tax_ids.item(position) == HUMAN, self._owners(term))
        return sorted(map(self.at, set(human)), key=prominence)

    def _owners(self, term: str) -> Iterator[int]:
        """The positions of the genes with this term, in the order of `species_rank`."""
        key, terms = term.casefold(), self._terms.data
        for at in range(bisect_left(terms, key, key=self._folded_term), len(terms)):
            if self._folded_term(terms[at]) != key:
                break
            yield bisect_right(self._offsets, terms[at]) - 1

    def with_accession(self, accession: str) -> list[Gene]:
        """The accession is in capitals and has no version."""
        if len(wanted := accession.encode()) > self._accessions.itemsize:
            return []
        key = np.array(wanted, self._accessions.dtype)
        first, last = self._accessions.searchsorted(key), self._accessions.searchsorted(key, "right")
        return [gene for gene in map(self.get, self._accession_genes[first:last].tolist()) if gene]

    def starting_with(self, prefix: str) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """For each term that starts so, in any letter case: its gene's position, and whether it is the symbol."""
        key, terms = prefix.casefold(), self._terms.data
        first = bisect_left(terms, key, key=self._folded_term)
        last = bisect_right(terms, key, key=lambda start: self._folded_term(start)[: len(key)])
        starts = self._terms[first:last].astype(np.int64)
        owners = np.searchsorted(self._records.offsets, starts, side="right") - 1
        return owners, self._records.offsets[owners] == starts


def _gene_at(
    text: memoryview, offsets: memoryview, gene_ids: NDArray[np.int32], tax_ids: NDArray[np.int32], position: int
) -> Gene:
    record = str(text[offsets[position] : offsets[position + 1]], "utf-8")
    return _gene(gene_ids.item(position), tax_ids.item(position), record)


def _term(text: memoryview, start: int) -> str:
    term = _TERM.match(text, start)
    return term[0].decode() if term else ""


def _folded_term(text: memoryview, start: int) -> str:
    return _term(text, start).casefold()


def _position(ids: NDArray[np.int32], gene_id: int) -> int | None:
    position = bisect_left(ids.data, gene_id)
    return position if position < len(ids) and ids.item(position) == gene_id else None


def prominence(gene: Gene) -> tuple[int, bool, int]:
    """Sorts human genes first, and within a species the protein-coding ones."""
    return species_rank(gene.tax_id), gene.type != "protein-coding", gene.gene_id


def _record(gene: Gene) -> str:
    fields = (gene.symbol,), (gene.name,), gene.synonyms, gene.xrefs, gene.designations, (gene.type,)
    return "\t".join(_ITEM.join(item.translate(_SEPARATORS) for item in field) for field in fields) + "\n"


def _gene(gene_id: int, tax_id: int, record: str) -> Gene:
    symbol, name, synonyms, xrefs, designations, kind = record[:-1].split("\t")
    return Gene(gene_id, tax_id, symbol, name, kind, _items(synonyms), _items(designations), _items(xrefs))


def _items(field: str) -> tuple[str, ...]:
    return tuple(field.split(_ITEM)) if field else ()


def _terms(records: Strings, ranks: list[int]) -> Iterator[tuple[str, int, int]]:
    """Symbols, full names, synonyms and other databases' IDs, which keep their prefix only if they are numbers."""
    for start, record, rank in zip(records.offsets.tolist(), records, ranks, strict=False):
        for column, field in enumerate(record.split("\t")[:4]):
            for item in field.split(_ITEM):
                start += len(item.encode()) + 1
                local = item.partition(":")[2]
                term = local if column == 3 and not local.isdecimal() else item
                if term:
                    yield term.casefold(), rank, start - 1 - len(term.encode())
