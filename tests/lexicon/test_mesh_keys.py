import numpy as np
import pytest

from genewire.lexicon.mesh_key_index import KeyIndex
from genewire.lexicon.mesh_keys import KEYS, key_of_stems, meaning_key, read_name, spelling, stems


@pytest.mark.parametrize(
    ("name", "spelt", "its_stems"),
    [
        ("Tumours of the kidney", "tumorsofthekidney", ["neoplasm", "kidne"]),
        ("non-Hodgkin's lymphoma", "nonhodgkinlymphoma", ["nonhodgkin", "lymphom"]),
        ("β-thalassaemias, type II", "betathalassemiastypeii", ["beta", "thalassem", "2"]),
        ("toxicities toxicity", "toxicitiestoxicity", ["toxic"]),
        ("Co", "Co", ["co"]),
    ],
)
def test_a_names_spelling_and_stems(name, spelt, its_stems):
    assert (spelling(name), stems(name)) == (spelt, its_stems)
    assert key_of_stems(2, set(read_name(name)[1])) == meaning_key(2, its_stems)


@pytest.mark.parametrize("count", [0, 5, 200_000])
def test_the_index_finds_every_row_of_a_key(count):
    random = np.random.default_rng(0)
    some = np.append(random.integers(KEYS, size=count), [0, KEYS - 1][:count]).astype(np.int64)
    keys = np.sort(np.concatenate((some, some[::3])))
    wanted = np.concatenate((some[-9:], random.integers(KEYS, size=9)))
    expected = [(at, row) for at, key in enumerate(wanted) for row in (keys == key).nonzero()[0]]
    assert list(zip(*KeyIndex(keys).rows(wanted), strict=True)) == expected
