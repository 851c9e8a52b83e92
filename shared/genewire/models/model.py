"""One model version. Its parts load when first used, so that looking up a gene does not import the compiler."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genewire.documents.concepts import EntityType
from genewire.documents.type_catalog import TypeCatalog
from genewire.lexicon.catalog import Catalog
from genewire.models.manifest import Manifest
from genewire.numeric.arrays import Arrays, load_arrays

if TYPE_CHECKING:
    from genewire.grounding.grounder import Grounder
    from genewire.lexicon.name_index import Lexicon
    from genewire.lexicon.vocabulary import Vocabulary
    from genewire.models.gene_tagger import GeneTagger
    from genewire.relevance.ep import Profiles
    from genewire.relevance.scorer import Scorer

PARTS = ("catalog", "lexicon", "vocabulary", "clusters", "crf", "profiles", "confidence")


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.read(folder)
        self.version = self.manifest.version
        self.cutoff = float(self.manifest.settings["cutoff"])
        """The default lower limit on confidence."""
        self.type_taggers: dict[str, Any] = {}
        """Those that the stages have loaded, by the name of their module."""
        self._catalogs: dict[EntityType, TypeCatalog] = {}

    def part(self, name: str) -> Arrays:
        from genewire.models.format_2 import converted

        return converted(name, load_arrays(self.folder / name))

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.folder / "catalog")

    def catalog_of(self, kind: EntityType) -> TypeCatalog:
        """For any type but genes, which have `catalog` and `grounder`."""
        from genewire.models.type_taggers import type_modules

        if kind not in self._catalogs:
            (module,) = (module for module in type_modules() if kind in module.TYPES)
            self._catalogs[kind] = module.catalog(self, kind)
        return self._catalogs[kind]

    @cached_property
    def grounder(self) -> "Grounder":
        from genewire.grounding.grounder import Grounder

        return Grounder(self.catalog, self.part)

    @cached_property
    def lexicon(self) -> "Lexicon":
        from genewire.lexicon.name_index import Lexicon

        return Lexicon(self.part("lexicon"))

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from genewire.lexicon.vocabulary import Vocabulary

        return Vocabulary(self.part("vocabulary"))

    @cached_property
    def profiles(self) -> "Profiles":
        from genewire.relevance.ep import Profiles

        return Profiles(self.part("profiles"))

    @cached_property
    def tagger(self) -> "GeneTagger":
        from genewire.models.gene_tagger import GeneTagger

        return GeneTagger.of(self.lexicon, *map(self.part, ("clusters", "crf", "confidence")))

    @cached_property
    def scorer(self) -> "Scorer":
        from genewire.relevance.scorer import Scorer

        return Scorer(self.lexicon, self.profiles, self.part("confidence"), self.cutoff)
