"""Builds the dashboard with Grafana's SDK. Run this file to rewrite the JSON that Grafana loads."""

import itertools
from pathlib import Path

from grafana_foundation_sdk.builders import bargauge, common, dashboard, heatmap, prometheus, stat, timeseries
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.models.common import BigValueGraphMode, BigValueTextMode, VizOrientation
from grafana_foundation_sdk.models.dashboard import DataSourceRef, Threshold, ThresholdsMode
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

TARGET = Path(__file__).parent / "provisioning" / "dashboards" / "genewire.json"
PROMETHEUS = DataSourceRef(type_val="prometheus", uid="prometheus")
STAGE = "{{stage}}"
DAY = 86400


def query(expression, legend=""):
    return prometheus.Dataquery().ref_id("A").expr(expression).legend_format(legend)


def placed(panel, title, target, span, height):
    return panel.title(title).datasource(PROMETHEUS).with_target(target).span(span).height(height)


def colours(panel, warn_from):
    steps = [Threshold(None, "green"), Threshold(warn_from, "orange")] if warn_from else [Threshold(None, "text")]
    return panel.thresholds(dashboard.ThresholdsConfig().mode(ThresholdsMode.ABSOLUTE).steps(steps))


def latest(panel, title, expression, legend, unit, warn_from, span):
    panel = placed(panel, title, query(expression, legend).instant(), span, 6).unit(unit)
    return colours(panel, warn_from).reduce_options(common.ReduceDataOptions().calcs(["lastNotNull"]))


def figure(title, expression, *, legend="", unit="short", warn_from=None, span=4):
    return latest(stat.Panel(), title, expression, legend, unit, warn_from, span).graph_mode(BigValueGraphMode.NONE)


def name(title, expression, label, span=4):
    return figure(title, expression, legend="{{" + label + "}}", span=span).text_mode(BigValueTextMode.NAME)


def bars(title, expression, legend, *, unit="short", warn_from=None, span=6):
    panel = latest(bargauge.Panel(), title, expression, legend, unit, warn_from, span)
    return panel.orientation(VizOrientation.HORIZONTAL).min(0)


def graph(title, expression, legend=STAGE, *, unit="short"):
    panel = placed(timeseries.Panel(), title, query(expression, legend).range(), 8, 8)
    return panel.unit(unit).min(0).legend(common.VizLegendOptions().show_legend(True))


def distribution(title, counter):
    target = query(f"sum by (le) (increase({counter}[$__rate_interval]))", "{{le}}").format(PromQueryFormat.HEATMAP)
    return placed(heatmap.Panel(), title, target.range(), 8, 8).calculate(False).max_data_points(60)


def per_second(counter):
    return f"sum by (stage) (rate({counter}[$__rate_interval]))"


def first_row():
    busy = 'sum by (stage) (rate(genewire_batch_seconds_sum{stage!="train"}[5m]))'
    return [
        name("Newest file", "max by (name) (genewire_newest_file_info)", "name"),
        figure(
            "Loaded", "time() - max(genewire_newest_file_timestamp_seconds)", unit="s", warn_from=2 * DAY, span=3
        ).description("How long ago the newest file became searchable."),
        figure("Files behind", "max(genewire_feed_files_behind)", warn_from=1, span=3).description(
            "Files that the source lists and the index lacks."
        ),
        figure("Alerts", 'count(ALERTS{alertstate="firing"}) or vector(0)', warn_from=1, span=3),
        figure("Records a second", 'sum(rate(genewire_records_total{stage="score"}[5m]))'),
        bars(
            "Scale the busiest service",
            f"clamp_max({busy} / (max by (stage) (genewire_live_workers) > 0), 1)",
            STAGE,
            unit="percentunit",
            warn_from=0.8,
            span=7,
        )
        .max(1)
        .description("The share of the last five minutes that each stage's workers spent working."),
    ]


