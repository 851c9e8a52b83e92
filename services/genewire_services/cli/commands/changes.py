import click

from genewire.documents.tag_options import ALL_TYPES
from genewire_services.cli import options
from genewire_services.cli.strict import StrictCommand

_PAGE = 10_000


@click.command("changes", cls=StrictCommand)
@click.option("--cursor", type=click.IntRange(0), default=0, help="The last line's cursor from the time before.")
@options.types("gene")
def command(cursor: int, types: tuple[str, ...] | None) -> None:
    """Write the assignments that were added, changed or removed after a cursor, as JSON Lines."""
    import msgspec

    from genewire.search import Index
    from genewire_services.cli.output import write

    with Index() as index:
        more = True
        while more:
            page = index.concept_changes(types or ALL_TYPES, cursor, limit=_PAGE)
            write([msgspec.json.Encoder().encode_lines(page.changes)])
            cursor, more = page.cursor, page.more
