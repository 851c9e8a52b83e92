from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from genewire.text.wording import counted
from genewire_services.cli.loading import file_line
from genewire_services.cli.strict import StrictCommand

if TYPE_CHECKING:
    from genewire.index.status import Status
    from genewire.learning.curated_precision import CuratedPrecision
    from genewire.learning.round_outcome import Outcome

LISTED = 10
LACKING = "The index may lack records that a reissued file, or an own file under an earlier release, replaced."
OUTDATED = "The model has parts of an earlier release's starter. `genewire models upgrade` gives it this one's."


@click.command(cls=StrictCommand)
@click.option("--all", "everything", is_flag=True, help=f"Give each list whole, not its first {LISTED} entries.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object.")
def command(everything: bool, as_json: bool) -> None:
    """Show what the index holds, the backlog, and what failed or was set aside."""
    import json
    from dataclasses import asdict

    import msgspec

    from genewire.index.database import open_index
    from genewire.index.files import name_some
    from genewire.index.held_types import described, records_by_types, written
    from genewire.index.staleness import lost_notice, stale_notice
    from genewire.index.status import stale_citations, status
    from genewire.learning.curated_precision import curated_precision
    from genewire.learning.round_outcome import LastRound
    from genewire.models.model_store import ModelStore
    from genewire.models.origin import is_outdated
    from genewire.settings import Settings

    settings = Settings.from_env()
    engine = open_index(settings)
    store = ModelStore(settings.models)
    model, hold, learnt = store.current(), store.decisions().hold, LastRound.read(settings.models).outcome
    with engine.connect() as connection:
        found = status(connection, model.cutoff, settings.lease_seconds, None if everything else LISTED)
        stale, lost = stale_citations(connection, model.version), lost_notice(connection, store)
        notice = lost or stale_notice(connection, model.version, settings.lease_seconds)
        curated = curated_precision(connection, model.cutoff)
        by_types = records_by_types(connection)
    if as_json:
        fields = asdict(found)
        fields.update(
            stale=stale, lost_model=lost or None, hold=hold or None, last_learning=msgspec.to_builtins(learnt)
        )
        fields["records_by_types"] = {written(types): records for types, records in by_types.items()}
        fields["curators"] = curated._asdict() | {"precision": curated.precision}
        click.echo(json.dumps({"model": model.version, "cutoff": model.cutoff, **fields.pop("holdings"), **fields}))
        return
    notices = [notice, OUTDATED if is_outdated(model) else ""]
    if found.to_load_again:
        notices.append(f"{LACKING} `genewire run` these again: {name_some(found.to_load_again)}.")
    summary = [
        *_summary(found, model.version, model.cutoff),
        *([f"Types        {described(by_types)}"] if any(by_types) else []),
        *_learning(hold, learnt),
        *_curators(curated),
        *filter(None, notices),
    ]
    click.echo("\n".join([*summary, *_stages(found), *_lists(found, everything)]))


def _learning(hold: str, learnt: "Outcome | None") -> Iterator[str]:
    if hold:
        yield f"Learning     paused: {hold}"
    elif learnt:
        yield f"Learning     {', '.join(filter(None, (learnt.state, learnt.version, learnt.reason)))}"


def _curators(curated: "CuratedPrecision") -> Iterator[str]:
    if curated.articles:
        precision = "" if curated.precision is None else f"precision {curated.precision:.3f}; "
        yield (
            f"Curators     {precision}{counted(curated.kept, 'gene')} kept, {curated.rejected:,} rejected and "
            f"{curated.missed:,} added in the last {counted(curated.articles, 'article')}"
        )


def _summary(found: "Status", version: str, cutoff: float) -> Iterator[str]:
    held = found.holdings
    yield f"Articles     {held.articles:,}"
    yield (
        f"Assignments  {held.assignments:,} to {counted(held.genes, 'gene')} at confidence {cutoff:g} or more "
        f"({held.stored_assignments:,} stored)"
    )
    if found.full_texts:
        yield f"Full texts   {found.full_texts:,}, of which {found.full_texts_waiting:,} have no citation yet"
    states = ", ".join(f"{count:,} {state}" for state, count in sorted(found.files.items())) or "none"
    yield f"Files        {states}" + (f"; the newest of NLM's is {found.newest_file}" if found.newest_file else "")
    yield f"Set aside    {counted(found.set_aside, 'record')}"
    yield f"Model        {version}"
    for model, rows in found.models.items() if found.models.keys() - {version} else ():
        counts = f"{counted(rows.citations, 'citation')}, {counted(rows.assignments, 'stored assignment')}"
        yield f"             {model or 'not tagged'} {'is current' if model == version else 'is stale'}: {counts}"
    if training := found.last_training:
        yield f"Training     {', '.join(filter(None, (training['state'], training['model'], training['error'])))}"


def _stages(found: "Status") -> Iterator[str]:
    if not any(stage.workers or stage.waiting or stage.running for stage in found.stages.values()):
        return
    yield "\nStage  Workers  Running  Waiting    Oldest  Model"
    for name, stage in found.stages.items():
        oldest = "" if stage.oldest_seconds is None else f"{stage.oldest_seconds:,.0f} s"
        counts = f"{stage.workers:>9}{stage.running:>9}{stage.waiting:>9,}"
        yield f"{name:<5}{counts}{oldest:>10}  {' '.join(stage.models)}".rstrip()
    yield from (
        f"A {name} job is being tried again: {stage.error}" for name, stage in found.stages.items() if stage.error
    )


def _lists(found: "Status", are_whole: bool) -> Iterator[str]:
    lists = {
        "Latest files": [
            file_line(file["name"], file["records"], file["deletions"], 0)
            + (f", {counted(file['batches_left'], 'batch')} to go" if file["batches_left"] else "")
            + (f", in the last of {file['loads']:,} loads" if file["loads"] > 1 else "")
            for file in found.recent_files
        ],
        "Failed files (`genewire retry` tries them again)": [file["error"] for file in found.failed_files],
        "Full texts that wait for their citations": found.waiting_identifiers,
        "PMIDs with a full text that seems to be of another article": list(map(str, found.misfiled_pmids)),
        "Set aside (`genewire retry` tries again those that parsed)": [
            "{file}, {place}, at {stage}: {reason}".format(**record) for record in found.set_aside_records
        ],
    }
    for heading, lines in lists.items():
        if lines:
            yield f"\n{heading}"
            yield from (f"  {line}" for line in lines)
        if len(lines) == LISTED and not are_whole:
            yield "  There may be more, which `genewire status --all` lists."
