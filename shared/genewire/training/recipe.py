"""What to train from. A part for which a recipe gives no input is kept from the model in use."""

from pathlib import Path
from typing import Literal

import msgspec

from genewire.errors import GenewireError, InputError

Paths = tuple[Path, ...]


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    genes: Paths = ()
    orthologs: Paths = ()
    history: Paths = ()
    gene2pubmed: Paths = ()
    gene2accession: Paths = ()
    english: Path | None = None
    mesh: Path | None = None
    articles: Paths = ()
    """Citations to count into the profiles."""
    index: bool = False
    """Count the index's citations too."""
    unlabelled: Paths = ()
    """Abstracts for the word clusters and for gene-free examples."""
    corpora: Paths = ()
    other_corpora: Paths = ()
    """Annotated by other conventions, which the CRF is not to follow."""
    linked_corpora: Paths = ()
    """With every gene's ID, for the confidence model."""
    partial_corpora: Paths = ()
    """With only some genes marked."""
    exclude: Paths = ()
    """Lists of PMIDs never to learn from."""
    features: Literal["full", "paper"] = "full"
    folds: int = 4
    seed: int = 0
    processes: int = 1
    fresh: tuple[Literal["genes", "profiles"], ...] = ()
    """The parts to build from nothing. Otherwise the inputs add to the genes and profiles of the model in use."""

    def check(self) -> None:
        needs = {
            "--english and --mesh go together": bool(self.english) != bool(self.mesh),
            "--unlabelled and --other-corpus are for training the CRF, so give a --corpus too": not self.corpora
            and (self.unlabelled or self.other_corpora),
            "--partial-corpus needs a --linked-corpus too": self.partial_corpora and not self.linked_corpora,
            "--fresh genes needs --genes": "genes" in self.fresh and not self.genes,
            "--fresh profiles needs --articles or --index": "profiles" in self.fresh
            and not (self.articles or self.index),
            "--folds must be 0 or at least 2": self.folds < 0 or self.folds == 1,
            "nothing to train from: give --sources, --genes, --corpus, --articles or --index": not (
                self.inputs or self.index
            ),
        }
        for message, unmet in needs.items():
            if unmet:
                raise GenewireError(message)
        for path in self.inputs:
            if not path.exists():
                raise InputError(path, "no such file")

    @property
    def inputs(self) -> list[Path]:
        values = msgspec.structs.astuple(self)
        return [
            path
            for value in values
            for path in (value if isinstance(value, tuple) else (value,))
            if isinstance(path, Path)
        ]

    def to_json(self) -> str:
        return msgspec.json.encode(self, enc_hook=lambda path: str(path.absolute())).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        return msgspec.json.decode(text, type=cls, dec_hook=lambda _, path: Path(path))
