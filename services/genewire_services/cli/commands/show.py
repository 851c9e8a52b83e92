import click

from genewire.documents.tag_options import ALL_TYPES, DEFAULT_TYPE_NAMES
from genewire.errors import GenewireError
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire_services.cli import options


@click.command("show")
@click.argument("pmid")
@options.min_confidence
@click.option("--explain/--no-explain", default=True, help="Give the reasons for each gene, which loads the tagger.")
@click.option("--format", "layout", type=click.Choice(["text", *ARTICLE_FORMATS], False), default="text")
def command(pmid: str, min_confidence: float | None, explain: bool, layout: str) -> None:
    """Show an article, its genes with the reasons for each, and its other concepts."""
    from genewire.documents.records import whole_number
    from genewire.formats.outputs import OUTPUTS
    from genewire.search import Index
    from genewire_services.cli import asking, listings, output

    if not (number := whole_number(pmid.upper().removeprefix("PMID").lstrip(": "))):
        raise click.BadParameter(f"{pmid!r} is not a PMID")
    with Index() as index:
        types = ALL_TYPES if layout == "text" else DEFAULT_TYPE_NAMES
        article = index.article(number, min_confidence=min_confidence, types=types)
        if article is None:
            raise GenewireError(f"PMID {number} is not in the index. {index.coverage().describe()}")
        asking.say([index.stale_notice()])
        if layout != "text":
            output.write(OUTPUTS[layout].write([[article]]))
        else:
            listings.article(article, index.explain(article) if explain else {}, index.model.catalog)
