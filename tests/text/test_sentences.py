from genewire.text.sentences import sentence_starts


def test_a_sentence_begins_after_a_stop_that_ends_no_abbreviation():
    sentences = ["Smith et al. 2020 used C. elegans, e.g. N2. ", "mRNA rose 2.5 times vs. DMSO! ", "(Why?) None knows."]
    assert sentence_starts("".join(sentences)) == [0, len(sentences[0]), len(sentences[0] + sentences[1])]


def test_only_the_given_part_is_split():
    assert sentence_starts("One. Two. Three. Four.", 5, 16) == [5, 10]
