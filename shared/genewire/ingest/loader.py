"""The parent's side of a local load: cutting files into pieces, and writing what comes back."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from sqlalchemy import Engine, select

from genewire import limits
from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.formats import inputs
from genewire.index import files, full_text_notices, full_texts, schema
from genewire.index.database import expect_many_writes, writing
from genewire.index.reissues import TakenBack, take_back_earlier_issues
from genewire.index.turns import lock_index
from genewire.ingest.batch_commit import annotator_of, commit_batch
from genewire.ingest.batches import Batch, Piece, SetAside, Tally, check_usable
from genewire.models.model import Model

CHUNK_BYTES = 2 * limits.MB
PIECE_CHUNKS = 6
"""Parsing is fastest in small chunks, and tagging in batches of a thousand or so."""


@dataclass
class Outcome:
    path: Path
    records: int = 0
    deletions: int = 0
    set_aside: list[SetAside] = field(default_factory=list)
    repeated: bool = False
    """The index held this very file already."""
    outdated: bool = False
    """It is one of NLM's, from a year before the index's baseline, so nothing was stored."""
    annotated: int = 0
    """The records whose own annotations were ignored."""
    hidden: int = 0
    """The records of articles that NLM has deleted."""
    waiting: int = 0
    """The full texts that have not found their citations."""
    replacing: int = 0
    """Those that take the place of an earlier text."""
    misfiled: list[int] = field(default_factory=list)
    """The PMIDs that got a text which seems to be of another article."""
    taken_back: TakenBack = field(default_factory=TakenBack)
    error: str | None = None


@dataclass
class Loader:
    engine: Engine
    model: Model
    options: TagOptions
    baseline: bool
    progress: Callable[[Path, int, int], None]
    _arrivals: dict[int, files.Arrival] = field(default_factory=dict)
    _annotated: Counter[int] = field(default_factory=Counter)
    _failed: set[int] = field(default_factory=set)

    def load(self, paths: Sequence[Path], process: Callable[[Iterable[Piece]], Iterator[Piece]]) -> Iterator[Outcome]:
        """All the files go through `process` as one stream, so that no core waits at the end of each."""
        cut = (
            piece for number, path in enumerate(paths) for piece in self._cut(number, path, number == len(paths) - 1)
        )
        for number, pieces in groupby(process(cut), lambda piece: piece.file):
            try:
                outcome = self._write(paths[number], number, pieces)
            except InputError as error:
                self._failed.add(number)
                outcome = Outcome(paths[number], error=str(error))
            yield outcome

    def _cut(self, number: int, path: Path, last: bool) -> Iterator[Piece]:
        try:
            arrival = files.describe(path, self.model.version, self.options, self.baseline)
            with self.engine.connect() as connection:
                earlier = files.loaded_as(connection, arrival)
                is_empty = not (
                    connection.scalar(select(schema.totals.c.articles)) or full_texts.has_full_texts(connection)
                )
                outdated = files.is_outdated(connection, arrival.year)
            if outdated:
                self._arrivals[number] = arrival
            elif not earlier or earlier.state != "done":
                self._arrivals[number] = arrival
                for chunks in _groups(path, taper=last):
                    if number in self._failed:
                        break
                    self._annotated[number] += sum(chunk.annotated for chunk in chunks)
                    yield Piece(number, chunks[-1].position, chunks, may_repeat=number > 0 or not is_empty)
        except InputError as error:
            yield Piece(number, 0, error)
        else:
            yield Piece(number, 0, None)

    def _write(self, path: Path, number: int, pieces: Iterator[Piece]) -> Outcome:
        piece = _sound(next(pieces))
        if number not in self._arrivals:
            return Outcome(path, repeated=True)
        arrival, outcome = self._arrivals.pop(number), Outcome(path)
        with writing(self.engine) as connection:
            lock_index(connection)
            expect_many_writes(connection)
            tally = Tally(*files.register(connection, arrival))
            stored_concepts: set[int] = set()
            while isinstance(batch := piece.content, Batch):
                tally.stamp(batch.rows)
                batch.concepts = {number: batch.concepts[number] for number in batch.concepts.keys() - stored_concepts}
                stored_concepts.update(batch.concepts)
                outcome.hidden += commit_batch(connection, batch, tally.file_id, model=self.model)
                outcome.set_aside += batch.set_aside
                self.progress(path, piece.position, tally.records)
                piece = _sound(next(pieces))
            check_usable(path, tally, outcome.set_aside)
            files.set_state(connection, tally.file_id, "done", **tally.columns())
            outcome.taken_back = take_back_earlier_issues(connection, tally.file_id, annotator_of(self.model))
            texts = connection.execute(select(*full_text_notices.counts_of_load(tally.file_id))).one()
            outcome.waiting, outcome.replacing = texts.waiting, texts.replacing
            outcome.misfiled = full_text_notices.misfiled_pmids(connection, tally.file_id)
            outcome.outdated = files.is_outdated(connection, arrival.year)
        return replace(outcome, records=tally.records, deletions=tally.deletions, annotated=self._annotated[number])


def _groups(path: Path, *, taper: bool) -> Iterator[list[inputs.Chunk]]:
    """With `taper` they get smaller towards the end of the file, so that the processes finish together."""
    size = path.stat().st_size if taper and path.is_file() else math.inf
    start, group = 0, []
    for chunk in inputs.split(path, CHUNK_BYTES):
        group.append(chunk)
        if len(group) == PIECE_CHUNKS or 3 * (chunk.position - start) >= size - chunk.position:
            yield group
            start, group = chunk.position, []
    if group:
        yield group


def _sound(piece: Piece) -> Piece:
    if isinstance(piece.content, InputError):
        raise piece.content
    return piece
