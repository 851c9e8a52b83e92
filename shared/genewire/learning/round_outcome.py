"""What came of offering a model, and the record of the last round of learning. Reading it imports nothing heavy."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from genewire.system.atomic import write_whole

_RECORD = "last-round.json"


class Measure(msgspec.Struct, frozen=True):
    name: str
    articles: int
    current: int | float
    candidate: int | float


class Outcome(msgspec.Struct, frozen=True):
    state: Literal["done", "refused", "failed"]
    version: str | None = None
    """None if a round found nothing new to learn, or failed."""
    reason: str | None = None
    """Why it was refused, or failed."""
    measures: Sequence[Measure] = ()


class LastRound(msgspec.Struct, frozen=True):
    began: float = 0
    """By the database's clock; 0 if there has been no round."""
    files: int = 0
    """How many had been loaded by then."""
    outcome: Outcome | None = None
    """That of the last round to end."""
    correction: int = 0
    """The ID of the last that had been made when the round began."""

    @classmethod
    def read(cls, store_folder: Path) -> "LastRound":
        with suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.json.decode((store_folder / _RECORD).read_bytes(), type=cls)
        return cls()

    def write(self, store_folder: Path) -> None:
        write_whole(store_folder / _RECORD, [msgspec.json.encode(self)])
