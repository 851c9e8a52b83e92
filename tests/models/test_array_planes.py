from io import BytesIO

import numpy as np
import pytest

from genewire.models.array_planes import rearranged, restored

ARRAYS = [
    np.arange(-50, 50, dtype=np.int32),
    np.random.default_rng(0).integers(0, 2**64, 99, np.uint64),
    np.asfortranarray(np.arange(12, dtype=">i2").reshape(3, 4)),
    np.zeros(0, np.int64),
    np.array([0.5]),
    np.array(["name"]),
]


@pytest.mark.parametrize("array", ARRAYS)
def test_a_file_comes_back_byte_for_byte(array):
    np.save(file := BytesIO(), array)
    assert restored(*rearranged("a.npy", file.getvalue())) == ("a.npy", file.getvalue())
