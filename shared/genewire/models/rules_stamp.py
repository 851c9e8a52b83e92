"""The stamp of the code that decides what a text is given."""

from genewire.models.type_taggers import type_modules
from genewire.system.source_stamps import source_stamp


def rules_stamp() -> str:
    return source_stamp("genewire.models.stages", *(module.__name__ for module in type_modules()))
