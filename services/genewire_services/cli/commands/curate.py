"""`genewire curate`."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genewire.documents.tag_options import ALL_TYPES
from genewire.formats.output_names import ARTICLE_FORMATS, CURATION_FORMATS
from genewire.text.wording import counted
from genewire_services.cli import options
from genewire_services.cli import output as destination
from genewire_services.cli.strict import StrictGroup

if TYPE_CHECKING:
    from genewire.curation.curating import Curation
    from genewire.index.corrections.log import Correction

_ALL = 2**31
_SEARCHED_FOR_NAMES = 1000


def _as_pmid(given: str) -> int:
    from genewire.curation.pair_files import pmid_in

    return pmid_in(given)


_pmid = click.argument("pmid", type=_as_pmid)
_concept = click.argument("concept", metavar="GENE")
_type = click.option("--type", metavar="TYPE", help="For the name of a disease, chemical, variant and so on.")
_species = options.species("Look the gene's name up in this species")
_note = click.option("--note", default="", metavar="TEXT", help="Why.")
_curator = click.option("--curator", metavar="NAME", help="Who.  [default: GENEWIRE_CURATOR, or the login name]")


def _about_a_concept(function: options.Callback) -> options.Callback:
    return options.applied(function, _pmid, _concept, _type, _species, _note, _curator)


@click.group(cls=StrictGroup)
def command() -> None:
    """Correct the index for good, and work through a queue of new articles.

    GENE is a name or an ID. It may be a concept of any other type: give its ID (MESH:D008545), or its name and --type.
    """


def _subcommand(name: str) -> Callable[[options.Callback], click.Command]:
    """The function gets a `Curation` in place of the option --curator."""

    def register(function: options.Callback) -> click.Command:
        @wraps(function)
        def with_curation(curator: str | None = None, **given: Any) -> None:
            from genewire.curation.curating import Curation

            with Curation(curator=curator) as curation:
                function(curation, **given)

        return command.command(name, cls=options.Command)(with_curation)

    return register


def _confirm(curation: "Curation", *made: "Correction") -> None:
    from genewire_services.cli import correction_listings

    correction_listings.confirm(curation, made)


@_subcommand("accept")
@_about_a_concept
def accept(curation: "Curation", **given: Any) -> None:
    """Vouch for a gene that the model found, at any confidence."""
    _confirm(curation, curation.accept(**given))


@_subcommand("reject")
@_about_a_concept
def reject(curation: "Curation", **given: Any) -> None:
    """Take a gene from an article."""
    _confirm(curation, curation.reject(**given))


@_subcommand("add")
@_about_a_concept
@click.option("--words", multiple=True, metavar="TEXT", help="What the article calls it.  [default: its own name]")
def add(curation: "Curation", **given: Any) -> None:
    """Give an article a gene that the model missed."""
    _confirm(curation, curation.add(**given))


@_subcommand("replace")
@_pmid
@_concept
@click.argument("replacement", required=False, metavar="[RIGHT_GENE]")
@_type
@options.species("That of the right gene; alone, it takes the ortholog")
@_note
@_curator
def replace(curation: "Curation", **given: Any) -> None:
    """Give a gene's mentions to the right gene, or to the right species."""
    _confirm(curation, curation.replace(**given))


@_subcommand("seen")
@click.argument("pmids", nargs=-1, required=True, metavar="PMID...", type=_as_pmid)
@options.species("Only for this one species")
@_note
@_curator
def seen(curation: "Curation", **given: Any) -> None:
    """Take articles out of every queue, or out of one species' queue."""
    _confirm(curation, *curation.all_seen(**given))


@_subcommand("name")
@click.argument("name")
@_concept
@click.argument("replacement", required=False, metavar="[RIGHT_GENE]")
@_type
@_species
@click.option("--yes", is_flag=True, help="Make the correction without asking.")
@_note
@_curator
def correct_name(curation: "Curation", yes: bool, note: str, **given: Any) -> None:
    """Say that NAME is never GENE, in any article, or that it is RIGHT_GENE instead.

    It first shows how many articles that changes. Outside a terminal, nothing is changed without --yes.
    """
    from genewire_services.cli import correction_listings

    correction_listings.preview(curation, curation.preview_name(**given))
    if yes or (sys.stdin.isatty() and click.confirm("Correct them, and all later ones?")):
        _confirm(curation, curation.correct_name(note=note, **given))
    else:
        click.echo("Nothing was changed. --yes makes the correction.", err=True)


