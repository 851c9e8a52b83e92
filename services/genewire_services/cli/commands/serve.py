import click

from genewire_services.cli.strict import StrictCommand

_DIGEST_SECONDS = 10
"""After that, the digest of a large index is finished while the server answers."""
_OBJECTS_PER_COLLECTION = 10_000
"""Few enough that collecting their garbage holds a request up for only a few milliseconds."""


@click.command("serve", cls=StrictCommand)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Reading needs no login: 0.0.0.0 lets anyone read."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one.")
@click.option("--curate", is_flag=True, help="Take corrections from curators who have a token.")
def command(host: str, port: int, curate: bool) -> None:
    """Serve the index as pages, feeds and a JSON API."""
    import gc
    import socket

    import uvicorn

    from genewire import limits
    from genewire.index.curators import all_curators
    from genewire.models.stages import warm_up
    from genewire.search import Index
    from genewire_services.web.app import create_app

    with Index() as index:
        config = uvicorn.Config(
            create_app(index, curating=curate),
            log_level="warning",
            server_header=False,
            h11_max_incomplete_event_size=limits.REQUEST_BYTES,  # a link may hold a whole gene list
        )
        warm_up(index.model)
        index.model.grounder.ground(["TNF-alpha"])  # a name that is no symbol loads the lexicon
        index.prepare_associations(wait=_DIGEST_SECONDS)
        with index.engine.connect() as connection:
            if curate and all(curator.revoked for curator in all_curators(connection)):
                click.echo("Nobody has a token yet. Issue one with `genewire curators add NAME`.", err=True)
        gc.freeze()  # or each full collection walks all that numba has loaded, in the middle of a request
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            raise click.ClickException(f"cannot listen on {host}, port {port}: {error.strerror}") from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        click.echo(f"Serving on http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        uvicorn.Server(config).run([listener])
