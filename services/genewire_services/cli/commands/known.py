from pathlib import Path
from typing import Any

import click

from genewire_services.cli import association_options as shared
from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("known", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@options.filtering
@shared.pmids
@shared.layout
@destination.option
def command(pmids: int | None, layout: str, output: Path | None, **asked: Any) -> None:
    """Say of each gene whether it is known with a disease or topic, studied elsewhere, or unstudied."""
    shared.need_genes(asked)
    shared.need_subject(asked)
    shared.need_table(layout, output)

    from genewire.search import Index
    from genewire_services.cli import association_listings
    from genewire_services.cli.asking import ask_with_list, say, say_rest

    with Index() as index:
        query, listed = ask_with_list(index, **asked)
        association_listings.announce_wait(index)
        found = index.known(query, listed=listed, pmids=pmids)
        say_rest(index, query, found.notes, listed)
        association_listings.show(found, layout, output)
        say([f"{found.caption()}.", index.coverage().describe()])
