"""From the names and filters on a command line to a query."""

from collections.abc import Sequence
from typing import Any

import click

from genewire.errors import GenewireError
from genewire.formats.row_outputs import one_line
from genewire.grounding.grounder import Grounder
from genewire.grounding.groundings import GeneList, described
from genewire.search import Index, Query

_SIMILAR_GENES = 5


def ask(index: Index, genes: Sequence[str], gene_list: str | None, **filters: Any) -> Query:
    """Says on standard error how a list was read, what was taken for each inexact name, what was left out, and
    whether the index is stale.
    """
    gene_ids = None
    if genes or gene_list is not None:
        grounder, species = index.model.grounder, filters["species"]
        typed = _typed(grounder, genes, species)
        listed = GeneList() if gene_list is None else grounder.read(gene_list, species)
        found = GeneList(typed.rows + listed.rows, listed.column, typed.remarks + listed.remarks)
        say(found.notes())
        if not found.gene_ids or (filters["all_genes"] and found.problems()):
            raise GenewireError(_refusal(grounder, found, species))
        say(found.problems())
        gene_ids = found.gene_ids
    query = Query(genes=gene_ids, **filters)
    say([*index.notes(query), index.stale_notice()])
    return query


def _typed(grounder: Grounder, words: Sequence[str], species: Sequence[int]) -> GeneList:
    """Each word is a name, unless they only make sense as one that was not quoted, as in `search mouse p53`."""
    apart = grounder.resolve(words, species)
    if len(words) > 1 and apart.unresolved:
        together = grounder.resolve([" ".join(words)], species)
        if together.rows[0].gene:
            return together
    return apart


def _refusal(grounder: Grounder, found: GeneList, species: Sequence[int]) -> str:
    sentences = found.problems() or ["No gene was given."]
    if species:
        sentences.append("Only the species given were searched.")
    if len(found.unresolved) == 1 and (similar := grounder.complete(found.unresolved[0], _SIMILAR_GENES, species)):
        sentences.append(f"Similar: {', '.join(map(described, similar))}.")
    return " ".join(sentences)


def say(sentences: Sequence[str]) -> None:
    for sentence in filter(None, sentences):
        click.echo(one_line(sentence), err=True)
