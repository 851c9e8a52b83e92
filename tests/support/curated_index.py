"""An index for curators, whose articles say what a model found in them, as in "[PC1|5310|0.9] binds"."""

import re
from dataclasses import replace

import numpy as np

from genewire import Curation, Index
from genewire.documents.annotations import ASSIGNMENT, LINK, MENTION, Annotations
from genewire.documents.document import Document
from genewire.documents.records import Deletion
from genewire.documents.tag_options import TagOptions
from genewire.index.database import open_index, writing
from genewire.index.writes import write_rows
from genewire.ingest.batch_commit import annotator_of
from genewire.ingest.batches import Tally, start_batch
from genewire.settings import Settings

PKD1, PCSK1, IL6, MOUSE_IL6, TP53 = 5310, 5122, 3569, 16193, 7157
YEAST_UBR1 = 853096
_TAX_IDS = {MOUSE_IL6: 10090, 22222: 10090, YEAST_UBR1: 559292}
_FOUND = re.compile(r"\[([^|]+)\|(\d+)\|([\d.]+)\]")


def plain(marked):
    return _FOUND.sub(r"\1", marked)


def annotations_of(marked):
    found = [(len(plain(marked[: one.start()])), one[1], int(one[2]), float(one[3])) for one in _FOUND.finditer(marked)]
    mentions = [(0, start, start + len(words), 0, 0.9) for start, words, _, _ in found]
    genes = [gene for _, _, gene, _ in found]
    confidences = {gene: confidence for _, _, gene, confidence in found}
    scores = [
        (0, gene, _TAX_IDS.get(gene, 9606), genes.count(gene), np.nan, confidence, confidence - 0.2)
        for gene, confidence in sorted(confidences.items())
    ]
    links = list(enumerate(genes))
    return Annotations(np.array(mentions, MENTION), np.array(links, LINK), np.array(scores, ASSIGNMENT))


class CuratedIndex:
    def __init__(self, home, url):
        self.engine = open_index(Settings(home, url), create=True)
        self.home, self.url, self.index, self.rank = home, url, Index(home, url), 0
        self.alice, self.bob = Curation(self.index, "alice"), Curation(self.index, "bob")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.index.close()
        self.engine.dispose()

    def load(self, titles, *, version=1, body="", **annotator):
        """One update file. None deletes."""
        passages = (("results", plain(body)),) if body else ()
        records = [
            Document(pmid, plain(title), version=version, body=passages) if title else Deletion(pmid, version)
            for pmid, title in titles.items()
        ]
        batch, _ = start_batch(records, TagOptions())
        self.rank += 2
        Tally(self.rank, file_id=1).stamp(batch.rows)
        for row in batch.rows:
            if not row.deleted:
                batch.attach([row], annotations_of(f"{titles[row.pmid]}  {body}"), self.index.model.version)
                row.add_terms()
        with writing(self.engine) as connection:
            write_rows(connection, batch.rows, replace(annotator_of(self.index.model), **annotator))

    def genes(self, pmid):
        """By symbol: whether it is marked as curated."""
        return {gene.symbol: gene.curated for gene in self.index.article(pmid).genes}

    def found(self, query):
        return sorted(hit.article.pmid for hit in self.index.search(query).hits)
