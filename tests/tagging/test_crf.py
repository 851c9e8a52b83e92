from itertools import islice

import numpy as np
import pytest

from genewire.formats.corpora import read_corpus
from genewire.mentions.crf import Crf, labelled_spans, likely_spans, span_probabilities
from genewire.mentions.emissions import LABELS
from genewire.mentions.position_features import context
from genewire.training.crf_training import CrfTrainer
from genewire.training.examples import examples
from tests.support.tagging import starter


@pytest.fixture(scope="module", params=["full", "paper"])
def decoded(request, data, tmp_path_factory):
    """CRFsuite's model of 40 real abstracts, and our reading of 40 others with its weights."""
    tagger = starter().tagger
    some = examples("", islice(read_corpus(data / "gold/train/gnormplus.pubtator"), 80), tagger.lexicon, print)
    trainer = CrfTrainer(tagger.lexicon, tagger.vocabulary, tagger.crf.clusters, request.param, iterations=30)
    theirs = trainer.fit(some[:40], tmp_path_factory.mktemp("crf") / "model")
    ours, reading = Crf(trainer.arrays(theirs), trainer.clusters), trainer.read(some[40:])
    features = context(reading, trainer.clusters)
    attributes = [trainer.attributes(reading, features, text) for text in range(len(reading.texts))]
    return theirs, attributes, ours, ours.emissions(reading), reading.tokens.offsets


def test_the_decoder_gives_crfsuites_labels(decoded):
    theirs, attributes, ours, emissions, offsets = decoded
    expected = [label for text in attributes for label in theirs.predict_single(text)]
    assert set(expected) == set(LABELS)
    assert [LABELS[label] for label in ours.labels(emissions, offsets)] == expected


def test_the_decoder_gives_crfsuites_marginals(decoded):
    theirs, attributes, ours, emissions, offsets = decoded
    expected = [
        [row[label] for label in LABELS] for text in attributes for row in theirs.predict_marginals_single(text)
    ]
    np.testing.assert_allclose(ours.posterior(emissions, offsets).marginals[:, : len(LABELS)], expected, atol=1e-4)


def test_the_spans_that_begin_at_a_token_add_up_to_its_marginal(decoded):
    _, _, ours, emissions, offsets = decoded
    posterior = ours.posterior(emissions, offsets)
    first, last = likely_spans(posterior, 1e-7)
    gene, family = span_probabilities(posterior, first, last)
    for spans, label in ((gene, "begin gene"), (family, "begin family")):
        total = np.bincount(first, spans, len(emissions))
        np.testing.assert_allclose(total, posterior.marginals[:, LABELS.index(label)], atol=2e-3)


def test_a_mention_ends_with_its_kind_or_its_text():
    first, last = labelled_spans(np.array([1, 2, 1, 4, 0, 3, 4, 4]), np.array([0, 7, 8]))
    assert list(zip(first, last, strict=True)) == [(0, 2), (2, 3), (3, 4), (5, 7), (7, 8)]
