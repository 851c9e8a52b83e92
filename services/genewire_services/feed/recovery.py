"""Fetching a download again that was lost before it was in the index."""

from pathlib import Path

from sqlalchemy import Engine

from genewire.errors import InputError
from genewire.index.files import nlm_number
from genewire.ingest.mirror import Listed, WebMirror, is_url
from genewire.settings import Settings
from genewire.system.downloads import Downloader
from genewire_services.feed.state import State


def recover(settings: Settings, engine: Engine, path: Path) -> Path:
    """The file itself if it is still there, or else a new download from where the feed had it."""
    if path.is_file():
        return path
    cause = "is no longer there, so it cannot be tried again"
    addresses = [place for place in State(engine).seen if is_url(place) and place.endswith(f"/{path.name}")]
    with Downloader() as downloader:
        for url in addresses:
            mirror = WebMirror(url.removesuffix(path.name), downloader, settings.downloads)
            file = Listed(path.name, url, nlm_number(path.name), baseline=False)
            try:
                return mirror.fetch(file, mirror.stamp(file))
            except InputError as error:
                cause = f"is no longer there, and `genewire follow` must fetch it again ({error})"
    raise InputError(path, cause)
