"""The `genewire` command. Each module of `commands` holds one `command`, and imports what is heavy only when run."""

import atexit
import gc
import os
import pkgutil
from collections.abc import Callable
from copy import copy
from functools import partial
from importlib import import_module
from typing import Any

import click

from genewire.errors import GenewireError
from genewire_services.cli import commands
from genewire_services.cli.endings import fail

WRITE_TO_THE_INDEX = {"run", "unload", "rescore", "retry", "follow", "curate"}
SPEAK_OF_THE_MODEL = {"status", "models", "train", "learn", "serve"}


def _in_the_indexs_home(name: str, callback: Callable[..., Any], /, **arguments: Any) -> Any:
    """Another home than the services' has another model. Without GENEWIRE_DB the index lies in the home."""
    from genewire.settings import Settings

    if (settings := Settings.from_env()).db:
        from genewire_services.workers.shared_home import foreign_home

        if error := foreign_home(settings):
            if name in WRITE_TO_THE_INDEX or arguments.get("curate"):
                raise error
            click.echo(f"Warning: {error}", err=True)
    return callback(**arguments)


def _after_upgrade(callback: Callable[..., Any], /, **arguments: Any) -> Any:
    from genewire.settings import Settings

    if (folder := Settings.from_env().models).is_dir():
        from genewire.learning.first_use import upgrade_if_due
        from genewire.models.model_store import ModelStore

        upgrade_if_due(ModelStore(folder))
    return callback(**arguments)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = copy(import_module(f"{commands.__name__}.{cmd_name}").command)
        if command.callback and cmd_name != "models":  # which can pin a model before its upgrade
            command.callback = partial(_after_upgrade, command.callback)
        if command.callback and cmd_name in WRITE_TO_THE_INDEX | SPEAK_OF_THE_MODEL:
            command.callback = partial(_in_the_indexs_home, cmd_name, command.callback)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # starting its threads costs more than they ever give here
        os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")  # so does clearing huge pages for a batch's arrays
        gc.set_threshold(400_000)  # importing and loading make many objects and next to no cycles
        try:
            return super().main(*args, **kwargs)  # which ends quietly on a closed pipe
        except (GenewireError, OSError) as error:
            fail(error)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="genewire")
def main() -> None:
    """Tag the genes in Medline and search the result."""
    atexit.register(gc.freeze)  # spares the collection at exit
