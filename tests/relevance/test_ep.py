import math

import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.numeric.arrays import load_arrays
from genewire.relevance.ep import Profiles
from genewire.text.word_sets import article_words
from genewire.training.profile_training import build_profiles

ARTICLES = [
    (Document(1, "Gene repair, REPAIR and breast", year=1999), {10}),
    (Document(2, "gene breast tumour", year=1999), {10, 20}),
    (Document(3, "gene tumour apoptosis", year=2001), {20}),
    (Document(4, "gene repair tumour"), set()),
    (Document(5, "gene tumour breast weather"), set()),
    (Document(6, "repair of roads"), set()),  # not about genetics, so not in the background
]


def built(folder, articles, base=None):
    build_profiles(folder, articles, base)
    return Profiles(load_arrays(folder))


@pytest.fixture
def profiles(tmp_path):
    return built(tmp_path / "all", ARTICLES)


def ep(profiles, text, gene_id):
    return profiles.relevance(article_words([text]), np.array([0]), np.array([gene_id])).ep[0]


def test_ep_follows_the_papers_formulas(profiles):
    p_gene = 2 / 5
    p_word = {"gene": 5 / 5, "repair": 2 / 5, "tumour": 4 / 5}
    p_word_given_gene = {"gene": 2 / 2, "repair": 1 / 2, "tumour": 1 / 2}
    p_gene_given_word = [p_word_given_gene[word] * p_gene / p_word[word] for word in p_word]
    expected = 1 - math.prod(1 - p for p in p_gene_given_word)
    text = "Gene-repair: tumour, tumour, unheard"
    assert expected == pytest.approx(0.775)
    assert ep(profiles, text, 10) == pytest.approx(expected, abs=1e-12)
    ((shared, given),) = profiles.word_probabilities(article_words([text]), np.array([10]))
    assert dict(zip(shared, given, strict=True)) == pytest.approx(dict(enumerate(p_gene_given_word)))


def test_the_edges_of_ep(profiles):
    assert ep(profiles, "apoptosis", 20) == 1
    assert ep(profiles, "weather", 20) == 0
    assert math.isnan(ep(profiles, "gene", 30))


@pytest.mark.parametrize("position", range(5))
@pytest.mark.parametrize("gene_id", [10, 20])
def test_an_article_scores_as_if_it_had_never_been_counted(profiles, tmp_path, position, gene_id):
    without = built(tmp_path / "without", ARTICLES[:position] + ARTICLES[position + 1 :])
    words, pair = article_words([ARTICLES[position][0].text]), (np.array([0]), np.array([gene_id]))
    np.testing.assert_allclose(profiles.relevance(words, *pair), without.relevance(words, *pair))


def test_articles_add_to_a_base_once_each(profiles, tmp_path):
    revised = (Document(1, "gene rewritten"), {10})
    survey = (Document(4, "gene repair tumour"), set(range(100, 111)))
    built(tmp_path / "grown", [*ARTICLES, *ARTICLES, revised, survey], built(tmp_path / "base", ARTICLES[:2]))
    whole, grown = load_arrays(tmp_path / "all"), load_arrays(tmp_path / "grown")
    assert {name: array.tolist() for name, array in grown.items()} == {name: a.tolist() for name, a in whole.items()}
    assert profiles.years == {1999: 2, 2001: 1}


def test_words_are_lower_cased_runs_of_letters_and_digits():
    words = article_words(["Éclair_IL-4 éCLAIR Δ32", "δ32 4 il éclair", "eclair il 4 δ32"])
    assert np.diff(words.offsets).tolist() == [4, 4, 4]
    assert words.fingerprints[0] == words.fingerprints[1] != words.fingerprints[2]


def test_the_lift_of_very_many_telling_words_is_finite(tmp_path):
    text = " ".join(f"w{number}" for number in range(5000))
    others = [(Document(pmid, f"gene n{pmid}"), set()) for pmid in range(3, 11)]
    profiles = built(
        tmp_path / "long", [(Document(1, f"gene {text}"), {10}), (Document(2, f"gene {text} x"), {10}), *others]
    )
    found = profiles.relevance(article_words([text]), np.array([0]), np.array([10]))
    assert found.lift[0] == pytest.approx(math.log(1 + 10 / 5) - math.log(1 + 2 / 5))
