import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from genewire.documents.tag_options import ALL_TYPES, DEFAULT_TYPE_NAMES
from genewire.formats.output_names import EXPORT_FORMATS
from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("export", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@click.option("--format", "layout", type=click.Choice(EXPORT_FORMATS, False), default="tsv", show_default=True)
@destination.option
@options.types()
@options.filtering
def command(layout: str, output: Path | None, types: tuple[str, ...] | None, **asked: Any) -> None:
    """Write the index, or part of it, as a file."""
    from genewire.index.held_types import types_notice
    from genewire.models.type_taggers import types_named
    from genewire.search import Index
    from genewire_services.cli.asking import ask, say
    from genewire_services.cli.listings import WITHOUT_RETRACTIONS, warn_of_retracted

    if layout == "parquet" and output is None and sys.stdout.isatty():
        raise click.UsageError("Parquet is binary: give --output FILE, or redirect it")
    with Index() as index:
        query = ask(index, **asked)
        if types != DEFAULT_TYPE_NAMES:
            with index.engine.connect() as connection:
                say([types_notice(connection, [kind.name for kind in types_named(types)])])
        destination.write(index.export(layout, query, types=types or ALL_TYPES), output)
        if layout in WITHOUT_RETRACTIONS and query.retracted is None and index.count(replace(query, retracted=True)):
            warn_of_retracted()
