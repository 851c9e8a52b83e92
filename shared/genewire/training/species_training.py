"""Builds the table of species' names. Annotated corpora add names, and show how far each name can be trusted."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from genewire.documents.labels import Labelled
from genewire.lexicon.listed_concepts import listing_arrays, ranked_claims
from genewire.lexicon.listed_types import SPECIES_TYPE
from genewire.lexicon.mesh_tables import read_mesh
from genewire.lexicon.name_tables import NameTable, name_keys
from genewire.lexicon.taxonomy import (
    BINOMIAL,
    Claim,
    Taxon,
    add_common_species,
    add_mesh,
    add_short_names,
    read_taxonomy,
)
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.listed_mentions import TABLE
from genewire.mentions.reading import Reading
from genewire.mentions.species_mentions import CERTAIN, Shape, well_written
from genewire.numeric.arrays import save_arrays
from genewire.numeric.ragged import Array
from genewire.training.part_builders import Workshop
from genewire.training.typed_corpora import labelled_with, labels_of

_SURE, _PROBABLE, _DOUBTFUL = 0.93, 0.75, 0.2
_PRIOR_WEIGHT = 2
"""How many annotated articles the kind of a name counts for."""
_LEAST_ARTICLES = 2
"""A corpus's acronym may be one article's own, unless this many have it."""
_NO_ONE_SPECIES = {"fly", "flies", "worm", "frog", "bacteria", "yeasts", "coronavirus", "coronaviruses"}
_SOMETHING_ELSE = {"tobacco", "turkey", "cotton", "corn", "coffee", "orange", "mus"}
"""Mostly a product, a place or a colour. Mus has the key of μs."""
_WITH_AN_ADDITION = re.compile(r".*\(.*|.*virus.*\W[A-Z]\w*V\w*(?:[- ]\d)?|.* L\.?")
"""Its acronym or its author, which would make the span too long."""
_INITIAL = re.compile(r"[A-Z]\. ?[a-z]+")
_VIRUS_ACRONYM = re.compile(r"[\w-]{3,}V(?:[- ]?\d+)?|\w{2}V[- ]\d+")
"""Long enough to mean little else, as PRRSV and SARS-CoV-2 are."""
_ACRONYM = re.compile(r"\S+[A-Z]\S*(?: \d+)?")


def add_annotated(taxa: dict[str, Taxon], documents: Sequence[Labelled], claim: Claim) -> None:
    """Each name goes to the taxon that most of its articles give it. Only the followed corpora add common names."""
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        labels = labels_of(SPECIES_TYPE, document)
        linked = {(label.text, *ids) for label in labels if len(ids := SPECIES_TYPE.concept_ids(label.ids)) == 1}
        for name, taxon_id in sorted(linked):
            votes[name][taxon_id] += 1
    for name, counts in votes.items():
        ((taxon_id, articles),) = counts.most_common(1)
        is_binomial = bool(BINOMIAL.fullmatch(name))
        if is_binomial and taxon_id not in taxa:
            taxa[taxon_id] = Taxon(taxon_id, name, is_species=True)
        if taxon := taxa.get(taxon_id):
            taxon.usage += articles
            is_common_name = name.islower() or name.istitle()
            is_general = claim is Claim.ANNOTATED if is_common_name else articles >= _LEAST_ARTICLES
            if is_binomial or is_general or name in taxon.claims:
                taxon.claim(name, claim)


def _is_sought(name: str, taxon: Taxon) -> bool:
    """Articles use a genus of viruses, such as rotavirus, as they do a species."""
    if len(name) < 3 or _WITH_AN_ADDITION.fullmatch(name) or name.lower() in _NO_ONE_SPECIES | _SOMETHING_ELSE:
        return False
    return taxon.is_species or taxon.claims[name] >= Claim.ANNOTATED or (taxon.usage > 0 and name.endswith("virus"))


def _shape(name: str) -> Shape:
    if _INITIAL.fullmatch(name):
        return Shape.INITIAL
    return Shape.ACRONYM if _ACRONYM.fullmatch(name) else Shape.WORDS


def _prior(name: str, taxon: Taxon) -> float:
    """The trust in a name that no corpus shows."""
    claim = taxon.claims[name]
    if claim >= Claim.ANNOTATED:
        return _SURE
    if _shape(name) is Shape.ACRONYM:
        if taxon.usage and _VIRUS_ACRONYM.fullmatch(name):
            return _SURE
        return _PROBABLE if claim >= Claim.COMMON and taxon.usage > 1 else _DOUBTFUL
    if " " in name:
        return _SURE if taxon.usage or name[0].isupper() else _PROBABLE
    return _PROBABLE if claim >= Claim.MESH or taxon.usage > 1 else _DOUBTFUL


def _articles(table: NameTable, documents: Sequence[Labelled], vocabulary: Vocabulary) -> tuple[Array, Array]:
    """For each name, the articles that have it, and those of them in which it is marked as a species."""
    reading = Reading([document.citation for document in documents], vocabulary)
    first, last, row = well_written(reading, table)
    marked: defaultdict[tuple[int, int], bool] = defaultdict(bool)
    for name, article, start, end in zip(row, *reading.locate(first, last), strict=True):
        types = [one.type for one in documents[article].labels if one.start < end and start < one.end]
        is_species = any(map(SPECIES_TYPE.is_called, types))
        if is_species or not types:  # "HIV infection", marked as a disease, says nothing against HIV
            marked[name, article] |= is_species
    names = np.array([name for name, _ in marked], np.int64)
    return np.bincount(names, minlength=len(table)), np.bincount(names, list(marked.values()), len(table))


def species_arrays(
    taxa: Sequence[Taxon], corpora: Sequence[Sequence[Labelled]], vocabulary: Vocabulary
) -> dict[str, Array]:
    """Of several corpora, the first that has a name decides the trust in it."""
    claims = [(name, at) for name, at in ranked_claims(taxa) if _is_sought(name, taxa[at])]
    winners = dict(zip(name_keys([name for name, _ in claims]).key.tolist(), claims, strict=True))
    names, concepts = zip(*winners.values(), strict=True)
    arrays = NameTable.build(
        TABLE,
        name_keys(names),
        concept=np.array(concepts, np.int32),
        shape=np.array(list(map(_shape, names)), np.uint8),
        trust=np.array([_prior(name, taxa[at]) for name, at in winners.values()]),
    )
    table = NameTable(arrays, TABLE)
    trust = table["trust"]
    for documents in reversed([some for some in corpora if some]):
        seen, marked = _articles(table, documents, vocabulary)
        trust = np.where(seen > 0, (marked + _PRIOR_WEIGHT * table["trust"]) / (seen + _PRIOR_WEIGHT), trust)
    return {**arrays, f"{TABLE}.trust": (trust * CERTAIN).astype(np.uint8), **listing_arrays(taxa)}


def build_species(
    names: Path, nodes: Path, mesh: Path, corpora: tuple[Sequence[Path], Sequence[Path]], workshop: Workshop
) -> dict[str, Any]:
    followed, others = (labelled_with(SPECIES_TYPE, paths, workshop.excluded) for paths in corpora)
    taxa = read_taxonomy(names, nodes)
    add_mesh(taxa, read_mesh(mesh))
    add_common_species(taxa)
    add_annotated(taxa, followed, Claim.ANNOTATED)
    add_annotated(taxa, others, Claim.COMMON)
    add_short_names(taxa.values())
    arrays = species_arrays(list(taxa.values()), (followed, others), Vocabulary(workshop.part("vocabulary")))
    save_arrays(workshop.folder, arrays)
    return {"taxa": len(taxa), "names": len(NameTable(arrays, TABLE))}
