"""`genewire models`."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from genewire.models.store import ModelStore


def _store() -> "ModelStore":
    from genewire.models.store import ModelStore
    from genewire.settings import Settings

    return ModelStore(Settings.from_env().models)


@click.group(invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, show, switch, roll back and prune model versions."""
    if context.invoked_subcommand is None:
        context.invoke(list_versions)


@command.command("list")
def list_versions() -> None:
    """List the versions, oldest first; * marks the one that serves."""
    from genewire.models.manifest import ModelError
    from genewire.models.store import STARTER

    store = _store()
    current = store.current().version
    click.echo(f"  {'version':<12}  {'created (UTC)':<16}  {'MB':>6}  note")
    for name in (STARTER, *store.versions()):
        try:
            manifest = store.open(name).manifest
        except ModelError as error:
            click.echo(f"  {name:<12}  refused: {error}")
            continue
        size = sum(file.size for file in manifest.files.values()) / 1e6
        note = name if name == STARTER else ""
        if learning := manifest.quality.get("learning"):
            note = "; ".join([f"learnt from {learning['from']}", *learning["faults"]])
        mark = "*" if manifest.version == current else " "
        click.echo(f"{mark} {manifest.version}  {manifest.created:%Y-%m-%d %H:%M}  {size:6.1f}  {note}".rstrip())


@command.command()
@click.argument("version", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the whole manifest.")
def show(version: str | None, as_json: bool) -> None:
    """Check every file of a version (default: the current one) and describe it."""
    from collections import Counter

    import msgspec

    from genewire.lexicon.species import species_name

    store = _store()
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
def switch(version: str) -> None:
    """Make VERSION, or "starter", current. Running workers follow between batches."""
    _announce(_store().switch(version))


@command.command()
def rollback() -> None:
    """Go back to the version that served before the current one."""
    _announce(_store().roll_back())


@command.command()
@click.option("--keep", type=click.IntRange(min=0), default=3, show_default=True, metavar="N")
def prune(keep: int) -> None:
    """Remove old versions.

    Keeps the current one, the N that served last, the N newest, and any that a process or a waiting batch uses.
    """
    from genewire.index.database import NoIndexError, open_index
    from genewire.index.jobs import versions_in_flight
    from genewire.settings import Settings

    in_use: set[str] = set()
    with suppress(NoIndexError):
        engine = open_index(Settings.from_env())
        with engine.connect() as connection:
            in_use = versions_in_flight(connection)
        engine.dispose()
    removed = _store().prune(keep, in_use)
    click.echo(f"Removed {', '.join(removed)}." if removed else "Nothing to remove.")


def _announce(version: str) -> None:
    click.echo(f"Model {version} is current. `genewire rescore` brings the index up to it.")