@_subcommand("undo")
@click.argument("ids", nargs=-1, metavar="[CORRECTION]...", type=click.IntRange(1))
@click.option("--source", metavar="FILE", help="All that was imported from a file of this name.")
@_note
@_curator
def undo(curation: "Curation", ids: tuple[int, ...], source: str | None, note: str) -> None:
    """Take back corrections by their numbers, or else your latest."""
    if ids and source:
        raise click.UsageError("give numbers or --source, not both")
    if source:
        ids = tuple(correction.id for correction in curation.corrections(source=Path(source).name))
    elif not ids:
        ids = tuple(correction.id for correction in curation.corrections(curator=curation.curator, source="", limit=1))
    if not ids:
        raise click.ClickException(f"no correction from {source} stands" if source else _none_of_yours(curation))
    undone = curation.undo(*ids, note=note)
    if source:
        click.echo(f"Undid {counted(len(undone), 'correction')}.")
    else:
        _confirm(curation, *undone)


def _none_of_yours(curation: "Curation") -> str:
    name, latest = curation.curator, curation.corrections(source="", limit=_SEARCHED_FOR_NAMES)
    alike = sorted({one.curator for one in latest if one.curator.casefold() == name.casefold()})
    return f"no correction by {name} stands" + (f"; did you mean --curator {alike[0]}?" if alike else "")


@_subcommand("list")
@click.argument("pmid", required=False, type=_as_pmid)
@click.option("--by", metavar="NAME", help="Only this curator's.")
@click.option("--history", is_flag=True, help="Include what was undone, and by whom.")
@click.option("--limit", type=click.IntRange(0, _ALL), default=50, show_default=True, help="The latest; 0 for all.")
def list_corrections(curation: "Curation", pmid: int | None, by: str | None, history: bool, limit: int) -> None:
    """List the corrections that stand, or those of one article."""
    from genewire_services.cli import correction_listings

    found = curation.corrections(pmid, curator=by, history=history, limit=limit or None)
    correction_listings.signed(curation.index.model, found)
    if not found:
        click.echo("No corrections found.", err=True)
    elif len(found) == limit:
        click.echo(f"These are the latest {limit:,}; --limit 0 lists them all.", err=True)


@_subcommand("queue")
@click.argument("genes", nargs=-1, metavar="[GENE]...")
@options.filtering
@click.option(
    "--order",
    type=click.Choice(["best", "uncertain"], False),
    default="best",
    show_default=True,
    help="Best first, or least certain first.",
)
@click.option("--limit", type=click.IntRange(0, _ALL), default=20, show_default=True, help="Articles; 0 for all.")
@click.option("--offset", type=click.IntRange(0, _ALL), default=0, metavar="N", help="Pass over this many first.")
@click.option("--format", "layout", type=click.Choice(["text", *ARTICLE_FORMATS], False), default="text")
def queue(curation: "Curation", order: Any, limit: int, offset: int, layout: str, **asked: Any) -> None:
    """List the new articles that nobody has seen, and the corrections that need another look."""
    from genewire_services.cli import correction_listings
    from genewire_services.cli.asking import ask, say_rest

    query = ask(curation.index, **asked)
    found = curation.queue(query, order=order, limit=limit or _ALL, offset=offset)
    say_rest(curation.index, query, found.notes)
    correction_listings.queue(curation.index, query, found, layout)


@_subcommand("import")
@click.argument("path", metavar="FILE", type=click.Path(allow_dash=True, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what it would do, and change nothing.")
@click.option("--list", "listed", is_flag=True, help="Print each correction that it makes, or would make.")
@options.species("That of the names which have none; other species' genes are passed over")
@click.option("--complete", is_flag=True, help="Reject what a corpus does not list, and mark its articles as seen.")
@options.types(ALL_TYPES)
@_note
@_curator
def import_file(curation: "Curation", types: tuple[str, ...] | None, **given: Any) -> None:
    """Add the curated pairs of a table (TSV or CSV), or of a gene2pubmed, PubTator or BioC file."""
    from genewire.curation.deeds import deed
    from genewire.formats.row_outputs import one_line
    from genewire_services.cli.asking import say

    report = curation.import_file(types=types or ALL_TYPES, **given)
    for correction in report.listed or ():
        click.echo(one_line(deed(curation.index.model, correction)))
    click.echo(one_line(f"{report.caption()}."))
    say(report.footnotes())


@_subcommand("export")
@click.option("--format", "layout", type=click.Choice(CURATION_FORMATS, False), default="tsv", show_default=True)
@destination.option
@click.option("--history", is_flag=True, help="In a table, include what was undone.")
@click.option("--seen", "seen_only", is_flag=True, help="In a corpus, only the articles that are marked as seen.")
@options.types(ALL_TYPES)
def export(curation: "Curation", layout: str, output: Path | None, types: tuple[str, ...] | None, **given: Any) -> None:
    """Write the corrections as a table, or the curated articles as a corpus for `train` and `evaluate`."""
    destination.write(curation.export(layout, types=types or ALL_TYPES, **given), output)
    if layout != "tsv" and not given["seen_only"]:
        click.echo("What no curator has corrected is as the model says. --seen keeps only the articles seen.", err=True)
