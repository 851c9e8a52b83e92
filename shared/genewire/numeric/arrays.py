"""Named arrays on disk, memory-mapped so that processes share them."""

import mmap
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from genewire.system.atomic import naming

Arrays = Mapping[str, NDArray[Any]]
Record = TypeVar("Record")


def save_arrays(folder: Path, arrays: Arrays) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        with naming(folder), (folder / f"{name}.npy").open("wb") as file:
            # Given a real file, numpy writes through C and reports a full disk without the cause.
            np.save(SimpleNamespace(write=file.write), np.ascontiguousarray(array), allow_pickle=False)


def load_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    """Read-only views; plain ndarrays, because slicing a `numpy.memmap` is several times slower."""
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}


def release(array: NDArray[Any]) -> None:
    """Takes a loaded array out of the process's memory, when it has served its turn. It can still be read."""
    owner: object = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap):
        owner.madvise(mmap.MADV_DONTNEED)


def _array_parts(array: NDArray[Any]) -> object:
    return np.lib.format.dtype_to_descr(array.dtype), array.shape, array.tobytes()


def _array_from(_: object, parts: Any) -> NDArray[Any]:
    description, shape, content = parts
    dtype = description if isinstance(description, str) else list(map(tuple, description))
    return np.frombuffer(bytearray(content), dtype).reshape(shape)


def to_bytes(record: object) -> bytes:
    """Dataclasses and named tuples that hold arrays, however nested."""
    return msgspec.msgpack.encode(record, enc_hook=_array_parts)


def from_bytes(content: bytes | msgspec.Raw, kind: type[Record]) -> Record:
    return msgspec.msgpack.decode(content, type=kind, dec_hook=_array_from)


class Strings:
    """A table of strings: string i is the UTF-8 bytes `blob[offsets[i]:offsets[i + 1]]`."""

    def __init__(self, blob: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None:
        self.blob = blob
        self.offsets = offsets
        self._starts, self._ends = offsets[:-1], offsets[1:]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = [string.encode() for string in strings]
        offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
        return cls(np.frombuffer(b"".join(encoded), np.uint8), offsets)

    @classmethod
    def from_arrays(cls, arrays: Arrays, name: str) -> "Strings":
        return cls(arrays[f"{name}_blob"], arrays[f"{name}_offsets"])

    def to_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return {f"{name}_blob": self.blob, f"{name}_offsets": self.offsets}

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> str:
        return self.blob[self._starts.item(position) : self._ends.item(position)].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        blob = self.blob.tobytes()
        return (blob[start:end].decode() for start, end in pairwise(self.offsets.tolist()))
