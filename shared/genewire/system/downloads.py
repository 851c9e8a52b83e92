"""Polite downloads: one connection, a named client, back-off when the server fails, resuming when the line does."""

import io
import math
import re
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar

import httpx
import msgspec
import structlog
import tenacity

from genewire.errors import InputError
from genewire.system.atomic import naming
from genewire.system.checksums import md5_of

T = TypeVar("T")
Progress = Callable[[int, int | None], object]
"""Is told the bytes received so far, and the total if the server gave one."""

MAX_TEXT_BYTES = 16 << 20
MAX_PAUSE_SECONDS = 300
BUSY_STATUSES = {408, 429, 500, 502, 503, 504}
_MD5 = re.compile(rb"\b[0-9a-f]{32}\b")

log = structlog.get_logger(__name__)


class DownloadError(InputError):
    """An address that could not be read."""

    def __init__(self, url: str, cause: str) -> None:
        super().__init__(without_password(url), cause)


class NotFoundError(DownloadError):
    """The server has nothing at the address."""


class PassingError(DownloadError):
    """A failure that another attempt may not meet."""

    retry_after = 0


class LineError(PassingError):
    """A broken connection or a busy server. What has arrived is good."""


class ContentError(PassingError):
    """What has arrived is of no use."""


class ChecksumError(ContentError):
    """A download that is not what its publisher says it is."""


class UnchangedError(Exception):
    """The server has the edition that the caller has."""


class Edition(msgspec.Struct, frozen=True):
    """How a server tells one content of an address from another. It may give neither."""

    etag: str = ""
    modified: str = ""

    @classmethod
    def of(cls, response: httpx.Response) -> "Edition":
        return cls(response.headers.get("ETag", ""), response.headers.get("Last-Modified", ""))

    def conditions(self) -> dict[str, str]:
        headers = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in headers.items() if value}


