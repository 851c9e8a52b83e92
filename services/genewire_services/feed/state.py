"""What the feed remembers besides the index."""

import msgspec

from genewire.atomic import write_whole
from genewire.errors import InputError
from genewire.settings import Settings
from genewire_services.feed.plan import Number

NAME = "follow.json"


class State(msgspec.Struct):
    baseline: bool = False
    """Whether the user keeps the whole of Medline."""
    starts: dict[str, Number] = {}
    """The first update wanted from each source."""
    stamps: dict[str, str] = {}
    """Each file as it was when it was handed over, for noticing that it has changed."""

    @classmethod
    def read(cls, settings: Settings) -> "State":
        path = settings.home / NAME
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except msgspec.DecodeError as error:
            raise InputError(
                path, f"cannot be read ({error}); delete it to go on from the newest file loaded"
            ) from error

    def write(self, settings: Settings) -> None:
        write_whole(settings.home / NAME, [msgspec.json.encode(self)])
