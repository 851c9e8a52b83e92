"""Converts a model that was built on an earlier release's starter: today's starter, with what the user added."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from genewire.learning.check_evidence import Evidence
from genewire.learning.model_check import check
from genewire.learning.promotion import promote
from genewire.learning.round_outcome import Outcome
from genewire.lexicon.gene import Gene
from genewire.lexicon.link_tables import follow_successors
from genewire.models.manifest import MEASURED_BY, Origin
from genewire.models.model import Model
from genewire.models.model_store import STARTER, ModelStore
from genewire.models.origin import inherited_parts, origin_of
from genewire.relevance.ep import Profiles
from genewire.training.builder import FILE_PROFILES, copy_part
from genewire.training.ep_scale import hold_scale
from genewire.training.table_parts import citations_in, write_gene_parts


def upgrade(store: ModelStore, *, force: bool = False) -> Outcome:
    """Store the current model's conversion, and let it serve if it passes the check. The old version stays."""
    old, new = store.current(), store.open(STARTER)
    own = _own_parts(old)
    with store.workspace() as folder:
        if own & {"catalog", "lexicon"}:
            _merge_genes(folder, old, new)
        for part in own - {"catalog", "lexicon"} - _parts_in(folder):
            copy_part(old.parts / part, folder / part)
        if (old.parts / FILE_PROFILES).is_dir():
            _rebase_profiles(folder, old, new)
        for part in _parts_in(new.folder) - _parts_in(folder):
            copy_part(new.folder / part, folder / part)
        measured = {MEASURED_BY.get(part, part) for part in own}
        keys = measured & {*old.manifest.quality, *new.manifest.quality}
        figures = {key: old.manifest.quality.get(key) for key in keys}
        version = store.publish(
            folder,
            inputs=old.manifest.inputs | new.manifest.inputs,
            quality=new.manifest.quality | figures | {"upgraded": {"from": old.version}},
            settings=new.manifest.settings | (old.manifest.settings if "confidence" in own else {}),
            origin=origin_of(new),
            activate=False,
        )
    # A release may trade a little on the invented abstracts, so a conversion that is as good as its starter passes too.
    passed = force or not check(new, store.open(version), Evidence()).faults
    outcome = promote(store, version, Evidence, expected=old.version, force=passed)
    if outcome.state == "done":
        store.switch(version)  # drift is measured from here on, not from a model with the old parts
    return outcome


def _own_parts(model: Model) -> set[str]:
    own = _parts_in(model.folder) - inherited_parts(model, origin_of(model))
    return own | {"clusters"} if "crf" in own else own  # a CRF's features name the clusters that it learnt with


def _parts_in(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir() if path.is_dir()}


def _rebase_profiles(folder: Path, old: Model, new: Model) -> None:
    """The index's counts serve on, at the scale that they grew from, until the next round counts it afresh."""
    if not old.profiles.scale:
        hold_scale(folder / "profiles", Profiles(old.part(FILE_PROFILES)))
    if not (folder / FILE_PROFILES).exists():
        copy_part(new.folder / "profiles", folder / FILE_PROFILES)


def _merge_genes(folder: Path, old: Model, new: Model) -> None:
    citations = citations_in(old), citations_in(new)
    orthologs = np.vstack((old.catalog.ortholog_pairs, new.catalog.ortholog_pairs))
    retired = follow_successors(new.catalog.retired | old.catalog.retired)
    accessions = chain(old.catalog.accessions, new.catalog.accessions)
    write_gene_parts(folder, list(_merged_genes(old, new)), orthologs, retired, citations, accessions)


def _merged_genes(old: Model, new: Model) -> Iterator[Gene]:
    """The user's genes with the starter's names and IDs, and the starter's others unless the user left them out."""
    theirs = {gene.gene_id: gene for gene in new.catalog}
    for gene in old.catalog:
        other = theirs.pop(gene.gene_id, None)
        yield gene.merged(other) if other else gene
    closed = _closed_species(old, origin_of(old), set(new.catalog.tax_ids.tolist()))
    yield from (gene for gene in theirs.values() if gene.tax_id not in closed)


def _closed_species(model: Model, origin: Origin, offered: set[int]) -> set[int]:
    """Those whose list of genes the user has settled, by `--fresh genes` or by NCBI's history of retired IDs."""
    held = Counter(model.catalog.tax_ids.tolist())
    if origin.genes.keys() - held.keys():
        return offered
    has_history = len(model.catalog.retired) > origin.retired
    return {taxon for taxon, count in held.items() if has_history or count < origin.genes.get(taxon, 0)}
