"""`genewire reproduce`."""

from functools import partial
from pathlib import Path

import click

from genewire_services.cli import options as shared
from genewire_services.cli.strict import StrictGroup

gold_argument = click.argument("gold", type=click.Path(exists=True, path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")


@click.group(cls=StrictGroup)
def command() -> None:
    """Repeat the measurements of the two papers that genewire's methods come from."""


@command.command(cls=shared.Command)
@gold_argument
@shared.species("Link only to these species' genes")
@json_option
def leonard(gold: Path, species: tuple[int, ...], as_json: bool) -> None:
    """Rank the dictionary tagger's assignments in GOLD by EP and by confidence."""
    import msgspec

    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings
    from genewire.training import paper_measurements

    rankings = paper_measurements.leonard(ModelStore(Settings.from_env().models).current(), gold, species)
    if as_json:
        click.echo(msgspec.json.encode(rankings))
        return
    published = paper_measurements.Ranking(
        "Leonard et al.", "ep", 298, paper_measurements.LEONARD[0].precision, *paper_measurements.LEONARD[1:]
    )
    line = "{:<25}{:<12}{:>11}{:>21}{:>24}{:>24}".format
    click.echo(line("good if it", "ranked by", "assignments", "precision of all", "recall at precision 88%", "at 100%"))
    for row in (*rankings, published):
        points = row.at_precision_88, row.at_precision_100
        recalls = (f"{p.recall:.1%}" + ("" if p.cutoff is None else f" (>= {p.cutoff:.4g})") for p in points)
        click.echo(line(row.good_if, row.ranked_by, row.assignments, f"{row.precision_of_all:.1%}", *recalls))


@command.command()
@gold_argument
@click.option("--folds", type=click.IntRange(2, 100), default=10, show_default=True, metavar="K")
@click.option("--seed", default=0, show_default=True, help="Draws the sample of 190 abstracts.")
@json_option
def talreja(gold: Path, folds: int, seed: int, as_json: bool) -> None:
    """Cross-validate the CRF on GOLD: with the paper's features on 190 abstracts, and with ours on all."""
    import msgspec

    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings
    from genewire.training import paper_measurements

    model = ModelStore(Settings.from_env().models).current()
    results = paper_measurements.talreja(model, gold, folds=folds, seed=seed, report=partial(click.echo, err=True))
    if as_json:
        click.echo(msgspec.json.encode(results))
        return
    line = "{:<16}{:>9}{:>11}{:>8}{:>26}{:>27}".format
    click.echo(
        line("features", "abstracts", "precision", "recall", "recall at precision 0.93", "--min-mention-probability")
    )
    for row in results:
        point = row.at_precision_93
        rates = (f"{rate:.3f}" for rate in (row.span["precision"], row.span["recall"], point.recall))
        click.echo(line(row.features, row.abstracts, *rates, "none" if point.cutoff is None else f"{point.cutoff:.3f}"))
    paper = paper_measurements.TALREJA
    rates = (f"{rate:.2f}" for rate in (paper.precision, paper.recall, paper.recall))
    click.echo(line("Talreja et al.", paper_measurements.TALREJA_ABSTRACTS, *rates, "").rstrip())
