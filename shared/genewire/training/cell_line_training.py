"""Builds the table of cell lines' names. Plain articles add names, and show which names need no cue."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.cell_line_sources import Claim, add_annotated, bare_name, is_description, read_cell_lines
from genewire.lexicon.listed_concepts import Listing, listing_arrays, ranked_claims
from genewire.lexicon.listed_types import CELL_LINE
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.cell_line_cues import cued_names
from genewire.mentions.cell_line_mentions import Standing, listed_lines, listed_names, looks_like_a_line
from genewire.mentions.listed_mentions import TABLE
from genewire.mentions.reading import Reading
from genewire.numeric.arrays import save_arrays
from genewire.numeric.ragged import Array
from genewire.system.batching import batched
from genewire.training.part_builders import Workshop
from genewire.training.typed_corpora import labelled_with, labels_of

_MESH_LINES = "A11.251.210."
_KINDS_OF_CELL = re.compile(r"(?i)(?:Th|CD)-?\d+")
"""Some lines have these names, but articles do not mean them."""
_BATCH = 2000
_LEAST_ARTICLES = 3
_LONGEST_ACRONYM = 4
_MOSTLY = 0.6
"""A name needs no cue if it has one in this share of its articles."""
_DISTINCTIVE_LENGTH = 6
"""A name with this many letters and digits needs no cue unless articles show otherwise."""


def _table(concepts: Mapping[str, int], standings: Iterable[Standing]) -> dict[str, Array]:
    """Of names with one key, the last holds."""
    keys = name_keys(list(concepts)).key.tolist()
    last = dict(zip(keys, concepts.values(), strict=True))
    return NameTable.build(
        TABLE,
        name_keys(list(concepts)),
        concept=np.array([last[key] for key in keys], np.int32),
        standing=np.array(list(standings), np.uint8),
        phrase=np.ones(len(keys), bool),  # RAW264.7 is also written "RAW 264.7"
    )


def _is_name(name: str) -> bool:
    return len(name) > 2 and not (name.isdecimal() or is_description(name) or _KINDS_OF_CELL.fullmatch(name))


def _often_cued(readings: Sequence[Reading], cues: Sequence[tuple[Array, Array]]) -> list[str]:
    articles: Counter[str] = Counter()
    for reading, cued in zip(readings, cues, strict=True):
        pairs = set(zip(reading.tokens.text_of(cued[0]).tolist(), reading.strings(*cued), strict=True))
        articles.update(name for _, name in pairs)
    return sorted(name for name, count in articles.items() if count >= _LEAST_ARTICLES and looks_like_a_line(name))


def _usage(
    names: Sequence[str], readings: Sequence[Reading], cues: Sequence[tuple[Array, Array]]
) -> tuple[Array, Array]:
    """For each name, the articles that have it, and those of them that call it cells."""
    table = NameTable(_table({name: at for at, name in enumerate(names)}, [Standing.CUED] * len(names)), TABLE)
    seen, cued = np.zeros((2, len(names)), np.int64)
    for reading, some in zip(readings, cues, strict=True):
        found, is_cued = listed_lines(reading, table, listed_names(reading, table), some)
        pairs = np.stack((found.concept, reading.tokens.text_of(found.first)))
        seen += np.bincount(np.unique(pairs, axis=1)[0], minlength=len(names))
        cued += np.bincount(np.unique(pairs[:, is_cued], axis=1)[0], minlength=len(names))
    holder = table.get("concept", name_keys(names).key)
    return seen[holder], cued[holder]


def standing(name: str, seen: int, cued: int, *, is_vouched_for: bool) -> Standing:
    """MeSH and the annotators vouch for a name."""
    if name.isalpha() and name.isupper() and len(name) <= _LONGEST_ACRONYM:
        return Standing.CUED if is_vouched_for else Standing.UNDEFINED_AND_CUED
    if name.isalpha() and is_vouched_for:
        return Standing.NOTHING
    if seen >= _LEAST_ARTICLES:
        return Standing.NOTHING if cued >= _MOSTLY * seen else Standing.CUED
    is_distinctive = looks_like_a_line(name) and sum(map(str.isalnum, name)) >= _DISTINCTIVE_LENGTH
    return Standing.NOTHING if is_distinctive else Standing.CUED


def cell_line_arrays(
    lines: Sequence[Listing], headings: Sequence[str], readings: Sequence[Reading]
) -> dict[str, Array]:
    """A name from MeSH's `headings` or from the articles has no ID, unless a listed line shares it."""
    listed = {name: at for name, at in ranked_claims(lines) if _is_name(name)}
    cues = list(map(cued_names, readings))
    unlisted = [name for name in chain(filter(_is_name, headings), _often_cued(readings, cues)) if name not in listed]
    concepts = dict.fromkeys(unlisted, -1) | listed
    vouched_for = {*headings, *(name for name, at in listed.items() if lines[at].claims[name] == Claim.ANNOTATED)}
    standings = {}
    for name, seen, cued in zip(concepts, *_usage(list(concepts), readings, cues), strict=True):
        if name in listed:
            lines[listed[name]].usage = max(lines[listed[name]].usage, int(cued))
        is_like_a_word = name.isalpha() and name.istitle()  # as in "Cancer cells"
        if (name in listed and not is_like_a_word) or name in vouched_for or cued >= _MOSTLY * seen:
            standings[name] = standing(name, seen, cued, is_vouched_for=name in vouched_for)
    return {**_table({name: concepts[name] for name in standings}, standings.values()), **listing_arrays(lines)}


def build_cell_lines(
    ontologies: Sequence[Path], mesh: Path, corpora: Sequence[Path], articles: Sequence[Path], workshop: Workshop
) -> dict[str, Any]:
    lines = read_cell_lines(ontologies)
    labels = [
        label for one in labelled_with(CELL_LINE, corpora, workshop.excluded) for label in labels_of(CELL_LINE, one)
    ]
    add_annotated(lines, ((label.text, one) for label in labels for one in CELL_LINE.concept_ids(label.ids)))
    records = [record for record in read_mesh(mesh) if any(tree.startswith(_MESH_LINES) for tree in record.trees)]
    lines_only = (record for record in records if "," not in record.names[0])  # not "Cell Line, Tumor"
    headings = [bare_name(name) for record in lines_only for name in record.names if "," not in name]
    vocabulary = Vocabulary(workshop.part("vocabulary"))
    citations = [one for path in expand(articles) for one in read_citations(path) if one.pmid not in workshop.excluded]
    readings = [Reading(batch, vocabulary) for batch in batched(citations, _BATCH)]
    arrays = cell_line_arrays(list(lines.values()), headings, readings)
    save_arrays(workshop.folder, arrays)
    return {"lines": len(lines), "names": len(NameTable(arrays, TABLE))}
