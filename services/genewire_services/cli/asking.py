"""From the names and filters on a command line to a query."""

from collections.abc import Sequence
from typing import Any

import click

from genewire.article import Assignment
from genewire.errors import GenewireError
from genewire.formats.gene_list import read_names, split_names
from genewire.index.queries import Index, Query
from genewire.index.queries.results import GeneCount
from genewire.lexicon.gene import Gene
from genewire.lexicon.species import species_name

_SHOWN_CHOICES = 6


def ask(index: Index, genes: Sequence[str], gene_list: str | None, **filters: Any) -> Query:
    """Says on standard error which gene an ambiguous name was taken for, and which names were left out."""
    names = [part for name in genes for part in ([name] if index.model.catalog.resolve(name) else split_names(name))]
    names += read_names(gene_list) if gene_list else []
    found = index.resolve(names, filters["species"])
    if (genes or gene_list) and (not found.matches or (filters["all_genes"] and found.problems())):
        near = index.model.catalog.complete(found.unresolved[0], 5) if len(found.unresolved) == 1 else []
        hint = f" Similar: {', '.join(map(described, near))}." if near else ""
        among = " Only the species given were searched." if filters["species"] else ""
        raise GenewireError((" ".join(found.problems()) or "No gene was given.") + among + hint)
    for match in found.matches:
        rivals = match.others
        if match.name.casefold() == match.gene.symbol.casefold():  # only the species is in doubt
            rivals = [gene for gene in rivals if len(names) == 1 and gene.symbol.casefold() == match.name.casefold()]
        if rivals:
            others = ", ".join(map(described, rivals[:_SHOWN_CHOICES]))
            click.echo(f"{match.name} is taken as {described(match.gene)}; it also names {others}.", err=True)
    for problem in found.problems():
        click.echo(problem, err=True)
    return Query(genes=tuple(found.gene_ids) or None, **filters)


def described(gene: Gene | Assignment | GeneCount) -> str:
    return f"{gene.symbol} ({species_name(gene.tax_id)}, {gene.gene_id})"
