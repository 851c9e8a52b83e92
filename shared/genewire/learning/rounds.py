"""One round of learning: refresh the downloaded tables, learn from the index, check the result and publish it."""

import shutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from sqlalchemy import Engine, select

from genewire.documents.document import Document
from genewire.errors import GenewireError
from genewire.index.live_articles import live_articles
from genewire.index.schema import totals
from genewire.index.staleness import lost_notice
from genewire.learning.check_evidence import Evidence, from_index, gold_of
from genewire.learning.curators import Curators
from genewire.learning.learning_plan import Plan
from genewire.learning.promotion import promote
from genewire.learning.round_outcome import Measure, Outcome
from genewire.learning.teaching import Material, teach
from genewire.lexicon.catalog import Catalog
from genewire.lexicon.gene_sources import Sources
from genewire.lexicon.vocabulary_sources import VocabularySources
from genewire.models.manifest import Manifest, checksums
from genewire.models.model import TAUGHT_PART, Model
from genewire.models.model_store import ModelStore
from genewire.numeric.arrays import save_arrays
from genewire.relevance.ep import Profiles
from genewire.system.downloads import Downloader, DownloadError
from genewire.training.builder import FILE_PROFILES, Builder
from genewire.training.indexed_articles import teaches_by_substances, with_indexed_genes
from genewire.training.profile_training import MOST_GENES, Linked
from genewire.training.recipe import Recipe
from genewire.training.table_parts import GeneLinks

SURE = 0.95
"""The confidence from which self-training takes an assignment to be right."""
ENOUGH_ARTICLES = 5
"""Self-training leaves alone the genes that have this many linked articles."""
MOST_INDEXED = 30_000
"""The newest so many records with substances teach names and species. The forests know no counts of another order."""


def run_round(
    engine: Engine, store: ModelStore, sources: Sources, plan: Plan, report: Callable[[str], None]
) -> Outcome:
    """A refused candidate is stored too, so that an operator who disagrees can switch to it."""
    current = store.current()
    with engine.connect() as connection:
        if not connection.execute(select(totals.c.articles)).scalar_one():
            raise GenewireError("the index has no articles to learn from")
        if lost := lost_notice(connection, store):
            raise GenewireError(lost)
    gold = gold_of(plan)
    recipe = _refreshed(sources, plan, report)
    with store.workspace() as folder:
        tables = recipe if recipe.genes else Recipe(vocabularies=recipe.vocabularies)
        builder = Builder(folder, tables, lambda: current, report, store.crf_cache)
        builder.links = GeneLinks(recipe.gene2pubmed)
        builder.build_tables()
        builder.links.translate(recipe.gene2accession, (citation for citation, _ in live_articles(engine)))
        evidence = from_index(engine, builder.links, gold)
        curators = Curators(engine, current, Catalog(folder / "catalog"))
        evidence.curated = list(curators.held_out)
        indexed: deque[Linked] = deque(maxlen=MOST_INDEXED)
        linked = _training_set(engine, builder.links, current, evidence, plan, indexed.append)
        builder.build_profiles((citation, curators.corrected(citation.pmid, genes)) for citation, genes in linked)
        builder.build_learnt_parts()
        _teach(builder, curators, indexed, evidence.sample)
        if Manifest.write(folder, {}, {}, builder.settings).version == current.version:
            return Outcome("done")
        builder.inputs |= checksums(recipe.inputs)
        builder.quality["learning"] = {"from": current.version}
        version = builder.publish(store)
    decisions = store.decisions()
    if decisions.hold or version in decisions.rejected:
        reason = decisions.hold or "it has served before, and was rejected"
        store.note_refusal(version, reason)
        return Outcome("refused", version, reason)
    report("checking the candidate")
    outcome = promote(store, version, lambda: evidence, expected=current.version)
    profiled = (len(model.profiles.gene_ids) for model in (current, store.open(version)))
    return replace(outcome, measures=[*outcome.measures, Measure("genes with a profile", 0, *profiled)])


def _refreshed(sources: Sources, plan: Plan, report: Callable[[str], None]) -> Recipe:
    vocabularies = VocabularySources(sources.folder)

    def download(name: str, tables: Sources | VocabularySources) -> None:
        report(f"downloading the {name}")
        try:
            with Downloader() as downloader:
                tables.download(downloader)
        except DownloadError as error:
            report(f"{error}; using the tables downloaded before")

    if sources.exists():
        download("gene tables", sources)
    if vocabularies.chosen:
        download("vocabularies", vocabularies)

    def given(*paths: Path | None) -> tuple[Path, ...]:
        return tuple(filter(None, paths))

    return Recipe(
        genes=given(*sources.gene_tables),
        orthologs=given(sources.orthologs),
        history=given(sources.history),
        gene2pubmed=given(sources.gene2pubmed, plan.gene2pubmed),
        gene2accession=given(sources.gene2accession),
        vocabularies=vocabularies.files,
    )


def _teach(builder: Builder, curators: Curators, indexed: Iterable[Linked], sample: Sequence[Document]) -> None:
    """Replace the taught part that the builder kept."""
    corrected = ((citation, curators.corrected(citation.pmid, genes)) for citation, genes in indexed)
    linked = [(citation, genes) for citation, genes in corrected if genes]
    material = Material(list(curators.taught), list(curators.held_out), curators.names, linked, sample)
    taught = {}
    if material:
        Manifest.write(builder.folder, {}, {}, builder.settings)
        taught = teach(Model(builder.folder), material, builder.progress)
    shutil.rmtree(builder.folder / TAUGHT_PART, ignore_errors=True)
    if taught:
        save_arrays(builder.folder / TAUGHT_PART, taught)


def _training_set(
    engine: Engine,
    links: GeneLinks,
    current: Model,
    evidence: Evidence,
    plan: Plan,
    note_indexed: Callable[[Linked], None],
) -> Iterator[Linked]:
    """Those whose substances are to teach names and species are noted on the way, unless a file has taught them."""
    base = Profiles(current.part(FILE_PROFILES) or current.part("profiles"))
    profiled = base.gene_ids[base.articles >= ENOUGH_ARTICLES]
    well_known = {*profiled.tolist(), *current.catalog.current_ids(profiled).tolist()}
    held_out = {citation.pmid for citation, _ in evidence.held_out}
    articles, again = tee(live_articles(engine))
    linked = with_indexed_genes(((citation, links.of(citation)) for citation, _ in articles), current.lexicon)
    from_files = set(base.counted_pmids.tolist())
    for (citation, genes), (_, assignments) in zip(linked, again, strict=True):
        if citation.pmid in held_out:
            genes = set()
        elif plan.self_training and not genes:
            genes = {found.concept for found in assignments if found.confidence >= np.float32(SURE)} - well_known
        elif len(genes) <= MOST_GENES and teaches_by_substances(citation) and citation.pmid not in from_files:
            note_indexed((citation, genes))
        yield citation, genes
