"""NCBI's current gene tables, downloaded into a folder and cut down to the chosen species on the way."""

import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec
from filelock import FileLock
from isal import igzip, isal_zlib

from genewire import limits
from genewire.errors import GenewireError, InputError
from genewire.lexicon.species import FLY, HUMAN, MOUSE, RAT, ZEBRAFISH, filed_under, reference_taxon, species_name
from genewire.system import downloads
from genewire.system.atomic import naming, write_whole
from genewire.system.downloads import ContentError, Downloader, DownloadError, Edition, UnchangedError, without_password

NCBI = "https://ftp.ncbi.nlm.nih.gov/gene/DATA/"

_SPECIES_FILES = {
    HUMAN: "Mammalia/Homo_sapiens",
    MOUSE: "Mammalia/Mus_musculus",
    RAT: "Mammalia/Rattus_norvegicus",
    ZEBRAFISH: "Non-mammalian_vertebrates/Danio_rerio",
    FLY: "Invertebrates/Drosophila_melanogaster",
    6239: "Invertebrates/Caenorhabditis_elegans",
    559292: "Fungi/Saccharomyces_cerevisiae",
    3702: "Plants/Arabidopsis_thaliana",
}

_GENE_ROW = re.compile(rb"\n(\d+)\t\d+\t(?!NEWENTRY\b)")
"""NCBI gives most taxa a placeholder named NEWENTRY, even those that have no gene."""
_LINK_ROW = re.compile(rb"^(\d+)\t\d+\t(\d+)", re.MULTILINE)
WELL_STUDIED = 1000
"""The articles that gene2pubmed must link to a species' genes, for the species to be downloaded by default."""

Progress = Callable[[str, int, int | None], object]
"""Is told a file's name, the bytes received and the total, if known."""


class Choice(msgspec.Struct, frozen=True):
    """What was downloaded last, and so what a refresh downloads."""

    url: str
    tax_ids: tuple[int, ...]
    accessions: bool
    downloaded: datetime


class Receipt(msgspec.Struct, frozen=True):
    """What a table was made from. It lies beside the table."""

    url: str
    taxa: frozenset[int]
    edition: Edition
    rows: int


@dataclass(frozen=True)
class Sources:
    folder: Path

    def exists(self) -> bool:
        return self._file("sources.json") is not None

    @property
    def choice(self) -> Choice | None:
        if not (path := self._file("sources.json")):
            return None
        try:
            return msgspec.json.decode(path.read_bytes(), type=Choice)
        except msgspec.DecodeError as error:
            raise InputError(path, f"is damaged ({error}); delete it and run `genewire sources` again") from error

    @property
    def gene_tables(self) -> list[Path]:
        return sorted(self.folder.glob("*gene_info.gz"))

    @property
    def gene2pubmed(self) -> Path | None:
        return self._file("gene2pubmed.gz")

    @property
    def orthologs(self) -> Path | None:
        return self._file("gene_orthologs.gz")

    @property
    def history(self) -> Path | None:
        return self._file("gene_history.gz")

    @property
    def gene2accession(self) -> Path | None:
        return self._file("gene2accession.gz")

    def download(
        self,
        downloader: Downloader,
        tax_ids: Collection[int] = (),
        *,
        url: str | None = None,
        accessions: bool | None = None,
        progress: Progress = lambda *_: None,
    ) -> dict[str, int]:
        """Refresh the tables, for these species as well as those chosen before. Returns the rows kept in each file.

        The old tables stay until every new one has arrived. One that has not changed since it arrived is not
        fetched again, even if the refresh that fetched it failed later on.
        """
        with FileLock(self.folder / ".lock"):
            before = self.choice or Choice(NCBI, (), False, datetime.now(UTC))
            choice = Choice(
                (url or before.url).rstrip("/") + "/",
                tuple(sorted({*before.tax_ids, *map(reference_taxon, tax_ids)})),
                before.accessions if accessions is None else accessions,
                datetime.now(UTC),
            )
            if not choice.tax_ids:
                raise GenewireError("no species is chosen")
            staging = self.folder / ".downloading"
            staging.mkdir(exist_ok=True)
            rows = {}
            for remote, wanted in _plan(choice).items():
                name = remote.rpartition("/")[2]
                with naming(self.folder / name):
                    rows[name] = _refresh(
                        downloader, choice.url + remote, wanted, staging / name, partial(progress, name)
                    )
            for name in rows:
                if (staging / name).exists():
                    _receipt_path(self.folder / name).unlink(missing_ok=True)
                    (staging / name).replace(self.folder / name)
                    _receipt_path(staging / name).replace(_receipt_path(self.folder / name))
            write_whole(self.folder / "sources.json", [msgspec.json.format(msgspec.json.encode(choice))])
            shutil.rmtree(staging)
            if not choice.accessions:
                (self.folder / "gene2accession.gz").unlink(missing_ok=True)
        return rows

    def _file(self, name: str) -> Path | None:
        return self.folder / name if (self.folder / name).is_file() else None


