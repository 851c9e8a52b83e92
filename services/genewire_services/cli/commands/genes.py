from pathlib import Path
from typing import Any

import click

from genewire_services.cli import association_options as shared
from genewire_services.cli import options


@click.command("genes", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@options.filtering
@click.option(
    "--first-year-from",
    type=click.IntRange(1, 9999),
    metavar="YEAR",
    help="Only the genes whose first article with it was published in or after.",
)
@shared.ranking
def command(
    first_year_from: int | None,
    limit: int,
    offset: int,
    pmids: int | None,
    layout: str,
    output: Path | None,
    **asked: Any,
) -> None:
    """Rank the genes that go with a disease, a chemical or a topic.

    With genes or --species, only those are ranked. --since keeps the genes that were first reported with it since then.
    """
    shared.need_subject(asked)
    shared.need_table(layout, output)

    from genewire.search import Index
    from genewire_services.cli import association_listings
    from genewire_services.cli.asking import ask, say_rest

    with Index() as index:
        query = ask(index, **asked)
        association_listings.announce_wait(index)
        found = index.genes(query, limit=limit or None, offset=offset, pmids=pmids, first_year_from=first_year_from)
        say_rest(index, query, found.notes)
        association_listings.show_ranking(index, found, offset, layout, output)
