"""The files in a tar archive, as PMC packs its articles. Nothing is ever written to disk."""

import io
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Self

from genewire import limits
from genewire.documents.records import Skipped
from genewire.formats.format_detection import suffix
from genewire.formats.input_source import Source

MEMBER_SUFFIXES = (".xml", ".nxml", ".bioc", ".json")
"""The other files of a package are images, PDFs and supplements."""

_UNREAD_SUFFIXES = (".tar", ".tgz", ".jsonl", ".nbib", ".medline", ".pubtator", ".ris", ".enw", ".ciw", ".bib")
"""These may hold articles too, so they are reported."""

_HEADER_TYPES = (
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
)


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the archive's end, and reads an extended one of any length."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        if buf == bytes(tarfile.BLOCKSIZE):
            return super().frombuf(buf, encoding, errors)
        try:
            header = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(error) from error
        if header.size < 0 or header.type == tarfile.GNUTYPE_SPARSE:
            raise tarfile.ReadError("a file is sparse or has a negative size")
        if header.type in _HEADER_TYPES and header.size > limits.ARCHIVE_HEADER_BYTES:
            raise tarfile.ReadError(f"a header is over the limit of {limits.ARCHIVE_HEADER_BYTES:,} bytes")
        return header


def members(source: Source) -> Iterator[tuple[str, io.BytesIO] | Skipped]:
    """The name and content of each file that may hold articles, in the archive's order."""
    with _opened(source) as archive:
        for member in _headers(source, archive):
            if _may_hold_articles(member.name) and not member.isdir():
                yield _content(archive, member)
    while rest := source.read(limits.MB):  # gzip's checksum is at the very end
        if rest.strip(b"\0"):
            raise source.error("has more data after the end of its archive")


def lines_of_member(source: Source, name: str) -> Iterator[tuple[int, str]]:
    """As `Source.lines`, for the first file of this name in any folder."""
    with _opened(source) as archive:
        named = (one for one in _headers(source, archive) if one.isreg() and PurePosixPath(one.name).name == name)
        if not (file := next(map(archive.extractfile, named), None)):
            raise source.error(f"has no {name}")
        yield from Source(source.name, file).lines()


@contextmanager
def _opened(source: Source) -> Iterator[tarfile.TarFile]:
    try:
        with tarfile.open(fileobj=source, mode="r|", tarinfo=_CheckedHeader) as archive:
            yield archive
    except (tarfile.TarError, RecursionError) as error:
        raise source.error(f"is a corrupt or truncated archive: {error}") from error


def _headers(source: Source, archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    for count, member in enumerate(iter(archive.next, None), 1):
        archive.members.clear()  # type: ignore[attr-defined]  # or it would keep every header
        if count > limits.ARCHIVE_MEMBERS:
            raise source.error(f"is over the limit of {limits.ARCHIVE_MEMBERS:,} files in an archive")
        yield member


def _may_hold_articles(name: str) -> bool:
    return suffix(name) in MEMBER_SUFFIXES + _UNREAD_SUFFIXES and not PurePosixPath(name).name.startswith(".")


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> tuple[str, io.BytesIO] | Skipped:
    if suffix(member.name) in _UNREAD_SUFFIXES:
        return Skipped(member.name, "only XML and JSON are read from an archive; unpack it")
    if member.size > limits.RECORD_BYTES:
        return Skipped(member.name, f"it is over the limit of {limits.RECORD_BYTES // limits.MB} MB")
    file = archive.extractfile(member) if member.isreg() and not member.issparse() else None
    if file is None:
        return Skipped(member.name, "it is a link or a special file")
    return member.name, io.BytesIO(file.read())
