"""Lays a newer MeSH and Mondo over a model's diseases and chemicals, keeping its weights, usage and profiles.

A concept that they no longer have stays, because indexes hold it, but gives up the names that now mean another.
"""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from genewire.formats.obo import read_terms
from genewire.lexicon.mesh_catalog import completion_arrays
from genewire.lexicon.mesh_concepts import MeshConcepts, Senses, Standing
from genewire.lexicon.mesh_entries import Entry, Source, mesh_entries
from genewire.lexicon.mesh_lexicon import MeshLexicon
from genewire.lexicon.mesh_tables import MeshRecord, read_mesh
from genewire.lexicon.mesh_types import DISEASE, MESH, MESH_TYPES, as_section, section
from genewire.numeric.arrays import Arrays, Strings
from genewire.numeric.hashing import combine
from genewire.numeric.ragged import Array, Flags, positions
from genewire.training.table_overlay import joined_tables

_NO_KEY = 0
"""Where the index of similar names sends a name that has been withdrawn. Its one sense has no source."""


def refreshed_mesh(part: Arrays, mesh: Sequence[Path], mondo: Path | None) -> Arrays:
    old = MeshConcepts(section(part, "concepts"))
    earlier = _earlier_entries(old)
    entries, renewed = _entries(earlier, [record for path in mesh for record in read_mesh(path)], mondo)
    position = {(entry.type, one): at for at, entry in enumerate(entries) for one in entry.other_ids}
    position |= {(entry.type, entry.id): at for at, entry in enumerate(entries)}
    moved = np.array([position[entry.type, entry.id] for entry in earlier], np.int32)
    stays = np.array([entry.id not in renewed for entry in earlier])
    for entry, at in zip(earlier, moved.tolist(), strict=True):
        if entry.id not in renewed or (entry.type == DISEASE and not mondo):
            entries[at].other_ids |= {one for one in entry.other_ids if (DISEASE, one) not in position}
            entries[at].parents |= {entries[position[entry.type, one]].id for one in entry.parents} - {entries[at].id}

    def carried(counts: Array) -> Array:
        return np.bincount(moved, counts, len(entries)).astype(counts.dtype)

    articles, old_senses = carried(old.articles), Senses(section(part, "senses"))
    keeps_mondo = (old_senses.source < Source.ENTRY_TERM) & (mondo is None)
    senses = _senses(old_senses, entries, moved, stays[old_senses.concept], keeps_mondo)
    lexicon = joined_tables("names", section(part, "lexicon"), MeshLexicon.arrays(entries, articles))
    arrays = {**part, "usage": carried(part["usage"])}
    arrays |= as_section("concepts", MeshConcepts.build(entries, articles))
    arrays |= as_section("senses", senses) | as_section("lexicon", lexicon)
    arrays |= as_section("habits", {"concept": moved[section(part, "habits")["concept"]]})
    arrays |= as_section("profiles", _renumbered_profiles(section(part, "profiles"), moved))
    for kind in MESH_TYPES:
        own = section(part, kind.name)
        rows = positions(senses["key"], old_senses.key[own["fuzzy.rows"]])
        rows = np.where(rows < 0, senses["key"].searchsorted(_NO_KEY), rows).astype(np.int32)
        completions = _completions(own, completion_arrays(entries, kind), moved, stays | (mondo is None))
        arrays |= as_section(kind.name, completions | {"fuzzy.rows": rows})
    return arrays


def _earlier_entries(old: MeshConcepts) -> list[Entry]:
    """A model keeps a descriptor's branch and depth, but not its tree numbers, so these are stand-ins."""
    ids, entries = list(old.ids), []
    for kind, within in old.of_type.items():
        for at in within:
            steps = ["C" if kind == DISEASE else "D", *"~" * (int(old.depth[at]) - 1)]
            trees = [".".join(steps) + f"~{at}"] if old.standing[at] == Standing.DESCRIPTOR else []
            entries.append(Entry(kind, ids[at], {old.names[at]: Source.CORPUS}, trees=trees))
    children = np.arange(len(ids)).repeat(old.arrays["parents_sizes"])
    for child, parent in zip(children.tolist(), old.arrays["parents"].tolist(), strict=True):
        entries[child].parents.add(ids[parent])
    for one, at in zip(Strings.from_arrays(old.arrays, "other_ids"), old.arrays["of_other_id"].tolist(), strict=True):
        entries[at].other_ids.add(one)
    return entries


