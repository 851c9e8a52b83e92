"""Tags the genes in Medline and searches the result.

import genewire
article = genewire.tag("Loss of BRCA1 sensitises tumour cells to PARP1 inhibition.")
print([(gene.symbol, gene.confidence) for gene in article.genes])
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from genewire.api import ground, tag, tag_file, tag_many
    from genewire.curation.curating import Curation
    from genewire.documents.article import Article, Assignment, ConceptAssignment, Mention
    from genewire.documents.document import Passage
    from genewire.errors import GenewireError
    from genewire.grounding.concept_groundings import ConceptGrounding
    from genewire.grounding.groundings import Grounding
    from genewire.search import Index, Query

__all__ = [
    "Article",
    "Assignment",
    "ConceptAssignment",
    "ConceptGrounding",
    "Curation",
    "GenewireError",
    "Grounding",
    "Index",
    "Mention",
    "Passage",
    "Query",
    "ground",
    "tag",
    "tag_file",
    "tag_many",
]

# Imported when first used, so that no command pays for what it does not need.
_MODULES = {
    **dict.fromkeys(("Article", "Assignment", "ConceptAssignment", "Mention"), "documents.article"),
    **dict.fromkeys(("Index", "Query"), "search"),
    **dict.fromkeys(("ground", "tag", "tag_file", "tag_many"), "api"),
    "Curation": "curation.curating",
    "GenewireError": "errors",
    "Passage": "documents.document",
    "ConceptGrounding": "grounding.concept_groundings",
    "Grounding": "grounding.groundings",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
