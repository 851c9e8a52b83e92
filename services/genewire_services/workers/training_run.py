"""The process of one training run. It takes a Request as its argument, and writes an Outcome to standard output."""

import os
import signal
import sys
import threading

import msgspec
import structlog

from genewire.errors import GenewireError
from genewire.learning.round_outcome import Outcome
from genewire.settings import Settings
from genewire_services.logs import configure_logging

log = structlog.get_logger("genewire_services.train")


class Request(msgspec.Struct):
    recipe: str | None = None
    """As JSON; None for a round of learning."""
    activate: bool = True
    force: bool = False


def _run(settings: Settings, request: Request) -> Outcome:
    if request.recipe is None:
        from genewire.learning.schedule import learn

        return learn(settings)

    from genewire.learning.home_training import train
    from genewire.training.recipe import Recipe

    recipe = Recipe.from_json(request.recipe)
    return train(settings, recipe, activate=request.activate, force=request.force, progress=log.info)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the worker decides
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    settings = Settings.from_env()
    configure_logging(settings, "train")
    try:
        result = _run(settings, msgspec.json.decode(sys.argv[1], type=Request))
    except (GenewireError, OSError) as error:
        result = Outcome("failed", reason=str(error)[:2000])
    log.info("training ended", state=result.state, model=result.version, error=result.reason)
    with answer:
        answer.write(msgspec.json.encode(result))


if __name__ == "__main__":
    main()
