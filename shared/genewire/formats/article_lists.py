"""Several articles as one result."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from genewire.documents.article import CONCEPT_COLUMNS, MENTION_COLUMNS, Article, article_tables
from genewire.documents.results import Result, ResultList
from genewire.documents.tables import Table
from genewire.text.wording import counted

if TYPE_CHECKING:
    from pandas import DataFrame


class Articles(ResultList[Article]):
    def caption(self) -> str:
        return counted(len(self), "article")

    def tables(self) -> dict[str, Table]:
        return article_tables(self)

    def _body_html(self) -> str:
        rows = ((one.pmid, one.year, "retracted" if one.retracted else None, one.marked()) for one in self)
        return Table(("pmid", "year", "", "text"), rows).html()


class TaggedTexts(ResultList[Article]):
    """An article for each text given, in order."""

    def __init__(self, articles: Iterable[Article] = (), labels: Any = None) -> None:
        """`labels` is the index of the Series or data frame that the texts came in."""
        super().__init__(articles)
        self._positions = range(len(self))
        self._labels = self._positions if labels is None else labels

    def _sliced(self, part: slice) -> Self:
        sliced = super()._sliced(part)
        sliced._positions = self._positions[part]
        return sliced

    def caption(self) -> str:
        return f"{counted(len(self), 'text')}, {counted(sum(len(one.mentions) for one in self), 'mention')}"

    def tables(self) -> dict[str, Table]:
        placed = list(zip(self._positions, self, strict=False))
        concepts = ((position, *row) for position, one in placed for row in one.concept_rows())
        mentions = ((position, *row) for position, one in placed for row in one.mention_rows())
        return {
            "concepts": Table(("position", *CONCEPT_COLUMNS), concepts),
            "mentions": Table(("position", *MENTION_COLUMNS), mentions),
        }

    def to_pandas(self, table: str | None = None) -> "DataFrame":
        """Each row has the index label of its text, so that it can be joined to the frame that the texts came from."""
        frame = super().to_pandas(table)
        positions: Sequence[int] = frame["position"].tolist()
        if isinstance(self._labels, range):
            return frame.set_axis([self._labels[position] for position in positions])
        return frame.set_axis(self._labels[positions])

    def _body_html(self) -> str:
        labels = (self._labels[position] for position in self._positions)
        return Table(("", "text"), zip(labels, map(Article.marked, self), strict=False)).html()


class ArticleStream(Result, Iterator[Article]):
    """Articles that are tagged as they are asked for. Showing it takes none, and `to_pandas` takes the rest."""

    def __init__(self, source: str, articles: Generator[Article, None, None]) -> None:
        self._source = source
        self._articles = articles

    def __next__(self) -> Article:
        return next(self._articles)

    def close(self) -> None:
        self._articles.close()

    def caption(self) -> str:
        return f"the articles of {self._source}, tagged as they are read"

    def tables(self) -> dict[str, Table]:
        return article_tables(self)

    def _body_html(self) -> str:
        return ""
