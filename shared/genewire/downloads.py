"""Polite downloads: one connection, a named client, and back-off when the server or the line fails."""

import hashlib
import io
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO, Self, TypeVar

import httpx
import structlog
import tenacity

from genewire.atomic import naming
from genewire.errors import InputError

T = TypeVar("T")
Progress = Callable[[int, int | None], object]
"""Is told the bytes received so far, and the total if the server gave one."""

MAX_TEXT_BYTES = 16 << 20
MAX_PAUSE_SECONDS = 300
BUSY_STATUSES = {408, 429, 500, 502, 503, 504}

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


class ChecksumError(PassingError):
    """A download that is not what its publisher says it is."""


def without_password(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return scheme + separator + host.rpartition("@")[2] + slash + path


class Downloader:
    """A context manager. Each request is tried `attempts` times, with pauses that double from `pause` seconds."""

    def __init__(self, *, attempts: int = 5, pause: float = 2) -> None:
        self._pause = pause
        self._retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(PassingError),
            stop=tenacity.stop_after_attempt(attempts),
            wait=self._announce_pause,
            reraise=True,
        )
        self._client = httpx.Client(
            headers={"User-Agent": f"genewire/{version('genewire')}", "Accept-Encoding": "identity"},
            follow_redirects=True,
            timeout=60,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def stream(self, url: str, consume: Callable[[BinaryIO], T], progress: Progress | None = None) -> T:
        """Hands the body to `consume` as it arrives. After a failure, `consume` is called again from the start."""
        result: T = self._retrying(self._attempt, url, consume, progress)
        return result

    def read(self, url: str) -> bytes:
        """A small document, such as a listing."""
        body = self.stream(url, lambda source: source.read(MAX_TEXT_BYTES + 1))
        if len(body) > MAX_TEXT_BYTES:
            raise DownloadError(url, f"larger than {MAX_TEXT_BYTES >> 20} MB")
        return body

    def save(self, url: str, path: Path, *, md5: str | None = None, progress: Progress | None = None) -> None:
        """`path` appears only once it is whole and has the given checksum."""
        partial = path.with_name(f".{path.name}.part")

        def write(source: BinaryIO) -> None:
            digest = hashlib.md5(usedforsecurity=False)
            with naming(path), partial.open("wb") as target:
                while block := source.read(1 << 20):
                    digest.update(block)
                    target.write(block)
            if md5 and digest.hexdigest() != md5:
                raise ChecksumError(url, f"its md5 is {digest.hexdigest()}, not the published {md5}")

        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.stream(url, write, progress)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _attempt(self, url: str, consume: Callable[[BinaryIO], T], progress: Progress | None) -> T:
        try:
            with self._client.stream("GET", url) as response:
                _check_status(url, response)
                return consume(io.BufferedReader(_Body(_blocks(response, progress))))
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.TooManyRedirects) as error:
            raise DownloadError(url, str(error)) from error
        except httpx.RequestError as error:
            raise PassingError(url, str(error) or type(error).__name__) from error

    def _announce_pause(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        assert isinstance(error, PassingError)
        seconds = min(max(self._pause * 2.0 ** (state.attempt_number - 1), error.retry_after), MAX_PAUSE_SECONDS)
        log.warning("download failed", error=str(error), attempt=state.attempt_number)
        return seconds


def _check_status(url: str, response: httpx.Response) -> None:
    if response.is_success:
        return
    cause = f"HTTP {response.status_code} {response.reason_phrase}"
    if response.status_code == 404:
        raise NotFoundError(url, cause)
    if response.status_code not in BUSY_STATUSES:
        raise DownloadError(url, cause)
    error = PassingError(url, cause)
    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
        error.retry_after = int(seconds)
    raise error


def _blocks(response: httpx.Response, progress: Progress | None) -> Iterator[bytes]:
    total = int(response.headers.get("Content-Length", 0)) or None
    for block in response.iter_bytes():
        if progress:
            progress(response.num_bytes_downloaded, total)
        yield block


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
