"""What a model version is made of, and the check that it is whole."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from genewire.errors import GenewireError

FORMAT = 3
MEASURED_BY = {"crf": "mentions", "confidence": "assignments"}
"""The key of each part's figures in a manifest's quality, where that is not its name."""
MANIFEST = "manifest.json"


class ModelError(GenewireError):
    """A model version that is missing or cannot be used."""


class CorruptModelError(ModelError):
    def __init__(self, version: str, cause: str) -> None:
        super().__init__(version, cause)

    def __str__(self) -> str:
        return "model {} is corrupt: {}".format(*self.args)


class IncompatibleModelError(ModelError):
    """A version written by a later genewire."""


class Checksum(msgspec.Struct, frozen=True):
    size: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Checksum":
        with path.open("rb") as file:
            return cls(path.stat().st_size, hashlib.file_digest(file, "sha256").hexdigest())


Inputs = Iterable[Path] | Mapping[str, Checksum]


class Origin(msgspec.Struct, frozen=True):
    """The starter that a model was built on. It is empty for a model that was built on none."""

    starter: str = ""
    parts: dict[str, str] = {}
    """A digest of each of its parts."""
    genes: dict[int, int] = {}
    """Its number of genes in each species."""
    retired: int = 0
    """Its number of retired gene IDs."""


class _Header(msgspec.Struct):
    format: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    version: str
    """Derived from the files and settings alone, so the same model always has the same version."""
    created: datetime
    inputs: dict[str, Checksum]
    files: dict[str, Checksum]
    quality: dict[str, Any]
    settings: dict[str, Any]
    origin: Origin | None = None
    """None if 0.2.0 or an earlier release wrote it."""
    stamps: dict[str, str] = {}
    """For each part that a recipe built, a digest of all that it was built from."""

    @classmethod
    def write(
        cls,
        folder: Path,
        inputs: Inputs,
        quality: Mapping[str, Any],
        settings: Mapping[str, Any],
        origin: Origin | None = None,
        stamps: Mapping[str, str] = {},
    ) -> "Manifest":
        paths = sorted(path for path in folder.rglob("*") if path.is_file() and path != folder / MANIFEST)
        files = {path.relative_to(folder).as_posix(): Checksum.of(path) for path in paths}
        inputs = dict(inputs) if isinstance(inputs, Mapping) else checksums(inputs)
        now = datetime.now(UTC)
        version = _version(files, settings)
        origin = origin or Origin()
        manifest = cls(FORMAT, version, now, inputs, files, dict(quality), dict(settings), origin, dict(stamps))
        (folder / MANIFEST).unlink(missing_ok=True)  # it may be a hard link into another version
        (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
        return manifest

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        try:
            content = (folder / MANIFEST).read_bytes()
            if (found := msgspec.json.decode(content, type=_Header).format) > FORMAT:
                raise IncompatibleModelError(
                    f"model {folder.name} has format {found}, and this genewire reads up to {FORMAT}; upgrade genewire"
                )
            manifest = msgspec.json.decode(content, type=cls)
        except (OSError, ValueError, msgspec.DecodeError) as error:
            raise CorruptModelError(folder.name, f"its manifest cannot be read ({error})") from error
        if manifest.version != _version(manifest.files, manifest.settings):
            raise CorruptModelError(folder.name, "its manifest was changed after it was published")
        return manifest

    def digests(self) -> dict[str, str]:
        """One for each part. A copy of a part whose name starts with "file-" has the digest of the original."""
        listings: dict[str, str] = defaultdict(str)
        for path, checksum in sorted(self.files.items()):
            part, _, name = path.partition("/")
            listings[part] += f"{part.removeprefix('file-')}/{name} {checksum.sha256}\n"
        return {part: hashlib.sha256(listing.encode()).hexdigest()[:12] for part, listing in listings.items()}

    def check(self, folder: Path, *, thorough: bool) -> None:
        """Unless `thorough`, only the files that are newer than the manifest are read."""
        written = (folder / MANIFEST).stat().st_mtime_ns
        for name, expected in self.files.items():
            path = folder / name
            if not path.is_file():
                raise CorruptModelError(self.version, f"{name} is missing")
            status = path.stat()
            suspect = thorough or status.st_mtime_ns > written
            if status.st_size != expected.size or (suspect and Checksum.of(path) != expected):
                raise CorruptModelError(self.version, f"{name} does not match its checksum")


def checksums(paths: Iterable[Path]) -> dict[str, Checksum]:
    """By file name, with the folder's before it where two share a name. A folder stands for the files in it."""
    found: dict[str, Checksum] = {}
    for given in paths:
        for path in sorted(filter(Path.is_file, given.rglob("*"))) if given.is_dir() else [given]:
            checksum = Checksum.of(path)
            if found.setdefault(path.name, checksum) != checksum:
                found[f"{path.parent.name}/{path.name}"] = checksum
    return found


def _version(files: Mapping[str, Checksum], settings: Mapping[str, Any]) -> str:
    content = msgspec.json.decode(msgspec.json.encode([files, settings]))
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()[:12]
