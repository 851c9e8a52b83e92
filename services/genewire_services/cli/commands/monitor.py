import signal
import sys

import click

from genewire_services.cli.strict import StrictCommand


@click.command(cls=StrictCommand)
@click.option(
    "--metrics", envvar="GENEWIRE_METRICS", default="127.0.0.1:9100", show_default=True, metavar="[HOST:]PORT"
)
def command(metrics: str) -> None:
    """Serve the queues, files, workers and models to Prometheus."""
    import structlog
    from prometheus_client import CollectorRegistry

    from genewire.index.database import open_index
    from genewire.settings import Settings
    from genewire_services.logs import configure_logging
    from genewire_services.monitoring.endpoint import expose
    from genewire_services.monitoring.overview import Overview

    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    settings = Settings.from_env()
    configure_logging(settings, "monitor")
    settings.home.mkdir(parents=True, exist_ok=True)
    registry = CollectorRegistry()
    registry.register(Overview(settings, open_index(settings, create=True)))
    expose(registry, metrics)
    structlog.get_logger(__name__).info("serving metrics", address=metrics)
    signal.pause()
