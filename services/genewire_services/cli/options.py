"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from genewire.documents.tag_options import DEFAULT_TYPE_NAMES, FamilyConvention, Method, TagOptions
from genewire.errors import GenewireError
from genewire.formats.sections import section_called
from genewire.lexicon.species import BY_NAME, SPECIES, tax_id
from genewire_services.cli.strict import StrictCommand

Callback = Callable[..., Any]


class Command(StrictCommand):
    """Reads `--species human mouse` as two species, and `--section` likewise. A list ends at a word that is none."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt_out: list[str] = []
        for word in _with_whole_species(args):
            if spelt_out[-2:-1] == ["--species"] and _continues_species(spelt_out[-1], word):
                spelt_out.append("--species")
            elif spelt_out[-2:-1] == ["--section"] and section_called(word) and not word.isupper():
                spelt_out.append("--section")
            spelt_out.append(word)
        return super().parse_args(ctx, spelt_out)


def _with_whole_species(args: list[str]) -> list[str]:
    """`--species Mus musculus` needs no quotation marks."""
    joined: list[str] = []
    for word in args:
        if "--species" in joined and f"{joined[-1]} {word}".casefold() in BY_NAME:
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _continues_species(previous: str, word: str) -> bool:
    """Not if it is a file, or reads as a gene's symbol (CAT) or ID."""
    try:
        number = tax_id(word)
    except GenewireError:
        return False
    return (
        number in SPECIES and word.isdecimal() <= previous.isdecimal() and not (word.isupper() or Path(word).exists())
    )


class Probability(click.FloatRange):
    name = "0..1"

    def __init__(self) -> None:
        super().__init__(0, 1)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        number = float(super().convert(value, param, ctx))
        if not 0 <= number <= 1:  # NaN, which click lets through
            self.fail(f"{value} is not a number", param, ctx)
        return number


def _tax_ids(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[int, ...]:
    return tuple(sorted({tax_id(name) for value in values for name in value.split(",") if name.strip()}))


def _moment(_: click.Context, __: click.Parameter, value: str | None) -> datetime | None:
    if value is None:
        return None
    from genewire.search.moments import as_moment

    try:
        return as_moment(value)
    except GenewireError as error:
        raise click.BadParameter(str(error)) from None


def species(purpose: str, name: str = "species") -> Callable[[Callback], Callback]:
    described = f"{purpose}: human, mouse, rat, zebrafish, fly, a Latin name or a taxonomy ID."
    return click.option("--species", name, multiple=True, metavar="NAME...", callback=_tax_ids, help=described)


def _type_names(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...] | None:
    from genewire.models.type_taggers import type_names

    return type_names(values)


def types(default: str = ",".join(DEFAULT_TYPE_NAMES)) -> Callable[[Callback], Callback]:
    return click.option(
        "--types",
        multiple=True,
        default=[default],
        show_default=True,
        metavar="all|TYPE,...",
        callback=_type_names,
        help="The entity types wanted.",
    )


def optional_types(described: str) -> Callable[[Callback], Callback]:
    """The names are checked, and passed on as they were given."""

    def checked(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
        if values:
            _type_names(context, parameter, values)
        return values

    return click.option("--types", multiple=True, metavar="all|TYPE,...", callback=checked, help=described)


min_confidence = click.option(
    "--min-confidence", type=Probability(), help="Leave out less confident genes.  [default: the model's cutoff]"
)


def applied(function: Callback, *options: Callable[[Callback], Callback]) -> Callback:
    for option in reversed(options):
        function = option(function)
    return function


def tagging(function: Callback) -> Callback:
    """An option for each field of TagOptions, passed on as `options`. A command adds `types` with its own default."""

    @wraps(function)
    def with_options(**given: Any) -> Any:
        options = TagOptions(
            **{field.name: given.pop(field.name) for field in fields(TagOptions) if field.name in given}
        )
        return function(options=options, **given)

    return applied(
        with_options,
        click.option(
            "--method",
            type=click.Choice(get_args(Method), case_sensitive=False),
            default="best",
            show_default=True,
            help="The CRF, the dictionary and its rules, or both combined.",
        ),
        click.option(
            "--families",
            type=click.Choice(get_args(FamilyConvention), case_sensitive=False),
            default="family",
            show_default=True,
            help="Link a name such as ERK to its family, or as PubTator3 does to its best-known member.",
        ),
        species("Link only to these species' genes", "tax_ids"),
        click.option("--genetics-only", is_flag=True, help="Tag only articles with a genetics MeSH heading or word."),
        click.option(
            "--min-mention-probability",
            type=Probability(),
            help="Raise it for precision, lower it for recall.  [default: the model's]",
        ),
    )


CONCEPT_HELP = {
    "disease": "A disease's name or ID. Those below it are included.",
    "chemical": "A chemical's or a drug's name or ID.",
    "variant": "A variant of the one gene given, in any spelling, or an rs number.",
    "family": "A gene family's name or ID, such as ERK.",
    "cell_line": "A cell line's name or ID.",
    "organism": "A species that the text names, whatever its genes.",
}
"""By the field of a Query."""


def _if_given(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...] | None:
    return names or None


def filtering(function: Callback) -> Callback:
    """The fields of a Query, and `gene_list`."""
    return applied(
        function,
        click.option("--list", "gene_list", metavar="FILE", help="A file of gene names or IDs; - for standard input."),
        *(
            click.option(
                f"--{name.replace('_', '-')}", multiple=True, callback=_if_given, metavar="NAME", help=described
            )
            for name, described in CONCEPT_HELP.items()
        ),
        click.option("--all/--any", "all_genes", help="Articles with all of the names, or any.  [default: any]"),
        species("Look the names up in these species, or without genes take all of theirs"),
        click.option("--orthologs", is_flag=True, help="Include each gene's orthologs."),
        click.option("--with-families", is_flag=True, help="Include articles that name only a family of a gene."),
        min_confidence,
        click.option("--year-from", type=click.IntRange(1, 9999), metavar="YEAR", help="Published in or after."),
        click.option("--year-to", type=click.IntRange(1, 9999), metavar="YEAR", help="Published in or before."),
        click.option("--reviews/--no-reviews", default=None, help="Only reviews, or none."),
        click.option("--retracted/--no-retracted", default=None, help="Only retracted articles, or none."),
        click.option(
            "--topic",
            default="",
            metavar="WORDS",
            help='Words of the title or abstract, with "phrases", OR, NOT, (brackets) and a trailing *.',
        ),
        click.option("--mesh", default="", metavar="HEADING", help="A MeSH heading, or one of its entry terms."),
        click.option(
            "--section",
            multiple=True,
            metavar="NAME...",
            help="Count only what these sections name: title, abstract, methods, results, figure and so on.",
        ),
        click.option("--since", callback=_moment, metavar="DATE", help="First indexed since this date (UTC), or 7d."),
    )
