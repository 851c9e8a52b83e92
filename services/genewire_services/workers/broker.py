"""Celery's settings, and the sending of jobs. Redis only wakes workers: SQL knows what to send again if it forgets."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery
from kombu.exceptions import KombuError
from redis import RedisError
from sqlalchemy import Engine

from genewire.errors import GenewireError
from genewire.index import jobs
from genewire.index.database import writing
from genewire.settings import Settings, hide_passwords

_TIMEOUTS = {"socket_timeout": 30, "socket_connect_timeout": 2, "socket_keepalive": True}


class BrokerUnavailableError(GenewireError):
    """Redis is down or full."""


def task_name(stage: str) -> str:
    return f"genewire.{stage}"


def require_broker(settings: Settings) -> None:
    if not settings.broker:
        raise GenewireError("GENEWIRE_BROKER is not set; give it a Redis URL, or use `genewire run` instead")


def make_app(settings: Settings) -> Celery:
    require_broker(settings)
    app = Celery("genewire", broker=settings.broker, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        # Messages are acknowledged on receipt: leases in SQL do the redelivery, and count the attempts.
        task_acks_late=False,
        worker_cancel_long_running_tasks_on_connection_loss=True,  # of which there are none; silences a warning
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options=_TIMEOUTS,
    )
    return app


class Broker:
    """Sends each stage's due jobs to the queue of the same name. Threads may share it."""

    def __init__(self, settings: Settings, engine: Engine) -> None:
        self._settings = settings
        self._engine = engine
        self._app = make_app(settings)
        self._lock = threading.Lock()
        self._connection: Any = None

    def dispatch(self) -> None:
        with writing(self._engine) as connection:
            due = jobs.take_due(connection, self._settings.max_backlog)
        for stage, job_id in due:
            self.send(stage, job_id)

    def send(self, stage: str, job_id: int) -> None:
        with self._connected() as connection:
            self._app.send_task(task_name(stage), (job_id,), queue=stage, connection=connection, retry=False)

    def resend_lost(self) -> None:
        """A job that was sent a while ago, and is neither taken nor in its queue, was lost."""
        with self._connected() as connection:
            empty = [stage for stage in jobs.STAGES if not connection.default_channel.client.llen(stage)]
        with writing(self._engine) as connection:
            jobs.forget_messages(connection, empty, self._settings.lease_seconds / 4)
        self.dispatch()

    def announce(self, key: str, text: bytes, seconds: float) -> None:
        with self._connected() as connection:
            connection.default_channel.client.set(key, text, px=int(seconds * 1000))

    def announced(self, key: str) -> tuple[bytes, float] | None:
        """The text, and the seconds until it lapses."""
        with self._connected() as connection:
            text, milliseconds = connection.default_channel.client.pipeline().get(key).pttl(key).execute()
        return (text, milliseconds / 1000) if text else None

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        with self._lock:
            try:
                if self._connection is None:
                    options = {**_TIMEOUTS, "socket_timeout": 2, "max_retries": 0}
                    self._connection = self._app.connection_for_write(transport_options=options)
                yield self._connection
            except (KombuError, RedisError, OSError) as error:
                with suppress(Exception):
                    self._connection.collect()
                self._connection = None
                raise BrokerUnavailableError(hide_passwords(f"{self._settings.broker}: {error}".rstrip("."))) from error
