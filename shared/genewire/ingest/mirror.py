"""Where Medline's files come from: NLM's listings or a copy of them on the web, or a local folder."""

import re
import time
import zlib
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from genewire.errors import InputError
from genewire.formats import inputs
from genewire.index.database import Found
from genewire.index.files import nlm_number, printable
from genewire.system.checksums import md5_of
from genewire.system.downloads import Downloader, DownloadError, NotFoundError, md5_in, without_password

STILL_SECONDS = 3
"""A local file is not touched until it has been unchanged for this long."""
COPYING_SECONDS = 600
"""A local file that is unsound is taken for a stalled copy until it has been unchanged for this long."""

_LINK = re.compile(r"""href\s*=\s*["']?(?:[^"'\s>]*/)?([^"'\s>/]+)""", re.IGNORECASE)
_TIME = re.compile(r"\d:\d\d")


class StillArrivingError(InputError):
    """A file that is not whole yet."""


@dataclass(frozen=True)
class Listed:
    name: str
    location: str
    """A URL or a path."""
    number: tuple[int, int] | None
    """(two-digit year, number); None for a file that is not NLM's."""
    baseline: bool
    mark: str = ""
    """What the listing shows of the file's time and size, if anything. It spares asking for the file's stamp."""

    @property
    def shown(self) -> str:
        """The location, fit to be logged and stored."""
        return printable(without_password(self.location))


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


class WebMirror:
    """`url` holds `updatefiles/` and `baseline/`, or is one of those listings."""

    def __init__(self, url: str, downloader: Downloader, downloads: Path) -> None:
        self.name = without_password(url).rstrip("/")
        self._root = re.sub(r"/(updatefiles|baseline)$", "", url.rstrip("/"))
        self._downloader = downloader
        self._downloads = downloads

    def listing(self, *, baseline: bool) -> list[Listed]:
        found = self._read("baseline/") if baseline else []
        try:
            found += self._read("updatefiles/")
        except NotFoundError:
            found += self._read("")
        if not found:
            raise DownloadError(self.name, "lists no file named like pubmed26n1335.xml.gz")
        return found

    def stamp(self, file: Listed) -> str:
        """The published md5."""
        return md5_in(self._downloader.read(f"{file.location}.md5"), file.shown)

    def differs(self, file: Listed, load: Found) -> bool:
        """From what was loaded without a stamp being kept, as by `run`. Only the size can be compared."""
        size = self._downloader.size(file.location)
        return size is not None and not load.fingerprint.startswith(f"{size}-")

    def fetch(self, file: Listed, stamp: str) -> Path:
        path = self._downloads / file.name
        if not path.exists() or md5_of(path) != stamp:
            self._downloader.save(file.location, path, md5=stamp)
        return path

    def _read(self, folder: str) -> list[Listed]:
        url = f"{self._root}/{folder}"
        page = self._downloader.read(url).decode(errors="replace")
        marks = _marks(page)
        return [
            Listed(name, url + name, nlm_number(name), folder == "baseline/", marks.get(name, ""))
            for name in sorted(set(_LINK.findall(page)))
            if nlm_number(name)
        ]


class FolderMirror:
    """Every input file at any depth. NLM's files in a folder named `baseline` are the baseline."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(folder, "is neither a folder nor an http:// or https:// address")
        self._folder = folder.absolute()
        self.name = printable(str(self._folder))

    def listing(self, *, baseline: bool) -> list[Listed]:
        try:
            paths = inputs.expand([self._folder])
        except InputError:
            if not self._folder.is_dir():
                raise
            return []
        found = []
        for path in paths:
            number = nlm_number(path.name)
            in_baseline = bool(number) and path.parent.name == "baseline"
            if baseline or not in_baseline:
                with suppress(FileNotFoundError):
                    found.append(Listed(path.name, str(path), number, in_baseline, _stamp_of(path)))
        return found

    def stamp(self, file: Listed) -> str:
        return file.mark

    def differs(self, file: Listed, load: Found) -> bool:
        """From what was loaded without a stamp being kept, as by `run`."""
        with suppress(FileNotFoundError):
            return bool(Path(file.location).stat().st_mtime > load.arrived_at)
        return False

    def fetch(self, file: Listed, stamp: str) -> Path:
        """The file where it lies, once it is whole."""
        path = Path(file.location)
        arriving = StillArrivingError(path, "is still being copied")
        try:
            age = max(time.time() - path.stat().st_ctime, 0)
            checksum = Path(f"{path}.md5")
            try:
                if checksum.exists():
                    if md5_of(path) != md5_in(checksum.read_bytes(), path):
                        raise InputError(path, f"does not match {checksum.name}")
                elif age < COPYING_SECONDS:
                    time.sleep(max(STILL_SECONDS - age, 0))
                    deque(inputs.read(path), maxlen=0)
            except InputError as error:
                if age < COPYING_SECONDS:
                    raise StillArrivingError(path, f"may still be being copied ({error.cause})") from error
                raise
            if _stamp_of(path) != stamp:
                raise arriving
        except FileNotFoundError:
            raise arriving from None
        return path


def _marks(page: str) -> dict[str, str]:
    """For each file, a digest of the listing's dated lines for it and for its .md5."""
    digests: dict[str, int] = {}
    for line in filter(_TIME.search, page.splitlines()):
        digest = zlib.crc32(" ".join(line.split()).encode())
        for name in {link.removesuffix(".md5") for link in _LINK.findall(line)}:
            digests[name] = digests.get(name, 0) + digest
    return {name: str(digest) for name, digest in digests.items()}


def _stamp_of(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
