"""The current MeSH, Mondo, Cellosaurus and NCBI Taxonomy, downloaded into a folder and cut down."""

import gzip
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec
from filelock import FileLock

from genewire.errors import InputError
from genewire.lexicon import vocabulary_extracts as extracts
from genewire.lexicon.gene_sources import Progress
from genewire.system.atomic import naming, write_whole
from genewire.system.downloads import Downloader, DownloadError, Edition, UnchangedError, md5_in, without_password

PUBLISHERS = {
    "mesh": "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh/",
    "mondo": "https://purl.obolibrary.org/obo/",
    "cellosaurus": "https://ftp.expasy.org/databases/cellosaurus/",
    "taxonomy": "https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/",
}
OF_TYPE = {
    "disease": ("mesh", "mondo"),
    "chemical": ("mesh",),
    "species": ("taxonomy",),
    "cell-line": ("cellosaurus",),
}
_DESCRIPTORS, _SUPPLEMENTARY = "mesh-descriptors.tsv.gz", "mesh-supplementary.tsv.gz"
_MONDO, _CELLOSAURUS = "mondo.obo.gz", "cellosaurus.obo.gz"
_NAMES, _NODES = "taxonomy-names.dmp.gz", "taxonomy-nodes.dmp.gz"


class Vocabularies(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Files to lay over the names in a model."""

    mesh: tuple[Path, ...] = ()
    mondo: Path | None = None
    cellosaurus: Path | None = None
    taxonomy: tuple[Path, Path] | None = None
    """The names and the nodes."""


class _Remote(NamedTuple):
    url: str
    tables: Mapping[str, Callable[[Path], Iterator[str]]]
    """The lines of each table that is made from it."""
    has_md5: bool = False


class _Receipt(msgspec.Struct, frozen=True):
    url: str
    edition: Edition
    rows: dict[str, int]


class _Record(msgspec.Struct):
    urls: dict[str, str] = {}
    """By vocabulary: those that are chosen, and so those that a refresh downloads."""
    receipts: dict[str, _Receipt] = {}
    """By the first table of a download."""


@dataclass(frozen=True)
class VocabularySources:
    folder: Path

    @property
    def chosen(self) -> list[str]:
        return list(self._record().urls)

    @property
    def files(self) -> Vocabularies:
        chosen, folder = self.chosen, self.folder
        return Vocabularies(
            (folder / _DESCRIPTORS, folder / _SUPPLEMENTARY) if "mesh" in chosen else (),
            folder / _MONDO if "mondo" in chosen else None,
            folder / _CELLOSAURUS if "cellosaurus" in chosen else None,
            (folder / _NAMES, folder / _NODES) if "taxonomy" in chosen else None,
        )

    def download(
        self,
        downloader: Downloader,
        wanted: Collection[str] = (),
        mirrors: Mapping[str, str] | None = None,
        progress: Progress = lambda *_: None,
    ) -> dict[str, int]:
        """Refresh these vocabularies, those with a mirror and those chosen before. Returns the rows of each table.

        A table is replaced only by a whole one, and a vocabulary counts as chosen once all of it has arrived.
        """
        with FileLock(self.folder / ".lock"):
            record = self._record()
            rows: dict[str, int] = {}
            urls = {name: PUBLISHERS[name] for name in wanted} | record.urls | dict(mirrors or {})
            for name, url in urls.items():
                for remote in _remotes(downloader, name, url.rstrip("/") + "/"):
                    first = next(iter(remote.tables))
                    receipt = self._refresh(downloader, remote, record.receipts.get(first), progress)
                    record.receipts[first] = receipt
                    rows |= receipt.rows
                    self._write(record)
                record.urls[name] = url
                self._write(record)
        return rows

    def _record(self) -> _Record:
        path = self.folder / "vocabularies.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=_Record) if path.is_file() else _Record()
        except msgspec.DecodeError as error:
            raise InputError(path, f"is damaged ({error}); delete it and run `genewire sources` again") from error

    def _write(self, record: _Record) -> None:
        write_whole(self.folder / "vocabularies.json", [msgspec.json.format(msgspec.json.encode(record))])

    def _refresh(self, downloader: Downloader, remote: _Remote, held: _Receipt | None, progress: Progress) -> _Receipt:
        address, staging = without_password(remote.url), self.folder / ".extracting"
        if held and (held.url != address or not all((self.folder / name).exists() for name in remote.tables)):
            held = None
        whole = staging / remote.url.rpartition("/")[2]
        staging.mkdir(exist_ok=True)
        try:
            edition = _fetch(downloader, remote, whole, held.edition if held else None, progress)
            rows = {name: _write_table(lines, whole, staging / name) for name, lines in remote.tables.items()}
        except UnchangedError:
            assert held
            return held
        except InputError as error:
            raise DownloadError(remote.url, error.cause) from error
        finally:
            whole.unlink(missing_ok=True)
        for name in rows:
            (staging / name).replace(self.folder / name)
        shutil.rmtree(staging)
        return _Receipt(address, edition, rows)


def _remotes(downloader: Downloader, vocabulary: str, url: str) -> list[_Remote]:
    if vocabulary == "mesh":
        year = _latest_year(downloader, url)
        return [
            _Remote(f"{url}desc{year}.gz", {_DESCRIPTORS: partial(extracts.mesh_rows, "Descriptor")}),
            _Remote(f"{url}supp{year}.gz", {_SUPPLEMENTARY: partial(extracts.mesh_rows, "Supplemental")}),
        ]
    taxa = {_NAMES: extracts.taxon_names, _NODES: extracts.taxon_nodes}
    others = {
        "mondo": _Remote(f"{url}mondo.obo", {_MONDO: extracts.mondo_terms}),
        "cellosaurus": _Remote(f"{url}cellosaurus.obo", {_CELLOSAURUS: extracts.cellosaurus_terms}),
        "taxonomy": _Remote(f"{url}taxdump.tar.gz", taxa, has_md5=True),
    }
    return [others[vocabulary]]


def _latest_year(downloader: Downloader, url: str) -> str:
    listing = downloader.read(url).decode(errors="replace")
    years: list[str] = [year for year in re.findall(r"desc(\d{4})\.gz", listing) if f"supp{year}.gz" in listing]
    if not years:
        raise DownloadError(url, "lists no pair of files named like desc2026.gz and supp2026.gz")
    return max(years)


def _fetch(downloader: Downloader, remote: _Remote, target: Path, held: Edition | None, progress: Progress) -> Edition:
    """Raises UnchangedError if the edition that is held is the server's."""

    def keep(body: BinaryIO) -> None:
        with naming(target), target.open("wb") as copy:
            shutil.copyfileobj(body, copy)

    if not remote.has_md5:
        return downloader.stream(remote.url, keep, partial(progress, target.name), held)[1]
    published = Edition(etag=md5_in(downloader.read(f"{remote.url}.md5"), without_password(remote.url)))
    if published == held:
        raise UnchangedError
    downloader.save(remote.url, target, md5=published.etag)
    return published


def _write_table(lines_of: Callable[[Path], Iterable[str]], whole: Path, target: Path) -> int:
    """Without a time in it, so that the same names give the same model."""
    count = 0
    with naming(target), gzip.GzipFile(target, "wb", compresslevel=3, mtime=0) as table:
        for line in lines_of(whole):
            table.write(f"{line}\n".encode())
            count += 1
    if not count:
        raise InputError(whole, "has no record of this vocabulary")
    return count
