import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.numeric.ragged import Groups, among, members, offsets_from, positions, ranges

rows = st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 5)), max_size=12)


@given(rows)
def test_groups_agree_with_plain_python(rows):
    keys, values = np.array(rows, np.int64).reshape(-1, 2).T
    groups = Groups(keys)
    expected = [[at for at, (key, _) in enumerate(rows) if key == wanted] for wanted in sorted(set(keys.tolist()))]
    assert groups.first.tolist() == [group[0] for group in expected]
    assert groups.argmax(values).tolist() == [max(group, key=values.__getitem__) for group in expected]
    for at, (group, rival) in enumerate(zip(groups.of_row, groups.rival(values, -1), strict=True)):
        assert at in expected[group]
        assert rival == max((values[other] for other in expected[group] if other != at), default=-1)


@given(st.sets(st.integers(0, 9)), st.lists(st.integers(-1, 10)))
def test_positions_agree_with_plain_python(present, wanted):
    ordered = sorted(present)
    found = positions(np.array(ordered, np.int64), np.array(wanted, np.int64))
    assert found.tolist() == [ordered.index(value) if value in present else -1 for value in wanted]


def test_an_absent_group_has_no_members():
    source, row = members(offsets_from([2, 0, 1]), np.array([2, -1, 1, 0]))
    assert (source.tolist(), row.tolist()) == ([0, 3, 3], [2, 0, 1])


@given(st.lists(st.integers(-40, 40)), st.lists(st.integers(-40, 40)))
def test_among_agrees_with_plain_python(values, others):
    found = among(np.array(values, np.int32), np.array(others, np.int64))
    assert found.tolist() == [value in others for value in values]


@given(st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1)))
def test_groups_of_hashes_are_numbered_as_they_are_met(hashes):
    met = list(dict.fromkeys(hashes))
    groups = Groups.of_hashes(np.array(hashes, np.uint64))
    assert groups.of_row.tolist() == [met.index(hashed) for hashed in hashes]
    assert groups.first.tolist() == [hashes.index(hashed) for hashed in met]


@given(st.lists(st.integers(0, 3), min_size=100))
def test_the_first_row_of_a_group_of_unsigned_keys_is_its_earliest(keys):
    assert Groups(np.array(keys, np.uint64)).first.tolist() == [keys.index(key) for key in sorted(set(keys))]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_ranges_agree_with_plain_python(bounds):
    source, number = ranges(*np.array(bounds, np.int64).reshape(-1, 2).T)
    assert list(zip(source, number, strict=True)) == [(at, n) for at, pair in enumerate(bounds) for n in range(*pair)]
