from pathlib import Path

import click

from genewire.documents.tag_options import TagOptions
from genewire.formats.output_names import ARTICLE_FORMATS
from genewire_services.cli import options
from genewire_services.cli import output as destination


@click.command("tag", cls=options.Command)
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT... | -")
@click.option("--format", "layout", type=click.Choice(ARTICLE_FORMATS, False), default="pubtator", show_default=True)
@destination.option
@click.option("--keep-going", is_flag=True, help="Write the file of -o even if some inputs are bad.")
@options.min_confidence
@options.types()
@options.tagging
def command(
    inputs: tuple[str, ...],
    layout: str,
    output: Path | None,
    keep_going: bool,
    min_confidence: float | None,
    options: TagOptions,
) -> None:
    """Tag files, folders or standard input. Touches no index.

    An input is PubMed's XML or text, RIS, BibTeX, an export of EndNote, Zotero, Scopus, Web of Science or Europe PMC,
    PubTator, BioC, JSON, a table or plain text, and may be gzipped.
    """
    from genewire.formats.file_runs import BadFiles
    from genewire.formats.inputs import expand
    from genewire.ingest.tagged_files import tag_files

    def report(message: str) -> None:
        click.echo(message, err=True)

    run = BadFiles(expand(inputs), report, keep_going or output is None or str(output) == "-")
    destination.write(tag_files(run, layout, options, min_confidence), output)
    run.raise_if_any()
