"""The starter model, and what it says of a text."""

from functools import cache
from pathlib import Path

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.models import stages
from genewire.models.model_store import ModelStore


@cache
def starter():
    return ModelStore(Path("absent")).open("starter")


def found(title, abstract="", *, model=None, cutoff=0, mesh=(), **options):
    """Each mention's text, with its genes' IDs."""
    citation = Document(1, title, abstract, mesh=mesh)
    annotations = stages.annotate(model or starter(), [citation], TagOptions(**options)).above(cutoff)
    links = annotations.links
    return {
        citation.text[start:end]: links["concept"][links["mention"] == at].tolist()
        for at, (start, end) in enumerate(annotations.mentions[["start", "end"]].tolist())
    }
