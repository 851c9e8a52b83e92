"""A module of entity types, as one in models/entity_types/ would be. `added` puts it among them."""

import re
import sys
from contextlib import contextmanager
from unittest import mock

from genewire.documents.concepts import Concept, EntityType
from genewire.documents.sightings import Sighting, annotations_of
from genewire.models import rules_stamp, type_taggers

AILMENT = EntityType(
    "ailment",
    code=101,
    label="Ailment",
    other_labels=("DiseaseOrPhenotypicFeature",),
    id_forms=(("MESH:", r"\b[CD][0-9]{6,9}\b"), ("OMIM:", r"\b[0-9]{6}\b")),
    database="ncbi_mesh",
    accession_prefix="@AILMENT_",
)
BEAST = EntityType(
    "beast",
    code=102,
    label="Beast",
    bare_prefix="NCBITaxon:",
    other_labels=("OrganismTaxon",),
    id_forms=(("NCBITaxon:", "[0-9]+"),),
)
TYPES = (AILMENT, BEAST)

_BREAST = Concept(AILMENT, "MESH:D001943", "Breast Neoplasms")
_OVARIAN = Concept(AILMENT, "MESH:D010051", "Ovarian Neoplasms")
_NAMES = {
    "breast and ovarian cancer": (AILMENT, (_BREAST, _OVARIAN)),
    "breast cancer": (AILMENT, (_BREAST,)),
    "hypertension": (AILMENT, (Concept(AILMENT, "MESH:D006973", "Hypertension"),)),
    "syndrome": (AILMENT, (Concept(AILMENT, "MONDO:0002254", "syndromic disease"),)),
    "toxicity": (AILMENT, ()),
    "mice": (BEAST, (Concept(BEAST, "NCBITaxon:10090", "Mus musculus"),)),
}


def _tag(reading, options):
    return annotations_of(
        Sighting(article, *found.span(), *_NAMES[found[0]])
        for article, text in enumerate(reading.texts)
        for found in re.finditer("|".join(_NAMES), text)
    )


def load(model):
    return type_taggers.by_rule(_tag)


@contextmanager
def added():
    modules = type_taggers.type_modules()
    in_library = list(modules)  # the stamp reads only the library's source
    modules.append(sys.modules[__name__])
    type_taggers.types_by_code.cache_clear()
    try:
        with mock.patch.object(rules_stamp, "type_modules", lambda: in_library):
            yield
    finally:
        modules.pop()
        type_taggers.types_by_code.cache_clear()
