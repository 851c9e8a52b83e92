import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.lexicon.vocabulary import Vocabulary
from genewire.mentions.fusions import fusions_parted
from genewire.mentions.reading import Reading
from genewire.mentions.vouching import with_vouched
from genewire.mentions.widening import list_end
from genewire.text.tokens import tokenise
from tests.support.toy_lexicon import ENGLISH, lexicon, spans_of


def read(*texts):
    vocabulary = Vocabulary(Vocabulary.build([*ENGLISH, "metro"], []), lexicon())
    return Reading([Document(1, text) for text in texts], vocabulary)


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        *((f"Il6{allele} mice", "Il6") for allele in ("fl/fl", "flox", "ΔHep", "tm1Kopf", "cKO", "gt/gt", "Ex2/+")),
        ("Pax8CreERT2", "Pax8"),
        ("IL6high", "IL6"),
        ("IL-6low", "IL-6"),
        ("METD1228N", "MET"),
        ("MAPK1Glu322Lys", "MAPK1"),
        ("siMAPK1", "MAPK1"),
        ("shIL-6", "IL-6"),
    ],
)
def test_a_symbol_is_cut_from_its_affix(text, stem):
    reading = read(text)
    assert reading.strings(reading.stems.first, reading.stems.last) == [stem]


@pytest.mark.parametrize("text", ["siRNA", "Metlow", "XYZ9high", "ARKO", "Il6/Il6", "metro/ro", "PAX8A2", ""])
def test_other_words_stay_whole(text):
    assert not len(read(text).stems.first)


def test_a_word_too_long_to_be_read_is_not_cut():
    assert not len(read("Il6" + "Δa" * 50_000 + "/+").stems.first)


def test_cut_words_are_the_tokens_that_a_space_would_give():
    cut = read("siMET and MET.", "", "No Il6ΔIEC", "IL6high siMET").tokens
    spaced = tokenise(["si MET and MET. ", " ", "No Il6 ΔIEC ", "IL6 high si MET "])
    assert cut.offsets.tolist() == spaced.offsets.tolist()
    assert np.array_equal(cut.word[:, None] == cut.word, spaced.word[:, None] == spaced.word)
    assert cut.keys.cased[cut.word].tolist() == spaced.keys.cased[spaced.word].tolist()


def vouched(text, *found):
    reading = read(text)
    spans = spans_of(reading, *found) if found else spans_of(reading, text).at(np.array([False]))
    spans = with_vouched(reading, reading.listed(lexicon()), spans)
    return reading.strings(spans.first, spans.last)


def test_a_stem_is_a_mention_and_its_affix_is_in_none():
    assert vouched("METD1228N and siIL6", "METD1228N", "si") == ["MET", "IL6"]


def test_an_official_symbol_that_has_mutations_is_a_gene():
    assert vouched("Mutations in MET cause it.") == ["MET"]
    assert vouched("Mild eye trouble (MET) follows MET mutations.") == ["MET"]
    assert vouched("Mutations in MET patients, and variants in ERK.") == []


@pytest.mark.parametrize(
    ("name", "parts"),
    [("MET-MAPK1", ["MET", "MAPK1"]), ("PAX8::MET", ["PAX8", "MET"]), ("PAX8-AS1", None), ("ERK2-MAPK1", None)],
)
def test_a_fusion_is_two_mentions(name, parts):
    reading = read(name)
    spans = fusions_parted(reading, lexicon(), spans_of(reading, name))
    assert reading.strings(spans.first, spans.last) == (parts or [name])


@pytest.mark.parametrize(
    ("text", "found", "whole"),
    [
        ("RAD51B/C/D", "RAD51B", True),
        ("S1PR1-5", "S1PR1", True),
        ("RAD51B/C-terminal", "RAD51B", False),
        ("IL6-174", "IL6", False),
        ("CDK2-5.5", "CDK2", False),
    ],
)
def test_letters_and_ranges_extend_a_list(text, found, whole):
    assert list_end(text, 0, len(found)) == len(text if whole else found)


@pytest.mark.parametrize("neighbour", ["Delta signals", "MAPK1δ"])
def test_a_cut_does_not_depend_on_the_batch(neighbour):
    tokens = read(neighbour, "MAPK1Δ").tokens
    letters = tokens.letters[slice(*tokens.letter_offsets[tokens.word[-1] :][:2])]
    assert letters.tobytes() == b"delta"
