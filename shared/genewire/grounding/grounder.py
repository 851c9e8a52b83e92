"""The one way from a name to a gene."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from genewire.errors import GenewireError
from genewire.formats import gene_list
from genewire.formats.source import StrPath
from genewire.grounding.outcomes import GeneList, Grounding
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import SPECIES, Wanted, filed_under, species_name, taxa

if TYPE_CHECKING:
    from genewire.models.model import Model


class Grounder:
    def __init__(self, model: "Model") -> None:
        self._catalog = model.catalog

    @cached_property
    def species(self) -> list[int]:
        """The taxonomy IDs of the model's genes, the best known first."""
        present = set(np.unique(self._catalog.tax_ids).tolist())
        return [number for number in SPECIES if number in present] + sorted(present - SPECIES.keys())

    def taxa(self, species: Wanted) -> tuple[int, ...]:
        """The taxonomy IDs of one species or several. A species that the model lacks is an error."""
        wanted = taxa(species)
        if lacking := [number for number in wanted if filed_under(number).isdisjoint(self.species)]:
            missing, present = (", ".join(map(species_name, numbers)) for numbers in (lacking, self.species))
            raise GenewireError(f"the model has no genes of {missing}; it has those of {present}")
        return tuple(known for number in wanted for known in self.species if known in filed_under(number))

    def ground(self, names: Iterable[object], species: Wanted = ()) -> list[Grounding]:
        """One answer for each name, in order."""
        tax_ids = self.taxa(species)
        return [self._one("" if name is None or name != name else str(name), tax_ids) for name in names]

    def _one(self, name: str, tax_ids: tuple[int, ...]) -> Grounding:
        if not name.strip():
            return Grounding(name, "blank", "no name was given")
        found = gene_list.resolve(self._catalog, [name], tax_ids)
        if len(found.matches) > 1:
            parts = tuple(self._one(part, tax_ids) for part in name.split())
            return Grounding(name, "several", "names several genes", parts=parts)
        if not found.matches:
            return Grounding(name, "date" if found.dates else "unresolved", "no gene has this name")
        match = found.matches[0]
        exact = name in (match.gene.symbol, str(match.gene.gene_id))
        return Grounding(name, "exact" if exact else "inferred", "listed name", match.gene, tuple(match.others))

    def resolve(self, names: str | Iterable[object], species: Wanted = ()) -> GeneList:
        """A string is a name, a list or a table, as it was typed or pasted. Anything else holds one name an item."""
        return GeneList(self.ground(gene_list.split_names(names) if isinstance(names, str) else names, species))

    def read(self, path: StrPath, species: Wanted = ()) -> GeneList:
        """A file that holds a list or a table."""
        return self.resolve(gene_list.read_names(path), species)

    def complete(self, prefix: str, limit: int = 10, species: Wanted = ()) -> list[Gene]:
        """What the text itself grounds to and its rivals, then the genes with a name that starts so."""
        tax_ids = self.taxa(species)
        return [gene for gene in self._catalog.complete(prefix, limit) if not tax_ids or gene.tax_id in tax_ids]

    def orthologs(self, gene_id: int) -> list[Gene]:
        """The other members of the gene's group."""
        return self._catalog.orthologs(gene_id)
