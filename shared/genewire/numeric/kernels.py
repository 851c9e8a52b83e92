"""Compiles the hot loops, and keeps their machine code in the user's cache so that a read-only install works."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from genewire.system.cache import cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba compiles a kernel again when its own file changes, but not when these do, whose code and constants it inlines.
_INLINED = (
    "hashing.py",
    "lanes.py",
    "tagging/characters.py",
    "tagging/keys.py",
    "tagging/features.py",
    "tagging/context.py",
)
_STAMP = f"{zlib.crc32(b''.join((Path(__file__).parent / name).read_bytes() for name in _INLINED)):08x}"


def kernel(function: Function) -> Function:
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or str(cache_dir() / "kernels" / _STAMP)
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = chosen


def inlined(function: Function) -> Function:
    """A small function that only kernels call. It allocates nothing, so it need not count references to arrays."""
    return cast(Function, numba.njit(forceinline=True, _nrt=False, error_model="numpy")(function))
