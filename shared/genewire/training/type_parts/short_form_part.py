"""The `short-forms` part: what unlabelled articles mean by genes' short forms, and the words that tell which."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genewire.formats.inputs import expand, read_citations
from genewire.lexicon.name_index import Kind, Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.short_forms import PART, ShortForm, short_form_arrays
from genewire.lexicon.vocabulary import CHEMICALS, DISEASES, NUCLEIC_ACIDS, Vocabulary
from genewire.mentions.false_genes import called_a_gene
from genewire.mentions.homonyms import CUES, Homonyms, defined_as_genes
from genewire.mentions.reading import Reading
from genewire.mentions.spans import WEAKEST, Spans
from genewire.models.gene_tagger import GeneTagger
from genewire.numeric.arrays import save_arrays
from genewire.numeric.hashing import HashTable, combine
from genewire.numeric.ragged import Array
from genewire.system.batching import batched
from genewire.text.keys import HAS_DIGIT, HAS_LOWER
from genewire.training.part_builders import PartBuilder, Section, Workshop

_BATCH = 2000
_SHORTEST_WORD, _SHORTEST_COMPOUND = 4, 7
_FEWEST_ARTICLES = 3
"""With fewer, a sense may be a misreading, as in "a marker of proliferation (PCNA)"."""
_SURE = 0.75
"""The mean probability of a short form's uses from which it is a gene's, whatever its long form."""
_CUSTOMARY = 0.6
"""The share of a short form's definitions that makes a long form its customary one."""
_UNSEEN_ARTICLES = 4
"""So many articles of the whole sample are added to each sense's."""
_LEAST_SHARE, _LEAST_WEIGHT, _MOST_WEIGHT, _MOST_CUES = 0.15, 0.7, 4.0, 40


class ShortFormSection(Section, frozen=True):
    articles: tuple[Path, ...]


class Use(NamedTuple):
    """One article's use of a short form, where the article says what it means."""

    cased: int
    text: str
    long_form: str
    """Empty where the article only calls it a gene."""
    head: int
    """The key of the long form's head word, which stands for its sense."""
    is_gene: bool
    words: Array


class Sample:
    """The uses of short forms in some articles, and how many of those articles have each word."""

    def __init__(self) -> None:
        self.uses: dict[int, list[Use]] = defaultdict(list)
        self.tagged: set[int] = set()
        """The cased keys of the names that the tagger may take for genes. No others need cues."""
        self.articles = 0
        self._with_word = Counter[int]()

    def add(self, reading: Reading, spans: Spans) -> None:
        words = list(_words(reading))
        self.articles += len(words)
        self._with_word.update(np.concatenate(words).tolist())
        self.tagged.update(reading.keys(spans.first, spans.last).cased[spans.own >= WEAKEST].tolist())
        called = spans.at(called_a_gene(reading, spans))
        of_article = dict(chain(_calls(reading, called, words), _definitions(reading, spans, words)))
        for use in of_article.values():
            self.uses[use.cased].append(use)

    def shares(self, uses: Sequence[Use]) -> "_Shares":
        return _Shares(Counter(chain.from_iterable(use.words.tolist() for use in uses)), len(uses), self)

    def usual_share(self, word: int) -> float:
        return self._with_word[word] / self.articles


class _Shares(NamedTuple):
    """Of the articles of one sense."""

    with_word: Counter[int]
    articles: int
    sample: Sample

    def of(self, word: int) -> float:
        unseen = _UNSEEN_ARTICLES * self.sample.usual_share(word)
        return (self.with_word[word] + unseen) / (self.articles + _UNSEEN_ARTICLES)

    def cues_against(self, other: "_Shares") -> dict[int, float]:
        """The words that are common here and less so there, each with the log of the ratio."""
        common = [word for word, count in self.with_word.items() if count > max(1, _LEAST_SHARE * self.articles)]
        weights = {word: min(log(self.of(word) / other.of(word)), _MOST_WEIGHT) for word in common}
        best = sorted(weights, key=lambda word: (-weights[word] * self.of(word), word))[:_MOST_CUES]
        return {word: weights[word] for word in best if weights[word] >= _LEAST_WEIGHT}


