"""Answers from the index, as the terminal shows them."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

import click
import msgspec

from genewire.documents.article import Article
from genewire.documents.concepts import GENE
from genewire.formats.output_names import ROW_FORMATS
from genewire.formats.row_outputs import cell, one_line
from genewire.grounding.groundings import described
from genewire.lexicon.catalog import Catalog
from genewire.search import Index, Query
from genewire.search.excerpts import licence_note
from genewire.search.query import CONCEPT_FIELDS
from genewire.search.search_results import Hit, ListSummary, Overview, Paper
from genewire_services.cli.output import write

if TYPE_CHECKING:
    from genewire.models.explanation import Explanation

_NARROWEST_MATCHES, _WIDEST_MATCHES = 14, 45
_SHOWN_CONCEPTS = 2
_CURATED = " [curated]"
_TOPIC_IN_SECTION = "A topic is sought only in titles and abstracts, even with --section."
WITHOUT_RETRACTIONS = ("pubtator", "gene2pubmed", "gene2pubtator3")
"""The formats of articles that have no place for the mark."""


def hits(index: Index, query: Query, limit: int | None, offset: int, sentences: bool) -> None:
    shown = width = 0
    for batch in index.hits(query, limit=limit, offset=offset):
        if not shown:
            width = _hit_header(batch, _names_concepts(query))
        shown += len(batch)
        _hit_lines(batch, width, sentences)
    if not shown:
        notices = (
            "No articles found.",
            _TOPIC_IN_SECTION if query.topic and query.section else "",
            index.waiting_notice(),
        )
        click.echo(" ".join(filter(None, notices)), err=True)
    elif shown == limit and (total := index.count(query)) > offset + shown:
        click.echo(f"{shown:,} of {total:,} articles; --limit 0 lists them all.", err=True)


def hit_page(page: Sequence[Hit], query: Query) -> None:
    """With the sentences."""
    if page:
        _hit_lines(page, _hit_header(page, _names_concepts(query)), sentences=True)


def _hit_lines(batch: Iterable[Hit], width: int, sentences: bool) -> None:
    for hit in batch:
        _hit(hit, width)
        if sentences and hit.sentence[0]:
            matching = [gene.gene_id for gene in hit.genes], [concept.id for concept in hit.concepts]
            click.echo(wrapped(_marked(hit.article, *hit.sentence, *matching), 10))


def articles(index: Index, query: Query, batches: Iterable[Sequence[Hit]], layout: str) -> None:
    """A table has a row for each gene that matches, or failing that each concept. Other formats hold whole articles."""
    from genewire.formats.outputs import outputs_for

    has_retracted = False

    def article(hit: Hit) -> Article:
        nonlocal has_retracted
        has_retracted |= hit.article.retracted
        if layout not in ROW_FORMATS:
            return hit.article
        any_gene = layout == "gene2pubmed" and query.genes is None and not query.species
        concepts = [] if hit.genes else hit.concepts
        return replace(hit.article, genes=hit.article.genes if any_gene else hit.genes, concepts=concepts)

    output = outputs_for(index.types(query, layout), index.is_curated())[layout]
    write(output.write(list(map(article, batch)) for batch in batches))
    if has_retracted and layout in WITHOUT_RETRACTIONS:
        warn_of_retracted()


def warn_of_retracted() -> None:
    click.echo("Warning: this format cannot mark the retracted articles in it. --no-retracted omits them.", err=True)


def summary(found: ListSummary, layout: str) -> None:
    if layout == "jsonl":
        click.echo(msgspec.json.encode(found))
    elif layout == "tsv":
        click.echo("gene_id\tsymbol\ttax_id\tarticles\ttop_pmids")
        for gene in found.genes:
            pmids = ";".join(str(paper.pmid) for paper in gene.top)
            click.echo(f"{gene.gene_id}\t{cell(gene.symbol)}\t{gene.tax_id}\t{gene.articles}\t{pmids}")
        if any(paper.retracted for gene in found.genes for paper in gene.top):
            warn_of_retracted()
    else:
        for gene in found.genes:
            click.secho(f"{described(gene)}: {gene.articles:,}", bold=True)
            for paper in gene.top:
                fitted_line(f"  {paper.pmid:<9} {paper.year or '':<4}  {_title(paper)}")
        if found.covering:
            click.secho("\nCovering most of the list", bold=True)
            _hit_lines(found.covering, _hit_header(found.covering, with_concepts=False), sentences=False)


def overview(found: Overview, layout: str) -> None:
    if layout == "jsonl":
        click.echo(msgspec.json.encode(found))
    elif layout == "tsv":
        click.echo("year\tgene_id\tsymbol\tarticles")
        for year, count in found.years.items():
            click.echo(f"{year}\t\t\t{count}")
        for gene in found.named_with:
            click.echo(f"\t{gene.gene_id}\t{cell(gene.symbol)}\t{gene.articles}")
    else:
        click.secho("Articles per year", bold=True)
        for year, count in found.years.items():
            click.echo(f"{year} {count:>8,} {'#' * -(-40 * count // max(found.years.values()))}")
        click.secho("\nMost often named too", bold=True)
        for gene in found.named_with:
            click.echo(f"{gene.articles:>8,}  {described(gene)}")


def article(shown: Article, reasons: Mapping[int, "Explanation"], catalog: Catalog) -> None:
    facts = (f"PMID {shown.pmid}", shown.version > 1 and f"version {shown.version}", shown.first_author, shown.journal)
    click.echo(one_line(" | ".join(map(str, filter(None, (*facts, shown.year, shown.doi, shown.pmcid))))))
    if flag := _flag(shown):
        click.secho(flag, fg="red", bold=True)
    for start, end in ((0, len(shown.title)), (len(shown.title) + 1, shown.abstract_end)):
        if start < end:
            click.echo("\n" + wrapped(_marked(shown, start, end), 0))
    if shown.passages:
        _body(shown)
    if not shown.genes:
        click.echo("\nNo gene reaches the confidence asked for.")
    for gene in sorted(shown.genes, key=lambda gene: -gene.subject):
        click.secho(f"\n{described(gene)}{_CURATED * gene.curated}", bold=True)
        ep = "unknown (no profile)" if gene.ep is None else f"{gene.ep:.3g}"
        click.echo(f"  confidence {gene.confidence:.2f}, EP {ep}, mentions {gene.mentions}, ", nl=False)
        click.echo(f"subject {gene.subject:.2f}" + ", so a passing mention" * (gene.role == "passing"))
        if shown.passages:
            click.echo(f"  named in: {', '.join(gene.sections)}")
        if reason := reasons.get(gene.gene_id):
            known = ((catalog.get(gene_id), chance) for gene_id, chance in reason.rivals)
            rivals = (f"{described(rival)} {chance:.2f}" for rival, chance in known if rival and chance >= 0.005)
            click.echo(one_line(f"  names matched: {', '.join(reason.names)}"))
            click.echo(one_line(f"  species evidence: {reason.species}"))
            click.echo(f"  rivals: {', '.join(rivals) or 'none'}")
            click.echo(f"  words that raised EP: {', '.join(f'{w} {p:.2g}' for w, p in reason.words) or 'none'}")
    _other_concepts(shown)
    if unlinked := dict.fromkeys(mention.text for mention in shown.mentions if not mention.concept_ids):
        click.echo("\n" + one_line(f"Not linked: {', '.join(unlinked)}"))
    click.echo(f"\nModel {shown.model}. https://pubmed.ncbi.nlm.nih.gov/{shown.pmid}/")


def _body(shown: Article) -> None:
    click.echo(f"\n{licence_note(shown)}")
    for section, passages in groupby(shown.body, attrgetter("section")):
        click.secho(f"\n{one_line(section).capitalize()}", bold=True)
        click.echo("\n\n".join(wrapped(_marked(shown, passage.start, passage.end), 0) for passage in passages))


def _other_concepts(shown: Article) -> None:
    others = [concept for concept in shown.concepts if concept.type != GENE.name]
    if others:
        click.secho("\nOther concepts", bold=True)
    for concept in sorted(others, key=lambda concept: (concept.type, -concept.subject)):
        scores = f"confidence {concept.confidence:.2f}, mentions {concept.mentions}, {concept.role}"
        click.echo(
            one_line(f"  {concept.type:<9}  {concept.name} ({concept.id}){_CURATED * concept.curated}: {scores}")
        )


def _names_concepts(query: Query) -> bool:
    return query.with_families or any(getattr(query, name) for name in CONCEPT_FIELDS)


def _hit_header(first: Sequence[Hit], with_concepts: bool) -> int:
    """Prints it, and returns the width of the column of matches, which fits these hits."""
    longest = max((len(_matches(hit)) for hit in first), default=0)
    width = min(max(longest, _NARROWEST_MATCHES), _WIDEST_MATCHES)
    heading = "matches" if with_concepts else "genes"
    click.secho(f"{'PMID':<9} {'year':<4}  {heading:<{width}} {'conf.':<5} {'role':<7}  title", bold=True)
    return width


def _matches(hit: Hit) -> str:
    symbols = ",".join(gene.symbol for gene in hit.genes)
    return "; ".join(filter(None, (symbols, *(concept.name for concept in hit.concepts[:_SHOWN_CONCEPTS]))))


def _hit(hit: Hit, width: int) -> None:
    matches = _matches(hit).ljust(width)
    scores = f"{hit.best.confidence:<5.2f} {hit.best.role:<7}"
    is_curated = any(gene.curated for gene in hit.genes) or any(concept.curated for concept in hit.concepts)
    title = f"{_CURATED * is_curated} {_title(hit.article)}"
    fitted_line(f"{hit.article.pmid:<9} {hit.article.year or '':<4}  {matches} {scores} {title}")


def _flag(paper: Article | Paper) -> str:
    if paper.retracted:
        return "RETRACTED"
    return "RETRACTION NOTICE" if paper.retraction_notice else ""


def _title(paper: Article | Paper) -> str:
    flag = _flag(paper)
    return f"[{flag}] {paper.title}" if flag else paper.title


def fitted_line(text: str) -> None:
    width = shutil.get_terminal_size().columns
    click.echo(one_line(text[: width - 1] + "…" if sys.stdout.isatty() and len(text) > width else text))


def _marked(
    shown: Article, start: int, end: int, gene_ids: Iterable[int] | None = None, concept_ids: Iterable[str] = ()
) -> str:
    return "".join(
        click.style(one_line(text), fg="green", bold=True) if mention else one_line(text)
        for text, mention in shown.pieces(start, end, gene_ids, concept_ids)
    )


def wrapped(text: str, indent: int) -> str:
    """Only for a terminal: a script is better served by one line."""
    if not sys.stdout.isatty():
        return " " * indent + text
    width = min(shutil.get_terminal_size().columns, 110)
    return textwrap.indent(textwrap.fill(text, max(width - indent, 20), break_long_words=False), " " * indent)
