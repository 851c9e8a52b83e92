"""Which of Mondo's terms lie above which."""

from collections.abc import Sequence

from genewire.formats.obo import Stanza, identifiers


class MondoHierarchy:
    def __init__(self, terms: Sequence[Stanza]) -> None:
        known = {term["id"][0] for term in terms}
        self.parents = {term["id"][0]: known.intersection(identifiers(term, "is_a")) for term in terms}

    def at_or_above(self, term_id: str) -> set[str]:
        reached, fresh = set[str](), {term_id}
        while fresh:
            reached |= fresh
            fresh = {parent for one in fresh for parent in self.parents[one]} - reached
        return reached
