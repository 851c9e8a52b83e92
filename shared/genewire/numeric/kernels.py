"""Compiles the hot loops, and keeps their machine code in the user's cache so that a read-only install works."""

import gc
import inspect
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba import types
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from genewire.system.cache import cache_dir
from genewire.system.source_stamps import source_stamp

Function = TypeVar("Function", bound=Callable[..., Any])
Number = int | np.integer | np.bool_
"""An inlined function gets such an argument as 64 signed bits, whatever it was."""


@cache
def _announce_compiling() -> None:
    logging.getLogger(__name__).warning("Compiling the code that this task needs. That happens once on each machine.")


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        """Numba notices a change in a kernel's own file only, so the folder is named after its imports too."""
        chosen = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = chosen or str(cache_dir() / "kernels" / source_stamp(function.__module__))
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = chosen

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load its whole compiler and SciPy. Finished machine code needs only its runtime."""
        rtsys.initialize(context)
        if (compiled := self._load_overload(signature, context)) is None:
            _announce_compiling()
        return compiled


@contextmanager
def _without_collections() -> Iterator[None]:
    """The compiler makes so many objects that the garbage collector would take an eighth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _cached(function: Function, *, allocates: bool) -> Function:
    dispatcher = numba.njit(nogil=True, _nrt=allocates, error_model="numpy", no_cfunc_wrapper=True)(function)
    dispatcher._cache = _KernelCache(function)  # as `cache=True` does with numba's own class
    dispatcher.compile = _without_collections()(dispatcher.compile)
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Write loops in a kernel: with `sum` or `max` of an array, merely loading it would import SciPy."""
    return _cached(function, allocates=True)


def in_place(function: Function) -> Function:
    """A kernel that fills the arrays it is given, and makes none. It is much quicker to compile and to call."""
    return _cached(function, allocates=False)


def inlined(function: Function) -> Function:
    """A small function that only kernels call. It allocates nothing, so it need not count references to arrays."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(forceinline=True, _nrt=False, error_model="numpy", **wrappers)(function)
    template_for = dispatcher.get_call_template
    hints = [parameter.annotation for parameter in inspect.signature(function).parameters.values()]

    def general_template(kinds: Sequence[Any], named: Any) -> Any:
        """Numba would compile the function again for each constant, and for each width of a `Number`."""
        pairs = zip(kinds, hints, strict=False)
        general = tuple(types.int64 if hint == Number else types.unliteral(kind) for kind, hint in pairs)
        return template_for(general, named)

    dispatcher.get_call_template = general_template
    return cast(Function, dispatcher)
