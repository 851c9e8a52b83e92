"""Trains the CRF with sklearn-crfsuite, on the features that the decoder computes, and lays out its weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, tee
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn_crfsuite import CRF

from genewire.errors import GenewireError
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.crf import BEGIN_FAMILY, BEGIN_GENE, OUTSIDE
from genewire.mentions.emissions import LABELS
from genewire.mentions.position_features import Context, context
from genewire.mentions.reading import Reading
from genewire.mentions.word_features import (
    BITS,
    POSITION_TEMPLATES,
    REACH,
    SHAPE,
    WINDOW,
    WORD,
    FeatureSet,
    active_templates,
)
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array
from genewire.text.characters import SPACE
from genewire.text.keys import INNER_UPPER
from genewire.training.examples import Example, label_spans, read_examples

_BATCH = 250
_MIN_COUNT = 2
_IMPOSSIBLE = -30.0
_GENE_NAME = np.array(POSITION_TEMPLATES) == "gene name"


def _labels(reading: Reading, some: Sequence[Example]) -> Array:
    """Where annotations overlap, the longest holds."""
    labels = np.zeros(len(reading.tokens.word), np.int64)
    spans = zip(*(column.tolist() for column in label_spans(reading, some)), strict=True)
    for first, last, family, _ in sorted(spans, key=lambda span: span[0] - span[1]):
        if not labels[first:last].any():
            labels[first:last] = (BEGIN_FAMILY if family else BEGIN_GENE) + (np.arange(last - first) > 0)
    return labels


def _novel_sentences(
    reading: Reading, labels: Array, text: int, corpus: str, seen: set[tuple[str, int]]
) -> Iterator[tuple[int, int]]:
    """The token ranges of the sentences with a symbol or a labelled word that their corpus has not yet shown.

    The rest of a second-hand corpus teaches little, and would take most of the training time.
    """
    tokens = reading.tokens
    token = np.arange(*tokens.offsets[text : text + 2])
    stop = (tokens.characters[tokens.start[token]] == ord(".")) & (tokens.characters[tokens.end[token]] == SPACE)
    bounds = np.unique([*tokens.offsets[text : text + 2], *token[stop & (labels[token] == OUTSIDE)] + 1])
    for first, last in pairwise(bounds.tolist()):
        word = tokens.word[first:last]
        notable = word[(labels[first:last] != OUTSIDE) | (tokens.keys.traits[word] & INNER_UPPER > 0)]
        keys = {(corpus, key) for key in tokens.keys.cased[notable].tolist()}
        if not keys <= seen:
            seen |= keys
            yield first, last


@dataclass(frozen=True)
class CrfTrainer:
    lexicon: Lexicon
    vocabulary: Vocabulary
    clusters: HashTable
    feature_set: FeatureSet = "full"
    iterations: int = 75
    l1: float = 0.25
    l2: float = 2.0
    scratch: Path | None = None
    """A folder for temporary files, in place of the system's."""

    def read(self, some: Sequence[Example]) -> Reading:
        return read_examples(some, self.lexicon, self.vocabulary)

    def attributes(self, reading: Reading, features: Context, text: int, corpus: str = "") -> list[list[str]]:
        """One text's CRFsuite attributes, named `bucket * WINDOW + offset`.

        A corpus with other conventions gets extra attributes, which absorb the difference and are then dropped.
        """
        word_active, position_active = active_templates(self.feature_set)
        within = slice(*reading.tokens.offsets[text : text + 2])
        words = features.of_word[reading.tokens.word[within]]
        padded = np.pad(words, ((REACH, REACH), (0, 0)))
        codes = np.hstack([padded[at : at + len(words), word_active[:, at]] * WINDOW + at for at in range(WINDOW)])
        sequence = [[str(code) for code in row if code >= WINDOW] for row in codes.tolist()]
        token, bucket = features.positions(text, position_active)
        for at, code in zip(token[bucket > 0].tolist(), (bucket[bucket > 0] * WINDOW + REACH).tolist(), strict=True):
            sequence[at].append(str(code))
        if corpus:
            own = np.stack((words[:, WORD], words[:, SHAPE], np.zeros(len(words), np.int32)), axis=1)
            token, bucket = features.positions(text, _GENE_NAME)
            own[token, 2] = bucket
            for names, buckets in zip(sequence, own.tolist(), strict=True):
                names += [f"={corpus}", *(f"={corpus} {bucket}" for bucket in buckets)]
        return sequence

    def _sequences(self, some: Sequence[Example]) -> Iterator[tuple[list[list[str]], list[str]]]:
        seen = set[tuple[str, int]]()
        for start in range(0, len(some), _BATCH):
            batch = some[start : start + _BATCH]
            reading = self.read(batch)
            labels, features = _labels(reading, batch), context(reading, self.clusters)
            for at, example in enumerate(batch):
                attributes = self.attributes(reading, features, at, example.corpus)
                origin = reading.tokens.offsets[at]
                whole = [(origin, origin + len(attributes))] if attributes else []
                own = example.trusted and not example.presumed
                for first, last in whole if own else _novel_sentences(reading, labels, at, example.corpus, seen):
                    yield attributes[first - origin : last - origin], [LABELS[label] for label in labels[first:last]]

    def fit(self, some: Sequence[Example], path: Path) -> CRF:
        if not any(example.labels for example in some):
            raise GenewireError("the training corpora have no gene annotations")
        crf = CRF(
            c1=self.l1,
            min_freq=_MIN_COUNT,
            c2=self.l2,
            max_iterations=self.iterations,
            all_possible_transitions=True,
            model_filename=str(path),
        )
        one, other = tee(self._sequences(some))
        return crf.fit((sequence for sequence, _ in one), (labels for _, labels in other))

    def arrays(self, crf: CRF) -> dict[str, Array]:
        states = [
            (int(name), LABELS.index(label), w) for (name, label), w in crf.state_features_.items() if name[0] != "="
        ]
        code, label = np.array([state[:2] for state in states], np.int64).reshape(-1, 2).T
        buckets, row = np.unique(code // WINDOW, return_inverse=True)
        rows = np.zeros(2**BITS, np.int32)
        rows[buckets] = np.arange(len(buckets)) + 1
        weights = np.zeros((len(buckets) + 1, WINDOW * len(LABELS)), np.float32)
        weights[row + 1, code % WINDOW * len(LABELS) + label] = [weight for _, _, weight in states]
        transitions = np.zeros((len(LABELS), len(LABELS)))
        for (source, target), weight in crf.transition_features_.items():
            transitions[LABELS.index(source), LABELS.index(target)] = weight
        word_active, position_active = active_templates(self.feature_set)
        bias = np.array([0 if label in crf.classes_ else _IMPOSSIBLE for label in LABELS], np.float32)
        return {
            "rows": rows,
            "weights": weights,
            "bias": bias,
            "transitions": transitions,
            "word_active": word_active,
            "position_active": position_active,
        }

    def train(self, some: Sequence[Example]) -> dict[str, Array]:
        with TemporaryDirectory(dir=self.scratch) as folder:
            return self.arrays(self.fit(some, Path(folder) / "model.crfsuite"))
