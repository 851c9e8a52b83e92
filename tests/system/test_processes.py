import os
import signal
from itertools import count, islice

import psutil
import pytest

from genewire.errors import GenewireError, InputError
from genewire.system.processes import Workers
from tests.support.waiting import wait_for


def test_results_come_in_order_from_every_process_after_one_setup():
    def setup():
        first = os.getpid()
        return lambda item: (item[0], first, os.getpid())

    with Workers(setup, 3) as workers:
        numbers, firsts, pids = zip(*workers.map((n, bytes(500_000)) for n in range(40)), strict=True)
    assert numbers == tuple(range(40))
    assert (len(set(firsts)), len(set(pids))) == (1, 3)
    assert not any(map(psutil.pid_exists, pids))


def test_an_endless_input_is_read_only_a_little_ahead():
    items = count()
    with Workers(lambda: lambda _: os.getpid(), 2) as workers:
        pids = set(islice(workers.map(items), 5))
    assert next(items) < 15
    wait_for(lambda: all(p.status() == "zombie" for p in psutil.process_iter() if p.pid in pids), "the children to end")


def test_each_spare_item_is_one_more_read_ahead():
    def read_for_first_result(spare):
        items = count()
        with Workers(lambda: abs, 2) as workers:
            next(workers.map(items, spare))
        return next(items)

    assert read_for_first_result(10) == read_for_first_result(0) + 10


def refuse(*_):
    raise InputError("a.xml", "is bad")


@pytest.mark.parametrize("setup", [refuse, lambda: refuse])
def test_an_error_reaches_the_caller(setup):
    with pytest.raises(InputError) as caught, Workers(setup, 2) as workers:
        list(workers.map(range(9)))
    assert str(caught.value) == "a.xml: is bad"


def test_a_killed_process_is_an_error_and_not_a_hang():
    def work(item):
        return item if item != 3 else os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(GenewireError, match="was killed"), Workers(lambda: work, 2) as workers:
        list(workers.map(range(9)))
