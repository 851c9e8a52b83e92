"""Finds the mentions in a batch of citations, by either paper's method or both, and their candidate genes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, ClassVar, NamedTuple

import numpy as np

from genewire.documents.annotations import MENTION, Table
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.usage import Usage
from genewire.lexicon.vocabulary import Vocabulary
from genewire.linking.candidates import Columns, find_candidates
from genewire.linking.species_priors import ANNOTATED, NAMED, SpeciesPrior, word_buckets
from genewire.mentions.crf import Crf, labelled_spans
from genewire.mentions.dictionary_tagger import dictionary_mentions
from genewire.mentions.genetics_filter import is_genetics
from genewire.mentions.organisms import Organisms, find_organisms
from genewire.mentions.reading import Reading, read_texts
from genewire.mentions.spans import SecondPass, Spans, best_spans, crf_spans, plausible_spans
from genewire.numeric.arrays import Arrays
from genewire.numeric.hashing import HashTable
from genewire.numeric.ragged import Array
from genewire.text.word_sets import Words, article_words

_LINKABLE = 0.08
"""A span less likely than this to be a single gene gets no candidates."""
_NO_WORDS = Words(np.zeros(1, np.int64), np.zeros(0, np.uint64), np.zeros(0, np.uint64))


@dataclass(frozen=True)
class Candidates:
    """What the tag stage hands to the score stage."""

    LAYOUT: ClassVar[int] = 2
    """Raise this when a column is added, so that batches which wait through an upgrade are tagged again."""

    mentions: Table
    form: Array
    """Each mention's form, or -1 if it is not to be linked."""
    tentative: Array
    """Whether each mention is too unlikely to be reported, or to be called a gene, unless it is confidently linked."""
    reported: Array
    """Whether each mention is reported even without a link."""
    place: Array
    """Where each mention stands: -1 in the title, else the share of the text before it."""
    columns: Columns
    """One row per candidate, or no columns if no mention is to be linked. "chosen" marks links already decided."""
    words: Words

    def save(self, file: Path | IO[bytes]) -> None:
        arrays = {name: values for name, values in vars(self).items() if isinstance(values, np.ndarray)}
        arrays |= {f"words.{name}": values for name, values in self.words._asdict().items()}
        np.savez(
            file, allow_pickle=False, **arrays, **{f"columns.{name}": values for name, values in self.columns.items()}
        )

    @classmethod
    def load(cls, file: Path | IO[bytes]) -> "Candidates":
        with np.load(file) as stored:
            arrays = {name: stored[name] for name in stored if "." not in name}
            columns = {name.removeprefix("columns."): stored[name] for name in stored if name.startswith("columns.")}
            return cls(**arrays, columns=columns, words=Words(*(stored[f"words.{name}"] for name in Words._fields)))


class Selection(NamedTuple):
    """What a method makes of its spans."""

    spans: Spans
    family: Array
    reported: Array
    linkable: Array
    genes: Array | None = None
    """The dictionary tagger's gene for each span."""


def _probability(spans: Spans, family: Array) -> Array:
    return np.where(family, np.minimum(spans.gene + spans.family, 1), spans.gene)


def _selected(spans: Spans, family: Array, floor: float) -> Selection:
    reported = _probability(spans, family) >= floor
    return Selection(spans, family, reported, reported & ~family)


