"""What an agent can ask. The arguments are the API's, and the answers are cut to what is worth an agent's reading."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Any, get_origin

from pydantic import Field, model_validator

import genewire
from genewire import limits
from genewire.documents.article import Article, ConceptAssignment
from genewire.documents.concepts import GENE, GENE_PREFIX
from genewire.documents.document import SECTIONS
from genewire.documents.tag_options import ALL_TYPES
from genewire.lexicon.species import species_name
from genewire.search import Index, Query
from genewire.search.association_results import RankedGene
from genewire.search.excerpts import licence_note
from genewire.search.search_results import Hit
from genewire_services.web.association_parameters import MOST_PMIDS, RankingFilters
from genewire_services.web.parameters import Filters, InSpecies, OfTypes, Parameters, known_article

Answer = dict[str, Any]
_MOST_NAMES = 500
_MOST_ROWS = 50
_DIGITS = 2


class WhenNeeded:
    """The index, opened by the first tool that reads it, since `ground` and `tag` need none."""

    def __init__(self) -> None:
        self._index: Index | None = None
        self._opening = Lock()

    def __call__(self) -> Index:
        with self._opening:
            self._index = self._index or Index()
            return self._index

    def close(self) -> None:
        if self._index:
            self._index.close()


class Arguments(Parameters):
    @model_validator(mode="before")
    @classmethod
    def _as_lists(cls, given: dict[str, Any]) -> dict[str, Any]:
        """One name will do for a list, a number for a name, and null for nothing."""
        given = {name: value for name, value in given.items() if value is not None}
        for name, field in cls.model_fields.items():
            if name in given and get_origin(field.annotation) is list:
                values = given[name] if isinstance(given[name], list) else [given[name]]
                given[name] = [str(value) if type(value) is int else value for value in values]
        return given


class AnyTypes(Arguments, OfTypes):
    types: str = Field(
        ALL_TYPES,
        max_length=200,
        description="all, or some of gene, family, disease, chemical, variant, species and cell-line, with commas.",
    )


class Names(Arguments, InSpecies):
    names: list[str] = Field(max_length=_MOST_NAMES, description="Symbols, names or IDs, as people write them.")
    type: str = Field(GENE.name, description="gene, family, disease, chemical, variant, species or cell-line.")


class Text(AnyTypes, InSpecies):
    text: str = Field(max_length=limits.REQUEST_TEXT_CHARACTERS)
    offsets: bool = Field(False, description="Also list each mention with its place in the text.")


class Search(Arguments, Filters):
    limit: int = Field(10, ge=1, le=_MOST_ROWS)


class Ranking(Arguments, RankingFilters):
    limit: int = Field(10, ge=1, le=_MOST_ROWS)
    pmids: int = Field(3, ge=0, le=MOST_PMIDS, description="How many to list for each gene, best first.")


class Pmid(AnyTypes):
    pmid: int
    section: list[str] = Field(
        [], max_length=len(SECTIONS), description="Sections of its full text to give, of those in `full_text_sections`."
    )


def ground(_: WhenNeeded, given: Names) -> Answer:
    """Say which gene, or concept of another type, each name means: its ID, how sure that is, and its rivals."""
    answers = genewire.ground(given.names, type=given.type, species=given.species_names)
    (table,) = answers.tables().values()
    rows = (dict(zip(table.columns, row, strict=True)) for row in table.rows)
    return {"names": [_filled(row | {"gene_id": None, "tax_id": None, "type": None}) for row in rows]}


def tag(_: WhenNeeded, given: Text) -> Answer:
    """Find the genes, diseases, chemicals, variants and other concepts that a text names, with their IDs."""
    found = genewire.tag(
        given.text, types=given.types, species=given.species_names, min_confidence=given.min_confidence
    )
    mentions = [
        _filled({"start": one.start, "end": one.end, "text": one.text, "type": one.type, "ids": one.concept_ids})
        for one in found.mentions
    ]
    return _named_in(found) | ({"mentions": mentions} if given.offsets else {})


def search(opened: WhenNeeded, given: Search) -> Answer:
    """List the indexed articles on genes, a disease, a chemical, a variant or a topic, best first.

    Each comes with the sentence that best shows the match. Pass `next_offset` as `offset` for more.
    """
    index = opened()
    asked = given.ask_strictly(index)
    results = index.search(asked.query, limit=given.limit, offset=given.offset)
    paging = {"total": results.total, "next_offset": given.next_offset(results.more)}
    return {"articles": list(map(_hit, results.hits))} | _filled(paging) | _caveats(index, asked.notes)


def genes(opened: WhenNeeded, given: Ranking) -> Answer:
    """Rank the genes that go with a disease, a chemical or a topic, allowing for how often each is named anyway.

    Of a gene's `total` articles, `articles` are on the subject. `sentence` is from the first of its `pmids`.
    Give `genes` to rank only those, or `since` for the newly reported ones. Being named together is not causation.
    """
    index = opened()
    _, found = given.ranking(index)
    return {"genes": list(map(_ranked, found.rows)), "genes_in_all": found.total} | _caveats(index, found.notes)


def article(opened: WhenNeeded, given: Pmid) -> Answer:
    """Give one indexed article: its title, its abstract, the concepts that it names, and parts of its full text."""
    found = known_article(opened(), given.pmid, given.min_confidence, given.types)
    facts = {name: getattr(found, name) for name in ("journal", "first_author", "doi", "pmcid", "abstract")}
    return (
        _citation(found) | _filled(facts) | _full_text(found, Query(section=given.section).section) | _named_in(found)
    )


def _full_text(found: Article, sections: Sequence[str]) -> Answer:
    """A whole body would crowd out all else, so it is given by section, on request."""
    if not found.passages:
        return {"notes": ["The index has no full text of this article."]} if sections else {}
    passages = [{"section": one.section, "text": one.text} for one in found.body if one.section in sections]
    held = list(dict.fromkeys(passage.section for passage in found.body))
    return _filled({"full_text_sections": held, "passages": passages, "notes": [licence_note(found)]})


@dataclass(frozen=True)
class Tool:
    answer: Callable[[WhenNeeded, Any], Answer]
    """Its docstring is what the agent reads."""
    arguments: type[Arguments]


TOOLS = {
    "ground": Tool(ground, Names),
    "tag": Tool(tag, Text),
    "search": Tool(search, Search),
    "genes": Tool(genes, Ranking),
    "article": Tool(article, Pmid),
}


def _filled(values: Mapping[str, Any]) -> Answer:
    """Without what is missing, empty or false. A zero stays."""
    return {name: value for name, value in values.items() if value or type(value) in (int, float)}


def _rounded_down(confidence: float) -> float:
    """So that a `min_confidence` of what was shown finds it again."""
    rounded = round(confidence, _DIGITS)
    return rounded if rounded <= confidence else round(rounded - 10**-_DIGITS, _DIGITS)


def _caveats(index: Index, notes: list[str]) -> Answer:
    sentences = list(filter(None, [*notes, index.stale_notice()]))
    return _filled({"notes": sentences, "coverage": index.coverage().describe()})


def _citation(found: Article) -> Answer:
    return _filled({name: getattr(found, name) for name in ("pmid", "year", "title", "retracted", "retraction_notice")})


def _hit(hit: Hit) -> Answer:
    match = {
        "matches": [*(gene.symbol for gene in hit.genes), *(concept.name for concept in hit.concepts)],
        "confidence": _rounded_down(hit.best.confidence),
        "role": hit.best.role,
        "curated": hit.best.curated,
        "sections": list(hit.best.sections) if hit.article.passages else None,
        "sentence": None if hit.sentence_text == hit.article.title else hit.sentence_text,
    }
    return _citation(hit.article) | _filled(match)


def _ranked(gene: RankedGene) -> Answer:
    named = {"id": f"{GENE_PREFIX}{gene.gene_id}", "symbol": gene.symbol, "species": species_name(gene.tax_id)}
    evidence = {name: getattr(gene, name) for name in ("articles", "total", "first_year", "pmids", "sentence")}
    return _filled(named | {"score": round(gene.score, _DIGITS)} | evidence)


def _named_in(found: Article) -> Answer:
    concepts = sorted(found.concepts, key=lambda concept: -concept.subject)
    unlinked = dict.fromkeys(mention.text for mention in found.mentions if not mention.concept_ids)
    return {"concepts": [_concept(found, concept) for concept in concepts]} | _filled({"unlinked": list(unlinked)})


def _concept(found: Article, concept: ConceptAssignment) -> Answer:
    spellings = dict.fromkeys(mention.text for mention in found.mentions if concept.id in mention.concept_ids)
    tax_id = next((gene.tax_id for gene in found.genes if f"{GENE_PREFIX}{gene.gene_id}" == concept.id), None)
    return _filled(
        {
            "type": concept.type,
            "id": concept.id,
            "name": concept.name,
            "species": tax_id and species_name(tax_id),
            "written": list(spellings) if list(spellings) != [concept.name] else None,
            "confidence": _rounded_down(concept.confidence),
            "role": concept.role,
            "curated": concept.curated,
            "sections": list(concept.sections) if found.passages else None,
        }
    )
