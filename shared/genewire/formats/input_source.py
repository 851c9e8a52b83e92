"""An input's bytes and lines: from a file or standard input, plain or gzipped, within the limits."""

import io
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from genewire import limits
from genewire.errors import InputError
from genewire.formats.encoding import Utf8Stream

StrPath = str | PathLike[str]
STDIN = "-"
HEAD_BYTES = 1 << 16
_SHOWN_BYTES = 20
_BLOCK = 1 << 16
_GZIP_SIGNATURE = b"\x1f\x8b"
_TAR_SIGNATURES, _TAR_SIGNATURE_AT = (b"ustar\0", b"ustar  \0"), 257
_NOT_TEXT = {
    re.compile(rb"%PDF-[0-9]"): "a PDF; give the article in JATS, or its text",
    re.compile(rb"PK\x03\x04|PK\x05\x06"): "a zip archive or a workbook; unpack the one, or save the other as CSV",
    re.compile(rb"BZh[1-9]1AY&SY"): "compressed with bzip2; unpack it, or use gzip",
    re.compile(rb"\xfd7zXZ\0"): "compressed with xz; unpack it, or use gzip",
    re.compile(rb"\x28\xb5\x2f\xfd"): "compressed with zstd; unpack it, or use gzip",
    re.compile(rb"\0{1024,}\Z"): "an empty archive, or holds nothing but zeros",
}


class _Stream(io.BufferedIOBase):
    """A stream whose first bytes can be looked at before it is read, even if it is a pipe."""

    def __init__(self, inner: IO[bytes] | io.BufferedIOBase | Utf8Stream) -> None:
        self._inner = inner
        self.head = inner.read(HEAD_BYTES)
        self.position = 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or size < 0:
            raise io.UnsupportedOperation("inputs are read in bounded pieces")
        data = self.head[self.position : self.position + size]
        if len(data) < size:
            data += self._inner.read(size - len(data))
        self.position += len(data)
        return data

    read1 = read

    def readinto(self, buffer: Any, /) -> int:
        """A block at a time, so that `position` does not run far ahead of the decompressor."""
        return super().readinto(memoryview(buffer)[:_BLOCK])


class Source(_Stream):
    """The decompressed content of one input, in UTF-8 unless it is XML or an archive."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        self.name = name
        self._stored = _Stream(file)
        gzipped = self._stored.head.startswith(_GZIP_SIGNATURE)
        content = igzip.IGzipFile(fileobj=self._stored, mode="rb") if gzipped else self._stored  # type: ignore[no-untyped-call]
        unpacked = _Stream(content)
        self.raw_head = unpacked.head
        """The first bytes, decompressed but not recoded."""
        self.is_archive = unpacked.head.startswith(_TAR_SIGNATURES, _TAR_SIGNATURE_AT)
        self._text = None if self.is_archive else Utf8Stream(unpacked)
        super().__init__(self._text or unpacked)

    @property
    def recoded(self) -> bool:
        """Whether the file was not in UTF-8, whatever it says of itself."""
        return self._text is not None and self._text.recoded

    @property
    def stored_position(self) -> int:
        """How much of the file as stored has been read, for progress bars."""
        return self._stored.position

    @property
    def opening(self) -> bytes:
        """The first bytes, from the first that is neither white space nor a byte order mark."""
        return self.head.removeprefix(BOM_UTF8).lstrip()

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        if self.position > max(limits.GZIP_FREE_BYTES, limits.GZIP_RATIO * self.stored_position):
            raise self.error(f"decompresses to over the limit of {limits.GZIP_RATIO} times its size")
        return data

    read1 = read

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, numbered from 1 and without their endings."""
        text = io.TextIOWrapper(self, encoding="utf-8-sig")
        count, unfinished = 0, ""
        while block := text.read(_BLOCK) or (unfinished and "\n"):
            lines = (
                (unfinished + block).replace("\n\ufeff", "\n").split("\n")
            )  # files that were joined keep their marks
            if len(lines[0]) > limits.LINE_CHARACTERS:
                raise self.error(f"line {count + 1} is over the limit of {limits.LINE_CHARACTERS:,} characters")
            lines[0] = lines[0].removeprefix("\ufeff")
            unfinished = lines.pop()
            yield from compress(enumerate(lines, count + 1), map(str.strip, lines))
            count += len(lines)

    def whole(self, limit: int, kind: str) -> bytearray:
        """For a format that cannot be read in pieces."""
        content = bytearray()
        while block := self.read(limits.MB):
            content += block if content else block.removeprefix(BOM_UTF8)
            if len(content) > limit:
                raise self.error(f"is over the limit of {limit // limits.MB} MB for {kind}")
        return content

    def error(self, cause: str) -> InputError:
        return InputError(self.name, cause)


class RecordSize:
    """Refuses the file once a record of lines is past the limits."""

    def __init__(self, source: Source, first_line: int) -> None:
        self._source, self._first_line = source, first_line
        self._characters = self._lines = 0

    def add(self, line: str) -> None:
        self._characters += len(line)
        self._lines += 1
        if self._characters > limits.RECORD_BYTES:
            raise self._over(f"{limits.RECORD_BYTES // limits.MB} MB")
        if self._lines > limits.RECORD_ROWS:
            raise self._over(f"{limits.RECORD_ROWS:,} lines")

    def _over(self, limit: str) -> InputError:
        return self._source.error(f"the record at line {self._first_line} is over the limit of {limit}")


@contextmanager
def open_source(path: StrPath, *, archives: bool = False) -> Iterator[Source]:
    """Open a file, or standard input for "-". Whatever goes wrong in reading it becomes an InputError."""
    piped = str(path) == STDIN
    name = "stdin" if piped else str(path)
    with _as_input_errors(name), nullcontext(sys.stdin.buffer) if piped else Path(path).open("rb") as file:
        source = Source(name, file)
        yield source if archives and source.is_archive else _textual(source)


@contextmanager
def open_member(name: str, content: io.BytesIO) -> Iterator[Source]:
    """A file from an archive. It cannot be packed again, which would multiply the limits."""
    if content.getvalue().startswith(_GZIP_SIGNATURE):
        raise InputError(name, "is gzipped inside its archive")
    with _as_input_errors(name):
        yield _textual(Source(name, content))


def _textual(source: Source) -> Source:
    for signature, kind in _NOT_TEXT.items():
        if signature.match(source.raw_head):
            raise source.error(f"is not text: it is {kind}")
    if b"\0" in source.head:
        raise source.error("is not text: it is binary, such as a workbook, or UTF-16 without a byte order mark")
    return source


@contextmanager
def _as_input_errors(name: str) -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise InputError(name, "is truncated: its gzip data ends early") from error
    except (igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError(name, f"is corrupt gzip data ({error})") from error
    except UnicodeDecodeError as error:
        near = error.object[max(error.start - _SHOWN_BYTES, 0) : error.end + _SHOWN_BYTES].decode(errors="replace")
        cause = f"is not all in one of UTF-8, UTF-16 and Windows-1252, as at {near!r}; save it as UTF-8"
        raise InputError(name, cause) from error
    except OSError as error:
        raise InputError(name, error.strerror or str(error)) from error
