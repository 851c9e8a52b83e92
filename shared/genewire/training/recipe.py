"""What to train from. A part for which a recipe gives no input is kept from the model in use."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from genewire.errors import GenewireError, InputError
from genewire.lexicon.vocabulary_sources import Vocabularies
from genewire.training.part_builders import Section, part_builders

Paths = tuple[Path, ...]
Count = Annotated[int, msgspec.Meta(ge=1)]


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Numbers of documents, which bound the time and memory that training takes."""

    other_corpus: Count = 2000
    """For the CRF, from each corpus with other conventions that has no limit of its own."""
    unlabelled: Count = 200_000
    """For the word clusters, and for the prior of species."""
    gene_free_for_crf: Count = 3000
    gene_free_for_forests: Count = 6000
    linked_articles: Count = 30_000
    """For the usage of names."""


class Recipe(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    genes: Paths = ()
    proteins: Paths = ()
    """MeSH's tables. The genes gain the supplementary concepts' names for proteins, less any descriptor's."""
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
    corpus_limits: dict[str, int] = {}
    """The most documents that the CRF learns from, by the corpus's path."""
    limits: Limits = Limits()
    parts: dict[str, dict[str, Any]] = {}
    """The sections for the parts that entity types declare."""
    vocabularies: Vocabularies = Vocabularies()
    """Newer names for those parts, where they have no section."""
    exclude: Paths = ()
    """Lists of PMIDs never to learn from."""
    features: Literal["full", "paper"] = "full"
    folds: int = 4
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 0
    processes: Count = 1
    fresh: tuple[Literal["genes", "profiles"], ...] = ()
    """The parts to build from nothing. Otherwise the inputs add to the genes and profiles of the model in use."""

    def with_options(self, options: dict[str, Any]) -> "Recipe":
        """Lists are added to, and single values replaced."""
        lists = {name: getattr(self, name) + value for name, value in options.items() if isinstance(value, tuple)}
        return msgspec.structs.replace(self, **(options | lists))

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
            "nothing to train from: give --recipe, --sources, --genes, --corpus, --articles or --index": not (
                self.inputs or self.index or self.parts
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
        return list(_paths_in((self, tuple(self.sections.values()))))

    @property
    def sections(self) -> dict[str, Section]:
        kinds = {name: part_builders()[name].section for name in self.parts}
        return {name: msgspec.convert(self.parts[name], kind, dec_hook=_as_path) for name, kind in kinds.items()}

    def to_json(self) -> str:
        return msgspec.json.encode(self, enc_hook=lambda path: str(path.absolute())).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Recipe":
        return msgspec.json.decode(text, type=cls, dec_hook=_as_path)


def _as_path(_: type, name: str) -> Path:
    return Path(name)


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, msgspec.Struct):
        yield from _paths_in(msgspec.structs.astuple(value))
    elif isinstance(value, tuple | list | dict):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(member)
