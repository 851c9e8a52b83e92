"""The parts for species and for cell lines."""

from pathlib import Path
from typing import Any

from genewire.lexicon.listed_types import CELL_LINES_PART, SPECIES_PART
from genewire.training.part_builders import PartBuilder, Section, Workshop


class SpeciesSection(Section, frozen=True):
    names: Path
    nodes: Path
    """NCBI Taxonomy's names.dmp and nodes.dmp."""
    mesh: Path
    corpora: tuple[Path, ...]
    """Their convention is followed."""
    other_corpora: tuple[Path, ...] = ()
    """They count only for the names that the first do not show."""


class CellLinesSection(Section, frozen=True):
    ontologies: tuple[Path, ...]
    """Cellosaurus or EFO's cell lines, in the OBO format."""
    mesh: Path
    articles: tuple[Path, ...]
    """Plain citations, which show the names that mean a cell line wherever they stand."""
    corpora: tuple[Path, ...] = ()


def _species(section: SpeciesSection, workshop: Workshop) -> dict[str, Any]:
    from genewire.training.species_training import build_species

    return build_species(section.names, section.nodes, section.mesh, (section.corpora, section.other_corpora), workshop)


def _cell_lines(section: CellLinesSection, workshop: Workshop) -> dict[str, Any]:
    from genewire.training.cell_line_training import build_cell_lines

    return build_cell_lines(section.ontologies, section.mesh, section.corpora, section.articles, workshop)


BUILDERS = (
    PartBuilder(SPECIES_PART, SpeciesSection, _species, needs=("vocabulary",)),
    PartBuilder(CELL_LINES_PART, CellLinesSection, _cell_lines, needs=("vocabulary",)),
)