def _entries(
    earlier: Sequence[Entry], records: Sequence[MeshRecord], mondo: Path | None
) -> tuple[list[Entry], Collection[str]]:
    """Every concept, and the IDs that the new files have."""
    terms = read_terms(mondo) if mondo else []
    renewed = {MESH + record.ui for record in records} | {term["id"][0] for term in terms}
    withdrawn: dict[str, MeshRecord] = {}
    for entry in earlier:
        if entry.id.startswith(MESH) and entry.id not in renewed:
            record = withdrawn.setdefault(entry.id, MeshRecord(entry.id.removeprefix(MESH), [entry.name], [], [], []))
            record.trees.extend(entry.trees)
    known = {kind: {entry.id: entry.name for entry in earlier if entry.type == kind} for kind in MESH_TYPES}
    entries = mesh_entries([*withdrawn.values(), *records], terms, known)
    for entry in entries:
        if entry.id in withdrawn:
            entry.names[entry.name] = Source.CORPUS
    present = {(entry.type, one) for entry in entries for one in (entry.id, *entry.other_ids)}
    entries += [Entry(one.type, one.id, one.names) for one in earlier if (one.type, one.id) not in present]
    return sorted(entries, key=lambda entry: (entry.type.code, entry.id)), renewed


def _senses(old: Senses, entries: Sequence[Entry], moved: Array, stays: Flags, keeps: Flags) -> dict[str, Array]:
    """An old sense keeps its source if it `keeps` it, or if it `stays` and MeSH has no other use for its key.

    What corpora meant by a name no longer counts once it is the heading of a new concept.
    """
    new = Senses(Senses.build(entries, ()))
    is_listed = new.source > Source.CORPUS
    in_mesh = np.isin(old.key, new.key[new.source >= Source.ENTRY_TERM])
    source = old.source * (keeps | (stays & ~in_mesh))
    counts = ~np.isin(old.key, new.key[(new.source == Source.HEADING) & ~np.isin(new.concept, moved)])
    annotated = old.annotated * counts
    kept = (source > 0) | (annotated > 0)
    key = np.concatenate((old.key[kept], new.key[is_listed], [_NO_KEY]))
    concept = np.concatenate((moved[old.concept[kept]], new.concept[is_listed], [0]))
    (key, concept), row = np.unique(np.stack((key, concept)), axis=1, return_inverse=True)
    row = row.ravel()
    sources = np.zeros(len(key), np.uint8)
    np.maximum.at(sources, row[:-1], np.concatenate((source[kept], new.source[is_listed])))
    was = positions(old.key, key)
    return {
        "key": key,
        "concept": concept.astype(np.int32),
        "source": sources,
        "seen": np.where(was >= 0, (old.seen * counts)[was], 0).astype(np.int32),
        "annotated": np.bincount(row[: kept.sum()], annotated[kept], len(key)).astype(np.int32),
    }


def _completions(old: Arrays, new: Arrays, moved: Array, stays: Flags) -> dict[str, Array]:
    was = old["completed"]
    earlier = zip(Strings.from_arrays(old, "completions"), moved[was].tolist(), stays[was].tolist(), strict=True)
    current = zip(Strings.from_arrays(new, "completions"), new["completed"].tolist(), strict=True)
    rows = sorted({*current, *((name, at) for name, at, is_kept in earlier if is_kept)})
    completed = np.array([at for _, at in rows], np.int32)
    return Strings.of(name for name, _ in rows).to_arrays("completions") | {"completed": completed}


def _renumbered_profiles(profiles: Arrays, moved: Array) -> dict[str, Array]:
    """Only descriptors have profiles. None changes its ID, so they stay in order."""
    counted, links, concepts = profiles["counted"], profiles["links"], profiles["gene_ids"]

    def relinked(concept: int) -> Array:
        own = counted[positions(links, combine(counted, np.full(len(counted), concept))) >= 0]
        return combine(own, np.full(len(own), moved[concept], np.int64))

    renumbered = np.concatenate([links[:0], *map(relinked, concepts.tolist())])
    return {"gene_ids": moved[concepts].astype(concepts.dtype), "links": np.sort(renumbered)}
