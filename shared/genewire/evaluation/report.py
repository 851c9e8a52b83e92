"""One self-contained HTML page of an evaluation, with the analyses of Leonard et al."""

import warnings
from collections.abc import Mapping
from math import floor, isfinite
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from scipy.stats import ttest_ind

from genewire.documents.annotations import Table
from genewire.documents.concepts import GENE
from genewire.evaluation import charts
from genewire.evaluation.charts import Axis, Chart, histogram
from genewire.evaluation.comparison import Comparison
from genewire.evaluation.measures import Curve, Flags, calibration
from genewire.lexicon.species import species_name
from genewire.models.model import Model

ERRORS_SHOWN = 500
CUTOFFS = {"ep": (2e-5, 0.008, 0.1, 0.5, 0.9, 0.99), "confidence": (0.1, 0.3, 0.5, 0.7, 0.9, 0.95)}
_LOWEST_DECADE = -8
_MOST_ARTICLES = 30
_MOST_YEARS = 80


def render(title: str, comparison: Comparison, figures: Mapping[str, Any], model: Model, judged: Table | None) -> str:
    """`judged` is None for another tool's output, which has no scores to analyse."""
    errors = comparison.errors()
    analyses = _training(model) if judged is not None and comparison.gold.kind == GENE else {}
    if judged is not None and len(judged):
        by_id = bool(comparison.gold.pairs)
        analyses |= _scores(judged, judged["right" if by_id else "overlaps"], by_id)
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return environment.get_template("report.html").render(
        title=title,
        kind=comparison.gold.kind.name,
        figures=figures,
        errors=errors[:ERRORS_SHOWN],
        error_count=len(errors),
        frame=charts,
        **analyses,
    )


def t_tests(judged: Table, good: Flags) -> list[tuple[str, float | None, float | None]]:
    """The paper's five comparisons by Student's t-test: the p-value on EP, and on its logarithm."""
    ep, one = judged["ep"], judged["half"]
    comparisons = {
        "Set 1 good, set 2 good": (one & good, ~one & good),
        "Set 1 good, set 1 bad": (one & good, one & ~good),
        "Set 2 good, set 2 bad": (~one & good, ~one & ~good),
        "Set 1 bad, set 2 bad": (one & ~good, ~one & ~good),
        "Both sets good, both sets bad": (good, ~good),
    }

    def p_value(values: Any, groups: tuple[Flags, Flags]) -> float | None:
        with warnings.catch_warnings(action="ignore"):  # too few values give NaN, shown as a dash
            p = float(ttest_ind(*(values[group & ~np.isnan(ep)] for group in groups)).pvalue)
        return p if isfinite(p) else None

    return [(name, p_value(ep, groups), p_value(_log(ep), groups)) for name, groups in comparisons.items()]


def _log(ep: Any) -> Any:
    return np.log10(np.maximum(ep, 10.0**_LOWEST_DECADE))


def _scores(judged: Table, good: Flags, by_id: bool) -> dict[str, Any]:
    known = ~np.isnan(judged["ep"])
    logs = _log(judged["ep"])
    low = min(floor(logs[known & (judged["ep"] > 0)].min(initial=0)), -3)
    axis = Axis("EP (log scale)", low, 0, {power: f"1e{power}" if power else "1" for power in range(low, 1)})
    counts = {
        name: np.histogram(logs[known & side].clip(low), -4 * low, (low, 0))[0].tolist()
        for name, side in (("good", good), ("bad", ~good))
    }
    curves = {score: Curve(judged[score], good) for score in ("confidence", "ep")}
    trade_off = Chart("Precision against recall", Axis.share("Recall"), Axis.share("Precision"))
    for name, curve in zip(("confidence", "EP"), curves.values(), strict=True):
        trade_off.add_line(name, curve.recall.tolist(), curve.precision.tolist())
    bins = calibration(judged["confidence"], good)
    reliability = Chart(
        "Calibration", Axis.share("Mean confidence"), Axis.share("Share good"), dots=True, diagonal=True
    )
    return {
        "by_id": by_id,
        "good": int(good.sum()),
        "bad": int((~good).sum()),
        "without_ep": int((~known).sum()),
        "ep_histogram": histogram("EP of good and bad assignments", axis, "Assignments", counts),
        "t_tests": t_tests(judged, good),
        "trade_off": trade_off,
        "cutoffs": {score: [curves[score].at_cutoff(cutoff) for cutoff in CUTOFFS[score]] for score in CUTOFFS},
        "bins": bins,
        "reliability": reliability.add_line("bins", [b.confidence for b in bins], [b.right for b in bins]),
    }


def _training(model: Model) -> dict[str, Any]:
    profiles = model.profiles
    if not len(profiles.gene_ids):
        return {}
    sizes = np.bincount(np.minimum(profiles.articles, _MOST_ARTICLES), minlength=_MOST_ARTICLES + 1)[1:].tolist()
    ticks = {n: f"{n}+" if n == _MOST_ARTICLES else str(n) for n in (1, *range(5, _MOST_ARTICLES + 1, 5))}
    axis = Axis("Training articles", 0.5, _MOST_ARTICLES + 0.5, ticks)
    most_cited = []
    for at in np.argsort(-profiles.articles, kind="stable")[:20].tolist():
        gene = model.catalog.get(gene_id := int(profiles.gene_ids[at]))
        symbol, species = (gene.symbol, species_name(gene.tax_id)) if gene else ("", "")
        most_cited.append((symbol, gene_id, species, int(profiles.articles[at])))
    per_year = None
    if profiles.years:
        last = max(profiles.years)
        years = range(min(max(min(profiles.years), last - _MOST_YEARS), last - 10), last + 1)
        ticks = {year: str(year) for year in years if year % (10 if len(years) > 40 else 5) == 0}
        counts = {"articles": [profiles.years.get(year, 0) for year in years]}
        per_year = histogram(
            "Training articles per year", Axis("Year", years[0] - 0.5, last + 0.5, ticks), "Articles", counts
        )
    return {
        "profiled": len(profiles.gene_ids),
        "background": len(profiles.counted),
        "dated": sum(profiles.years.values()),
        "per_year": per_year,
        "per_gene": histogram("Training articles per gene", axis, "Genes", {"genes": sizes}),
        "most_cited": most_cited,
    }
