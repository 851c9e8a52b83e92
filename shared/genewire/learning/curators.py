"""The index's corrections, as a round of learning and the check read them."""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace
from sqlalchemy import Engine, func, select

from genewire.curation.article_case import ArticleCase
from genewire.curation.decisions import curated_articles, name_corrections
from genewire.documents.concepts import GENE, NUMBERS_PER_TYPE
from genewire.index.corrections.draft import spelling
from genewire.index.corrections.kept import uncorrected
from genewire.index.corrections.log import ANY_ARTICLE, Correction
from genewire.index.live_articles import body_only_concepts
from genewire.index.schema import corrections
from genewire.lexicon.catalog import Catalog
from genewire.models.model import Model
from genewire.training.curated_articles import Curated

HELD_OUT_ONE_IN = 5
MOST_TAUGHT, MOST_CHECKED = 30_000, 5000
"""The curated articles whose names and species a round learns, and those that the check reads. The newest are kept."""

Article = TypeVar("Article")


def held_out_of(in_order: Sequence[Article]) -> Sequence[Article]:
    """Of the articles in the order of their first corrections. So the first few all teach, and none changes sides."""
    return in_order[HELD_OUT_ONE_IN - 1 :: HELD_OUT_ONE_IN]


class Curators:
    """What they have decided about genes, under the IDs that `catalog` has for them."""

    def __init__(self, engine: Engine, model: Model, catalog: Catalog) -> None:
        self._catalog = catalog
        self._of_names = [one for one in name_corrections(engine) if one.concept and one.concept.type == GENE]
        self._held_out = set(held_out_of(_in_order_of_correction(engine)))
        self._verdicts: dict[int | str, tuple[frozenset[int], frozenset[int]]] = {}
        self.taught: deque[Curated] = deque(maxlen=MOST_TAUGHT)
        self.held_out: deque[Curated] = deque(maxlen=MOST_CHECKED)
        for article in map(self._curated, curated_articles(engine, model)):
            pmid = article.citation.pmid
            if article.right or article.wrong or article.complete:
                (self.held_out if pmid in self._held_out else self.taught).append(article)
                self._verdicts[pmid] = article.right, article.wrong

    @property
    def names(self) -> list[tuple[str, list[int]]]:
        """The corrections that cover a name, each with any gene that it is to mean."""
        return [
            (one.name, [self._current(one.replacement.number)] if one.replacement else []) for one in self._of_names
        ]

    def corrected(self, pmid: int | str, genes: Collection[int]) -> Collection[int]:
        """The genes to learn an article for, given those that other sources link it to."""
        if pmid not in self._verdicts:
            return genes
        right, wrong = self._verdicts[pmid]
        return set() if pmid in self._held_out else {*map(self._current, genes), *right} - wrong

    def _current(self, gene_id: int) -> int:
        return self._catalog.successor(gene_id) or gene_id

    def _genes(self, numbers: Iterable[int]) -> set[int]:
        return {self._current(number) for number in numbers if number < NUMBERS_PER_TYPE}

    def _curated(self, case: ArticleCase) -> Curated:
        """A gene that was shown when the article was marked as seen, and was left alone, is accepted."""
        shown = self._genes(number for correction in case.standing for number in correction.shown)
        is_right, words = dict.fromkeys(shown, True), {}
        for correction in self._of_names if shown else ():
            if self._has_overruled(correction, shown, case):
                is_right |= {self._current(one.concept.number): one.is_right for one in correction.verdicts}
        for number, verdict in case.verdicts.items():
            for gene_id in self._genes([number]):
                is_right[gene_id], words[gene_id] = verdict.is_right, verdict.correction.words
        decided = frozenset(is_right) - self._in_body_only(case)
        right = frozenset(gene_id for gene_id in decided if is_right[gene_id])
        return Curated(replace(case.document, body=()), right, decided - right, case.is_seen, words)

    def _in_body_only(self, case: ArticleCase) -> set[int]:
        """A round learns from titles and abstracts, which say nothing of these genes."""
        if not case.document.body:
            return set()
        rejected = body_only_concepts(case.document, uncorrected(case.row)) - case.shown.scores.keys()
        return self._genes(rejected | body_only_concepts(case.document, case.row))

    def _has_overruled(self, correction: Correction, shown: set[int], case: ArticleCase) -> bool:
        """Whether this correction of a name has taken from the article a gene that the model showed."""
        assert correction.concept
        gene_id = self._current(correction.concept.number)
        if gene_id not in shown or gene_id in self._genes(case.shown.scores):
            return False
        return spelling(correction.name) in spelling(case.document.text)


def _in_order_of_correction(engine: Engine) -> Sequence[int]:
    """The undone count too."""
    pmid = corrections.c.pmid
    with engine.connect() as connection:
        articles = select(pmid).where(pmid != ANY_ARTICLE).group_by(pmid)
        return connection.scalars(articles.order_by(func.min(corrections.c.id))).all()
