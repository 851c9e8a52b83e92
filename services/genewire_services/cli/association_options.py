"""The options that `genes`, `known`, `associated` and `enrich` share."""

from pathlib import Path
from typing import Any

import click

from genewire import limits
from genewire_services.cli import options
from genewire_services.cli import output as destination

_MOST_DIGITS = 10

layout = click.option(
    "--format", "layout", type=click.Choice(["text", "tsv", "jsonl"], False), default="text", show_default=True
)
limit = click.option("--limit", type=click.IntRange(0, 2**31), default=20, show_default=True, help="Rows; 0 for all.")
offset = click.option("--offset", type=click.IntRange(0, 2**31), default=0, metavar="N", help="Pass over this many.")


def _count_or_all(_: click.Context, __: click.Parameter, value: str) -> int | None:
    if value == "all":
        return None
    if not (value.isascii() and value.isdecimal() and len(value) < _MOST_DIGITS):
        raise click.BadParameter("give a number, or all")
    return int(value)


pmids = click.option(
    "--pmids",
    default=str(limits.TABLE_PMIDS),
    show_default=True,
    metavar="N|all",
    callback=_count_or_all,
    help="The most that a row of a table lists, best first. 0 gives none, and no sentence.",
)


def ranking(function: options.Callback) -> options.Callback:
    """Which rows of a ranking to write, and how."""
    return options.applied(function, limit, offset, pmids, layout, destination.option)


def need_subject(asked: dict[str, Any]) -> None:
    if not any(asked[name] for name in (*options.CONCEPT_HELP, "topic", "mesh")):
        raise click.UsageError("give --disease, --chemical, --variant, --topic or --mesh")


def need_genes(asked: dict[str, Any]) -> None:
    if not asked["genes"] and asked["gene_list"] is None:
        raise click.UsageError("give genes or --list FILE")


def need_table(layout: str, output: Path | None) -> None:
    if output and layout == "text":
        raise click.UsageError("--output goes with --format tsv or jsonl")
