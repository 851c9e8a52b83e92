"""All that curators have decided, article by article: for exports, for learning and for measuring the model."""

from collections.abc import Iterator

from sqlalchemy import Engine, select

from genewire.curation.article_case import ArticleCase, read_cases
from genewire.index.corrections import log
from genewire.index.corrections.log import ANY_ARTICLE, STANDS, Correction
from genewire.index.schema import corrections
from genewire.models.model import Model

_PAGE = 500


def curated_articles(engine: Engine, model: Model) -> Iterator[ArticleCase]:
    """The live articles that have a standing correction or are marked as seen, by PMID. A page is one transaction."""
    pmid, last = corrections.c.pmid, ANY_ARTICLE
    while True:
        with engine.connect() as connection:
            page = select(pmid).where(pmid > last, STANDS).distinct().order_by(pmid).limit(_PAGE)
            pmids = connection.scalars(page).all()
            cases = read_cases(connection, model, pmids)
        if not pmids:
            return
        yield from cases.values()
        last = pmids[-1]


def name_corrections(engine: Engine) -> list[Correction]:
    """Those that stand."""
    with engine.connect() as connection:
        return log.read(connection, corrections.c.pmid == ANY_ARTICLE, STANDS)
