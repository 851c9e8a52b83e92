"""What the writer needs of a model."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from sqlalchemy import Connection

from genewire.documents.concepts import NUMBERS_PER_TYPE, Concept
from genewire.documents.tag_options import TagOptions
from genewire.index.annotation_blobs import unpack_assignments
from genewire.index.files import decode_options, files_by_id
from genewire.index.rows import Row
from genewire.index.stored_concepts import store_concepts


@dataclass(frozen=True)
class Annotator:
    """The defaults stand for no model. A citation that is left untagged is stored as stale, for rescoring to find."""

    version: str | None = None
    cutoff: float = 0
    successor: Callable[[int], int | None] = lambda gene_id: None
    annotate: Callable[[Sequence[Row], TagOptions], Mapping[int, Concept]] = lambda rows, options: {}
    """Fills in the rows, and returns the concepts that they name."""

    @cached_property
    def least_visible(self) -> float:
        """The cutoff, as confidences are stored."""
        return float(np.float32(self.cutoff))

    @cached_property
    def current(self) -> Callable[[int], int]:
        """Gives a concept's number, or that of the gene which has replaced it."""
        return cache(lambda number: (number < NUMBERS_PER_TYPE and self.successor(number)) or number)

    def visible_concepts(self, row: Row) -> set[int]:
        return {
            found.concept for found in unpack_assignments(row.assignments) if found.confidence >= self.least_visible
        }

    def tag(self, connection: Connection, rows: Sequence[Row]) -> None:
        """Annotate each row under the options of its file."""
        if not rows:
            return
        files = files_by_id(connection, {row.options_file for row in rows})
        by_options = defaultdict(list)
        for row in rows:
            by_options[files[row.options_file].options if row.options_file in files else "{}"].append(row)
        for options, group in by_options.items():
            store_concepts(connection, self.annotate(group, decode_options(options)))
