"""What has been decided about a store's versions, besides which of them is current."""

from pathlib import Path

import msgspec

from genewire.models.manifest import ModelError
from genewire.system.atomic import write_whole

_FILE = "decisions.json"


class Decisions(msgspec.Struct):
    pinned: str = ""
    """The version that nothing may replace."""
    rolled_back: bool = False
    """Whether the current version serves by a rollback, which learning must not undo."""
    rejected: list[str] = []
    """The versions that someone went back from. Learning never serves one again."""
    refusals: dict[str, str] = {}
    """Why each of these versions was refused."""
    baseline: str = ""
    """The version from which drift is measured."""
    starters: list[str] = []
    """The starters for which the store needs no upgrade."""

    @classmethod
    def read(cls, store_folder: Path) -> "Decisions":
        try:
            return msgspec.json.decode((store_folder / _FILE).read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except msgspec.DecodeError as error:
            raise ModelError(f"{store_folder / _FILE} is damaged ({error}); delete it, and pin again") from error

    def write(self, store_folder: Path) -> None:
        write_whole(store_folder / _FILE, [msgspec.json.format(msgspec.json.encode(self))])

    @property
    def hold(self) -> str:
        """Why learning may not change the model, or nothing if it may."""
        if self.rolled_back and not self.pinned:
            return "a rollback holds the current model until `genewire models unpin`"
        return self.pin_against("")

    def pin_against(self, version: str) -> str:
        """Why this version may not serve, or nothing if it may."""
        return "" if self.pinned in ("", version) else f"model {self.pinned} is pinned until `genewire models unpin`"
