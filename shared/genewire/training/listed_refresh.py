"""Lays a newer NCBI Taxonomy or Cellosaurus over a model's part, keeping what it learnt of each name."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np

from genewire.lexicon.cell_line_sources import Claim as LineClaim
from genewire.lexicon.cell_line_sources import read_cell_lines
from genewire.lexicon.listed_concepts import Listing, listing_arrays, typed
from genewire.lexicon.taxonomy import Claim as TaxonClaim
from genewire.lexicon.taxonomy import add_short_names, read_taxonomy
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.listed_mentions import TABLE
from genewire.numeric.arrays import Arrays, Strings
from genewire.numeric.ragged import take
from genewire.training.cell_line_training import cell_line_arrays
from genewire.training.species_training import species_arrays
from genewire.training.table_overlay import joined_tables


def refreshed_species(part: Arrays, names: Path, nodes: Path, vocabulary: Vocabulary) -> Arrays:
    taxa = list(read_taxonomy(names, nodes).values())
    overlay = _Overlay(part, taxa)
    add_short_names(taxa)
    lasting = TaxonClaim.MESH, TaxonClaim.ANNOTATED, TaxonClaim.BUILT_IN
    return overlay.arrays(lambda: species_arrays(taxa, (), vocabulary), lasting)


def refreshed_cell_lines(part: Arrays, cellosaurus: Path) -> Arrays:
    lines = list(read_cell_lines([cellosaurus]).values())
    return _Overlay(part, lines).arrays(lambda: cell_line_arrays(lines, (), ()), [LineClaim.ANNOTATED])


def _listings(part: Arrays) -> list[Listing]:
    """Their names are as `typed` leaves them."""
    columns = Strings.from_arrays(part, "ids"), Strings.from_arrays(part, "headings"), part["usage"].tolist()
    listings = [Listing(own_id, name, usage=usage) for own_id, name, usage in zip(*columns, strict=True)]
    claims = Strings.from_arrays(part, "typed"), part["named"].tolist(), part["strength"].tolist()
    for name, at, strength in zip(*claims, strict=True):
        listings[at].claim(name, strength)
    for one, at in zip(Strings.from_arrays(part, "sorted_ids"), part["identified"].tolist(), strict=True):
        listings[at].former_ids += [one] if one != listings[at].id else []
    for child, parent in part["family"].T.tolist():
        listings[child].parents.append(listings[parent].id)
    return listings


class _Overlay:
    """The `current` listings, given the part's usage of them, and after them the listings that only the part has."""

    def __init__(self, part: Arrays, current: Sequence[Listing]) -> None:
        self._part, self._current, self._merged = part, current, list(current)
        self._moved: list[int] = []
        self._old_claims: list[tuple[Listing, str, int]] = []
        position = {one: at for at, new in enumerate(current) for one in new.former_ids}
        position |= {new.id: at for at, new in enumerate(current)}
        for old in _listings(part):
            at = position.get(old.id, len(self._merged))
            if old.id not in position:
                self._merged.append(Listing(old.id, old.name))
            new = self._merged[at]
            new.usage = max(new.usage, old.usage)
            new.former_ids += old.former_ids
            new.parents += [parent for parent in old.parents if old.id not in position or parent not in position]
            self._moved.append(at)
            self._old_claims += [(new, name, strength) for name, strength in old.claims.items()]

    def arrays(self, table: Callable[[], Arrays], lasting: Collection[int]) -> Arrays:
        """`table` makes the table of the current names. Claims of the `lasting` strengths are not the vocabulary's."""
        in_vocabulary = {typed(name) for new in self._current for name in new.claims}
        outranked = self._take_outranked(lasting)
        concept = f"{TABLE}.concept"
        arrays = {**self._part, concept: take(np.array(self._moved, np.int32), self._part[concept], -1)}
        if any(new.claims for new in self._current):
            arrays |= joined_tables(TABLE, arrays, table(), renewed=["concept"])
        kept = [(one, name, how) for one, name, how in self._old_claims if how in lasting or name not in in_vocabulary]
        for listing, name, strength in (*outranked, *kept):
            listing.claim(name, strength)
        return {**arrays, **listing_arrays(self._merged)}

    def _take_outranked(self, lasting: Collection[int]) -> list[tuple[Listing, str, int]]:
        """Takes from the current listings the names to which there is a stronger, lasting claim."""
        held: dict[str, int] = {}
        for _, name, strength in self._old_claims:
            if strength in lasting:
                held[name] = max(strength, held.get(name, 0))
        claims = ((new, name, strength) for new in self._current for name, strength in new.claims.items())
        outranked = [(new, name, strength) for new, name, strength in claims if strength < held.get(typed(name), 0)]
        for new, name, _ in outranked:
            del new.claims[name]
        return outranked
