"""Rearranges a .npy file so that xz packs it smaller: the first bytes of all its numbers, then the second, and so on.

The high bytes of small numbers are then long runs of zeros. Numbers that mostly rise are stored as their steps.
"""

from io import BytesIO

import numpy as np

PLANES, STEPS = ".planes", ".steps"
"""What is added to the name of a file that has been rearranged."""
_RISES_PER_FALL = 4


def _split(content: bytes) -> tuple[bytes, np.dtype[np.generic], memoryview]:
    """The header, the type of the numbers, and their bytes."""
    file = BytesIO(content)
    np.lib.format.read_magic(file)
    *_, dtype = np.lib.format.read_array_header_1_0(file)
    return content[: file.tell()], dtype, memoryview(content)[file.tell() :]


def rearranged(name: str, content: bytes) -> tuple[str, bytes]:
    """Any file but an array of integers wider than a byte stays as it is. So do unsorted hashes, which gain nothing."""
    if not name.endswith(".npy"):
        return name, content
    header, dtype, body = _split(content)
    if dtype.kind not in "iu" or dtype.itemsize == 1 or not body:
        return name, content
    numbers = np.frombuffer(body, f"<u{dtype.itemsize}")
    rises = np.count_nonzero(numbers[1:] > numbers[:-1]) > _RISES_PER_FALL * np.count_nonzero(
        numbers[1:] < numbers[:-1]
    )
    if rises:
        numbers = np.diff(numbers, prepend=np.zeros(1, numbers.dtype))
    elif dtype == np.uint64:
        return name, content
    planes = numbers.view(np.uint8).reshape(-1, dtype.itemsize).T
    return name + (STEPS if rises else PLANES), header + planes.tobytes()


def restored(name: str, content: bytes) -> tuple[str, bytes]:
    if not name.endswith((PLANES, STEPS)):
        return name, content
    header, dtype, body = _split(content)
    planes = np.frombuffer(body, np.uint8).reshape(dtype.itemsize, -1)
    numbers = np.stack(list(planes), axis=1).view(f"<u{dtype.itemsize}").ravel()
    if name.endswith(STEPS):
        numbers = numbers.cumsum(dtype=numbers.dtype)
    return name.rpartition(".")[0], header + numbers.tobytes()
