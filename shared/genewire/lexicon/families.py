"""Names that are the stem of several genes' names, as ERK is of ERK1 and ERK2, and so may stand for all of them."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.numeric.hashing import BASE
from genewire.numeric.pairs import pair_keys, unpair
from genewire.numeric.ragged import Array, Flags, Hashes, Rows, among, distinct, positions, take

_SUFFIXES = [*"123456789", "a", "b", "g", "d", "a1", "a2", "b1", "b2", "subunit1", "subunit2"]
_KEYS = name_keys(_SUFFIXES).key
_SCALES = BASE ** np.array([len(suffix) for suffix in _SUFFIXES], np.uint64)
_NUMBERS = np.array([suffix.isdigit() for suffix in _SUFFIXES])


class Families(NamedTuple):
    """The members of some names' families: the genes that have the name plus a suffix."""

    lexicon: Lexicon
    members: Array
    """The sorted keys of (a name's position, a member's lead)."""

    @classmethod
    def of(cls, lexicon: Lexicon, key: Hashes, numbered: Flags) -> "Families":
        """A name that is `numbered` takes no further number."""
        rows = lexicon.names.find((key[:, None] * _SCALES + _KEYS).ravel())
        rows[(numbered[:, None] & _NUMBERS).ravel()] = -1
        found = (rows >= 0).nonzero()[0]
        return cls(lexicon, distinct(pair_keys(found // len(_SUFFIXES), lexicon.most_cited(rows[found]))))

    def only(self, name: Rows, lead: Rows) -> "Families":
        return Families(self.lexicon, self.members[among(self.members, pair_keys(name, lead))])

    def shares(self, name: Rows, lead: Rows) -> Array:
        """Each gene's share of the citations of its name's members; 1 if it is not among them."""
        family, member = unpair(self.members)
        citations = self.lexicon.citations[member] + 1
        shares = citations / np.bincount(family, citations)[family]
        return take(shares, positions(self.members, pair_keys(name, lead)), 1)
