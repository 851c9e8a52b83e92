"""Counts which genes each name means: in annotated corpora, and in the articles that gene2pubmed links."""

from collections.abc import Iterator, Sequence

import numpy as np

from genewire.documents.tag_options import TagOptions
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.usage import SEEN, Tally
from genewire.lexicon.variants import enumerated
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.link_features import fit, partners_fit
from genewire.mentions.reading import Reading
from genewire.models.gene_tagger import GeneTagger
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, among, positions
from genewire.relevance.findings import Findings
from genewire.system.batching import batched
from genewire.training.examples import Example
from genewire.training.profile_training import Linked

_BATCH = 2000
_MOST_IDS = 3
"""A label with more stands for a family."""


def tagged(tagger: GeneTagger, vocabulary: Vocabulary, articles: Sequence[Linked]) -> Iterator[tuple[Findings, Array]]:
    """The batches that have candidates, each with the keys of its linked (article, gene ID) pairs."""
    for batch in batched(articles, _BATCH):
        pairs = np.array([(at, gene) for at, (_, genes) in enumerate(batch) for gene in genes]).reshape(-1, 2)
        findings = tagger.tag(Reading([document for document, _ in batch], vocabulary), TagOptions())
        if findings.candidates:
            yield findings, pair_keys(*pairs.T)


def _tally(articles: list[int], keys: list[int], leads: list[int]) -> Tally:
    """An article counts once for each thing that it means by a name, and once for using the name at all."""
    uses = {(at, key, gene) for at, key, lead in zip(articles, keys, leads, strict=True) for gene in (lead, SEEN)}
    return Tally((key, gene) for _, key, gene in uses)


def linked_usage(tagger: GeneTagger, vocabulary: Vocabulary, articles: Sequence[Linked]) -> Tally:
    """Distant supervision: a name is taken to mean the best-fitting of the genes that its article is linked to."""
    tally, gene_id = Tally(), tagger.lexicon.gene_id
    for findings, pairs in tagged(tagger, vocabulary, articles):
        candidates = findings.candidates
        assert candidates
        closeness = np.maximum(candidates[fit], candidates[partners_fit])
        linked = among(pair_keys(candidates.article, gene_id[candidates.gene]), pairs)
        linked &= closeness > candidates.by_name.own_max(closeness) - 1
        best = candidates.by_name.argmax(np.where(linked, closeness, -1))
        meant = np.where(linked[best], gene_id[candidates.lead[best]], SEEN)
        tally.update(_tally(candidates.article[best].tolist(), candidates.key[best].tolist(), meant.tolist()))
    return Tally({(key, gene): count for (key, gene), count in tally.items() if tally[key, SEEN] > 1})


def annotated_usage(examples: Sequence[Example], lexicon: Lexicon) -> Tally:
    rows = [
        (at, label.text, gene)
        for at, example in enumerate(examples)
        for label in example.labels
        if label.type == "gene" and len(label.gene_ids) <= _MOST_IDS and len(enumerated(label.text)) == 1
        for gene in label.gene_ids
    ]
    keys = name_keys([text for _, text, _ in rows]).key
    genes = positions(lexicon.gene_id, np.array([gene for _, _, gene in rows], np.int64))
    leads = np.where(genes >= 0, lexicon.gene_id[lexicon.lead[genes]], SEEN)
    return _tally([at for at, _, _ in rows], keys.tolist(), leads.tolist())
