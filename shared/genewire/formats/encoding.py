"""Text as spreadsheets save it, turned into UTF-8 as it is read."""

import codecs
import io
import re
from typing import IO

_ENCODINGS = ("utf_8", "utf_16", "cp1252")  # in order of preference: any of the others' files is nearly valid cp1252
_BLOCK = 1 << 16
_LONGEST_WORD = 1000
_COMMON_UTF8 = re.compile(rb"[\xc2\xc3\xce\xcf][\x80-\xbf]|\xe2[\x80-\xbf]{2}")  # accents, Greek and punctuation


class Utf8Stream(io.RawIOBase):
    """The first block that is not plain ASCII tells the encoding. XML passes as it is, for it declares its own."""

    def __init__(self, inner: IO[bytes] | io.BufferedIOBase) -> None:
        self._inner = inner
        self._decoder: codecs.IncrementalDecoder | None = None
        self._ready = b""
        self._started = self._unchanged = False

    @property
    def recoded(self) -> bool:
        return self._decoder is not None

    def read(self, size: int = -1, /) -> bytes:
        pieces, length = [self._ready] if self._ready else [], len(self._ready)
        while length < size and (block := self._next(size - length)) is not None:
            pieces.append(block)
            length += len(block)
        data = b"".join(pieces)
        self._ready = data[size:]
        return data[:size]

    def _next(self, wanted: int) -> bytes | None:
        block = self._inner.read(wanted if self._unchanged else _BLOCK)
        if not self._started:
            self._started = True
            self._unchanged = block.lstrip().startswith(b"<") or block.startswith(codecs.BOM_UTF8) or _is_binary(block)
        if not (self._unchanged or self._decoder or block.isascii()):
            block = self._with_whole_characters(block)
            encoding = _encoding(block)
            self._unchanged = encoding == "utf_8"
            self._decoder = None if self._unchanged else codecs.getincrementaldecoder(encoding)()
        converted = self._decoder.decode(block, final=not block).encode() if self._decoder else block
        return converted if block else None

    def _with_whole_characters(self, block: bytes) -> bytes:
        for _ in range(_LONGEST_WORD):
            if block[-2:].isascii() or not (more := self._inner.read(2)):
                break
            block += more
        return block


def _is_binary(block: bytes) -> bool:
    return b"\0" in block and not block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def _encoding(block: bytes) -> str:
    """UTF-8 also if none fits, or if it is UTF-8 with faults, so that these are reported rather than garbled."""
    from charset_normalizer import from_bytes

    matches = from_bytes(block, cp_isolation=list(_ENCODINGS), threshold=float("inf"), preemptive_behaviour=False)
    best = min((match.encoding for match in matches), key=_ENCODINGS.index, default="utf_8")
    return "utf_8" if best == "cp1252" and _COMMON_UTF8.search(block) else best
