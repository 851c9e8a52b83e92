"""Compiles the hot loops, and keeps their machine code in the user's cache so that a read-only install works."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from genewire.system.cache import cache_dir
from genewire.system.source_stamps import source_stamp

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Numba notices a change in a kernel's own file only, so the cache's folder is named after its imports too."""
    chosen = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = chosen or str(cache_dir() / "kernels" / source_stamp(function.__module__))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = chosen


def inlined(function: Function) -> Function:
    """A small function that only kernels call. It allocates nothing, so it need not count references to arrays."""
    return cast(Function, numba.njit(forceinline=True, _nrt=False, error_model="numpy")(function))
