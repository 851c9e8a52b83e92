"""The terms of an ontology in the OBO format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from genewire import limits
from genewire.errors import InputError
from genewire.formats.input_source import open_source

Stanza = defaultdict[str, list[str]]
"""The values under each tag, as they are written."""

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_ESCAPE = re.compile(r"\\(.)")


def _stanzas(path: Path) -> list[Stanza]:
    terms: list[Stanza] = []
    stanza: Stanza = defaultdict(list)
    with open_source(path) as source:
        for number, line in source.lines():
            if number > limits.ONTOLOGY_LINES:
                raise source.error(f"is over the limit of {limits.ONTOLOGY_LINES:,} lines for an ontology")
            if line.startswith("["):
                stanza = defaultdict(list)
                terms += [stanza] if line.strip() == "[Term]" else []
            tag, _, value = line.partition(":")
            stanza[tag].append(value.strip())
    return terms


def read_terms(path: Path) -> list[Stanza]:
    """Those that have an ID and a name, and are not obsolete."""
    terms = [term for term in _stanzas(path) if term["id"] and term["name"] and "true" not in term["is_obsolete"]]
    if not terms:
        raise InputError(path, "has no [Term] with an id and a name, so it is not an ontology in the OBO format")
    return terms


def identifiers(term: Stanza, tag: str) -> list[str]:
    """As under `is_a` and `xref`, without their qualifiers and comments."""
    return [value.split()[0] for value in term[tag] if value]


def synonyms(term: Stanza) -> Iterator[tuple[str, str]]:
    """Each with its scope, such as EXACT."""
    for value in term["synonym"]:
        if quoted := _QUOTED.match(value):
            yield _ESCAPE.sub(r"\1", quoted[1]), quoted[2]
