"""The part for diseases and chemicals."""

from pathlib import Path
from typing import Any

from genewire.lexicon.mesh_types import PART
from genewire.training.part_builders import PartBuilder, Section, Workshop


class MeshSection(Section, frozen=True):
    mesh: tuple[Path, ...]
    """Descriptors and supplementary concepts."""
    mondo: Path
    corpora: tuple[Path, ...]
    """With both types annotated. Where two have an article, the first counts."""
    articles: tuple[Path, ...]
    """Citations, for their short forms and trade names. Those with MeSH headings teach EP and the subject."""
    one_type_corpora: tuple[Path, ...] = ()


def build(section: MeshSection, workshop: Workshop) -> dict[str, Any]:
    from genewire.formats.obo import read_terms
    from genewire.lexicon.mesh_entries import mesh_entries
    from genewire.lexicon.mesh_tables import read_mesh
    from genewire.training.mesh_materials import annotated_ids, read_articles, read_corpora
    from genewire.training.mesh_training import MeshTrainer

    examples = read_corpora(section.corpora, section.one_type_corpora, workshop.excluded, workshop.progress)
    records = [record for path in section.mesh for record in read_mesh(path)]
    entries = mesh_entries(records, read_terms(section.mondo), annotated_ids(examples))
    articles = read_articles(section.articles, {*workshop.excluded, *(e.citation.pmid for e in examples)})
    return MeshTrainer(workshop, entries, examples, articles).train()


BUILDERS = (PartBuilder(PART, MeshSection, build, needs=("vocabulary", "clusters")),)
