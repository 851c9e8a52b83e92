from pathlib import Path
from typing import Any

import click

from genewire_services.cli import association_options as shared
from genewire_services.cli import options


@click.command("associated", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@click.option(
    "--types",
    default="disease,chemical,variant",
    show_default=True,
    metavar="TYPE,...",
    help="Also family, species or cell-line. --limit holds for each.",
)
@options.filtering
@shared.ranking
def command(
    types: str, limit: int, offset: int, pmids: int | None, layout: str, output: Path | None, **asked: Any
) -> None:
    """Rank the diseases, chemicals and variants that go with a gene."""
    shared.need_genes(asked)
    shared.need_table(layout, output)

    from genewire.search import Index
    from genewire_services.cli import association_listings
    from genewire_services.cli.asking import ask, say_rest

    with Index() as index:
        query = ask(index, **asked)
        association_listings.announce_wait(index)
        found = index.associated(query, types, limit=limit or None, offset=offset, pmids=pmids)
        say_rest(index, query, found.notes)
        association_listings.show_ranking(index, found, offset, layout, output)
