"""Species, linked to NCBI Taxonomy."""

from dataclasses import replace

from genewire.documents.annotations import Annotations
from genewire.documents.concepts import EntityType
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.listed_types import SPECIES_PART, SPECIES_TYPE, taxon_id
from genewire.lexicon.mesh_types import MESH_TYPES
from genewire.models.model import Model
from genewire.models.type_taggers import TypeTagger

TYPES = (SPECIES_TYPE,)


def catalog(model: Model, kind: EntityType) -> ListedConcepts:
    return ListedConcepts(model.part(SPECIES_PART), kind, taxon_id)


def load(model: Model) -> TypeTagger[Annotations]:
    from genewire.mentions.species_mentions import find_species
    from genewire.models.listed_tagger import listed_tagger

    tagger = listed_tagger(model.listed_names(SPECIES_PART), catalog(model, SPECIES_TYPE), find_species)
    return replace(tagger, yields_to=MESH_TYPES)  # "HIV infection" is a disease
