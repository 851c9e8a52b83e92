"""`genewire models`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from genewire_services.cli.endings import exit_on_sigterm
from genewire_services.cli.strict import StrictGroup
from genewire_services.cli.verdicts import announce, force_option

if TYPE_CHECKING:
    from genewire.models.model_store import ModelStore


def _store() -> "ModelStore":
    from genewire.models.model_store import ModelStore
    from genewire.settings import Settings

    return ModelStore(Settings.from_env().models)


@click.group(invoke_without_command=True, cls=StrictGroup)
@click.pass_context
def command(context: click.Context) -> None:
    """List, show, switch, roll back, pin, upgrade and prune model versions."""
    if context.invoked_subcommand is None:
        context.invoke(list_versions)


@command.command("list")
def list_versions() -> None:
    """List the versions, oldest first; * marks the one that serves."""
    from genewire.learning.first_use import upgrade_if_due
    from genewire.models.manifest import ModelError
    from genewire.models.model_store import STARTER

    upgrade_if_due(store := _store())
    current, decisions = store.current().version, store.decisions()
    click.echo(f"  {'version':<12}  {'created (UTC)':<16}  {'MB':>6}  note")
    for name in (STARTER, *store.versions()):
        try:
            manifest = store.open(name).manifest
        except ModelError as error:
            click.echo(f"  {name:<12}  refused: {error}")
            continue
        size = sum(file.size for file in manifest.files.values()) / 1e6
        made = {"learnt": manifest.quality.get("learning"), "upgraded": manifest.quality.get("upgraded")}
        notes = [
            name if name == STARTER else "",
            *(f"{how} from {record['from']}" for how, record in made.items() if record),
            "pinned" if manifest.version == decisions.pinned else "",
            "rejected" if manifest.version in decisions.rejected else "",
            decisions.refusals.get(manifest.version),
        ]
        note = "; ".join(filter(None, notes))
        mark = "*" if manifest.version == current else " "
        click.echo(f"{mark} {manifest.version}  {manifest.created:%Y-%m-%d %H:%M}  {size:6.1f}  {note}".rstrip())


@command.command()
@click.argument("version", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the whole manifest.")
def show(version: str | None, as_json: bool) -> None:
    """Check every file of a version (default: the current one) and describe it."""
    from collections import Counter

    import msgspec

    from genewire.learning.first_use import upgrade_if_due
    from genewire.lexicon.species import species_name

    upgrade_if_due(store := _store())
    model = store.open(version or store.current().version, thorough=True)
    manifest = model.manifest
    if as_json:
        click.echo(msgspec.json.format(msgspec.json.encode(manifest)))
        return
    click.echo(f"model {model.version}, format {manifest.format}, created {manifest.created:%Y-%m-%d %H:%M} UTC")
    click.echo(f"in {model.folder}")
    parts: Counter[str] = Counter()
    for name, file in manifest.files.items():
        parts[name.partition("/")[0]] += file.size
    sections = {
        "genes": {species_name(taxon): f"{n:,}" for taxon, n in Counter(model.catalog.tax_ids.tolist()).most_common()},
        "parts": {part: f"{size / 1e6:.1f} MB" for part, size in parts.items()},
        "settings": manifest.settings,
        "quality": manifest.quality,
        "inputs": {name: f"sha256 {file.sha256[:16]}" for name, file in manifest.inputs.items()},
    }
    for title, entries in sections.items():
        if entries:
            click.echo(f"\n{title}")
            width = max(map(len, entries))
            for key, value in entries.items():
                click.echo(
                    f"  {key:<{width}}  {value if isinstance(value, str) else msgspec.json.encode(value).decode()}"
                )


@command.command()
@click.argument("version")
@force_option
def switch(version: str, force: bool) -> None:
    """Make VERSION, or "starter", current, if it is no worse. Running workers follow between batches.

    Exits with status 3 if it is refused.
    """
    _switch(version, force)


@command.command()
def rollback() -> None:
    """Go back to the version that served before the current one. Learning leaves it there until `unpin`."""
    from genewire.learning.round_outcome import Outcome
    from genewire.settings import Settings

    announce(Settings.from_env(), Outcome("done", _store().roll_back()))
    click.echo("Learning is paused until `genewire models unpin`, or until you train or switch.")


@command.command()
@click.argument("version", required=False)
@force_option
def pin(version: str | None, force: bool) -> None:
    """Keep the current version, or switch to VERSION and keep that: nothing replaces it until `unpin`."""
    if version:
        _switch(version, force)
    click.echo(f"Model {_store().pin()} is pinned.")


@command.command()
def unpin() -> None:
    """End a pin, or a rollback's hold on learning."""
    _store().unpin()
    click.echo("No model is pinned, and learning may go on.")


@command.command()
@force_option
def upgrade(force: bool) -> None:
    """Give the current model this release's starter, and keep what you added. It happens once by itself."""
    from genewire.models.origin import is_outdated
    from genewire.settings import Settings

    store = _store()
    if not is_outdated(store.current()):
        click.echo(f"Model {store.current().version} has no part of an earlier starter.")
        return

    from genewire.learning.upgrade import upgrade

    exit_on_sigterm()
    announce(Settings.from_env(), upgrade(store, force=force))


@command.command()
@click.option("--keep", type=click.IntRange(min=0), default=3, show_default=True, metavar="N")
def prune(keep: int) -> None:
    """Remove old versions.

    Keeps the current one, the N that served last, the N newest, and any that the index or a process uses.
    """
    from genewire.index.database import NoIndexError, open_index
    from genewire.index.staleness import versions_in_use
    from genewire.settings import Settings

    in_use: set[str] = set()
    with suppress(NoIndexError):
        engine = open_index(Settings.from_env())
        with engine.connect() as connection:
            in_use = versions_in_use(connection)
        engine.dispose()
    removed = _store().prune(keep, in_use)
    click.echo(f"Removed {', '.join(removed)}." if removed else "Nothing to remove.")


def _switch(version: str, force: bool) -> None:
    from genewire.learning.check_evidence import gather
    from genewire.learning.learning_plan import Plan
    from genewire.learning.promotion import promote
    from genewire.settings import Settings

    settings = Settings.from_env()
    announce(settings, promote(_store(), version, lambda: gather(settings, Plan.from_env()), force=force))