def well_studied_species(downloader: Downloader, url: str | None, progress: Progress) -> set[int]:
    address = (url or NCBI).rstrip("/") + "/gene2pubmed.gz"
    articles, _ = downloader.stream(address, partial(_articles_by_taxon, address), partial(progress, "species"))
    return {reference_taxon(int(taxon)) for taxon, pmids in articles.items() if len(pmids) >= WELL_STUDIED}


def _articles_by_taxon(url: str, body: BinaryIO) -> dict[bytes, set[bytes]]:
    """No more of a taxon's PMIDs are kept than show it to be well studied."""
    articles = defaultdict[bytes, set[bytes]](set)
    with _unzipped(url, body) as source:
        for block in _blocks(source):
            for taxon, pmid in set(_LINK_ROW.findall(block)):
                if len(articles[taxon]) < WELL_STUDIED:
                    articles[taxon].add(pmid)
    return articles


@contextmanager
def _unzipped(url: str, body: BinaryIO) -> Iterator[BinaryIO]:
    try:
        with igzip.open(body) as source:  # type: ignore[no-untyped-call]
            yield source
    except (EOFError, igzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise ContentError(url, f"is not whole gzip data ({error})") from error


def _blocks(source: BinaryIO) -> Iterator[bytes]:
    """Of whole lines."""
    while block := source.read(4 * limits.MB):
        yield block + source.readline(limits.LINE_CHARACTERS)


def _plan(choice: Choice) -> dict[str, set[int]]:
    """The species to keep of each file. Those without a file of their own come from the table of all species."""
    chosen = set(choice.tax_ids)
    plan = {f"GENE_INFO/{_SPECIES_FILES[taxon]}.gene_info.gz": {taxon} for taxon in chosen & _SPECIES_FILES.keys()}
    if others := chosen - _SPECIES_FILES.keys():
        plan["gene_info.gz"] = others
    plan |= {"gene2pubmed.gz": chosen, "gene_history.gz": chosen}
    plan["gene_orthologs.gz"] = chosen | {HUMAN, MOUSE, RAT, ZEBRAFISH, FLY}
    if choice.accessions:
        plan["gene2accession.gz"] = chosen
    return plan


def _refresh(downloader: Downloader, url: str, tax_ids: set[int], staged: Path, progress: downloads.Progress) -> int:
    """Stage the table, unless the copy that is staged or in use is current. Returns the number of its rows."""
    taxa = frozenset().union(*map(filed_under, tax_ids))
    address = without_password(url)
    if not (held := _receipt(staged, address, taxa)):
        staged.unlink(missing_ok=True)
        held = _receipt(staged.parent.with_name(staged.name), address, taxa)
    arriving = staged.with_name("arriving")
    keep = partial(_keep_rows, url, taxa, arriving)
    try:
        rows, edition = downloader.stream(url, keep, progress, held.edition if held else None)
        _receipt_path(staged).unlink(missing_ok=True)
        arriving.replace(staged)
    except UnchangedError:
        assert held
        return held.rows
    finally:
        arriving.unlink(missing_ok=True)
    write_whole(_receipt_path(staged), [msgspec.json.encode(Receipt(address, taxa, edition, rows))])
    return rows


def _receipt(table: Path, url: str, taxa: frozenset[int]) -> Receipt | None:
    """That of a table which is there, and holds these taxa from this address."""
    try:
        receipt = msgspec.json.decode(_receipt_path(table).read_bytes(), type=Receipt)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
    return receipt if table.exists() and (receipt.url, receipt.taxa) == (url, taxa) else None


def _receipt_path(table: Path) -> Path:
    return table.with_name(f".{table.name}.json")


def _keep_rows(url: str, taxa: frozenset[int], target: Path, body: BinaryIO) -> int:
    """Copy the header and the rows of these taxa, searching whole blocks: gene2accession has hundreds of millions."""
    taxon = "|".join(map(str, taxa))
    other = rf"\d+\t[^\t\n]*\t(?:{taxon})\t" if url.endswith("gene_orthologs.gz") else ""
    wanted = re.compile(rf"\n(?:{taxon})\t{other}[^\n]*".encode())
    kept = 0
    missing = set(map(reference_taxon, taxa)) if url.endswith("gene_info.gz") else set()
    with _unzipped(url, body) as source, igzip.open(target, "wb") as copy:  # type: ignore[no-untyped-call]
        header = source.readline(limits.LINE_CHARACTERS)
        if not header.lstrip(b"#").startswith(b"tax_id\t"):
            raise DownloadError(url, "is not one of NCBI's gene tables: its header does not start with tax_id")
        copy.write(header.rstrip())
        for block in _blocks(source):
            found = wanted.findall(b"\n" + block)
            rows = b"".join(found)
            copy.write(rows)
            kept += len(found)
            if missing:
                missing -= {reference_taxon(int(number)) for number in _GENE_ROW.findall(rows)}
        copy.write(b"\n")
    if missing:
        raise DownloadError(url, f"has no genes of {', '.join(map(species_name, sorted(missing)))}")
    return kept
