"""Trains in a GENEWIRE_HOME: from its downloaded tables and its index, into its model store."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from genewire.documents.document import Document
from genewire.errors import GenewireError
from genewire.index.database import NoIndexError, open_index
from genewire.learning.learning_plan import Plan
from genewire.learning.promotion import promote
from genewire.learning.round_outcome import Outcome
from genewire.lexicon.gene_sources import Sources
from genewire.lexicon.vocabulary_sources import VocabularySources
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.training.recipe import Recipe


def with_sources(settings: Settings, recipe: Recipe) -> Recipe:
    """Add the tables that `genewire sources` downloaded, and with those of genes the index, if there is one."""
    sources = Sources(settings.home / "sources")
    vocabularies = VocabularySources(sources.folder)
    if vocabularies.chosen:
        recipe = replace(recipe, vocabularies=vocabularies.files)
        if not sources.exists():
            return recipe
    if not sources.exists():
        raise GenewireError(f"{sources.folder} has no gene tables; download them with `genewire sources`")
    tables = ("gene2pubmed", "orthologs", "history", "gene2accession")
    added = {name: (path, *getattr(recipe, name)) for name in tables if (path := getattr(sources, name))}
    with suppress(NoIndexError):
        open_index(settings).dispose()
        recipe = replace(recipe, index=True)
    return replace(recipe, genes=(*sources.gene_tables, *recipe.genes), **added)


def train(
    settings: Settings, recipe: Recipe, *, activate: bool = True, force: bool = False, progress: Callable[[str], None]
) -> Outcome:
    """Build and store a version. With `activate` it becomes current, if it passes the check or with `force`."""
    from genewire.index.live_articles import live_articles
    from genewire.learning.check_evidence import gather
    from genewire.training.builder import Builder

    engine, store = open_index(settings) if recipe.index else None, ModelStore(settings.models)

    plan = Plan.from_env()

    def indexed() -> Iterator[Document]:
        return (citation for citation, _ in (live_articles(engine) if engine else ()))

    with store.workspace() as folder:
        built = Builder(folder, recipe, store.current, progress, store.crf_cache)
        built.build(indexed)
        version = built.publish(store)
    if not activate:
        return Outcome("done", version)
    if not force:
        progress("checking the model")
    return promote(store, version, lambda: gather(settings, plan), force=force)
