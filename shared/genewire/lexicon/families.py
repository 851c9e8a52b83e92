"""Names that are the stem of several genes' names, as ERK is of ERK1 and ERK2, and so may stand for all of them."""

import numpy as np

from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.numeric.hashing import BASE
from genewire.numeric.ragged import Array, distinct, positions, take

_SUFFIXES = [*"123456789", "a", "b", "g", "d", "a1", "a2", "b1", "b2", "subunit1", "subunit2"]
_KEYS = name_keys(_SUFFIXES).key
_SCALES = BASE ** np.array([len(suffix) for suffix in _SUFFIXES], np.uint64)
_NUMBERS = np.array([suffix.isdigit() for suffix in _SUFFIXES])


def family_members(lexicon: Lexicon, key: Array, numbered: Array) -> Array:
    """The sorted `name << 32 | lead` of the genes that have each name plus a suffix. A number takes no further one."""
    rows = lexicon.names.find((key[:, None] * _SCALES + _KEYS).ravel())
    rows[(numbered[:, None] & _NUMBERS).ravel()] = -1
    found = (rows >= 0).nonzero()[0]
    return distinct(found // len(_SUFFIXES) << 32 | lexicon.most_cited(rows[found]))


def member_shares(lexicon: Lexicon, members: Array, name: Array, lead: Array) -> Array:
    """Each gene's share of the citations of its name's members; 1 if it is not among them."""
    citations = lexicon.citations[members & 0xFFFFFFFF] + 1
    shares = citations / np.bincount(members >> 32, citations)[members >> 32]
    return take(shares, positions(members, name << 32 | lead), 1)
