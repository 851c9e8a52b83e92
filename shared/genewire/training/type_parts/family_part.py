"""The part for families and complexes."""

from pathlib import Path
from typing import Any

from genewire.lexicon.famplex import PART
from genewire.training.part_builders import PartBuilder, Section, Workshop


class FamilySection(Section, frozen=True):
    famplex: Path
    """In the OBO format."""
    corpora: tuple[Path, ...] = ()
    """With genes' IDs. They show which names are in practice one gene's, and which mean something else."""


def build(section: FamilySection, workshop: Workshop) -> dict[str, Any]:
    from genewire.formats.corpora import read_corpus
    from genewire.formats.obo import read_terms
    from genewire.lexicon.catalog import Catalog
    from genewire.lexicon.famplex import save_families
    from genewire.lexicon.name_index import Lexicon
    from genewire.numeric.arrays import save_arrays
    from genewire.training.family_training import FamilyTrainer

    documents = (document for path in section.corpora for document in read_corpus(path))
    allowed = [document for document in documents if document.citation.pmid not in workshop.excluded]
    lexicon, catalog = Lexicon(workshop.part("lexicon")), Catalog(workshop.needed["catalog"])
    trainer = FamilyTrainer(read_terms(section.famplex), lexicon, catalog, allowed)
    families = trainer.families()
    save_arrays(workshop.folder, trainer.spellings(families))
    save_families(workshop.folder, families)
    names = [name for family in families for name in family.names]
    return {"families": len(families), "names": len(names), "owned_by_a_gene": sum(bool(n.owner) for n in names)}


BUILDERS = (PartBuilder(PART, FamilySection, build, needs=("catalog", "lexicon")),)
