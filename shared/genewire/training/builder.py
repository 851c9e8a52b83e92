"""Builds a model version from a recipe: the parts that it gives inputs for, and the rest as they were."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from graphlib import TopologicalSorter
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from genewire.documents.document import Document
from genewire.errors import InputError
from genewire.formats.corpora import read_corpus
from genewire.formats.inputs import expand, read_citations
from genewire.formats.pmid_list import read_pmids
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.usage import Tally, Usage
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.genetics_filter import is_genetics
from genewire.models import starter
from genewire.models.gene_tagger import GeneTagger
from genewire.models.manifest import Checksum, Origin, checksums
from genewire.models.model import Model
from genewire.models.model_store import ModelStore
from genewire.models.origin import origin_to_hand_on
from genewire.numeric.arrays import Arrays, load_arrays, save_arrays
from genewire.numeric.hashing import HashTable
from genewire.relevance.ep import Profiles
from genewire.system.atomic import naming
from genewire.system.batching import batched
from genewire.system.source_stamps import source_stamp
from genewire.training.cluster_training import build_clusters
from genewire.training.crf_cache import cached_crfs
from genewire.training.crf_training import CrfTrainer, Templates, leaving_out_each_fold
from genewire.training.ep_scale import ArticleSample, hold_scale
from genewire.training.examples import Example, examples, excerpts, gene_free, marked, read_examples
from genewire.training.indexed_articles import with_indexed_genes
from genewire.training.name_refresh import refreshes
from genewire.training.part_builders import PartBuilder, Section, Workshop, part_builders
from genewire.training.prior_training import named_prior
from genewire.training.profile_training import MOST_GENES, Linked, build_profiles
from genewire.training.recipe import Recipe
from genewire.training.scorer_training import ScorerTrainer
from genewire.training.second_pass_training import DEFAULT_THRESHOLD, Found, train_second_pass
from genewire.training.succession import handed_on, has_retired_genes
from genewire.training.table_parts import GeneLinks, build_lexicon, build_vocabulary
from genewire.training.usage_training import linked_usage

Progress = Callable[[str], None]

FILE_PROFILES = "file-profiles"
"""The profiles before the index was added. Each count of the index starts from them, so removed articles drop out."""

_BATCH = 2000


def _spread(some: Sequence[Example], most: int) -> list[Example]:
    return [some[at] for at in np.unique(np.linspace(0, len(some), min(most, len(some)), endpoint=False).astype(int))]


def copy_part(part: Path, target: Path) -> None:
    with naming(target):
        target.mkdir(parents=True)
        for path in part.iterdir():
            (copy_part if path.is_dir() else shutil.copyfile)(path, target / path.name)


class Builder:
    """Fills `folder` with a version's parts. The CRFs of earlier trainings are looked for in `crf_cache`."""

    def __init__(
        self, folder: Path, recipe: Recipe, base: Callable[[], Model], progress: Progress, crf_cache: Path
    ) -> None:
        self.folder, self.recipe, self.progress = folder, recipe, progress
        self.stamps: dict[str, str] = {}
        self.settings: dict[str, Any] = {}
        self.quality: dict[str, Any] = {}
        self.inputs: dict[str, Checksum] = {}
        self.origin = Origin()
        self._open_base, self._crf_cache = cache(base), crf_cache
        self._checksums = cache(lambda path: checksums([path]))
        self._corpora: dict[Path, list[Example]] = {}
        self._excluded = {pmid for path in recipe.exclude for pmid in read_pmids(path)}

    @cached_property
    def _base(self) -> Model:
        """Whatever uses it inherits its record of inputs and figures."""
        base = self._open_base()
        self.settings = base.manifest.settings | self.settings
        figures = {key: value for key, value in base.manifest.quality.items() if key not in ("learning", "upgraded")}
        self.quality = figures | self.quality
        self.origin = origin_to_hand_on(base)
        self.inputs = base.manifest.inputs | self.inputs
        return base

    @cached_property
    def links(self) -> GeneLinks:
        return GeneLinks(self.recipe.gene2pubmed, self._excluded)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._part("lexicon"))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._part("vocabulary"), self._lexicon)

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self.folder / "catalog")

    def _part(self, name: str) -> Arrays:
        return load_arrays(self.folder / name)

    def _keep(self, *parts: str) -> None:
        for part in parts:
            if (kept := self._base.part_folder(part)).is_dir():
                copy_part(kept, self.folder / part)
            if stamp := self._base.manifest.stamps.get(part):
                self.stamps[part] = stamp

    def _stamp(self, *inputs: object) -> str:
        """A path stands for the content of its files."""
        return hashlib.sha256(msgspec.json.encode(inputs, enc_hook=self._checksums, order="sorted")).hexdigest()[:16]

    def _unless_unchanged(self, parts: Sequence[str], inputs: object, module: str, build: Callable[[], None]) -> None:
        """Keep the base's parts if they were built from these inputs, by the same code of this module."""
        stamp = self._stamp(inputs, self.recipe.exclude, source_stamp(module))
        if all(self._open_base().manifest.stamps.get(part) == stamp for part in parts):
            self.progress(f"keeping {', '.join(parts)}: nothing changed")
            self._keep(*parts)
        else:
            build()
            self.stamps |= dict.fromkeys(parts, stamp)

    def _folders(self, *parts: str) -> list[Path]:
        return [self.folder / part for part in parts]

    def _citations(self, paths: Sequence[Path]) -> Iterator[Document]:
        every = chain.from_iterable(map(read_citations, expand(paths)))
        return (citation for citation in every if citation.pmid not in self._excluded and not citation.retracted)

    def _linked(self, citations: Iterable[Document]) -> Iterator[Linked]:
        allowed = (citation for citation in citations if citation.pmid not in self._excluded)
        return with_indexed_genes(((citation, self.links.of(citation)) for citation in allowed), self._lexicon)

    def _unannotated(self) -> Iterator[Document]:
        """A corpus spells its texts its own way, so a profile would not know that it had counted them."""
        paths = (*self.recipe.linked_corpora, *self.recipe.partial_corpora)
        annotated = {example.citation.pmid for path in paths for example in self._examples(path)}
        return (citation for citation in self._citations(self.recipe.articles) if citation.pmid not in annotated)

    def _examples(self, path: Path) -> list[Example]:
        if path not in self._corpora:
            documents = (document for document in read_corpus(path) if document.citation.pmid not in self._excluded)
            self._corpora[path] = examples(path.name, documents, self._lexicon, self.progress)
        return self._corpora[path]

    def build(self, indexed: Callable[[], Iterable[Document]] = tuple) -> None:
        """`indexed` gives the index's citations, if the recipe asks for them; it may be called twice."""
        recipe = self.recipe
        recipe.check()
        self.inputs |= checksums(recipe.inputs)
        self.build_tables()
        self.links.translate(
            recipe.gene2accession, chain(self._citations(recipe.articles), indexed() if recipe.index else ())
        )
        if recipe.articles and not recipe.index:
            added_to = None if "profiles" in recipe.fresh else self._base.version
            inputs = self._article_inputs(), added_to
            self._unless_unchanged(["profiles"], inputs, __name__, partial(self.build_profiles, None))
        else:
            self.build_profiles(self._linked(indexed()) if recipe.index else None)
        self.build_learnt_parts()

    def _article_inputs(self) -> object:
        recipe = self.recipe
        corpora = recipe.linked_corpora, recipe.partial_corpora
        return recipe.articles, recipe.gene2pubmed, recipe.gene2accession, corpora, self._folders("lexicon")

    def publish(self, store: ModelStore) -> str:
        """Store what was built, without making it current."""
        return store.publish(
            self.folder,
            inputs=self.inputs,
            quality=self.quality,
            settings=self.settings,
            origin=self.origin,
            stamps=self.stamps,
            activate=False,
        )

    def build_tables(self) -> None:
        recipe = self.recipe
        tables = recipe.genes, recipe.orthologs, recipe.history, recipe.gene2pubmed, recipe.gene2accession
        if any(tables) or recipe.proteins:
            base = None if "genes" in recipe.fresh else self._base
            inputs = tables, recipe.proteins, recipe.vocabularies.mesh, base and base.version
            self._unless_unchanged(["catalog", "lexicon"], inputs, __name__, partial(self._build_lexicon, base))
        else:
            self._keep("catalog", "lexicon")
        if recipe.english:
            build = partial(build_vocabulary, self.folder, recipe)
            self._unless_unchanged(["vocabulary"], (recipe.english, recipe.mesh), __name__, build)
        else:
            self._keep("vocabulary")

    def _build_lexicon(self, base: Model | None) -> None:
        self.progress("building the lexicon")
        build_lexicon(self.folder, self.recipe, self.links, base)

    def build_profiles(self, indexed: Iterable[Linked] | None) -> None:
        if not self.recipe.articles and indexed is None:
            return self._keep_profiles()
        self.progress("counting words into the profiles")
        from_files = self.folder / ("profiles" if indexed is None else FILE_PROFILES)
        kept = None
        if "profiles" not in self.recipe.fresh:
            kept = self._base.parts / (FILE_PROFILES if (self._base.parts / FILE_PROFILES).is_dir() else "profiles")
        if kept and not self.recipe.articles:
            copy_part(kept, from_files)
        else:
            articles = self._linked(self._unannotated())
            self._count(from_files, articles, self._profiles_in(kept) if kept else None)
        if indexed is not None:
            self._count(self.folder / "profiles", indexed, self._profiles_in(from_files))
        profiles = Profiles(self._part("profiles"))
        self.quality["profiles"] = {
            "background": len(profiles.counted),
            "links": len(profiles.links),
            "genes": len(profiles.gene_ids),
        }
        return None

    def _keep_profiles(self) -> None:
        if not has_retired_genes(self._base.profiles, self._catalog):
            return self._keep("profiles", FILE_PROFILES)
        self._keep(FILE_PROFILES)
        return save_arrays(self.folder / "profiles", handed_on(self._base.part("profiles"), self._catalog))

    def _profiles_in(self, folder: Path) -> Profiles:
        return Profiles(handed_on(load_arrays(folder), self._catalog))

    def _count(self, folder: Path, articles: Iterable[Linked], base: Profiles | None) -> None:
        successors = self._catalog.retired
        articles = ((citation, {successors.get(gene, gene) for gene in genes}) for citation, genes in articles)
        if base is None:
            return build_profiles(folder, articles)
        sample = ArticleSample()
        build_profiles(folder, sample.watch(articles), base)
        serving = None if "profiles" in self.recipe.fresh else self._base.profiles
        return hold_scale(folder, base, serving, sample.assigned(self._base))

    def build_learnt_parts(self) -> None:
        """Those of the genes, and then those that the other types declare."""
        recipe = self.recipe
        taught_by = {"clusters": recipe.unlabelled, "crf": recipe.corpora, "confidence": recipe.linked_corpora}
        kept = [part for part, paths in taught_by.items() if not paths]
        self._keep(*kept)
        if built := [part for part in taught_by if part not in kept]:
            corpora = [(path, self._limit(path)) for path in (*recipe.corpora, *recipe.other_corpora)]
            settings = recipe.limits, recipe.features, recipe.folds, recipe.seed
            upstream = self._folders("vocabulary", "profiles", *kept)
            inputs = recipe.corpora, corpora, recipe.unlabelled, self._article_inputs(), settings, upstream
            self._unless_unchanged(built, inputs, __name__, self._build_gene_models)
        self._refresh_names()
        self.keep_the_rest()
        self._build_declared_parts()

    def _refresh_names(self) -> None:
        for part, files, refresh in refreshes(self.recipe.vocabularies, self.folder):
            if part not in self.recipe.parts:
                self._unless_unchanged([part], files, refreshes.__module__, partial(self._refresh, part, refresh))

    def _refresh(self, part: str, refresh: Callable[[Arrays], Arrays]) -> None:
        self.progress(f"renewing the names in the part {part}")
        save_arrays(self.folder / part, refresh(self._base.part(part)))

    def keep_the_rest(self) -> None:
        """Every part of the base or the starter that is not built yet, and has no section in the recipe."""
        offered = {*self._open_base().manifest.digests(), *starter.manifest().digests()} - {FILE_PROFILES}
        self._keep(*(part for part in sorted(offered - self.recipe.parts.keys()) if not (self.folder / part).exists()))

    def _build_declared_parts(self) -> None:
        sections = self.recipe.sections
        builders = {name: part_builders()[name] for name in sections}
        order = TopologicalSorter({name: builder.needs for name, builder in builders.items()}).static_order()
        for builder in (builders[name] for name in order if name in builders):
            section = sections[builder.name]
            inputs = section, self._folders(*builder.needs), self.recipe.seed, self.recipe.folds
            build = partial(self._build_declared, builder, section)
            self._unless_unchanged([builder.name], inputs, builder.build.__module__, build)

    def _build_declared(self, builder: PartBuilder[Any], section: Section) -> None:
        self.progress(f"building the part {builder.name}")
        recipe, folder = self.recipe, self.folder / builder.name
        folder.mkdir()
        needed = {part: self.folder / part for part in builder.needs}
        crfs = self._crf_cache / builder.name
        workshop = Workshop(
            folder, self._excluded, recipe.seed, recipe.folds, recipe.processes, self.progress, needed, crfs
        )
        self.quality[builder.name] = builder.build(section, workshop)

    def _limit(self, corpus: Path) -> int | None:
        usual = self.recipe.limits.other_corpus if corpus in self.recipe.other_corpora else None
        return self.recipe.corpus_limits.get(str(corpus), usual)

    def _build_gene_models(self) -> None:
        recipe = self.recipe
        own = [example for path in recipe.corpora for example in self._examples(path)[: self._limit(path)]]
        linked = self._linked_examples(own)
        linked += excerpts(linked, self._lexicon, self._vocabulary) if linked else []
        found = self._build_crf(own, linked) if recipe.corpora else None
        if recipe.linked_corpora:
            self._build_confidence(linked, found)

    def _linked_examples(self, own: Sequence[Example]) -> list[Example]:
        """Each article once. Where a CRF is trained too, only its own corpora set the conventions."""
        by_pmid: dict[int | str, Example] = {}
        for path in sorted(self.recipe.linked_corpora, key=lambda path: path not in self.recipe.corpora):
            foreign = own and path not in self.recipe.corpora
            some = self._examples(path)
            if not any(label.gene_ids for example in some for label in example.labels):
                raise InputError(path, "has no gene IDs, so it cannot train the confidence model")
            by_pmid = {e.citation.pmid: e for e in marked(some, corpus=path.name if foreign else "")} | by_pmid
        for path in self.recipe.partial_corpora:
            by_pmid = {e.citation.pmid: e for e in marked(self._examples(path), partial=True)} | by_pmid
        return list(by_pmid.values())

    def _build_crf(self, own: list[Example], linked: list[Example]) -> list[Found] | None:
        """Returns the cross-validated mentions of the linked and the gene-free examples."""
        recipe, limits, vocabulary = self.recipe, self.recipe.limits, self._vocabulary
        annotated, others = {example.citation.pmid for example in own}, list[Example]()
        for path in recipe.other_corpora:
            some = [e for e in self._examples(path) if e.labels and e.citation.pmid not in annotated]
            others += marked(some[: self._limit(path)], corpus=path.name)
        negatives: list[Example] = []
        if recipe.unlabelled:
            self.progress("clustering words")
            citations = list(islice(self._citations(recipe.unlabelled), limits.unlabelled))
            batches = batched((citation.text for citation in citations), _BATCH)
            save_arrays(self.folder / "clusters", build_clusters(batches, recipe.seed))
            annotated |= {example.citation.pmid for example in (*linked, *others)}
            unlinked = [c for c in citations if c.pmid not in annotated and not self.links.of(c)]
            negatives = _spread(gene_free(unlinked, self._lexicon, vocabulary), limits.gene_free_for_forests)
        clusters = HashTable(self._part("clusters"), "words")
        trainer = CrfTrainer(self._lexicon, vocabulary, clusters, Templates.of(recipe.features), scratch=self.folder)
        taught = [*own, *others, *_spread(negatives, limits.gene_free_for_crf)]
        folds = recipe.folds if len({e.fold(max(recipe.folds, 1)) for e in own if e.labels}) == recipe.folds else 0
        self.progress(
            f"training the CRF on {len(taught):,} documents"
            + (f", and {folds} more to cross-validate" if folds else "")
        )
        stamp = self._stamp(self._folders("lexicon", "vocabulary", "clusters"), recipe.features)
        subsets = [taught, *leaving_out_each_fold(taught, folds)]
        crf, *by_fold = cached_crfs(self._crf_cache, stamp, trainer, subsets, recipe.processes)
        if not folds:
            self.quality["mentions"] = None
            save_arrays(self.folder / "crf", crf | {"threshold": np.array([DEFAULT_THRESHOLD])})
            return None
        self.progress("training the second pass")
        ours = {example.citation.pmid for example in own}
        negatives += excerpts(_spread(negatives, limits.gene_free_for_crf // 2), self._lexicon, vocabulary)
        judged = [
            *own,
            *negatives,
            *(example for example in linked if example.excerpt or example.citation.pmid not in ours),
        ]
        second_pass, self.quality["mentions"], found = train_second_pass(trainer, by_fold, judged, recipe.seed)
        save_arrays(self.folder / "crf", crf | second_pass)
        return found if ours <= {example.citation.pmid for example in linked} else None

    def _build_confidence(self, linked: list[Example], found: list[Found] | None) -> None:
        self.progress("training the confidence model")
        limits = self.recipe.limits
        vocabulary, clusters, crf = self._vocabulary, self._part("clusters"), self._part("crf")
        sample = list(self._linked({c.pmid: c for c in islice(self._unannotated(), limits.unlabelled)}.values()))
        prior = named_prior([c for c, genes in sample if genes or is_genetics(c)], self._lexicon, vocabulary)
        tagger = GeneTagger.of(self._lexicon, clusters, crf, prior | Usage.build(Tally(), Tally()))
        if found is None:
            folds = max(self.recipe.folds, 2)
            subsets = ([example for example in linked if example.fold(folds) == fold] for fold in range(folds))
            readings = [(some, read_examples(some, vocabulary)) for some in subsets]
            found = [Found(some, reading, tagger.spans(reading)) for some, reading in readings]
        articles = [(c, genes) for c, genes in sample if 0 < len(genes) <= MOST_GENES]
        del articles[limits.linked_articles :]
        usage = linked_usage(tagger, vocabulary, articles)
        trainer = ScorerTrainer(tagger, vocabulary, Profiles(self._part("profiles")), usage, prior, self.recipe.seed)
        curated = [(citation, genes) for citation, _ in articles if (genes := self.links.of(citation))]
        arrays, self.settings["cutoff"], self.quality["assignments"] = trainer.train(found, curated)
        save_arrays(self.folder / "confidence", arrays)
