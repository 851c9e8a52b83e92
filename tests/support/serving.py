"""A real `genewire serve`."""

import os
import subprocess
from contextlib import contextmanager

import httpx

from tests.support.programs import GENEWIRE


@contextmanager
def serving(home, *inputs, db="", options=(), port=0):
    """An HTTP client of a server on the index in `home`, to which `inputs` are first added."""
    environment = os.environ | {"GENEWIRE_HOME": str(home), "GENEWIRE_DB": db}
    if inputs:
        subprocess.run([GENEWIRE, "run", *inputs], env=environment, check=True, capture_output=True)
    with subprocess.Popen(
        [GENEWIRE, "serve", "--port", str(port), *options], env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            with httpx.Client(base_url=server.stdout.readline().split()[-1], timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()
