"""Short checksums of the library's own code, by which cached kernels and indexed rows know that they are stale."""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_IMPORT_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"from (genewire[\w.]*) import (\([^)]*\)|.*)")


@cache
def _file(module: str) -> Path:
    return _IMPORT_ROOT / f"{module.replace('.', '/')}.py"


@cache
def _is_module(name: str) -> bool:
    return _file(name).is_file()


@cache
def _source(module: str) -> str:
    return _file(module).read_text(encoding="utf-8")


@cache
def _imported_by(module: str) -> list[str]:
    found = []
    for origin, names in _IMPORT.findall(_source(module)):
        found += [origin] if _is_module(origin) else [f"{origin}.{name}" for name in re.findall(r"\w+", names)]
    return list(filter(_is_module, found))


def with_imports(modules: Iterable[str]) -> set[str]:
    """These modules of the library, and all that they import from it, however indirectly."""
    reached, waiting = set(), list(modules)
    while waiting:
        if (module := waiting.pop()) not in reached:
            reached.add(module)
            waiting += _imported_by(module)
    return reached


@cache
def source_stamp(*modules: str) -> str:
    """Changes whenever one of the modules changes, or any that they import."""
    checksum = 0
    for name in sorted(with_imports(modules)):
        checksum = zlib.crc32(_source(name).encode(), checksum)
    return f"{checksum:08x}"
