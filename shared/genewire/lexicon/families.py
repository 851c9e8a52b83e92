"""Names that are the stem of several genes' names, as ERK is of ERK1 and ERK2, and so may stand for all of them."""

from typing import NamedTuple

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.numeric.hashing import BASE
from genewire.numeric.kernels import in_place
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, Hashes, Rows, among

_NUMBERS = "123456789"
_SUFFIXES = [*_NUMBERS, "a", "b", "g", "d", "a1", "a2", "b1", "b2", "subunit1", "subunit2"]
_KEYS = name_keys(_SUFFIXES).key
_SCALES = BASE ** np.array([len(suffix) for suffix in _SUFFIXES], np.uint64)


@in_place
def _shares(members: Array, citations: Array, name: Array, lead: Array, shares: Array) -> None:
    """A gene that is a member under several suffixes counts once."""
    for row in range(len(name)):
        own = total = 0
        for suffix in range(members.shape[1]):
            member = members[name[row], suffix]
            if member >= 0:
                cited = citations[member] + 1
                for earlier in range(suffix):
                    cited *= members[name[row], earlier] != member
                own += cited * (member == lead[row])
                total += cited
        shares[row] = own / total if own else 1


class Families(NamedTuple):
    """The members of some names' families: the genes that have the name plus a suffix."""

    lexicon: Lexicon
    members: Rows
    """(names, suffixes): each member's lead."""

    @classmethod
    def of(cls, lexicon: Lexicon, key: Hashes, numbered: Flags) -> "Families":
        """A name that is `numbered` takes no further number."""
        rows = lexicon.names.find((key[:, None] * _SCALES + _KEYS).ravel())
        rows.reshape(-1, len(_SUFFIXES))[numbered, : len(_NUMBERS)] = -1
        return cls(lexicon, lexicon.most_cited(rows).reshape(-1, len(_SUFFIXES)))

    def only(self, name: Rows, lead: Rows) -> "Families":
        family, suffix = (self.members >= 0).nonzero()
        is_left_out = ~among(pair_keys(family, self.members[family, suffix]), pair_keys(name, lead))
        members = self.members.copy()
        members[family[is_left_out], suffix[is_left_out]] = -1
        return Families(self.lexicon, members)

    def shares(self, name: Rows, lead: Rows) -> Array:
        """Each gene's share of the citations of its name's members; 1 if it is not among them."""
        shares = np.empty(len(name))
        _shares(self.members, self.lexicon.citations, name, lead, shares)
        return shares
