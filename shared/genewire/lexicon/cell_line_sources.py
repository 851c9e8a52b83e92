"""Cell lines and their names, from Cellosaurus's OBO file or from the cell lines of EFO."""

import re
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path

from genewire.errors import InputError
from genewire.formats.obo import Stanza, identifiers, read_terms, synonyms
from genewire.lexicon.listed_concepts import WORD_FOR_CELLS, Listing, typed
from genewire.lexicon.listed_types import CELLOSAURUS, cell_line_id

_NOTE = re.compile(r" \[.*\]$")
"""Cellosaurus tells namesakes apart in square brackets."""
_DESCRIPTION = re.compile(r"(?:^| )[A-Za-z][a-z]{4,}\b.* | [A-Za-z][a-z]{4,}\b|^[a-z]+$")
_INSTITUTE = re.compile(r"^NCI-(?=H\d{2})")
_LINKS_TO_PARENTS = "derived_from"


class Claim(IntEnum):
    """Where a line has a name from, the weakest first."""

    SYNONYM = 1
    NAME = 2
    ANNOTATED = 3


def bare_name(name: str) -> str:
    return WORD_FOR_CELLS.sub("", _NOTE.sub("", name))


def is_description(name: str) -> bool:
    """As "breast cancer" is, in "breast cancer cell line"."""
    return bool(_DESCRIPTION.search(name))


def _listing(term: Stanza, own_id: str) -> Listing:
    others = [one for one in map(cell_line_id, identifiers(term, "xref") + identifiers(term, "alt_id")) if one]
    best, *former = sorted(dict.fromkeys((own_id, *others)), key=lambda one: not one.startswith(CELLOSAURUS))
    origins = [words[1] for words in map(str.split, term["relationship"]) if words[:1] == [_LINKS_TO_PARENTS]]
    parents = [one for one in map(cell_line_id, identifiers(term, "is_a") + origins) if one]
    name = term["name"][0].replace("\\", "")
    listing = Listing(best, name if is_description(bare_name(name)) else bare_name(name), parents, former_ids=former)
    for synonym, _ in synonyms(term):
        listing.claim(bare_name(synonym), Claim.SYNONYM)
    listing.claim(_INSTITUTE.sub("", listing.name), Claim.SYNONYM)
    listing.claim(listing.name, Claim.NAME)
    return listing


def read_cell_lines(paths: Iterable[Path]) -> dict[str, Listing]:
    """By ID, which is Cellosaurus's wherever a file gives one."""
    lines: dict[str, Listing] = {}
    for path in paths:
        found = [_listing(term, own) for term in read_terms(path) if (own := cell_line_id(identifiers(term, "id")[0]))]
        if not found:
            raise InputError(path, "has no term with an ID of Cellosaurus or EFO")
        for listing in found:
            _merge(lines.setdefault(listing.id, listing), listing)
    for listing in list(lines.values()):
        for former in listing.former_ids[:]:
            if former in lines and not former.startswith(CELLOSAURUS):
                _merge(listing, lines.pop(former))
    return lines


def _merge(kept: Listing, other: Listing) -> None:
    for name, strength in list(other.claims.items()):
        kept.claim(name, strength)
    kept.parents = list(dict.fromkeys(kept.parents + other.parents))
    kept.former_ids = list(dict.fromkeys(kept.former_ids + other.former_ids))


def add_annotated(lines: dict[str, Listing], annotated: Iterable[tuple[str, str]]) -> None:
    """Names with Cellosaurus's IDs. A line that has only EFO's ID takes the one that is annotated for its name."""
    without = {
        typed(name): one for one, line in lines.items() if not one.startswith(CELLOSAURUS) for name in line.claims
    }
    for name, line_id in annotated:
        line = lines.setdefault(line_id, Listing(line_id, name))
        line.claim(name, Claim.ANNOTATED)
        if same := lines.pop(without.get(typed(name), ""), None):
            _merge(line, same)
            line.name = same.name
            line.former_ids.append(same.id)
