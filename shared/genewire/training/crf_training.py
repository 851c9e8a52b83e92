"""Trains the CRF with sklearn-crfsuite, on the features that the decoder computes, and lays out its weights."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import pairwise, tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

import numpy as np
from sklearn_crfsuite import CRF

from genewire.errors import GenewireError
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.position_features import Context, PositionTemplate, context
from genewire.mentions.reading import Reading
from genewire.mentions.tag_scheme import OUTSIDE, begin_label, label_names
from genewire.mentions.word_features import BITS, REACH, SHAPE, WINDOW, WORD, WORD_TEMPLATES
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array, Flags
from genewire.system.batching import batched
from genewire.text.keys import INNER_UPPER
from genewire.training.examples import Example, label_spans, read_examples

FeatureChoice = Literal["full", "paper"]

_BATCH = 250
_MIN_COUNT = 2
_IMPOSSIBLE = -30.0
_OF_ONE_CORPUS = "="
"""Starts the attributes that absorb a corpus's other conventions, and are then dropped."""


class Templates(NamedTuple):
    """Those that count."""

    word: Flags
    """(word templates, WINDOW): at which offsets."""
    position: Flags

    @classmethod
    def of(cls, choice: FeatureChoice) -> "Templates":
        """Talreja et al. list eleven orthographic features, and the words before and after."""
        reach, position = np.array(list(WORD_TEMPLATES.values())), np.ones(len(PositionTemplate), bool)
        if choice == "paper":
            reach[WORD], reach[WORD + 1 :] = 1, -1
            position[PositionTemplate.LISTED_NAME :] = False
        return cls(abs(np.arange(WINDOW) - REACH) <= reach[:, None], position)

    def without(self, *templates: PositionTemplate) -> "Templates":
        return self._replace(position=self.position & ~_only(*templates))


def _only(*templates: PositionTemplate) -> Array:
    return np.isin(range(len(PositionTemplate)), templates)


