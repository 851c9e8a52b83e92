"""The model that ships in the package: a manifest and an archive of each part, unpacked once into the user's cache."""

import lzma
import shutil
import tarfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from genewire.errors import GenewireError
from genewire.models.derived_folders import made_once
from genewire.models.manifest import MANIFEST, CorruptModelError, Manifest, ModelError
from genewire.system.cache import cache_dir

PACKED = Path(__file__).with_name("starter_parts")
MAX_BYTES = 50_000_000

_SUFFIX = ".tar.xz"
_UNPACKING_THREADS = 3


def pack(version_folder: Path) -> list[str]:
    """Make a version the starter. Only the parts that differ are packed again, and those are returned."""
    new, before = Manifest.read(version_folder), {}
    with suppress(CorruptModelError):
        before = Manifest.read(PACKED).digests()
    digests = new.digests()
    changed = [part for part in digests if digests[part] != before.get(part) or not _archive(PACKED, part).exists()]
    with TemporaryDirectory() as scratch:
        for part in changed:
            _pack_part(version_folder / part, _archive(Path(scratch), part))
        size = sum(_archive(Path(scratch) if part in changed else PACKED, part).stat().st_size for part in digests)
        if size > MAX_BYTES:
            raise GenewireError(f"model {new.version} packs to {size:,} bytes; a starter may take {MAX_BYTES:,}")
        PACKED.mkdir(exist_ok=True)
        for part in changed:
            shutil.move(_archive(Path(scratch), part), _archive(PACKED, part))
    for part in before.keys() - digests.keys():
        _archive(PACKED, part).unlink(missing_ok=True)
    shutil.copyfile(version_folder / MANIFEST, PACKED / MANIFEST)
    return changed


def _archive(folder: Path, part: str) -> Path:
    return folder / f"{part}{_SUFFIX}"


def _pack_part(part: Path, archive: Path) -> None:
    """Without owners and times, so that the same part gives the same bytes."""
    from genewire.models.array_planes import rearranged

    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in sorted(filter(Path.is_file, part.rglob("*"))):
            name, content = rearranged(path.relative_to(part).as_posix(), path.read_bytes())
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, BytesIO(content))


def manifest() -> Manifest:
    try:
        return Manifest.read(PACKED)
    except CorruptModelError as error:
        raise ModelError(f"the starter model cannot be read ({error}); install genewire again") from error


def version() -> str:
    return manifest().version


def unpacked() -> Path:
    return made_once(cache_dir() / "starter" / version(), _unpack)


def _unpack(folder: Path) -> None:
    from concurrent.futures import ThreadPoolExecutor

    try:
        with ThreadPoolExecutor(_UNPACKING_THREADS) as threads:
            list(threads.map(lambda part: _unpack_part(_archive(PACKED, part), folder / part), manifest().digests()))
    except (tarfile.TarError, lzma.LZMAError, EOFError, FileNotFoundError) as error:
        raise ModelError(f"the starter model is damaged ({error}); install genewire again") from error
    shutil.copyfile(PACKED / MANIFEST, folder / MANIFEST)


def _unpack_part(archive: Path, part: Path) -> None:
    from genewire.models.array_planes import restored

    with tarfile.open(archive, "r|xz") as tar:
        for member in tar:
            if source := tar.extractfile(member):
                name, content = restored(member.name, source.read())
                target = part / name
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
