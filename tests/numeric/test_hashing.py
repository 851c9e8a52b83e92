import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from genewire.numeric.hashing import HashTable, slots

hashes = st.integers(0, 20) | st.integers(0, 2**64 - 1)


def rows_found(present, wanted):
    table = HashTable(HashTable.arrays("table", np.array(list(present), np.uint64)), "table")
    stored = table.hashes.tolist()
    expected = [stored.index(hashed) if hashed in stored else -1 for hashed in wanted]
    return table.find(np.array(wanted, np.uint64)).tolist(), expected


@given(st.sets(hashes), st.lists(hashes))
def test_a_table_of_any_size_finds_just_its_own_hashes(present, others):
    found, expected = rows_found(present, [0, *others, *present])
    assert found == expected


def test_a_crowded_bucket_is_searched_to_its_end():
    numbers = np.arange(10_000, dtype=np.uint64)
    crowd = numbers[slots(numbers, 5) == 7].tolist()
    found, expected = rows_found([*crowd[:37], *range(10_000, 10_010)], crowd)
    assert found == expected
    assert len(crowd) - found.count(-1) == 37


def test_an_absent_hash_has_zeros_in_every_column():
    keys = np.array([5, 9], np.uint64)
    table = HashTable(HashTable.arrays("table", keys, one=np.array([1, 2]), two=np.array([[3, 4], [5, 6]])), "table")
    wanted = np.array([9, 7, 5], np.uint64)
    assert table.get("one", wanted).tolist() == [2, 0, 1]
    assert table.get("two", wanted).tolist() == [[5, 6], [0, 0], [3, 4]]
