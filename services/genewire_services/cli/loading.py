"""What `run`, `submit`, `retry` and `rescore` show while they work."""

import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

import click

from genewire.documents.tag_options import TagOptions
from genewire.text.wording import counted
from genewire_services.cli.endings import discard

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

    from genewire.index.database import Found
    from genewire.ingest.loader import Outcome
    from genewire.settings import Settings

SHOWN_SET_ASIDE = 5
OUTDATED = "nothing stored, since its year is outdated: the index holds a later year's baseline"

inputs_argument = click.argument("inputs", nargs=-1, required=True, metavar="INPUT...", type=click.Path())
processes_option = click.option("--processes", type=click.IntRange(1, 256), help="[default: one per core, at most 8]")
baseline_option = click.option(
    "--baseline", is_flag=True, help="Count none of it as new. The default for NLM's files in a folder `baseline`."
)
wait_option = click.option("--wait", is_flag=True, help="Show progress until the workers are done; fail if a file did.")


class Bar:
    """A progress bar, if standard error is a terminal. It has no thread, so the process can fork under it."""

    def __init__(self, description: str, total: float) -> None:
        self._progress = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress, TextColumn

            columns = TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:]
            console = Console(stderr=True)
            self._progress = Progress(
                *columns, console=console, transient=True, auto_refresh=False, redirect_stdout=False
            )
            self._task = self._progress.add_task(description, total=total)

    def __enter__(self) -> Self:
        if self._progress:
            self._progress.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._progress:
            self._progress.stop()

    def show(self, description: str, completed: float) -> None:
        if self._progress:
            self._progress.update(self._task, description=description, completed=completed, refresh=True)

    def echo(self, line: str, *, err: bool = False) -> None:
        self.__exit__()
        try:
            click.echo(line, err=err)
        except BrokenPipeError:  # nobody is reading, which is no reason to stop loading
            discard(2 if err else 1)
        self.__enter__()


def file_line(name: str, records: int, deletions: int, set_aside: int) -> str:
    aside = f", {set_aside:,} set aside (see `genewire status`)" if set_aside else ""
    return f"{name}: {counted(records, 'record')}, {counted(deletions, 'deletion')}{aside}"


def load_here(
    settings: "Settings",
    paths: Sequence[Path],
    options: TagOptions,
    processes: int | None = None,
    *,
    baseline: bool = False,
) -> list["Outcome"]:
    from genewire.ingest.local_run import load

    sizes = [path.stat().st_size if path.is_file() else 0 for path in paths]
    outcomes: list[Outcome] = []
    with Bar("loading the model", sum(sizes)) as bar:

        def progress(path: Path, position: int, records: int) -> None:
            bar.show(f"{path.name}: {counted(records, 'record')}", sum(sizes[: len(outcomes)]) + position)

        for outcome in load(settings, paths, options, baseline=baseline, processes=processes, progress=progress):
            outcomes.append(outcome)
            name = outcome.path.name
            for record in outcome.set_aside[:SHOWN_SET_ASIDE]:
                bar.echo(f"{name}: skipped {record.place}: {record.reason}", err=True)
            for remark in (*_remarks(outcome, outcome.misfiled), *_of_a_reissue(outcome)):
                bar.echo(f"{name}: {remark}", err=True)
            if outcome.error:
                bar.echo(f"Error: {outcome.error}", err=True)
            elif outcome.repeated:
                bar.echo(f"{name}: already in the index")
            elif outcome.outdated:
                bar.echo(f"{name}: {OUTDATED}")
            else:
                bar.echo(file_line(name, outcome.records, outcome.deletions, len(outcome.set_aside)))
    return outcomes


def _of_a_reissue(outcome: "Outcome") -> Iterator[str]:
    articles, incomplete_files = outcome.taken_back
    if articles:
        yield f"took back what only an earlier issue of this file said of {counted(articles, 'article')}"
    if incomplete_files:
        yield f"{counted(incomplete_files, 'earlier file')} must be loaded again; `genewire status` has the names"


def _remarks(outcome: "Outcome | Found", misfiled: Sequence[int]) -> Iterator[str]:
    if outcome.annotated:
        yield f"ignored the annotations of {counted(outcome.annotated, 'record')}; the model tags every text itself"
    if outcome.hidden:
        cause = "NLM has deleted the same PMID or left it out of a new baseline"
        yield f"{counted(outcome.hidden, 'record')} not shown, since {cause}"
    if outcome.waiting:
        yield (
            f"{counted(outcome.waiting, 'full text')} without a PMID kept, "
            "and not searchable until a citation with the same PMCID or DOI is loaded; `genewire status` lists them"
        )
    if outcome.replacing:
        yield f"{counted(outcome.replacing, 'full text')} replaced an earlier text of the same article"
    for pmid in misfiled[:SHOWN_SET_ASIDE]:
        yield (
            f"warning: the full text with PMID {pmid} seems to be of another article, by its PMCID, DOI or title; "
            "`genewire unload` takes the file out again"
        )


def wait_for_files(settings: "Settings", engine: "Engine", file_ids: Collection[int]) -> bool:
    """Report each file as the workers finish it. False if one failed."""
    from genewire.index.files import is_outdated
    from genewire.index.full_text_notices import misfiled_pmids
    from genewire.ingest.batches import BATCH_RECORDS
    from genewire_services.workers.submitting import file_progress, poll

    def look(connection: "Connection") -> list[tuple["Found", bool, list[int]]]:
        found = file_progress(connection, left)
        return [
            (file, is_outdated(connection, file.year), misfiled_pmids(connection, file.id))
            if file.state == "done"
            else (file, False, [])
            for file in found
        ]

    left, total, sound = set(file_ids), len(set(file_ids)), True
    with Bar("waiting for the workers", total) as bar:
        for files in poll(settings, engine, look):
            begun = 0.0
            for file, outdated, misfiled in files:
                if file.state == "failed":
                    bar.echo(f"Error: {file.error}", err=True)
                    sound = False
                elif outdated:
                    bar.echo(f"{file.name}: {OUTDATED}")
                elif file.state in ("done", "unloaded", "incomplete"):
                    for remark in _remarks(file, misfiled):
                        bar.echo(f"{file.name}: {remark}", err=True)
                    bar.echo(file_line(file.name, file.records, file.deletions, file.set_aside))
                else:
                    begun += max(1 - file.batches_left * BATCH_RECORDS / max(file.records, 1), 0)
                    continue
                left.remove(file.id)
            if not left:
                break
            bar.show(f"{total - len(left):,} of {counted(total, 'file')}", total - len(left) + begun)
    return sound
