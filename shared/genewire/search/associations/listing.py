"""A search's articles from the digest. SQL reads every row of a broad disease, which takes some tenths of a second."""

from functools import reduce

import numpy as np

from genewire.search.associations.chosen_articles import published
from genewire.search.associations.literature import Literature
from genewire.search.selection import DatedArticles, Selection


def articles_of_groups(literature: Literature, selection: Selection) -> DatedArticles:
    """Those that have a gene or concept of each of the selection's groups, at the model's cutoff."""
    groups = [np.array(numbers, np.int64) for _, numbers in selection.all_groups]
    pmids, years, meet = [], [], []
    for layer, replaced in literature.all_layers:
        flags = reduce(np.logical_and, map(layer.naming, groups))
        flags[replaced] = False
        articles, is_published = flags.nonzero()[0], published(layer, selection.query)
        pmids.append(layer.pmids[articles])
        years.append(layer.years[articles])
        meet.append(np.ones(len(articles), bool) if is_published is None else is_published[articles])
    return DatedArticles(*map(np.concatenate, (pmids, years, meet)))
