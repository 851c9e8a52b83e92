"""A search's articles from the digest. SQL reads every row of a broad disease, which takes some tenths of a second."""

import numpy as np

from genewire.search.associations.chosen_articles import published
from genewire.search.associations.literature import Literature
from genewire.search.query import DatedArticles, Selection


def articles_of_groups(literature: Literature, selection: Selection) -> DatedArticles:
    """Those that have a gene or concept of each of the selection's groups, at the model's cutoff."""
    pmids, years, meet = [], [], []
    for digest in (literature.digest, literature.rest):
        flags, *others = (digest.naming(np.array(numbers, np.int64)) for _, numbers in selection.all_groups)
        for other in others:
            flags &= other
        for placed in digest.layers:
            articles = flags[placed.articles].nonzero()[0]
            is_published = published(placed.layer, selection.query)
            pmids.append(placed.layer.pmids[articles])
            years.append(placed.layer.years[articles])
            meet.append(np.ones(len(articles), bool) if is_published is None else is_published[articles])
    return DatedArticles(*map(np.concatenate, (pmids, years, meet)))
