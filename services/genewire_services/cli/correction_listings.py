"""Corrections and the curators' queue, as the terminal shows them."""

from collections.abc import Iterable, Sequence

import click

from genewire.curation.curating import Curation
from genewire.curation.curation_results import NamePreview, Queue
from genewire.curation.deeds import deed
from genewire.curation.naming import describe
from genewire.documents.results import first_of
from genewire.formats.row_outputs import one_line
from genewire.index.corrections.log import Correction, verdicts_of
from genewire.models.model import Model
from genewire.search import Index, Query
from genewire.text.wording import counted
from genewire_services.cli import listings
from genewire_services.cli.asking import say


def confirm(curation: Curation, made: Iterable[Correction]) -> None:
    """Also says whose decision each one overrules."""
    for correction in made:
        click.echo(one_line(f"Correction {correction.id}: {curation.summary(correction)}."))
        for other in _overruled(curation, correction):
            click.echo(one_line(f"It overrules correction {other.id}, by {other.curator}."), err=True)


def signed(model: Model, found: Iterable[Correction], *, err: bool = False) -> None:
    for one in found:
        remarks = one.source and f"from {one.source}", one.undone_by and f"undone by {one.undone_by}", one.note
        line = f"{one.id:>5}  {one.made_at:%Y-%m-%d %H:%M}  {one.curator}  {deed(model, one)}"
        click.echo(one_line("; ".join([line, *(str(remark) for remark in remarks if remark)])), err=err)


def preview(curation: Curation, found: NamePreview) -> None:
    touched = counted(len(found.pmids), "article") + first_of(list(map(str, found.pmids)))
    click.echo(one_line(f"{found.name} is taken for {describe(curation.index.model, found.concept)} in {touched}."))
    say(found.notes)


def queue(index: Index, query: Query, found: Queue, layout: str) -> None:
    if layout == "text":
        listings.hit_page(found.hits, query)
    else:
        listings.articles(index, query, [found.hits], layout)
    if found.second_looks:
        heading = "A revision has removed the words of these corrections. Undo each, or mark its article as seen:"
        click.secho(heading, bold=True, err=layout != "text")
        signed(index.model, found.second_looks, err=layout != "text")
    click.echo(f"{found.caption()}.", err=True)


def _overruled(curation: Curation, correction: Correction) -> Sequence[Correction]:
    if correction.name or not correction.verdicts:
        return []
    earlier = (one for one in curation.corrections(correction.pmid, before=correction.id) if not one.name)
    latest = {verdict.concept.number: verdict for verdict in verdicts_of(earlier)}
    rivals = ((latest.get(concept.number), is_right) for concept, is_right, _ in correction.verdicts)
    return [rival.correction for rival, is_right in rivals if rival and rival.is_right != is_right]
