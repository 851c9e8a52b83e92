"""An ordered, bounded map over forked processes, which end when their parent does, however it ends."""

import ctypes
import gc
import os
import pickle
import signal
import socket
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from io import BufferedRWPair
from queue import SimpleQueue
from typing import Generic, NoReturn, Self, TypeVar

from genewire.errors import GenewireError

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_PROCESSES = 8
"""By default. One parent cannot feed more."""
_SPARE_ITEMS = 4
"""These keep the processes busy while the caller is held up."""
_NICENESS = 3
"""The processes give way to the caller. If it fell behind them, they would have done the spare items already."""


def default_processes() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_PROCESSES)


def keep_freed_memory() -> None:
    """Have glibc reuse one batch's memory for the next, rather than return its pages and fault them in again."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, 96 << 20)
        mallopt(mmap_threshold, 32 << 20)


class Workers(Generic[Item, Result]):
    """`setup` returns the function to map. It runs once, in a child that then forks the others.

    So they share what it loads, and the parent can do its own slow imports meanwhile. The standard pools fork
    from the parent, which would have to do one after the other, and `run` would start 0.4 s later.
    """

    def __init__(self, setup: Callable[[], Callable[[Item], Result]], processes: int | None = None) -> None:
        pairs = [socket.socketpair() for _ in range(processes or default_processes())]
        self._sockets, theirs = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        keep_freed_memory()
        self._pid = os.fork()
        for unused in theirs if self._pid else self._sockets:
            unused.close()
        if not self._pid:
            _lead(setup, theirs)
        self._idle: SimpleQueue[BufferedRWPair] = SimpleQueue()
        for end in self._sockets:
            self._idle.put(end.makefile("rwb"))
        self._threads = ThreadPoolExecutor(len(pairs))
        self._busy = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._busy:
            os.kill(self._pid, signal.SIGKILL)
        for end in self._sockets:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self._threads.shutdown(cancel_futures=True)
        for end in self._sockets:
            with suppress(OSError):
                self._idle.get().close()
            end.close()
        os.waitpid(self._pid, 0)

    def map(self, items: Iterable[Item], spare: int = _SPARE_ITEMS) -> Iterator[Result]:
        """Results in the order of `items`, which are read only a little ahead. An exception is raised in its place."""
        pending: deque[Future[Result]] = deque()
        self._busy += 1
        for item in items:
            pending.append(self._threads.submit(self._ask, item))
            if len(pending) > 2 * len(self._sockets) + spare:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
        self._busy -= 1

    def _ask(self, item: Item) -> Result:
        stream = self._idle.get()
        try:
            pickle.dump(item, stream, pickle.HIGHEST_PROTOCOL)
            stream.flush()
            error, result = pickle.load(stream)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise GenewireError("a worker process was killed; the machine may be out of memory") from None
        finally:
            self._idle.put(stream)
        if error:
            raise error
        return result  # type: ignore[no-any-return]


def _lead(setup: Callable[[], Callable[[Item], Result]], ends: list[socket.socket]) -> NoReturn:
    try:
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        gc.disable()
        function: Callable[[Item], Result] | Exception
        try:
            function = setup()
        except Exception as error:
            function = error
        gc.freeze()
        gc.enable()
        os.nice(_NICENESS)
        mine = ends.pop()
        while ends and os.fork() == 0:
            mine.close()
            mine = ends.pop()
        for other in ends:
            other.close()
        _serve(function, mine)
        os.wait()
    finally:
        os._exit(0)


def _serve(function: Callable[[Item], Result] | Exception, end: socket.socket) -> None:
    stream = end.makefile("rwb")
    while stream.peek(1):
        item = pickle.load(stream)
        answer: tuple[Exception | None, Result | None]
        try:
            if isinstance(function, Exception):
                raise function
            answer = None, function(item)
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = error, None
        pickle.dump(answer, stream, pickle.HIGHEST_PROTOCOL)
        stream.flush()
