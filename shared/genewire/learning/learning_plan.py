"""When and how to learn, read from the GENEWIRE_LEARN* environment variables."""

import os
from dataclasses import dataclass
from pathlib import Path

from genewire.errors import GenewireError


@dataclass(frozen=True, kw_only=True)
class Plan:
    days: int = 7
    """A round is due this long after the last; 0 for never."""
    files: int = 30
    """Or after this many files have been loaded; 0 for never."""
    self_training: bool = True
    gold: Path | None = None
    gene2pubmed: Path | None = None
    """Links besides those that `sources` downloads."""

    @classmethod
    def from_env(cls) -> "Plan":
        return cls(
            days=_count("GENEWIRE_LEARN_DAYS", cls.days),
            files=_count("GENEWIRE_LEARN_FILES", cls.files),
            self_training=_switch("GENEWIRE_LEARN_SELF_TRAINING", cls.self_training),
            gold=_path("GENEWIRE_LEARN_GOLD"),
            gene2pubmed=_path("GENEWIRE_LEARN_GENE2PUBMED"),
        )


def _count(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip() or str(default)
    if not value.isdecimal():
        raise GenewireError(f"{name} must be a whole number, or 0 for never, not {value!r}")
    return int(value)


def _switch(name: str, default: bool) -> bool:
    value = os.environ.get(name, "").strip().lower()
    if value not in ("", "on", "true", "yes", "1", "off", "false", "no", "0"):
        raise GenewireError(f"{name} must be on or off, not {value!r}")
    return value in ("on", "true", "yes", "1") if value else default


def _path(name: str) -> Path | None:
    value = os.environ.get(name, "").strip()
    return Path(value).expanduser() if value else None