def _words(reading: Reading) -> Iterator[Array]:
    """Each article's distinct words of letters, without acronyms."""
    tokens, keys = reading.tokens, reading.tokens.keys
    is_plain = (keys.traits & (HAS_LOWER | HAS_DIGIT) == HAS_LOWER) & (keys.length >= _SHORTEST_WORD)
    for word in np.split(tokens.word, tokens.offsets[1:-1]):
        yield np.unique(keys.lowered[word[is_plain[word]]])


def _calls(reading: Reading, called: Spans, words: Sequence[Array]) -> Iterator[tuple[tuple[int, int], Use]]:
    columns = reading.tokens.text_of(called.first).tolist(), reading.keys(called.first, called.last).cased.tolist()
    for article, cased, text in zip(*columns, reading.strings(called.first, called.last), strict=True):
        yield (article, cased), Use(cased, text, "", 0, True, words[article])


def _surely_genes(reading: Reading, spans: Spans) -> Array:
    """For each definition, whether its short form leaves no doubt, as in "cluster of differentiation 36 (CD36)"."""
    found = reading.abbreviations
    definition = found.with_short_form(spans.first, spans.last)
    probability = np.bincount(definition[definition >= 0], spans.either[definition >= 0], len(found.head))
    return np.asarray(probability > _SURE * np.bincount(found.use_definition, minlength=len(found.head)))


def _of_diseases(reading: Reading) -> Array:
    """For each definition, whether its long form names a disease, and its short form is no official symbol."""
    found, terms, lexicon = reading.abbreviations, reading.terms, reading.vocabulary.genes
    assert lexicon
    diseases = terms.first[reading.vocabulary.terms["category"][terms.row] == DISEASES]
    kind = lexicon.kind(lexicon.names.find(reading.keys(found.short_first, found.short_last).key))
    has_disease = diseases.searchsorted(found.long_first) < diseases.searchsorted(found.long_last)
    return np.asarray(has_disease & (kind != Kind.SYMBOL))


def _of_compounds(reading: Reading) -> Array:
    """For each definition, whether its long form ends in a small molecule's name, as "methyladenosine" does."""
    last = reading.abbreviations.long_last
    words = reading.strings(last - 1, last)
    endings = [
        (at, word[start:]) for at, word in enumerate(words) for start in range(len(word) - _SHORTEST_COMPOUND + 1)
    ]
    category = reading.vocabulary.terms.get("category", name_keys([ending for _, ending in endings]).key)
    definition = np.array([at for at, _ in endings], np.int64)
    return np.bincount(definition[np.isin(category, (CHEMICALS, NUCLEIC_ACIDS))], minlength=len(last)) > 0


def _definitions(reading: Reading, spans: Spans, words: Sequence[Array]) -> Iterator[tuple[tuple[int, int], Use]]:
    found, tokens = reading.abbreviations, reading.tokens
    by_short_form = _surely_genes(reading, spans) & ~_of_diseases(reading)
    are_genes = (defined_as_genes(reading, spans) | by_short_form) & ~_of_compounds(reading)
    for article, cased, text, long_form, head, is_gene in zip(
        tokens.text_of(found.short_first).tolist(),
        reading.keys(found.short_first, found.short_last).cased.tolist(),
        reading.strings(found.short_first, found.short_last),
        reading.strings(found.long_first, found.long_last),
        tokens.keys.key[tokens.word[found.head]].tolist(),
        are_genes.tolist(),
        strict=True,
    ):
        yield (article, cased), Use(cased, text, " ".join(long_form.split()), head, is_gene, words[article])


def _commonest(texts: Iterable[str]) -> str:
    """Nothing unless it is repeated: what one article alone writes is often no name."""
    return next((text for text, count in Counter(texts).most_common(1) if count > 1), "")


def _senses(uses: Sequence[Use]) -> tuple[list[Use], list[list[Use]]]:
    """The uses as a gene, and those in each other sense. Most of a sense's articles decide which it is."""
    by_head = defaultdict(list)
    for use in uses:
        by_head[use.head].append(use)
    as_gene, others = [], []
    for sense in by_head.values():
        if 2 * sum(use.is_gene for use in sense) >= len(sense):
            as_gene += sense
        elif len(sense) >= _FEWEST_ARTICLES:
            others.append(sense)
    return as_gene, others


