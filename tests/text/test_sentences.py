import pytest

from genewire.text.sentences import sentence_starts


@pytest.mark.parametrize(
    "sentences",
    [
        ["Smith et al. 2020 used C. elegans, e.g. N2.", "mRNA rose 2.5 times vs. DMSO!", "(Why?)", "None knows."],
        ["They lacked vitamin D.", "We saw it in Bacillus sp. X1 (Fig. 2).", "β-catenin rose.", "c-Myc fell."],
        ['It is called "silent."', "(2) Ziziphus jujuba Mill. (Rhamnaceae) and St. Louis. "],
    ],
)
def test_a_sentence_begins_after_a_stop_that_ends_no_abbreviation(sentences):
    text = " ".join(sentences)
    assert sentence_starts(text) == [text.index(sentence) for sentence in sentences]


def test_only_the_given_part_is_split():
    assert sentence_starts("One. Two. Three. Four.", 5, 16) == [5, 10]
