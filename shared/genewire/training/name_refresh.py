"""Which parts of a model some downloaded vocabularies renew, and how."""

from collections.abc import Callable, Iterator
from pathlib import Path

from genewire.lexicon.listed_types import CELL_LINES_PART, SPECIES_PART
from genewire.lexicon.mesh_types import PART
from genewire.lexicon.vocabulary import Vocabulary
from genewire.lexicon.vocabulary_sources import Vocabularies
from genewire.numeric.arrays import Arrays, load_arrays
from genewire.training.listed_refresh import refreshed_cell_lines, refreshed_species
from genewire.training.mesh_refresh import refreshed_mesh


def refreshes(files: Vocabularies, folder: Path) -> Iterator[tuple[str, object, Callable[[Arrays], Arrays]]]:
    """Each part, its files, and what makes its new arrays from the old. `folder` has the new version's vocabulary."""
    if files.mesh or files.mondo:
        yield PART, (files.mesh, files.mondo), lambda part: refreshed_mesh(part, files.mesh, files.mondo)
    if dump := files.taxonomy:
        words = Vocabulary(load_arrays(folder / "vocabulary"))
        yield SPECIES_PART, dump, lambda part: refreshed_species(part, *dump, words)
    if cellosaurus := files.cellosaurus:
        yield CELL_LINES_PART, cellosaurus, lambda part: refreshed_cell_lines(part, cellosaurus)
