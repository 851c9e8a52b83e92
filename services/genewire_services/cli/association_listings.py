"""Rankings and enrichment, as the terminal shows them."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import click
import msgspec

from genewire.formats.row_outputs import one_line
from genewire.lexicon.species import species_name
from genewire.search import Index
from genewire.search.association_results import (
    ConceptRanking,
    EnrichedConcept,
    Enrichment,
    GeneRanking,
    KnownGene,
    KnownGenes,
    RankedConcept,
    RankedGene,
    Rows,
)
from genewire_services.cli.asking import say
from genewire_services.cli.listings import fitted_line, wrapped
from genewire_services.cli.output import write

_SHOWN_PMIDS = 3
_SHOWN_SYMBOLS = 8
_NAME_WIDTH = 50
_PATIENCE = 10.0
"""Seconds."""


def announce_wait(index: Index) -> None:
    if not index.prepare_associations(_PATIENCE):
        say(["Reading the index for its digest. With millions of articles, this takes minutes the first time."])


def show(found: Rows, layout: str, output: Path | None) -> None:
    rows: Sequence[Any] = found.rows
    if layout == "jsonl":
        write((msgspec.json.encode(row) + b"\n" for row in rows), output)
    elif layout == "tsv":
        write((line.encode() for line in found.tsv_lines()), output)
    elif not rows:
        say(["Nothing was found."])
    elif isinstance(found, Enrichment):
        _enriched(found.rows)
    elif isinstance(found, ConceptRanking):
        for type_name, some in groupby(found.rows, attrgetter("type")):
            _ranked(list(some), type_name)
    else:
        _ranked(found.genes if isinstance(found, KnownGenes) else rows, "gene")


def show_ranking(
    index: Index, found: GeneRanking | ConceptRanking, offset: int, layout: str, output: Path | None
) -> None:
    show(found, layout, output)
    if found.rows and offset + len(found.rows) < found.total:
        say([f"{len(found.rows):,} of {found.total:,}; --limit 0 lists them all."])
    if layout == "text":
        say([index.coverage().describe()])


def _ranked(rows: Sequence[RankedGene | KnownGene | RankedConcept], heading: str) -> None:
    names = [
        row.name if isinstance(row, RankedConcept) else f"{row.symbol} ({species_name(row.tax_id or 0)})"
        for row in rows
    ]
    width = min(max(map(len, [heading, *names])), _NAME_WIDTH)
    status = f"{'status':<19}" if isinstance(rows[0], KnownGene) else ""
    click.secho(f"{heading:<{width}}  {status}{'score':>7} {'articles':>8} {'of':>8}  first  PMIDs", bold=True)
    for name, row in zip(names, rows, strict=True):
        status = f"{row.status:<19}" if isinstance(row, KnownGene) else ""
        figures = f"{row.score:>7.3f} {row.articles:>8,} {row.total:>8,}  {row.first_year or '':<5}"
        fitted_line(
            f"{name:<{width}}  {status}{figures}  {_first(row.pmids, _SHOWN_PMIDS, row.articles or 0)}".rstrip()
        )
        if row.sentence:
            click.secho(wrapped(one_line(row.sentence), 4), dim=True)


def _enriched(rows: Sequence[EnrichedConcept]) -> None:
    width = min(max(len(row.name) for row in rows), _NAME_WIDTH)
    click.secho(f"{'name':<{width}}  {'type':<8} observed expected {'p':>8} {'FDR':>8}  genes", bold=True)
    for row in rows:
        figures = f"{row.observed:>8,} {row.expected:>8.2f} {row.p_value:>8.2g} {row.fdr:>8.2g}"
        fitted_line(
            f"{row.name:<{width}}  {row.type:<8} {figures}  {_first(row.symbols, _SHOWN_SYMBOLS, row.observed)}"
        )


def _first(items: Sequence[object], limit: int, total: int) -> str:
    shown = items[:limit]
    return " ".join(map(str, shown)) + (" …" if total > len(shown) else "")
