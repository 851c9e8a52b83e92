"""Writing a file that appears whole or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4


@contextmanager
def naming(name: str | PathLike[str]) -> Iterator[None]:
    """Put this name on an OSError. That of a failed write has none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(name)) from error


def write_pieces(file: BinaryIO, pieces: Iterable[bytes], name: str | PathLike[str]) -> None:
    """An error in making a piece is not blamed on the file."""
    for piece in pieces:
        with naming(name):
            rest = memoryview(piece)
            while rest:  # an unbuffered file, such as standard output under PYTHONUNBUFFERED, takes only what fits
                rest = rest[file.write(rest) :]
            file.flush()


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """A pipe or a device is written in place, and a symbolic link is followed."""
    if path.exists() and not path.is_file():
        _write(path, pieces, path)
        return
    target = path.resolve()
    partial = target.with_name(f".{target.name[:40]}.{uuid4().hex}.partial")
    try:
        _write(partial, pieces, path)
        with naming(path):
            partial.replace(target)
    finally:
        with suppress(OSError):
            partial.unlink()


def _write(path: Path, pieces: Iterable[bytes], name: Path) -> None:
    with naming(name):
        file = path.open("wb")
    try:
        write_pieces(file, pieces, name)
    finally:
        with naming(name):
            file.close()
