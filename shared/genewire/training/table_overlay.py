"""Joins a model's table of names with one made from newer names. A table has only their hashes, not the names."""

from collections.abc import Collection

import numpy as np

from genewire.lexicon.name_tables import NameTable
from genewire.numeric.arrays import Arrays
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array

_NOT_COLUMNS = ("hashes", "directory", "prefixes")


def joined_tables(name: str, earlier: Arrays, later: Arrays, renewed: Collection[str] = ()) -> dict[str, Array]:
    """A name that both have keeps its earlier values, which were learnt, except in the `renewed` columns."""
    old, new = NameTable(earlier, name), NameTable(later, name)
    row = old.find(new.hashes)
    is_added = row < 0
    columns = {}
    for column in old.columns.keys() - _NOT_COLUMNS:
        values = old[column].copy()
        if column in renewed:
            values[row[~is_added]] = new[column][~is_added]
        columns[column] = np.concatenate((values, new[column][is_added]))
    arrays = HashTable.arrays(name, np.concatenate((old.hashes, new.hashes[is_added])), **columns)
    return arrays | {f"{name}.prefixes": _joined_hints(old["prefixes"], new["prefixes"])}


def _joined_hints(*packed: Array) -> Array:
    """A slot is the leading bits of a number, so one of a smaller table stands for a run of the larger's."""
    hints = [np.unpackbits(one, bitorder="little").reshape(-1, 2) for one in packed]
    size = max(map(len, hints))
    return np.packbits(np.bitwise_or.reduce([one.repeat(size // len(one), axis=0) for one in hints]), bitorder="little")