def _customary_long_form(as_gene: Sequence[Use], uses: Sequence[Use]) -> str:
    long_forms = [use.long_form for use in as_gene if use.long_form]
    if len(long_forms) < _FEWEST_ARTICLES:
        return ""
    keys = name_keys(long_forms).key.tolist()
    ((best, count),) = Counter(keys).most_common(1)
    if count < max(_FEWEST_ARTICLES, _CUSTOMARY * sum(bool(use.long_form) for use in uses)):
        return ""
    return _commonest(text for text, key in zip(long_forms, keys, strict=True) if key == best)


def _cues(sample: Sample, as_gene: Sequence[Use], others: Sequence[Sequence[Use]]) -> dict[int, float]:
    """A word that points to another sense weighs more than 0, and one that points to the gene less."""
    gene = sample.shares(as_gene)
    cues = {word: -weight for word, weight in gene.cues_against(sample.shares([*chain(*others)])).items()}
    for sense in others:
        for word, weight in sample.shares(sense).cues_against(gene).items():
            cues[word] = max(weight, cues.get(word, 0))
    return cues


def _speak_for_themselves(lexicon: Lexicon, rows: Array) -> Array:
    """Whether each name is the official symbol of the most cited gene that has it."""
    (listed,) = (rows >= 0).nonzero()
    name, entry = lexicon.entries(rows[listed])
    is_own = lexicon.entry_gene[entry] == lexicon.most_cited(rows[listed])[name]
    return np.bincount(listed[name[is_own & (lexicon.entry_kind[entry] == Kind.SYMBOL)]], minlength=len(rows)) > 0


def short_form_part(sample: Sample, lexicon: Lexicon) -> dict[str, Array]:
    forms, cues = [], dict[tuple[int, int], float]()
    rows = lexicon.names.find(name_keys([uses[0].text for uses in sample.uses.values()]).key)
    facts = zip(lexicon.kind(rows).tolist(), _speak_for_themselves(lexicon, rows).tolist(), strict=True)
    for (cased, uses), (kind, is_plain) in zip(sample.uses.items(), facts, strict=True):
        as_gene, others = _senses(uses)
        others = others if kind else []
        if kind != Kind.SYMBOL and not any(use.long_form for use in as_gene):  # "m6A genes" are not called m6A
            as_gene = []
        customary = "" if is_plain else _customary_long_form(as_gene, uses)
        if customary or others:
            other = _commonest(use.long_form for use in max(others, key=len, default=[]))
            text = " ".join((_commonest(use.text for use in uses) or uses[0].text).split())
            forms.append(ShortForm(text, len(as_gene), sum(map(len, others)), customary, other))
        if others and cased in sample.tagged:
            cues |= {(cased, word): weight for word, weight in _cues(sample, as_gene, others).items()}
    keys = combine(*np.array(list(cues), np.uint64).reshape(-1, 2).T)
    weights = np.array(list(cues.values()), np.float16)
    return short_form_arrays(sorted(forms)) | HashTable.arrays(CUES, keys, weight=weights)


def build(section: ShortFormSection, workshop: Workshop) -> dict[str, int]:
    lexicon = Lexicon(workshop.part("lexicon"))
    vocabulary = Vocabulary(workshop.part("vocabulary"), lexicon)
    tagger = GeneTagger.of(lexicon, *map(workshop.part, ("clusters", "crf", "confidence")))
    every = chain.from_iterable(map(read_citations, expand(section.articles)))
    documents = {document.pmid: document for document in every if document.pmid not in workshop.excluded}.values()
    sample = Sample()
    for batch in batched(documents, _BATCH):
        reading = Reading(batch, vocabulary)
        sample.add(reading, tagger.spans(reading))
    arrays = short_form_part(sample, lexicon)
    save_arrays(workshop.folder, arrays)
    return {"articles": sample.articles, "customary": len(Homonyms(arrays).long_forms)}


_NEEDS = ("lexicon", "vocabulary", "clusters", "crf", "confidence")
BUILDERS = (PartBuilder(PART, ShortFormSection, build, needs=_NEEDS),)
