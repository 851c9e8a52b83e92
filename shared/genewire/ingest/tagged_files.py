"""From input files straight to one tagged file, on every core when there is enough to share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path

from genewire.documents.tag_options import TagOptions
from genewire.formats import inputs
from genewire.formats.outputs import Output, outputs_for, refuse_empty
from genewire.models.type_taggers import types_named
from genewire.system.processes import Workers

_WORTH_FORKING = 3  # chunks

Work = tuple[Path, inputs.Chunk]
Done = tuple[bytes, list[str]]


def tag_files(
    files: Sequence[Path], output: str, options: TagOptions, min_confidence: float | None, report: Callable[[str], None]
) -> Iterator[bytes]:
    """The output in pieces, in the order of the input. `report` hears of each record that is skipped."""
    types = types_named(options.types)
    refuse_empty(output, types)
    writer = outputs_for(types)[output]
    work = ((file, chunk) for file in files for chunk in inputs.split(file))
    first = list(islice(work, _WORTH_FORKING))
    setup = partial(_worker, writer, options, min_confidence)

    def encoded(results: Iterable[Done]) -> Iterator[bytes]:
        for piece, skipped in results:
            for message in skipped:
                report(message)
            yield piece

    results: Iterable[Done]
    with ExitStack() as stack:
        if len(first) < _WORTH_FORKING:
            results = map(setup(shared=False), first)
        else:
            results = stack.enter_context(Workers(partial(setup, shared=True))).map(chain(first, work))
        yield from writer.join(encoded(results))


def _worker(
    writer: Output, options: TagOptions, min_confidence: float | None, *, shared: bool
) -> Callable[[Work], Done]:
    from genewire.models import stages
    from genewire.models.article_tagging import tag_records
    from genewire.models.current_model import current_model

    model = current_model()
    if shared:
        stages.warm_up(model, options)
        inputs.warm_up()

    def tag(work: Work) -> Done:
        file, chunk = work
        articles, skipped = tag_records(model, file, chunk.records(), options, min_confidence)
        return writer.encode(articles), skipped

    return tag
