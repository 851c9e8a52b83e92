"""Lays a newer NCBI Taxonomy or Cellosaurus over a model's part, keeping what it learnt of each name."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from genewire.lexicon.cell_line_sources import Claim as LineClaim
from genewire.lexicon.cell_line_sources import read_cell_lines
from genewire.lexicon.listed_concepts import Listing, listing_arrays, typed
from genewire.lexicon.taxonomy import Claim as TaxonClaim
from genewire.lexicon.taxonomy import add_short_names, read_taxonomy
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.species_mentions import TABLE
from genewire.numeric.arrays import Arrays, Strings
from genewire.numeric.ragged import take
from genewire.training.cell_line_training import cell_line_arrays
from genewire.training.species_training import species_arrays
from genewire.training.table_overlay import joined_tables


def refreshed_species(part: Arrays, names: Path, nodes: Path, vocabulary: Vocabulary) -> Arrays:
    taxa = list(read_taxonomy(names, nodes).values())

    def table() -> Arrays:
        add_short_names(taxa)
        return species_arrays(taxa, (), vocabulary)

    return _refreshed(part, taxa, table, TaxonClaim.ANNOTATED)


def refreshed_cell_lines(part: Arrays, cellosaurus: Path) -> Arrays:
    lines = list(read_cell_lines([cellosaurus]).values())
    return _refreshed(part, lines, lambda: cell_line_arrays(lines, (), ()), LineClaim.ANNOTATED)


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


def _refreshed(part: Arrays, current: Sequence[Listing], table: Callable[[], Arrays], annotated: int) -> Arrays:
    """`table` makes the table of the `current` names. A claim as strong as `annotated` outlasts any vocabulary."""
    earlier, merged = _listings(part), list(current)
    position = {one: at for at, new in enumerate(current) for one in new.former_ids}
    position |= {new.id: at for at, new in enumerate(current)}
    moved = []
    for old in earlier:
        moved.append(position.get(old.id, len(merged)))
        if old.id in position:
            new = merged[moved[-1]]
            new.usage = max(new.usage, old.usage)
            new.former_ids += old.former_ids
            new.parents += [parent for parent in old.parents if parent not in position]
        else:
            merged.append(Listing(old.id, old.name, old.parents, former_ids=old.former_ids, usage=old.usage))
    old_claims = [(at, *claim) for old, at in zip(earlier, moved, strict=True) for claim in old.claims.items()]
    settled = {name for _, name, strength in old_claims if strength >= annotated}
    in_vocabulary = {typed(name) for new in current for name in new.claims}
    concept = f"{TABLE}.concept"
    renumbered = {**part, concept: take(np.array(moved, np.int32), part[concept], -1)}
    set_aside = [
        (new, name, new.claims.pop(name)) for new in current for name in [*new.claims] if typed(name) in settled
    ]
    names = joined_tables(TABLE, renumbered, table(), renewed=["concept"]) if in_vocabulary - settled else renumbered
    for new, name, strength in set_aside:
        new.claim(name, strength)
    for at, name, strength in old_claims:
        if strength >= annotated or name not in in_vocabulary:
            merged[at].claim(name, strength)
    return {**part, **names, **listing_arrays(merged)}
