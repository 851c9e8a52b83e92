"""How a command ends when it cannot go on."""

import os
import signal
import sys
from typing import NoReturn

import click

from genewire.errors import GenewireError

STANDARD_OUTPUT = "standard output"


def fail(error: GenewireError | OSError) -> NoReturn:
    """Say why in one line, and exit with status 1."""
    try:
        sys.stdout.flush()
    except OSError as unwritten:
        discard(1)  # or Python would try again at exit, and complain
        if isinstance(error, OSError) and not error.filename and error.errno == unwritten.errno:
            error.filename = STANDARD_OUTPUT
    named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    click.echo(f"Error: {named or error}", err=True)
    sys.exit(1)


def discard(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def exit_on_sigterm() -> None:
    """Clean up on the way out, as after Ctrl-C."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
