"""Where full texts come from: PMC's public bucket, or a copy of it on the web.

?list-type=2&prefix=PMC123.&delimiter=/    the article's versions
metadata/PMC123.1.json                     a version's licence, and the address and md5 of its XML
PMC123.1/PMC123.1.xml                      the article in JATS
"""

import re
import time
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from genewire.documents.document import RETRACTED, Document
from genewire.documents.licences import licence_code
from genewire.documents.records import Skipped
from genewire.errors import InputError
from genewire.formats import inputs
from genewire.system.downloads import Downloader, DownloadError, NotFoundError, without_password

SECONDS_PER_ARTICLE = 0.25
"""The least time from one article to the next. Each takes up to three requests."""

_LISTING = re.compile(rb"<ListBucketResult|href=.?metadata/")
"""The bucket's own, or the index page of a web server that serves a copy."""
_XML_URL = re.compile(r"/(PMC[0-9]+\.[0-9]+/[\w.-]+)\?md5=([0-9a-f]{32})\Z", re.ASCII)


class NoBucketError(DownloadError):
    """The source is not laid out like PMC's bucket."""


class _Metadata(msgspec.Struct):
    pmid: int | None = None
    license_code: str | None = None
    xml_url: str | None = None
    is_retracted: bool | None = None


class Offer(NamedTuple):
    """What the bucket has of an article."""

    pmcid: str
    pmid: int | None
    key: str
    md5: str
    licence: str
    """Empty if the bucket does not say."""
    retracted: bool

    @property
    def stamp(self) -> str:
        """It changes when the article must be fetched again."""
        return " ".join(filter(None, (self.md5, self.licence, "retracted" * self.retracted)))


class Bucket:
    def __init__(self, url: str, downloader: Downloader, scratch: Path, pause: float = SECONDS_PER_ARTICLE) -> None:
        self.name = without_password(url).rstrip("/")
        self._root = url.rstrip("/")
        self._downloader, self._scratch, self._pause = downloader, scratch, pause
        self._next_at = 0.0

    def stop_retrying_at(self, deadline: float) -> None:
        self._downloader.deadline = deadline

    def offer(self, pmcid: str) -> Offer | None:
        """The latest version that has XML. Its address is taken within this source, whatever host it names."""
        time.sleep(max(self._next_at - time.monotonic(), 0))
        self._next_at = time.monotonic() + self._pause
        for version in sorted(self._versions(pmcid), reverse=True):
            url = f"{self._root}/metadata/{pmcid}.{version}.json"
            try:
                metadata = msgspec.json.decode(self._downloader.read(url), type=_Metadata, strict=False)
            except NotFoundError:  # its files are still being put in place
                continue
            except (msgspec.DecodeError, RecursionError) as error:
                raise InputError(without_password(url), f"is not PMC's metadata: {error}") from error
            if not metadata.xml_url:
                continue
            if not (address := _XML_URL.search(metadata.xml_url)):
                raise InputError(without_password(url), "its xml_url does not end in PMC123.1/NAME?md5=CHECKSUM")
            licence = licence_code(metadata.license_code or "")
            return Offer(pmcid, metadata.pmid, address[1], address[2], licence, bool(metadata.is_retracted))
        return None

    def fetch(self, offer: Offer) -> Document:
        """With the bucket's licence and its mark of a retraction, whatever the article's own words are."""
        url, path = f"{self._root}/{offer.key}", self._scratch / f"{offer.pmcid}.xml"
        try:
            self._downloader.save(url, path, md5=offer.md5)
            found = list(inputs.read(path))
        except DownloadError:
            raise
        except InputError as error:
            raise InputError(without_password(url), error.cause) from error
        finally:
            for left in (path, *self._scratch.glob(f".{path.name}.*.part")):
                left.unlink(missing_ok=True)
        if len(found) != 1 or not isinstance(article := found[0], Document):
            reasons = "; ".join(record.reason for record in found if isinstance(record, Skipped))
            raise InputError(without_password(url), reasons or "is not one article")
        types = (*article.publication_types, RETRACTED) if offer.retracted else article.publication_types
        return replace(article, pmcid=offer.pmcid, licence=offer.licence, publication_types=types)

    def _versions(self, pmcid: str) -> set[int]:
        try:
            listing = self._downloader.read(f"{self._root}/?list-type=2&prefix={pmcid}.&delimiter=/")
        except NotFoundError:
            listing = b""
        if not _LISTING.search(listing):
            raise NoBucketError(self.name, "gives no listing like that of PMC's bucket")
        return set(map(int, re.findall(rb"\b%s\.([0-9]{1,4})/" % pmcid.encode(), listing)))
