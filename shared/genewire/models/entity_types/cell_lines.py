"""Cell lines, linked to Cellosaurus, or else to EFO."""

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import EntityType
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.listed_types import CELL_LINE, CELL_LINES_PART, cell_line_id
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

TYPES = (CELL_LINE,)


def catalog(model: Model, kind: EntityType) -> ListedConcepts:
    return ListedConcepts(model.part(CELL_LINES_PART), kind, cell_line_id)


def load(model: Model) -> TypeTagger[Annotations]:
    from genewire.mentions.cell_line_mentions import find_cell_lines
    from genewire.models.listed_tagger import listed_tagger

    return listed_tagger(model.listed_names(CELL_LINES_PART), catalog(model, CELL_LINE), find_cell_lines)
