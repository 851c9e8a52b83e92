import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.text.characters import narrowed
from genewire.text.tokens import tokenise
from genewire.text.word_sets import article_words, words_of

pieces = st.sampled_from([*"aAb1-? \né中", "abcdefgh", "abcdefghijklmnop"])
batches = st.lists(st.lists(pieces, max_size=12).map("".join), max_size=5)


@given(batches)
def test_tokens_and_words_agree_with_a_pattern(texts):
    tokens, joined = tokenise(texts), " ".join(texts)
    found = list(re.finditer(r"\w+|\S", joined))
    assert list(zip(tokens.start, tokens.end, strict=True)) == [one.span() for one in found]
    words = list(dict.fromkeys(one[0] for one in found))
    assert tokens.word.tolist() == [words.index(one[0]) for one in found]


def test_long_words_that_differ_anywhere_are_different_words():
    words = [f"{'a' * at}b{'a' * (39 - at)}" for at in range(40)]
    assert tokenise([" ".join(words * 2)]).word.tolist() == [*range(40)] * 2


def test_a_token_before_the_first_is_in_no_text():
    assert tokenise(["a b", "", "c"]).text_of(np.array([-1, 0, 1, 2, 3])).tolist() == [-1, 0, 0, 2, 3]


@given(batches, st.data())
def test_the_words_of_some_texts_are_those_that_they_have_alone(texts, data):
    chosen = data.draw(st.lists(st.integers(-1, len(texts) - 1), max_size=6)) if texts else []
    found = words_of(narrowed(texts), np.array(chosen, np.int64))
    alone = [texts[at] if at >= 0 else "" for at in chosen]
    assert [column.tolist() for column in found] == [column.tolist() for column in article_words(alone)]
    assert np.diff(found.offsets).tolist() == [len(set(re.findall(r"\w+", text.lower()))) for text in alone]
