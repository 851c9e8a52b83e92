"""Species, linked to NCBI Taxonomy."""

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import EntityType
from genewire.documents.contested_spans import yielding
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.listed_types import SPECIES_PART, SPECIES_TYPE, taxon_id
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

TYPES = (SPECIES_TYPE,)


def catalog(model: Model, kind: EntityType) -> ListedConcepts:
    return ListedConcepts(model.part(SPECIES_PART), kind, taxon_id)


def load(model: Model) -> TypeTagger[Annotations]:
    from genewire.lexicon.name_tables import NameTable
    from genewire.mentions.listed_mentions import TABLE, annotated
    from genewire.mentions.species_mentions import find_species

    names, listed = NameTable(model.part(SPECIES_PART), TABLE), catalog(model, SPECIES_TYPE)
    return TypeTagger(
        tag=lambda reading, options: annotated(
            reading, find_species(reading, names), listed, options.min_mention_probability
        ),
        score=yielding,
        findings=Annotations,
    )
