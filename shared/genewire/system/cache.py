"""Where what can be made again is kept: the unpacked starter model and the compiled kernels."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from genewire.errors import GenewireError


def cache_dir() -> Path:
    """GENEWIRE_CACHE, else the user's cache folder, else a private temporary one for a user without a home."""
    if chosen := os.environ.get("GENEWIRE_CACHE"):
        Path(chosen).mkdir(mode=0o700, parents=True, exist_ok=True)
        return Path(chosen)
    usual = user_cache_path("genewire")
    with suppress(OSError):
        usual.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(usual, os.W_OK):
            return usual
    shared = Path(tempfile.gettempdir()) / f"genewire-{os.getuid()}"
    shared.mkdir(mode=0o700, exist_ok=True)
    # Compiled code is loaded from here, so a folder that another user made first must not be trusted.
    status = shared.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o022:
        raise GenewireError(f"{shared} is not private to this user; set GENEWIRE_CACHE to a folder of your own")
    return shared
