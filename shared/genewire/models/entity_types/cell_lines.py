"""Cell lines, linked to Cellosaurus, or else to EFO."""

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import EntityType
from genewire.documents.contested_spans import yielding
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.listed_types import CELL_LINE, CELL_LINES_PART, cell_line_id
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

TYPES = (CELL_LINE,)


def catalog(model: Model, kind: EntityType) -> ListedConcepts:
    return ListedConcepts(model.part(CELL_LINES_PART), kind, cell_line_id)


def load(model: Model) -> TypeTagger[Annotations]:
    from genewire.lexicon.name_tables import NameTable
    from genewire.mentions.cell_line_mentions import find_cell_lines
    from genewire.mentions.listed_mentions import TABLE, annotated

    names, listed = NameTable(model.part(CELL_LINES_PART), TABLE), catalog(model, CELL_LINE)
    return TypeTagger(
        tag=lambda reading, options: annotated(
            reading, find_cell_lines(reading, names), listed, options.min_mention_probability
        ),
        score=yielding,
        findings=Annotations,
    )
