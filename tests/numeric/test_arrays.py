import numpy as np

from genewire.numeric.arrays import load_arrays, release, save_arrays


def test_a_released_array_can_still_be_read(tmp_path):
    made = np.arange(10_000)
    save_arrays(tmp_path, {"numbers": made})
    for array in (load_arrays(tmp_path)["numbers"], made):
        release(array)
        assert array.tolist() == list(range(10_000))
