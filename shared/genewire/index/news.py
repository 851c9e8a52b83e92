"""Which assignments a file is the cause of, as against the model or the options that it happened to be tagged with."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import Connection, select

from genewire.index.annotator import Annotator
from genewire.index.bulk import among
from genewire.index.corrections.overlay import correct_all
from genewire.index.rows import Row
from genewire.index.schema import citations


@dataclass
class News:
    articles: set[int] = field(default_factory=set)
    """The PMIDs whose text an update or an own file has brought or changed."""
    foreseen: set[tuple[int, int]] = field(default_factory=set)
    """The (PMID, concept number) that the same model finds in the earlier text too."""

    def __contains__(self, pair: tuple[int, int]) -> bool:
        return pair[0] in self.articles and pair not in self.foreseen


def find_news(
    connection: Connection, arrived: Mapping[int, Row], was_live: Mapping[int, Row], annotator: Annotator
) -> News:
    """Compare the citations that updates and own files have made live with those stored, before they are replaced."""
    news = News(arrived.keys() - was_live.keys())
    revised = [
        pmid
        for pmid, row in arrived.items()
        if row.assignments and pmid in was_live and row.input_hash != was_live[pmid].input_hash
    ]
    if not revised:
        return news
    doubtful = []
    for columns in connection.execute(
        select(citations).where(among(connection, citations.c.pmid, revised), citations.c.live)
    ):
        old, new = Row(*columns), arrived[columns.pmid]
        again = Row.of(old.citation, old.record, new.salt)
        if again.input_hash == new.input_hash:
            continue
        news.articles.add(new.pmid)
        tagged_alike = (old.stamp, old.input_hash) == (new.stamp, again.input_hash)
        if not tagged_alike and annotator.visible_concepts(new) - annotator.visible_concepts(old):
            again.file_id = new.options_file
            doubtful.append(again)
    annotator.tag(connection, doubtful)
    if doubtful:
        correct_all(connection, {row.pmid: row for row in doubtful}, annotator)
    news.foreseen = {(row.pmid, number) for row in doubtful for number in annotator.visible_concepts(row)}
    return news
