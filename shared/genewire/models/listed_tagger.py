"""The tagger of a type that is found by a table of names."""

from collections.abc import Callable

from genewire.documents.annotations import Annotations
from genewire.documents.contested_spans import yielding
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.listed_concepts import ListedConcepts
from genewire.lexicon.name_tables import NameTable
from genewire.mentions.listed_mentions import Found, annotated
from genewire.mentions.reading import Reading
from genewire.models.type_taggers import TypeTagger


def listed_tagger(
    names: NameTable, listed: ListedConcepts, find: Callable[[Reading, NameTable], Found]
) -> TypeTagger[Annotations]:
    def tag(reading: Reading, options: TagOptions) -> Annotations:
        return annotated(reading, find(reading, names), listed, options.min_mention_probability)

    return TypeTagger(tag, score=yielding, findings=Annotations)
