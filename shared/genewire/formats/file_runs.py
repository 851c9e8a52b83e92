"""Reading several files in one run, so that a bad one stops no other."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from genewire.documents.records import Record
from genewire.errors import InputError
from genewire.formats import inputs

Part = tuple[Path, inputs.Chunk | InputError]


def parts(files: Sequence[Path]) -> Iterator[Part]:
    """Each file's chunks, and then its error if it has one."""
    for file in files:
        try:
            for chunk in inputs.split(file):
                yield file, chunk
        except InputError as error:
            yield file, error


def records(part: inputs.Chunk | InputError) -> list[Record] | InputError:
    try:
        return part if isinstance(part, InputError) else part.records()
    except InputError as error:
        return error


@dataclass
class BadFiles:
    files: Sequence[Path]
    report: Callable[[str], None]
    keep_going: bool = True
    failed: dict[Path, InputError] = field(default_factory=dict)

    def note(self, file: Path, error: InputError) -> None:
        """Raises the error if no sound file is left."""
        if file in self.failed:
            return
        self.failed[file] = error
        if all(one in self.failed for one in self.files):
            raise error
        if not self.keep_going:
            raise InputError(
                error.source, f"{error.cause}. With --keep-going, the other files are written all the same."
            )
        self.report(f"Error: {error}")

    def raise_if_any(self) -> None:
        if self.failed:
            first = next(iter(self.failed.values()))
            counts = f"{len(self.failed):,} of {len(self.files):,}"
            raise InputError(
                first.source, f"{first.cause}. In all, {counts} files were bad, and the others were tagged."
            )
