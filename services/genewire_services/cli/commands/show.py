import click

from genewire.documents.tag_options import ALL_TYPES, DEFAULT_TYPE_NAMES
from genewire.errors import GenewireError
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire_services.cli import options
from genewire_services.cli.strict import StrictCommand


@click.command("show", cls=StrictCommand)
@click.argument("pmid", metavar="PMID|PMCID|DOI")
@options.min_confidence
@click.option("--explain/--no-explain", default=True, help="Give the reasons for each gene, which loads the tagger.")
@click.option("--format", "layout", type=click.Choice(["text", *ARTICLE_FORMATS], False), default="text")
def command(pmid: str, min_confidence: float | None, explain: bool, layout: str) -> None:
    """Show an article, its genes with the reasons for each, and its other concepts."""
    from genewire.formats.outputs import OUTPUTS
    from genewire.search import Index
    from genewire.search.article_names import NoArticleNameError, labelled
    from genewire_services.cli import asking, listings, output

    with Index() as index:
        types = ALL_TYPES if layout == "text" else DEFAULT_TYPE_NAMES
        try:
            article = index.article(pmid, min_confidence=min_confidence, types=types)
        except NoArticleNameError as error:
            raise click.BadParameter(str(error)) from None
        if article is None:
            absent = f"{labelled(pmid)} is not in the index. {index.coverage().describe()} {index.waiting_notice()}"
            raise GenewireError(absent.rstrip())
        asking.say([index.stale_notice()])
        if layout != "text":
            output.write(OUTPUTS[layout].write([[article]]))
        else:
            listings.article(article, index.explain(article) if explain else {}, index.model.catalog)
