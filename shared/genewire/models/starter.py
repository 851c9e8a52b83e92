"""The model that ships in the package, as an archive that is unpacked once into the user's cache."""

import fcntl
import lzma
import shutil
import tarfile
from contextlib import suppress
from pathlib import Path

from genewire.errors import GenewireError
from genewire.models.manifest import MANIFEST, CorruptModelError, Manifest, ModelError
from genewire.system.atomic import naming
from genewire.system.cache import cache_dir

ARCHIVE = Path(__file__).with_name("starter.tar.xz")
MAX_BYTES = 30_000_000


def pack(version_folder: Path, archive: Path = ARCHIVE) -> None:
    manifest = Manifest.read(version_folder)
    partial = archive.with_name(archive.name + ".partial")
    try:
        with tarfile.open(partial, "w:xz", preset=9) as tar:
            for name in (MANIFEST, *manifest.files):
                member = tarfile.TarInfo(f"{manifest.version}/{name}")
                member.size = (version_folder / name).stat().st_size
                with (version_folder / name).open("rb") as file:
                    tar.addfile(member, file)
        if (size := partial.stat().st_size) > MAX_BYTES:
            raise GenewireError(f"model {manifest.version} packs to {size:,} bytes; a starter may take {MAX_BYTES:,}")
        partial.replace(archive)
    finally:
        partial.unlink(missing_ok=True)


def version() -> str:
    try:
        with tarfile.open(ARCHIVE, "r|xz") as tar:
            return next(iter(tar)).name.partition("/")[0]
    except (OSError, tarfile.TarError) as error:
        raise ModelError(f"the starter model cannot be read ({error}); install genewire again") from error


def unpacked() -> Path:
    """The starter's folder. It is unpacked again if a cache cleaner has been at it."""
    folder = cache_dir() / "starter" / version()
    if not _is_whole(folder):
        folder.parent.mkdir(exist_ok=True)
        with (folder.parent / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not _is_whole(folder):
                _unpack(folder)
    return folder


def _is_whole(folder: Path) -> bool:
    with suppress(CorruptModelError):
        Manifest.read(folder).check(folder, thorough=False)
        return True
    return False


def _unpack(folder: Path) -> None:
    partial = folder.with_name("partial")
    for stale in (partial, folder):
        shutil.rmtree(stale, ignore_errors=True)
    try:
        with tarfile.open(ARCHIVE, "r:xz") as tar, naming(folder):
            for member in tar:
                if source := tar.extractfile(member):
                    target = partial / member.name.partition("/")[2]
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with target.open("wb") as file:
                        shutil.copyfileobj(source, file, 1 << 20)
        (partial / MANIFEST).touch()
        partial.rename(folder)
    except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
        raise ModelError(f"the starter model is damaged ({error}); install genewire again") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