def _novel_sentences(
    reading: Reading, labels: Array, text: int, corpus: str, seen: set[tuple[str, int]]
) -> Iterator[tuple[int, int]]:
    """The token ranges of the sentences with a symbol or a labelled word that their corpus has not yet shown.

    The rest of a second-hand corpus teaches little, and would take most of the training time.
    """
    tokens = reading.tokens
    starts = reading.sentences(np.array([text]))
    bounds = np.unique([*starts[labels.take(starts - 1) == OUTSIDE], *tokens.offsets[text : text + 2]])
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
    templates: Templates = Templates.of("full")  # noqa: RUF009 (it is never changed)
    types: tuple[str, ...] = ("gene", "family")
    iterations: int = 75
    l1: float = 0.25
    l2: float = 2.0
    scratch: Path | None = None
    """A folder for temporary files, in place of the system's."""

    def read(self, examples: Sequence[Example]) -> Reading:
        return read_examples(examples, self.vocabulary)

    def features(self, reading: Reading) -> Context:
        return context(reading, reading.listed(self.lexicon), self.clusters)

    def attributes(self, features: Context, text: int, corpus: str = "") -> list[list[str]]:
        """One text's CRFsuite attributes, named `bucket * WINDOW + offset`."""
        words = features.of_word[features.word[slice(*features.offsets[text : text + 2])]]
        padded = np.pad(words, ((REACH, REACH), (0, 0)))
        by_offset = [padded[at : at + len(words), self.templates.word[:, at]] * WINDOW + at for at in range(WINDOW)]
        sequence = [[str(code) for code in row if code >= WINDOW] for row in np.hstack(by_offset).tolist()]
        token, bucket = features.positions(text, self.templates.position)
        for at, code in zip(token[bucket > 0].tolist(), (bucket[bucket > 0] * WINDOW + REACH).tolist(), strict=True):
            sequence[at].append(str(code))
        if corpus:
            listed = np.zeros(len(words), np.int32)
            token, bucket = features.positions(text, _only(PositionTemplate.LISTED_NAME))
            listed[token] = bucket
            own = np.column_stack((words[:, WORD], words[:, SHAPE], listed))
            for names, buckets in zip(sequence, own.tolist(), strict=True):
                names += [_OF_ONE_CORPUS + corpus, *(f"{_OF_ONE_CORPUS}{corpus} {bucket}" for bucket in buckets)]
        return sequence

    def _labels(self, reading: Reading, examples: Sequence[Example]) -> Array:
        """Where annotations overlap, the longest holds."""
        labels, found = np.zeros(len(reading.tokens.word), np.int64), label_spans(reading, examples, self.types)
        spans = zip(found.first.tolist(), found.last.tolist(), found.type_number.tolist(), strict=True)
        for first, last, type_number in sorted(spans, key=lambda span: span[0] - span[1]):
            if not labels[first:last].any():
                labels[first], labels[first + 1 : last] = begin_label(type_number), begin_label(type_number) + 1
        return labels

    def _sequences(self, examples: Sequence[Example]) -> Iterator[tuple[list[list[str]], list[str]]]:
        seen, names = set[tuple[str, int]](), label_names(self.types)
        for batch in batched(examples, _BATCH):
            reading = self.read(batch)
            labels, features = self._labels(reading, batch), self.features(reading)
            for at, example in enumerate(batch):
                attributes, origin = self.attributes(features, at, example.corpus), reading.tokens.offsets[at]
                if not attributes:
                    continue
                whole, own = [(origin, origin + len(attributes))], example.trusted and not example.presumed
                for first, last in whole if own else _novel_sentences(reading, labels, at, example.corpus, seen):
                    yield attributes[first - origin : last - origin], [names[label] for label in labels[first:last]]

    def fit(self, examples: Sequence[Example], path: Path) -> CRF:
        if not any(example.labels for example in examples):
            raise GenewireError(f"the training corpora have no {self.types[0]} annotations")
        crf = CRF(
            c1=self.l1,
            min_freq=_MIN_COUNT,
            c2=self.l2,
            max_iterations=self.iterations,
            all_possible_transitions=True,
            model_filename=str(path),
        )
        one, other = tee(self._sequences(examples))
        return crf.fit((sequence for sequence, _ in one), (labels for _, labels in other))

    def arrays(self, crf: CRF) -> dict[str, Array]:
        labels = label_names(self.types)
        states = {key: weight for key, weight in crf.state_features_.items() if not key[0].startswith(_OF_ONE_CORPUS)}
        bucket, offset = np.divmod(np.array([int(attribute) for attribute, _ in states], np.int64), WINDOW)
        buckets, row = np.unique(bucket, return_inverse=True)
        rows = np.zeros(2**BITS, np.int32)
        rows[buckets] = np.arange(len(buckets)) + 1
        weights = np.zeros((len(buckets) + 1, WINDOW, len(labels)), np.float32)
        weights[row + 1, offset, [labels.index(label) for _, label in states]] = list(states.values())
        transitions = np.zeros((len(labels), len(labels)))
        for (source, target), weight in crf.transition_features_.items():
            transitions[labels.index(source), labels.index(target)] = weight
        return {
            "rows": rows,
            "weights": weights.reshape(len(weights), -1),
            "bias": np.array([0 if label in crf.classes_ else _IMPOSSIBLE for label in labels], np.float32),
            "transitions": transitions,
            "word_active": self.templates.word,
            "position_active": self.templates.position,
        }

    def train(self, examples: Sequence[Example]) -> dict[str, Array]:
        with TemporaryDirectory(dir=self.scratch) as folder:
            return self.arrays(self.fit(examples, Path(folder) / "model.crfsuite"))

    def train_each(self, subsets: Sequence[Sequence[Example]], processes: int) -> Iterator[dict[str, Array]]:
        """Never in this process: CRFsuite crashes if a signal's handler raises inside it."""
        with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
            try:
                yield from pool.map(self.train, subsets)
            except BaseException:
                for child in multiprocessing.active_children():  # or the pool would wait for each to finish its CRF
                    child.kill()
                raise


def leaving_out_each_fold(examples: Sequence[Example], folds: int) -> list[list[Example]]:
    return [[example for example in examples if example.fold(folds) != fold] for fold in range(folds)]
