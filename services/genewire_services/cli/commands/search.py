from typing import Any

import click

from genewire.formats.output_names import ARTICLE_FORMATS
from genewire_services.cli import options


@click.command("search", cls=options.Command)
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@options.filtering
@click.option(
    "--order",
    type=click.Choice(["relevance", "newest", "indexed"], False),
    default="relevance",
    show_default=True,
    help="Best first, latest published first, or latest indexed first.",
)
@click.option("--limit", type=click.IntRange(0, 2**31), default=20, show_default=True, help="Articles; 0 for all.")
@click.option("--offset", type=click.IntRange(0, 2**31), default=0, metavar="N", help="Pass over this many first.")
@click.option("--sentences", is_flag=True, help="Show each article's best sentence.")
@click.option(
    "--summary", is_flag=True, help="Instead: each named gene's count and top papers, and those covering most."
)
@click.option("--overview", is_flag=True, help="Instead: articles per year, and the genes most often named too.")
@click.option("--format", "layout", type=click.Choice(["text", *ARTICLE_FORMATS], False), default="text")
def command(limit: int, offset: int, sentences: bool, summary: bool, overview: bool, layout: str, **asked: Any) -> None:
    """List the articles on genes, diseases, chemicals or variants, best first.

    GENE is a name as people write it (TNF-alpha, "mouse p53") or an ID; `genewire ground` shows what it is taken for.
    """
    naming = ("genes", "gene_list", *options.CONCEPT_HELP, "species")
    if not any(asked[name] for name in (*naming, "since", "topic", "mesh", "retracted")):
        raise click.UsageError(
            "give a gene, --list, --disease, --chemical, --variant, --species, --since, --topic, --mesh or --retracted"
        )
    if (summary or overview) and (summary == overview or layout not in ("text", "tsv", "jsonl")):
        raise click.UsageError("--summary or --overview goes alone, and with the format text, tsv or jsonl")
    if summary and not (asked["genes"] or asked["gene_list"]):
        raise click.UsageError("--summary needs genes or --list; --overview needs none")

    from genewire.search import Index
    from genewire_services.cli import listings
    from genewire_services.cli.asking import ask, offer_families, say

    with Index() as index:
        query = ask(index, **asked)
        if (query.topic or query.mesh) and not any(asked[name] for name in naming):
            say(["Only articles that have a gene are searched. With --disease or --chemical, they need none."])
        if summary:
            listings.summary(index.summarize(query, limit=limit or 1000), layout)
        elif overview:
            listings.overview(index.overview(query, limit=limit or 1_000_000), layout)
        elif layout == "text":
            listings.hits(index, query, limit or None, offset, sentences)
            offer_families(index, query)
        else:
            listings.articles(index, query, index.hits(query, limit=limit or None, offset=offset), layout)
        if layout == "text":
            click.echo(index.coverage().describe(), err=True)
