"""The real articles that a model is judged on: those of the user's index and gold file."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from sqlalchemy import Engine, select

from genewire.documents.document import Document
from genewire.errors import InputError
from genewire.evaluation.gold_labels import Labels, read_gold
from genewire.index.database import NoIndexError, open_index
from genewire.index.live_articles import live_articles
from genewire.index.schema import citations, totals
from genewire.learning.curators import Curators
from genewire.learning.learning_plan import Plan
from genewire.lexicon.gene_sources import Sources
from genewire.models.model_store import ModelStore
from genewire.settings import Settings
from genewire.training.curated_articles import Curated
from genewire.training.profile_training import MOST_GENES
from genewire.training.table_parts import GeneLinks

SAMPLE = 2000
MOST_HELD_OUT = 5000
HELD_OUT_SHARE = 0.2

_ARTICLES_PER_LINKED = 15
"""How many to read for each that is wanted with links. About one Medline article in thirty has some."""
_PRIME, _MULTIPLIER = 2_147_483_647, 1_327_217_885


@dataclass
class Evidence:
    gold: Labels | None = None
    sample: list[Document] = field(default_factory=list)
    held_out: list[tuple[Document, Collection[int]]] = field(default_factory=list)
    """Articles with their gene2pubmed links, which a round of learning does not learn."""
    curated: Sequence[Curated] = ()
    """Articles with their curators' decisions, which it does not learn either."""


def gather(settings: Settings, plan: Plan) -> Evidence:
    """Whatever this installation has, which may be nothing."""
    gold = gold_of(plan)
    try:
        engine = open_index(settings)
    except NoIndexError:
        return Evidence(gold)
    try:
        tables = Sources(settings.home / "sources").gene2pubmed, plan.gene2pubmed
        model = ModelStore(settings.models).current()
        curated = list(Curators(engine, model, model.catalog).held_out)
        return replace(from_index(engine, GeneLinks(list(filter(None, tables))), gold), curated=curated)
    finally:
        engine.dispose()


def gold_of(plan: Plan) -> Labels | None:
    if not plan.gold:
        return None
    gold = read_gold(plan.gold)
    if not gold.spans:
        raise InputError(plan.gold, "has no gene mentions to check a model against")
    return gold


def from_index(engine: Engine, links: GeneLinks, gold: Labels | None) -> Evidence:
    with engine.connect() as connection:
        size = max(connection.execute(select(totals.c.articles)).scalar_one(), 1)
    share = min(HELD_OUT_SHARE, _ARTICLES_PER_LINKED * MOST_HELD_OUT / size)
    linked = ((citation, links.of(citation)) for citation in _picked(engine, share))
    held_out = islice(((citation, genes) for citation, genes in linked if 0 < len(genes) <= MOST_GENES), MOST_HELD_OUT)
    return Evidence(gold, list(_picked(engine, SAMPLE / size)), list(held_out))


def _picked(engine: Engine, share: float) -> Iterator[Document]:
    """By their PMIDs, so that every check picks the same."""
    place = citations.c.pmid % _PRIME * _MULTIPLIER % _PRIME
    return (citation for citation, _ in live_articles(engine, place < int(min(share, 1) * _PRIME)))