def rows():
    return {
        "Are we up to date, how fast are we going, and which service should I scale?": first_row(),
        "Throughput": [
            graph("Records a second", per_second("genewire_records_total")),
            graph("Mentions a second", per_second('genewire_mentions_total{stage=~"tag|score"}')),
            graph("Assignments a second", per_second('genewire_assignments_total{stage="score"}')),
            graph(
                "Batch duration, 95th percentile",
                "histogram_quantile(0.95, sum by (stage, le) (rate(genewire_batch_seconds_bucket[$__rate_interval])))",
                unit="s",
            ),
            graph("From arrival to searchable", "max(genewire_file_latency_seconds)", "last file", unit="s"),
            graph(
                "Assignments a second, by type",
                "sum by (type) (rate(genewire_concept_assignments_total[$__rate_interval]))",
                "{{type}}",
            ),
            graph("Articles in the index", "max(genewire_index_articles)", "articles"),
        ],
        "Queues and failures": [
            graph("Queue depth", "max by (stage) (genewire_queue_depth)"),
            graph("Age of the oldest waiting batch", "max by (stage) (genewire_queue_oldest_seconds)", unit="s"),
            graph("Live workers", "max by (stage) (genewire_live_workers)"),
            graph("Retries in an hour", "sum by (stage) (increase(genewire_retries_total[1h]))"),
            graph("Failed tasks in an hour", "sum by (stage) (increase(genewire_failures_total[1h]))"),
            graph("Records set aside", "max by (stage) (genewire_set_aside_records)"),
            graph("Files", "max by (state) (genewire_files)", "{{state}}"),
            graph("The feed's problems", "max by (kind) (genewire_feed_problems)", "{{kind}}"),
            graph("Free disk", "min(genewire_disk_free_bytes)", "GENEWIRE_HOME", unit="bytes"),
        ],
        "Drift": [
            distribution("EP", "genewire_ep_total"),
            distribution("Confidence", "genewire_confidence_total"),
            graph(
                "Assignments per record, over a day",
                'sum(increase(genewire_assignments_total{stage="score"}[1d]))'
                ' / sum(increase(genewire_records_total{stage="score"}[1d]))',
                "assignments",
            ),
        ],
        "Curators": [
            graph(
                "Precision on curators' decisions", "max(genewire_curated_precision)", "precision", unit="percentunit"
            ).description("Of the genes that the model showed in the articles curated last, the share that was kept."),
            graph("Genes in those articles", "max by (verdict) (genewire_curated_genes)", "{{verdict}}"),
        ],
        "Models": [
            name("Current model", "max by (model) (genewire_model_info)", "model", span=6),
            bars("Workers by model", "max by (stage, model) (genewire_model_workers)", "{{stage}} {{model}}", span=9),
            bars("Training runs", "max by (outcome) (genewire_training_runs)", "{{outcome}}", span=9),
            bars("Citations by model", "max by (model) (genewire_model_citations)", "{{model}}", span=12),
            figure("Stale citations", "max(genewire_stale_citations)", warn_from=1, span=6).description(
                "Those that the current model has yet to tag. The workers do so when no file waits."
            ),
            figure("Held by a pin or a rollback", "max(genewire_model_held)", unit="bool_yes_no", warn_from=1, span=6),
            figure(
                "The current model's scores", "max by (measure) (genewire_model_quality)", legend="{{measure}}", span=12
            ),
            figure(
                "The last round of learning",
                "max by (measure, of) (genewire_training_score)",
                legend="{{measure}}: {{of}}",
                span=12,
            ),
        ],
    }


def render():
    board = dashboard.Dashboard("genewire").uid("genewire").refresh("30s").time("now-24h", "now").readonly()
    ids = itertools.count(1)
    for title, panels in rows().items():
        board.with_row(dashboard.Row(title).id(next(ids)))
        for panel in panels:
            board.with_panel(panel.id(next(ids)))
    return JSONEncoder(sort_keys=True, indent=1).encode(board.build()) + "\n"


if __name__ == "__main__":
    TARGET.write_text(render())
