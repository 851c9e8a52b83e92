"""The stamp of the code that decides what a text is given."""

from functools import cache

from genewire.models import starter
from genewire.models.type_taggers import type_modules
from genewire.system.source_stamps import source_stamp


@cache
def _lent_parts() -> str:
    return starter.version()


def rules_stamp() -> str:
    """It covers the starter too, which lends a model the parts that it lacks."""
    return source_stamp("genewire.models.stages", *(module.__name__ for module in type_modules())) + _lent_parts()
