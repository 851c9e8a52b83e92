import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.mentions.spans import likeliest


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(1, 6), st.integers(0, 3)), max_size=12))
def test_the_likeliest_ranges_are_those_that_a_greedy_choice_gives(rows):
    rows.sort(key=lambda row: row[0])
    taken, expected = set(), []
    for at, (first, size, _) in sorted(enumerate(rows), key=lambda row: -row[1][2]):
        if taken.isdisjoint(range(first, first + size)):
            taken.update(range(first, first + size))
            expected.append(at)
    first, size, probability = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    assert likeliest(first, first + size, probability / 4).tolist() == sorted(expected)
