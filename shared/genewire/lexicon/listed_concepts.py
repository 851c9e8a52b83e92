"""A catalog for a type whose concepts are a list, with names and parents. Species and cell lines each have one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from genewire.documents.concepts import Concept, EntityType
from genewire.documents.type_catalog import Named
from genewire.numeric.arrays import Arrays, Strings

_JOINING_MARKS = re.compile(r"[\W_]+")
WORD_FOR_CELLS = re.compile(r"(?i) cells?(?: lines?)?$")
_LAST_CHARACTER = chr(0x10FFFF)


@dataclass
class Listing:
    """One concept, as a vocabulary gives it."""

    id: str
    name: str
    parents: list[str] = field(default_factory=list)
    claims: dict[str, int] = field(default_factory=dict)
    """Its names, each with the strength of its claim to it, from 1 to 255. A shared name goes to the strongest."""
    former_ids: list[str] = field(default_factory=list)
    usage: int = 0
    """How many articles are known to name it."""

    def claim(self, name: str, strength: int) -> None:
        self.claims[name] = max(strength, self.claims.get(name, 0))


def typed(name: str) -> str:
    """Without the case and the joining marks, on which people differ."""
    return _JOINING_MARKS.sub("", name.casefold())


def ranked_claims(listings: Sequence[Listing]) -> list[tuple[str, int]]:
    """Each name with its listing's position, the weakest claim first, so that a dictionary of them has the winners."""
    claims = (
        (strength, listing.usage, -at, name)
        for at, listing in enumerate(listings)
        for name, strength in listing.claims.items()
    )
    return [(name, -at) for _, _, at, name in sorted(claims)]


def listing_arrays(listings: Sequence[Listing]) -> Arrays:
    position = {former: at for at, listing in enumerate(listings) for former in listing.former_ids}
    position |= {listing.id: at for at, listing in enumerate(listings)}
    strengths = {(typed(name), at): listings[at].claims[name] for name, at in ranked_claims(listings)}
    names = sorted(strengths, key=lambda pair: (pair[0], -strengths[pair], -listings[pair[1]].usage, pair[1]))
    ids = sorted(position.items())
    family = [(at, position[parent]) for at, one in enumerate(listings) for parent in one.parents if parent in position]
    return {
        **Strings.of(listing.id for listing in listings).to_arrays("ids"),
        **Strings.of(listing.name for listing in listings).to_arrays("headings"),
        **Strings.of(name for name, _ in names).to_arrays("typed"),
        **Strings.of(one for one, _ in ids).to_arrays("sorted_ids"),
        "identified": np.array([at for _, at in ids], np.int32),
        "named": np.array([at for _, at in names], np.int32),
        "strength": np.array([strengths[pair] for pair in names], np.uint8),
        "usage": np.array([listing.usage for listing in listings], np.int32),
        "family": np.array(family, np.int32).reshape(-1, 2).T,
    }


class ListedConcepts:
    """`as_id` gives the ID that some typed words are, or None if they are a name."""

    def __init__(self, arrays: Arrays, kind: EntityType, as_id: Callable[[str], str | None]) -> None:
        self.kind, self._arrays, self._as_id = kind, arrays, as_id
        self._ids, self._headings = Strings.from_arrays(arrays, "ids"), Strings.from_arrays(arrays, "headings")
        self._typed, self._sorted_ids = Strings.from_arrays(arrays, "typed"), Strings.from_arrays(arrays, "sorted_ids")
        self._seen: dict[int, Concept] = {}

    def __getitem__(self, at: int) -> Concept:
        if at not in self._seen:
            self._seen[at] = Concept(self.kind, self._ids[at], self._headings[at])
        return self._seen[at]

    def _position(self, concept_id: str) -> int | None:
        at = bisect_left(self._sorted_ids, concept_id)
        is_there = at < len(self._sorted_ids) and self._sorted_ids[at] == concept_id
        return int(self._arrays["identified"][at]) if is_there else None

    def get(self, concept_id: str) -> Concept | None:
        at = self._position(concept_id)
        return None if at is None else self[at]

    def _rows(self, name: str) -> tuple[int, int]:
        return bisect_left(self._typed, typed(name)), bisect_right(self._typed, typed(name))

    def ground(self, name: str) -> Named:
        noun = self.kind.noun
        if concept_id := self._as_id(name.strip()):
            concept = self.get(concept_id)
            return (
                Named("exact", "its ID", concept)
                if concept
                else Named("unresolved", f"no {noun} has the ID {concept_id}")
            )
        spellings = (self._rows(name), self._rows(WORD_FOR_CELLS.sub("", name.strip())))
        first, last = next((rows for rows in spellings if rows[0] < rows[1]), (0, 0))
        if first == last:
            return Named("unresolved", f"no listed {noun} has this name")
        best, *rivals = (self[at] for at in self._arrays["named"][first:last].tolist())
        if not rivals:
            return Named("exact", "one of its names", best)
        if self._arrays["strength"][first] == self._arrays["strength"][first + 1]:
            return Named("ambiguous", "the likeliest of several with this name", best, tuple(rivals))
        return Named("inferred", "what this name usually means", best, tuple(rivals))

    def complete(self, prefix: str, limit: int) -> list[Concept]:
        """A whole name comes first, and then the concepts with the most articles."""
        if not typed(prefix):
            return []
        first, longer, last = (bisect_left(self._typed, typed(prefix) + end) for end in ("", "\0", _LAST_CHARACTER))
        whole, begun = self._arrays["named"][first:longer], self._arrays["named"][longer:last]
        by_usage = begun[(-self._arrays["usage"][begun]).argsort(kind="stable")]
        return [self[at] for at in list(dict.fromkeys([*whole.tolist(), *by_usage.tolist()]))[:limit]]

    def below(self, concept: Concept) -> list[Concept]:
        top = self._position(concept.id)
        if top is None:
            return []
        (children, parents), reached = self._arrays["family"], np.zeros(len(self._ids), bool)
        fresh = np.array([top])
        while len(fresh):
            reached[fresh] = True
            fresh = children[reached[parents] & ~reached[children]]
        return [self[at] for at in reached.nonzero()[0].tolist() if at != top]
