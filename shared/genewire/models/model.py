"""One model version. Its parts load when first used, so that looking up a gene does not import the compiler."""

from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from genewire.documents.concepts import EntityType
from genewire.documents.type_catalog import TypeCatalog
from genewire.lexicon import famplex, short_forms
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.listed_types import CELL_LINES_PART
from genewire.models import starter
from genewire.models.derived_folders import made_once
from genewire.models.manifest import FORMAT, Manifest
from genewire.numeric.arrays import Arrays, load_arrays
from genewire.system.cache import cache_dir

if TYPE_CHECKING:
    from genewire.grounding.grounder import Grounder
    from genewire.lexicon.name_index import Lexicon
    from genewire.lexicon.name_tables import NameTable
    from genewire.lexicon.vocabulary import Vocabulary
    from genewire.models.gene_tagger import GeneTagger
    from genewire.relevance.ep import Profiles
    from genewire.relevance.scorer import Scorer

TAUGHT_PART = "taught"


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
        self._listed_names: dict[str, NameTable] = {}

    @cached_property
    def parts(self) -> Path:
        """The folder of the parts in today's format. A version in an older one has a converted copy in the cache."""
        if self.manifest.format == FORMAT:
            return self.folder
        return made_once(cache_dir() / f"format-{FORMAT}" / self.version, self._convert)

    def _convert(self, target: Path) -> None:
        from genewire.models.format_2 import convert

        convert(self.folder, target)

    def part_folder(self, name: str) -> Path:
        """The starter lends a part that this version lacks, such as that of an entity type which came later."""
        own = self.parts / name
        return starter.unpacked() / name if not own.is_dir() and name in starter.manifest().digests() else own

    def part(self, name: str) -> Arrays:
        """What a name was seen to mean passes to a retired gene's successor here, so the stored part never changes."""
        arrays = load_arrays(self.part_folder(name))
        if "usage.gene_id" in arrays:
            arrays["usage.gene_id"] = self.catalog.current_ids(arrays["usage.gene_id"])
        return arrays

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.part_folder("catalog"))

    def catalog_of(self, kind: EntityType) -> TypeCatalog:
        """For any type but genes, which have `catalog` and `grounder`."""
        from genewire.models.type_taggers import type_modules

        if kind not in self._catalogs:
            (module,) = (module for module in type_modules() if kind in module.TYPES)
            self._catalogs[kind] = module.catalog(self, kind)
        return self._catalogs[kind]

    def listed_names(self, part: str) -> "NameTable":
        """All taggers get the same table, so that a reading searches for its names once."""
        from genewire.lexicon.name_tables import NameTable
        from genewire.mentions.listed_mentions import TABLE

        if part not in self._listed_names:
            self._listed_names[part] = NameTable(self.part(part), TABLE)
        return self._listed_names[part]

    @cached_property
    def families(self) -> famplex.FamilyCatalog:
        families = famplex.load_families(self.part_folder(famplex.PART))
        return famplex.FamilyCatalog(families, lambda of: [gene.gene_id for gene in self.grounder.orthologs(of)])

    @cached_property
    def grounder(self) -> "Grounder":
        from genewire.grounding.grounder import Grounder

        return Grounder(self.catalog, self.part, lambda: self.families)

    @cached_property
    def lexicon(self) -> "Lexicon":
        from genewire.lexicon.name_index import Lexicon

        return Lexicon(self.part("lexicon"))

    @cached_property
    def vocabulary(self) -> "Vocabulary":
        from genewire.lexicon.vocabulary import Vocabulary

        return Vocabulary(self.part("vocabulary"), self.lexicon)

    @cached_property
    def profiles(self) -> "Profiles":
        from genewire.relevance.ep import Profiles

        return Profiles(self.part("profiles"))

    @cached_property
    def taught(self) -> Arrays:
        """What rounds have learnt from curators and from substances, which may be nothing."""
        return self.part(TAUGHT_PART)

    def retaught(self, taught: Arrays) -> "Model":
        """The same model with another taught part, in memory only. The two share all else that is loaded."""
        other = copy(self)
        other.taught, other.type_taggers, other._untaught_tagger = taught, {}, self._untaught_tagger
        other.vocabulary, other.profiles, other.lexicon = self.vocabulary, self.profiles, self.lexicon
        for stale in ("tagger", "scorer"):
            vars(other).pop(stale, None)
        return other

    @cached_property
    def tagger(self) -> "GeneTagger":
        from genewire.lexicon.usage import Usage
        from genewire.linking.taught_evidence import with_taught
        from genewire.relevance.adapter import adapter_arrays

        if not self.taught:
            return self._untaught_tagger
        tagger = self._untaught_tagger.knowing(with_taught(self.part("confidence"), self.taught))
        names = Usage(self.taught).annotated_names() if adapter_arrays(self.taught) else None
        return replace(tagger, curated_names=names)

    @cached_property
    def _untaught_tagger(self) -> "GeneTagger":
        from genewire.linking.family_linker import FamilyLinker
        from genewire.models.gene_tagger import GeneTagger

        tagger = GeneTagger.of(self.lexicon, *map(self.part, ("clusters", "crf", "confidence")))
        tagger = tagger.with_short_forms(self.part(short_forms.PART))
        families = FamilyLinker(self.families.records, self.part(famplex.PART))
        return replace(tagger, cell_lines=self.listed_names(CELL_LINES_PART), families=families)

    @cached_property
    def scorer(self) -> "Scorer":
        from genewire.relevance.adapter import Adapter
        from genewire.relevance.scorer import Scorer

        return Scorer(
            self.lexicon, self.profiles, self.part("confidence"), self.cutoff, Adapter.if_trained(self.taught)
        )