def without_password(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return scheme + separator + host.rpartition("@")[2] + slash + path


def md5_in(content: bytes, source: str | Path) -> str:
    if match := _MD5.search(content.lower()):
        return match[0].decode()
    raise InputError(source, "its .md5 file holds no checksum")


class Downloader:
    """A context manager. It gives up after `attempts` failures in a row, with pauses that double from `pause` seconds.

    A connection that brought new bytes before it broke is no failure.
    """

    def __init__(self, *, attempts: int = 5, pause: float = 2) -> None:
        self._attempts = attempts
        self._pause = pause
        self.deadline = math.inf
        """No attempt is repeated after this `time.monotonic()`."""
        self._client = httpx.Client(
            headers={"User-Agent": f"genewire/{version('genewire')}", "Accept-Encoding": "identity"},
            follow_redirects=True,
            timeout=60,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def read(self, url: str) -> bytes:
        """A small document, such as a listing."""

        def attempt() -> bytes:
            with self._request("GET", url) as response:
                return io.BufferedReader(_Body(response.iter_bytes())).read(MAX_TEXT_BYTES + 1)

        body = self._retry(LineError, attempt)
        if len(body) > MAX_TEXT_BYTES:
            raise DownloadError(url, f"larger than {MAX_TEXT_BYTES >> 20} MB")
        return body

    def size(self, url: str) -> int | None:
        """None if the server does not say."""
        with suppress(DownloadError), self._request("HEAD", url) as response:
            return _length(response)
        return None

    def stream(
        self, url: str, consume: Callable[[BinaryIO], T], progress: Progress | None = None, held: Edition | None = None
    ) -> tuple[T, Edition]:
        """Hands the body to `consume` as it arrives, unbroken. If that raises ContentError, it is called afresh.

        Raises UnchangedError if the edition that is `held` is still the server's.
        """

        def attempt() -> tuple[T, Edition]:
            transfer = _Transfer(url, progress, held=held)
            with closing(self._blocks(transfer)) as blocks:
                result = consume(io.BufferedReader(_Body(blocks)))
            return result, transfer.edition or Edition()

        return self._retry(ContentError, attempt)

    def save(self, url: str, path: Path, *, md5: str) -> None:
        """`path` appears only once it is whole and has the checksum. A later call goes on from what has arrived."""
        partial = path.with_name(f".{path.name}.{md5}.part")

        def attempt() -> None:
            try:
                with naming(path), partial.open("ab") as target:
                    if not target.tell() or md5_of(partial) != md5:
                        target.writelines(self._blocks(_Transfer(url, received=target.tell())))
                if (found := md5_of(partial)) != md5:
                    raise ChecksumError(url, f"its md5 is {found}, not the published {md5}")
            except (ContentError, OSError):
                partial.unlink(missing_ok=True)
                raise

        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._retry(ContentError, attempt)
            partial.replace(path)
        finally:
            if partial.exists() and not partial.stat().st_size:
                partial.unlink()

    def _blocks(self, transfer: "_Transfer") -> Generator[bytes, None, None]:
        """The rest of the body, over as many connections as it takes."""

        def connection() -> Generator[bytes, None, None]:
            with self._request("GET", transfer.url, transfer.headers()) as response:
                yield from transfer.new_blocks(response)

        def connect() -> tuple[bytes, Generator[bytes, None, None]]:
            blocks = connection()
            return next(blocks, b""), blocks

        while True:
            first, rest = self._retry(LineError, connect)
            try:
                with closing(rest):
                    yield first
                    yield from rest
                return
            except LineError as error:
                log.warning("resuming a download", error=str(error), received=transfer.received)

    @contextmanager
    def _request(self, method: str, url: str, headers: dict[str, str] | None = None) -> Iterator[httpx.Response]:
        try:
            with self._client.stream(method, url, headers=headers) as response:
                _check_status(url, response)
                yield response
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
            raise DownloadError(url, str(error)) from error
        except httpx.RequestError as error:
            raise LineError(url, str(error) or type(error).__name__) from error

    def _retry(self, kind: type[PassingError], attempt: Callable[[], T]) -> T:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(kind),
            stop=tenacity.stop_after_attempt(self._attempts),
            wait=self._announce_pause,
            before_sleep=self._heed_deadline,
            reraise=True,
        )
        return retrying(attempt)

    def _heed_deadline(self, state: tenacity.RetryCallState) -> None:
        """The time that is left is still waited, since the caller may go straight on to ask the server for more."""
        assert state.outcome and state.next_action
        if state.next_action.sleep > (left := self.deadline - time.monotonic()):
            time.sleep(max(left, 0))
            state.outcome.result()  # raises the attempt's error

    def _announce_pause(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, PassingError)
        seconds = min(max(self._pause * 2.0 ** (state.attempt_number - 1), error.retry_after), MAX_PAUSE_SECONDS)
        log.warning("download failed", error=str(error), attempt=state.attempt_number)
        return seconds


@dataclass
class _Transfer:
    """How far the download of one body has come."""

    url: str
    progress: Progress | None = None
    received: int = 0
    held: Edition | None = None
    edition: Edition | None = None

    def headers(self) -> dict[str, str]:
        if self.received:
            return {"Range": f"bytes={self.received}-"}
        return self.held.conditions() if self.held else {}

    def new_blocks(self, response: httpx.Response) -> Iterator[bytes]:
        """A server that knows no ranges starts again, and what has arrived already is passed over."""
        if self.received and self.edition not in (None, Edition.of(response)):
            raise ContentError(self.url, "changed while it was being downloaded")
        self.edition = Edition.of(response)
        position = self.received if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        length = _length(response)
        total = None if length is None else position + length
        for block in response.iter_bytes():
            new = block[self.received - position :]
            position += len(block)
            if new:
                self.received = position
                if self.progress:
                    self.progress(position, total)
                yield new


def _length(response: httpx.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def _check_status(url: str, response: httpx.Response) -> None:
    if response.is_success:
        return
    cause = f"HTTP {response.status_code} {response.reason_phrase}"
    if response.status_code == HTTPStatus.NOT_MODIFIED:
        raise UnchangedError
    if response.status_code == HTTPStatus.NOT_FOUND:
        raise NotFoundError(url, cause)
    if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        raise ContentError(url, cause)
    if response.status_code not in BUSY_STATUSES:
        raise DownloadError(url, cause)
    error = LineError(url, cause)
    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
        error.retry_after = int(seconds)
    raise error


class _Body(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._unread = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        unread = self._unread or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(unread))
        buffer[:size], self._unread = unread[:size], unread[size:]
        return size
