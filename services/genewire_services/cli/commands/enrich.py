from pathlib import Path
from typing import Any

import click

from genewire_services.cli import association_options as shared
from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("enrich", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@click.option("--list", "gene_list", metavar="FILE", help="A file of gene names or IDs; - for standard input.")
@click.option(
    "--background",
    metavar="FILE",
    help="The genes that could have been in the list.  [default: all of its species' genes in the index]",
)
@options.species("Look the names up in these species")
@click.option(
    "--types", default="disease,chemical", show_default=True, metavar="TYPE,...", help="One of the two, or both."
)
@shared.limit
@shared.layout
@destination.option
def command(background: str | None, types: str, limit: int, layout: str, output: Path | None, **asked: Any) -> None:
    """Find the diseases and chemicals that a gene list is enriched for, allowing for how much each gene is studied."""
    shared.need_genes(asked)
    shared.need_table(layout, output)

    from genewire.search import Index
    from genewire_services.cli import association_listings
    from genewire_services.cli.asking import ask, say, say_rest

    with Index() as index:
        query, species = ask(index, all_genes=False, **asked), asked["species"]
        universe = None if background is None else index.model.grounder.read(background, species)
        association_listings.announce_wait(index)
        found = index.enrich(query.genes or (), species=species, background=universe, types=types, limit=limit or None)
        say_rest(index, query, found.notes)
        association_listings.show(found, layout, output)
        say([found.describe()])
        if len(found.rows) < found.discoveries:
            say(["--limit 0 lists them all."])
