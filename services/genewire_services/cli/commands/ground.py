import json
from pathlib import Path

import click

from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("ground", cls=options.Command)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--list", "gene_list", metavar="FILE", help="A list or table of names or IDs; - for standard input.")
@click.option("--type", type=click.Choice(["gene"], False), default="gene", show_default=True, expose_value=False)
@options.species("Look the names up in these species")
@click.option("--format", "layout", type=click.Choice(["tsv", "jsonl"], False), default="tsv", show_default=True)
@destination.option
def command(
    names: tuple[str, ...], gene_list: str | None, species: tuple[int, ...], layout: str, output: Path | None
) -> None:
    """Give the gene that each name or ID means: one row for each, in order. Needs no index."""
    if bool(names) == bool(gene_list):
        raise click.UsageError("give either names or --list FILE")

    from genewire.grounding.groundings import tsv
    from genewire.models.current_model import current_model

    grounder = current_model().grounder
    found = grounder.read(gene_list, species) if gene_list else grounder.resolve(names, species)
    for remark in found.remarks:
        click.echo(remark, err=True)
    if layout == "tsv":
        destination.write([tsv(found.rows).encode(errors="replace")], output)
    else:
        destination.write([f"{json.dumps(row.to_dict())}\n".encode() for row in found.rows], output)
