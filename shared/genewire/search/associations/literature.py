"""The digest of an index as of one change, with what many questions need of it."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection

from genewire.documents.concepts import EntityType, type_codes
from genewire.grounding.concept_groundings import gene_of_variant
from genewire.index import stored_concepts
from genewire.models.entity_types.sequence_variants import VARIANT
from genewire.models.model import Model
from genewire.numeric.ragged import Array, positions, take
from genewire.search.associations.digest import Digest
from genewire.search.associations.gene_links import SharedCounts, gene_links
from genewire.search.associations.layers import Layer
from genewire.search.associations.snapshots import Snapshot

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_NOT_READ = -1


class Literature:
    def __init__(self, base: Snapshot, recent: Snapshot, model: Model) -> None:
        self.base, self.recent, self.model = base, recent, model
        self.digest = Digest(base.counted, recent.counted, recent.changed)
        """Of the articles that count towards an association."""
        self._variant_genes = np.full(len(self.digest.numbers), _NOT_READ, np.int32)

    @property
    def cursor(self) -> int:
        return self.recent.cursor

    @cached_property
    def all_layers(self) -> list[tuple[Layer, Array]]:
        """Also those that only a search reads. Each comes with its articles that have since been replaced."""
        changed = self.recent.changed
        return [
            *((layer, layer.articles_with(changed)) for layer in self.base.layers),
            *((layer, changed[:0]) for layer in self.recent.layers),
        ]

    def find(self, numbers: object) -> Array:
        """The concept with each number, or -1."""
        return positions(self.digest.numbers, np.array(numbers, np.int64))

    def flags(self, numbers: object) -> Array:
        """For each concept, whether it has one of these numbers."""
        flagged, found = np.zeros(len(self.digest.numbers), bool), self.find(numbers)
        flagged[found[found >= 0]] = True
        return flagged

    def of_types(self, *kinds: EntityType) -> Array:
        return np.isin(self._type_codes, [kind.code for kind in kinds])

    def totals(self, min_confidence: float = 0) -> Array:
        """Each concept's number of articles."""
        if min_confidence <= self.model.cutoff:
            return self.digest.totals.copy()
        return self.digest.totals_where(lambda layer: layer.confidence >= np.float32(min_confidence))

    @cached_property
    def abstract_totals(self) -> Array:
        """Each concept's number of articles that name it in the title or the abstract."""
        totals: Array = self.digest.totals - self.digest.totals_where(lambda layer: layer.body_only)
        return totals

    def variant_genes(self, connection: Connection, concepts: Array) -> Array:
        """The ID of the gene of which each concept is a variant. 0 for another type, an rs number or m.3243A>G."""
        is_variant = self._type_codes[concepts] == VARIANT.code
        unread = concepts[is_variant & (self._variant_genes[concepts] == _NOT_READ)]
        if numbers := self.digest.numbers[unread].tolist():
            named = stored_concepts.by_number(connection, numbers)
            gene_ids = np.array([gene_of_variant(named[number].id) or 0 for number in numbers], np.int32)
            self._variant_genes[unread] = self.model.catalog.current_ids(gene_ids)
        return np.where(is_variant, self._variant_genes[concepts], 0)

    @cached_property
    def _type_codes(self) -> Array:
        return type_codes(self.digest.numbers)

    @cached_property
    def tax_ids(self) -> Array:
        """Of each concept; 0 for any but a gene of the model."""
        catalog = self.model.catalog
        return take(catalog.tax_ids, positions(catalog.gene_ids, self.digest.numbers))

    @cached_property
    def links(self) -> "csr_array":
        """Genes by concepts: whether a title and abstract name both, for the types that enrichment tests."""
        return gene_links(self.digest, self.base.shared or SharedCounts.of(self.base.counted))
