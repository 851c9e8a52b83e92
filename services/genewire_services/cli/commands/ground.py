import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("ground", cls=options.Command)
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--list", "gene_list", metavar="FILE", help="A list or table of names or IDs; - for standard input.")
@click.option(
    "--type",
    "type_name",
    default="gene",
    show_default=True,
    metavar="TYPE",
    help="Or disease, chemical, variant, family, species or cell-line.",
)
@options.species("Look the names up in these species")
@click.option("--format", "layout", type=click.Choice(["tsv", "jsonl"], False), default="tsv", show_default=True)
@destination.option
def command(
    names: tuple[str, ...],
    gene_list: str | None,
    type_name: str,
    species: tuple[int, ...],
    layout: str,
    output: Path | None,
) -> None:
    """Give the gene, or other concept, that each name or ID means: a row for each, in order. Needs no index."""
    if bool(names) == bool(gene_list):
        raise click.UsageError("give either names or --list FILE")

    from genewire.documents.concepts import GENE
    from genewire.grounding.concept_groundings import ConceptGrounding
    from genewire.grounding.concept_lists import read_concepts
    from genewire.grounding.groundings import COLUMNS, Row, tsv
    from genewire.models.concept_names import ground_concepts
    from genewire.models.current_model import current_model
    from genewire.models.type_taggers import type_named

    kind, model = type_named(type_name), current_model()
    rows: Sequence[Row]
    if kind == GENE:
        found = model.grounder.read(gene_list, species) if gene_list else model.grounder.resolve(names, species)
        rows, remarks = found.rows, found.remarks
    elif species:
        raise click.UsageError("--species goes only with --type gene")
    else:
        ground = partial(ground_concepts, model, kind)
        rows, remarks = read_concepts(gene_list, kind, ground) if gene_list else (ground(names), [])
    for remark in remarks:
        click.echo(remark, err=True)
    if layout == "tsv":
        columns = COLUMNS if kind == GENE else ConceptGrounding.COLUMNS
        destination.write([tsv(rows, columns).encode(errors="replace")], output)
    else:
        destination.write([f"{json.dumps(row.to_dict())}\n".encode() for row in rows], output)
