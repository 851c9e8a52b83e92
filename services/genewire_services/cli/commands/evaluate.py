"""`genewire evaluate`."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from genewire.documents.tag_options import DEFAULT_TYPE_NAMES, TagOptions
from genewire_services.cli import options as shared
from genewire_services.cli import output

if TYPE_CHECKING:
    from genewire.documents.concepts import EntityType
    from genewire.evaluation.gold_labels import Labels

FILE = click.Path(exists=True, path_type=Path)


@click.command(cls=shared.Command)
@click.argument("gold_path", metavar="GOLD", type=FILE)
@click.option(
    "--type", "type_name", default="gene", show_default=True, metavar="TYPE", help="The entity type to score."
)
@click.option("--predictions", "other", type=FILE, help="Score this output of another tool instead of the model.")
@click.option("--text", type=FILE, help="The articles to tag, for a .genelist, which has no text.")
@click.option("--folds", type=click.IntRange(2, 100), metavar="K", help="Cross-validate: train a CRF for each fold.")
@click.option("--also", multiple=True, type=FILE, help="With --folds, another corpus to train on; repeatable.")
@click.option("--model", "version", metavar="VERSION", help="[default: the current one]")
@shared.tagging
@shared.min_confidence
@click.option("--errors", is_flag=True, help="List each missed and false mention and concept.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
@click.option("--report", type=click.Path(dir_okay=False, path_type=Path), help="Write an HTML page to this file.")
def command(
    gold_path: Path,
    type_name: str,
    other: Path | None,
    text: Path | None,
    folds: int | None,
    also: tuple[Path, ...],
    version: str | None,
    options: TagOptions,
    min_confidence: float | None,
    errors: bool,
    as_json: bool,
    report: Path | None,
) -> None:
    """Score the model against GOLD: PubTator, BioC, a BC2GM folder or a BioCreative II .genelist."""
    if other and (folds or text or min_confidence is not None or options != TagOptions()):
        raise click.UsageError("--predictions are scored as they are, so options for tagging do not apply")
    if also and not folds:
        raise click.UsageError("--also goes with --folds")
    if report and not report.absolute().parent.is_dir():
        raise click.UsageError(f"there is no folder {report.parent} for the report")

    import msgspec

    from genewire.documents.concepts import GENE
    from genewire.evaluation.comparison import Comparison
    from genewire.evaluation.gold_labels import read_gold, read_predictions
    from genewire.models.model_store import ModelStore
    from genewire.models.type_taggers import type_named
    from genewire.settings import Settings

    kind = type_named(type_name)
    if folds and kind != GENE:
        raise click.UsageError("--folds cross-validates only genes")
    options = replace(options, types=DEFAULT_TYPE_NAMES if kind == GENE else (kind.name,))
    store = ModelStore(Settings.from_env().models)
    model = store.open(version) if version else store.current()
    gold, judged = read_gold(gold_path, kind), None
    if gold.citations and text:
        raise click.UsageError(f"--text is for a .genelist; {gold_path} has its own text")
    if not (gold.spans or gold.pairs):
        click.echo(
            f"{gold_path} has no annotation of the type {kind.name}, so all that is found counts as false", err=True
        )
    _warn_of_misplaced(gold_path, gold)
    if other:
        comparison = Comparison(gold, read_predictions(other, gold), model.catalog)
        _warn_of_misplaced(other, comparison.predicted)
        figures = comparison.figures()
    else:
        from genewire.evaluation.predictions import Predictions, calibration_error
        from genewire.formats.inputs import read_citations

        if not gold.citations and (folds or not text):
            raise click.UsageError(f"{gold_path} has no text: give its articles with --text, and no --folds")
        if folds:
            from genewire.training.crossvalidation import cross_validate, read_examples

            say = partial(click.echo, err=True)
            tested, more = (read_examples(model, paths, say) for paths in ([gold_path], also))
            (predictions,) = cross_validate(model, tested, folds, [options], also=more, report=say)
            gold = gold.only({str(example.citation.pmid) for example in tested})
        else:
            predictions = Predictions.of(
                model, list(read_citations(text) if text else gold.citations.values()), options
            )
        cutoff = model.cutoff if min_confidence is None else min_confidence
        comparison = Comparison(gold, predictions.labels(cutoff, kind), model.catalog)
        judged = predictions.judged(gold)
        figures = comparison.figures() | {"model": model.version, "min_confidence": cutoff}
        figures |= {"calibration_error": calibration_error(judged)} if gold.pairs else {}
        figures |= {"folds": folds} if folds else {}

    if report:
        from genewire.evaluation.report import render

        output.write([render(gold_path.resolve().name, comparison, figures, model, judged).encode()], report)
    wrong = comparison.errors() if errors else []
    if as_json:
        click.echo(msgspec.json.encode(figures | ({"errors": wrong} if errors else {})))
        return
    for error in wrong:
        click.echo("\t".join(vars(error).values()))
    _summarise(figures, kind)


def _warn_of_misplaced(path: Path, labels: "Labels") -> None:
    if labels.misplaced:
        article, start, end = labels.misplaced[0]
        click.echo(
            f"{path}: the offsets of {len(labels.misplaced):,} of {len(labels.spans):,} mentions miss their text, "
            f"first at {start}-{end} of {article}; they are scored as written",
            err=True,
        )


def _summarise(figures: dict[str, Any], kind: "EntityType") -> None:
    measures = ("official", "span", "pair") if kind.id_forms else ("span",)
    click.echo(f"{'species':<20}{'measure':<10}{'precision':>9}{'recall':>9}{'F1':>9}")
    for species, results in (("all", figures), *figures.get("species", {}).items()):
        for measure in measures:
            if measure in results:
                rates = "".join(f"{results[measure][rate]:9.4f}" for rate in ("precision", "recall", "f1"))
                click.echo(f"{species:<20}{measure:<10}{rates}")
    if "articles" in figures and kind.id_forms:
        wrong = f"{figures['articles_wrong']:,} with a missed or false {kind.name}"
        click.echo(f"\n{figures['articles']:,} articles, {wrong}")
    if figures.get("articles_absent"):
        click.echo(
            f"{figures['articles_absent']:,} are absent from the predictions, and count as having no {kind.name}"
        )
    if "calibration_error" in figures:
        click.echo(f"expected calibration error of confidence: {figures['calibration_error']:.4f}")
    if "folds" in figures:
        click.echo("Only mentions are cross-validated: pair figures are too high if the model was trained on GOLD.")
