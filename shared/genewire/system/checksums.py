"""The checksum that NLM publishes, which also serves to tell whether a file has changed."""

import hashlib
from pathlib import Path


def md5_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
