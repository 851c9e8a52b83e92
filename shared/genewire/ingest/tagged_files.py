"""From input files straight to one tagged file, on every core when there is enough to share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from genewire.documents.tag_options import TagOptions
from genewire.errors import InputError
from genewire.formats import file_runs, inputs
from genewire.formats.file_runs import BadFiles, Part
from genewire.formats.outputs import Output, outputs_for, refuse_empty
from genewire.models.type_taggers import types_named
from genewire.system.processes import Workers
from genewire.text.wording import counted

_WORTH_FORKING = 3  # chunks
_BY_PMID = ("gene2pubmed", "gene2pubtator3")


class Done(NamedTuple):
    file: Path
    piece: bytes | InputError
    skipped: Sequence[str] = ()
    without_pmid: int = 0


def tag_files(run: BadFiles, output: str, options: TagOptions, min_confidence: float | None) -> Iterator[bytes]:
    """The output in pieces, in the order of the input. `run` hears of each skipped record and each bad file."""
    types = types_named(options.types)
    refuse_empty(output, types)
    writer = outputs_for(types)[output]
    work = file_runs.parts(run.files)
    first = list(islice(work, _WORTH_FORKING))
    if len(run.files) == 1 and isinstance(error := first[0][1], InputError):
        raise error  # before the model is loaded
    setup = partial(_worker, writer, options, min_confidence)

    def encoded(results: Iterable[Done]) -> Iterator[bytes]:
        without_pmid = 0
        for done in results:
            if isinstance(done.piece, InputError):
                run.note(done.file, done.piece)
            elif done.file not in run.failed:
                for message in done.skipped:
                    run.report(message)
                without_pmid += done.without_pmid
                yield done.piece
        if without_pmid and output in _BY_PMID:
            run.report(f"Warning: the column of PMIDs holds other identifiers for {counted(without_pmid, 'article')}.")

    results: Iterable[Done]
    with ExitStack() as stack:
        if len(first) < _WORTH_FORKING:
            results = map(setup(shared=False), first)
        else:
            results = stack.enter_context(Workers(partial(setup, shared=True))).map(chain(first, work))
        yield from writer.join(encoded(results))


def _worker(
    writer: Output, options: TagOptions, min_confidence: float | None, *, shared: bool
) -> Callable[[Part], Done]:
    from genewire.models import stages
    from genewire.models.article_tagging import tag_records
    from genewire.models.current_model import current_model

    model = current_model()
    if shared:
        stages.warm_up(model, options)
        inputs.warm_up()

    def tag(part: Part) -> Done:
        file, content = part
        if isinstance(records := file_runs.records(content), InputError):
            return Done(file, records)
        articles, skipped = tag_records(model, file, records, options, min_confidence)
        without_pmid = sum(isinstance(article.pmid, str) and bool(article.concepts) for article in articles)
        return Done(file, writer.encode(articles), skipped, without_pmid)

    return tag