@dataclass(frozen=True)
class Tagger:
    lexicon: Lexicon
    vocabulary: Vocabulary
    crf: Crf
    second_pass: SecondPass
    usage: Usage
    priors: tuple[SpeciesPrior, ...]
    threshold: float
    """The probability above which a span is a mention."""

    @classmethod
    def of(cls, lexicon: Lexicon, vocabulary: Arrays, clusters: Arrays, crf: Arrays, confidence: Arrays) -> "Tagger":
        decoder, threshold = Crf(crf, HashTable(clusters, "words")), crf["threshold"].item()
        return cls(lexicon, Vocabulary(vocabulary), decoder, SecondPass(crf), *_learnt(confidence), threshold)

    def knowing(self, confidence: Arrays) -> "Tagger":
        """The same tagger with another confidence part's usage and priors."""
        usage, priors = _learnt(confidence)
        return replace(self, usage=usage, priors=priors)

    def tag(self, citations: Sequence[Document], options: TagOptions) -> Candidates:
        texts = ["" if options.genetics_only and not is_genetics(citation) else citation.text for citation in citations]
        reading = read_texts(texts, self.lexicon, self.vocabulary)
        organisms, floor = find_organisms(reading, citations, options.tax_ids), options.min_mention_probability
        if options.method == "best":
            selection = self.select(self.spans(reading), floor)
        elif options.method == "crf":
            selection = self._by_crf(reading, floor or 0)
        else:
            selection = self._by_dictionary(reading, organisms, options.tax_ids, floor or 0)
        return self.candidates(citations, reading, organisms, selection, options.tax_ids)

    def spans(self, reading: Reading) -> Spans:
        """The likeliest spans by both passes, weak ones too."""
        posterior = self.crf.posterior(self.crf.emissions(reading), reading.tokens.offsets)
        return best_spans(reading, self.second_pass.rescored(reading, posterior, plausible_spans(reading, posterior)))

    def select(self, spans: Spans, floor: float | None = None) -> Selection:
        """Without a floor, weak spans are tried against the lexicon too."""
        family = (spans.family > spans.gene) & (spans.gene < self.threshold)
        if floor is not None:
            return _selected(spans, family, floor)
        return _selected(spans, family, self.threshold)._replace(linkable=spans.gene >= _LINKABLE)

    def _by_crf(self, reading: Reading, floor: float) -> Selection:
        offsets, emissions = reading.tokens.offsets, self.crf.emissions(reading)
        first, last = labelled_spans(self.crf.labels(emissions, offsets), offsets)
        spans = crf_spans(self.crf.posterior(emissions, offsets), first, last)
        return _selected(spans, spans.family > spans.gene, floor)

    def _by_dictionary(
        self, reading: Reading, organisms: Organisms, tax_ids: tuple[int, ...], floor: float
    ) -> Selection:
        first, last, genes = dictionary_mentions(reading, organisms, tax_ids)
        posterior = self.crf.posterior(self.crf.emissions(reading), reading.tokens.offsets)
        spans = self.second_pass.rescored(reading, posterior, crf_spans(posterior, first, last))
        reported = spans.gene >= floor
        return Selection(spans, np.zeros(len(first), bool), reported, reported & (genes >= 0), genes)

    def candidates(
        self,
        citations: Sequence[Document],
        reading: Reading,
        organisms: Organisms,
        selection: Selection,
        tax_ids: tuple[int, ...] = (),
    ) -> Candidates:
        spans, family, reported, linkable, genes = selection
        mentions = np.empty(len(family), MENTION)
        mentions["article"], mentions["start"], mentions["end"] = reading.locate(spans.first, spans.last)
        mentions["family"], mentions["probability"] = family, _probability(spans, family)
        lengths = np.array([(len(citation.title), len(citation.abstract)) for citation in citations]).reshape(-1, 2)
        title, abstract = lengths[mentions["article"]].T
        place = np.where(mentions["start"] < title, -1, (mentions["start"] - title) / (abstract + 1))

        form, chosen = np.full(len(mentions), -1), None if genes is None else genes[linkable]
        if not linkable.any():
            return Candidates(mentions, form, family | ~reported, reported, place, {}, _NO_WORDS)
        form[linkable], columns = find_candidates(reading, organisms, spans.at(linkable), self.usage, tax_ids, chosen)
        wanted = np.bincount(columns["article"], minlength=len(citations)) > 0
        buckets, position = word_buckets(reading, organisms, wanted.nonzero()[0]), wanted.cumsum() - 1
        for prior in self.priors:
            columns |= prior.columns(buckets, position[columns["article"]], self.lexicon.tax_id[columns["gene"]])
        words = article_words([text if used else "" for text, used in zip(reading.texts, wanted.tolist(), strict=True)])
        return Candidates(mentions, form, family | ~reported, reported, place, columns, words)


def _learnt(confidence: Arrays) -> tuple[Usage, tuple[SpeciesPrior, ...]]:
    return Usage(confidence), tuple(SpeciesPrior(confidence, name) for name in (NAMED, ANNOTATED))
