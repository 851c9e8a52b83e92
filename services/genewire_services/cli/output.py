"""Where a command's bytes go."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from genewire.system.atomic import write_pieces, write_whole
from genewire_services.cli.endings import STANDARD_OUTPUT, exit_on_sigterm

option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Write to this file, gzipped if it ends in .gz, instead of standard output.",
)


def write(pieces: Iterable[bytes], path: Path | None = None) -> None:
    """A file appears whole or not at all."""
    if path is None or str(path) == "-":
        write_pieces(sys.stdout.buffer, pieces, STANDARD_OUTPUT)
        return
    from isal import igzip

    exit_on_sigterm()
    write_whole(path, map(igzip.compress, pieces) if path.suffix == ".gz" else pieces)
