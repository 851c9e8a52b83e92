from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from msgspec import structs

from genewire.formats.corpora import read_corpus
from genewire.mentions.crf import Crf, likely_spans, span_probabilities
from genewire.mentions.tag_scheme import label_names, labelled_spans
from genewire.training.crf_training import CrfTrainer, Templates
from genewire.training.examples import examples
from tests.support.tagging import starter

GENES = ("gene", "family")
MANY = tuple("abcde")
"""Eleven labels, which take two registers."""


@pytest.fixture(scope="module", params=[("full", GENES), ("paper", GENES), ("full", MANY)])
def decoded(request, data, tmp_path_factory):
    """CRFsuite's model of 40 real abstracts, and our reading of 40 others with its weights."""
    (features, types), model = request.param, starter()
    some = examples("", islice(read_corpus(data / "gold/train/gnormplus.pubtator"), 80), model.lexicon, print)
    if types == MANY:
        some = [replace(e, labels=[structs.replace(x, type=MANY[len(x.text) % 5]) for x in e.labels]) for e in some]
    clusters = model.tagger.crf.clusters
    trainer = CrfTrainer(model.lexicon, model.vocabulary, clusters, Templates.of(features), types, iterations=30)
    theirs = trainer.fit(some[:40], tmp_path_factory.mktemp("crf") / "model")
    ours, reading = Crf(trainer.arrays(theirs), clusters), trainer.read(some[40:])
    attributes = [trainer.attributes(trainer.features(reading), text) for text in range(len(reading.texts))]
    emissions = ours.emissions(reading, reading.listed(model.lexicon))
    return theirs, attributes, ours, emissions, reading.tokens.offsets, label_names(types)


def test_the_decoder_gives_crfsuites_labels(decoded):
    theirs, attributes, ours, emissions, offsets, labels = decoded
    expected = [label for text in attributes for label in theirs.predict_single(text)]
    assert set(labels[:5]) | {labels[-1]} <= set(expected)
    assert [labels[label] for label in ours.labels(emissions, offsets)] == expected


def test_the_decoder_gives_crfsuites_marginals(decoded):
    theirs, attributes, ours, emissions, offsets, labels = decoded
    expected = [
        [row[label] for label in labels] for text in attributes for row in theirs.predict_marginals_single(text)
    ]
    np.testing.assert_allclose(
        ours.posterior(emissions.copy(), offsets).marginals[:, : len(labels)], expected, atol=1e-4
    )


def test_the_spans_that_begin_at_a_token_add_up_to_its_marginal(decoded):
    _, _, ours, emissions, offsets, labels = decoded
    posterior = ours.posterior(emissions.copy(), offsets)
    first, last = likely_spans(posterior, 1e-7)
    for spans, label in zip(span_probabilities(posterior, first, last), labels[1::2], strict=True):
        total = np.bincount(first, spans, len(emissions))
        np.testing.assert_allclose(total, posterior.marginals[:, labels.index(label)], atol=2e-3)


def test_a_mention_ends_with_its_kind_or_its_text():
    first, last = labelled_spans(np.array([1, 2, 1, 4, 0, 3, 4, 4]), np.array([0, 7, 8]))
    assert list(zip(first, last, strict=True)) == [(0, 2), (2, 3), (3, 4), (5, 7), (7, 8)]
