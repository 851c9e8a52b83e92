"""Where genewire keeps things, read from the GENEWIRE_* environment variables."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from genewire.errors import GenewireError


@dataclass(frozen=True)
class Settings:
    """A plain class, because loading pydantic-settings would make a cold `search` take a sixth longer."""

    home: Path = Path("genewire-data")
    db: str = field(default="", repr=False)
    """A database URL; empty for SQLite in `home`."""
    broker: str = field(default="", repr=False)
    """A Redis URL; empty to work without the services."""
    lease_seconds: float = 20
    """How long a worker may be silent before its work goes to another."""
    max_backlog: int = 100
    """No file is parsed while this many batches wait ahead of it."""
    non_commercial: bool = False
    """Whether the index serves no commercial purpose, so that it may give out texts under CC BY-NC licences whole."""

    def __post_init__(self) -> None:
        if self.db and not re.match(r"(sqlite|postgres|postgresql)(\+\w+)?://", self.db):
            raise GenewireError("GENEWIRE_DB must start with sqlite:/// or postgresql://")
        if self.broker and not re.match(r"rediss?://", self.broker):
            raise GenewireError("GENEWIRE_BROKER must start with redis:// or rediss://")

    @classmethod
    def from_env(cls) -> "Settings":
        return cls(
            home=home_from_env(),
            db=os.environ.get("GENEWIRE_DB", "").strip(),
            broker=os.environ.get("GENEWIRE_BROKER", "").strip(),
            lease_seconds=_positive("GENEWIRE_LEASE_SECONDS", int(cls.lease_seconds)),
            max_backlog=_positive("GENEWIRE_MAX_BACKLOG", cls.max_backlog),
            non_commercial=_flag("GENEWIRE_NON_COMMERCIAL"),
        )

    @property
    def models(self) -> Path:
        return self.home / "models"

    @property
    def spool(self) -> Path:
        return self.home / "spool"

    @property
    def downloads(self) -> Path:
        return self.home / "downloads"


def home_from_env() -> Path:
    named = os.path.expanduser(os.environ.get("GENEWIRE_HOME") or Settings.home)  # noqa: PTH111
    return _path(named) if named.startswith(os.sep) else _path(os.getcwd(), named)  # noqa: PTH109


_path = lru_cache(maxsize=8)(Path)
"""Every call of the Python API asks for the home, and making a `Path` would be a fiftieth of its time."""


def _positive(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal() or int(value) == 0:
        raise GenewireError(f"{name} must be a whole number above 0, not {value!r}")
    return int(value)


def _flag(name: str) -> bool:
    value = os.environ.get(name, "").strip().lower() or "false"
    if value not in ("true", "1", "false", "0"):
        raise GenewireError(f"{name} must be true or false, not {value!r}")
    return value in ("true", "1")


def hide_passwords(text: str) -> str:
    """Mask the password of every URL in `text`."""
    text = re.sub(r"(\w://[^\s:/@]*):\S*@", r"\1:***@", text)
    return re.sub(r"(?i)([?&]\w*password=)[^\s&]+", r"\1***", text)
