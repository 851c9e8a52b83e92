"""From the diseases, chemicals, variants and so on that a query names to the stored concepts that they stand for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from sqlalchemy import Connection

from genewire.documents.concepts import Concept, EntityType
from genewire.documents.results import first_of
from genewire.errors import GenewireError
from genewire.grounding import spelling
from genewire.grounding.concept_groundings import ConceptGrounding
from genewire.index import stored_concepts
from genewire.index.cursors import latest_run
from genewire.index.held_types import types_notice
from genewire.lexicon.mesh_types import CHEMICAL
from genewire.models.concept_names import ground_concepts, refusal
from genewire.models.entity_types.sequence_variants import VARIANT, variant_concept
from genewire.models.model import Model
from genewire.models.type_taggers import type_named
from genewire.search.query import CONCEPT_FIELDS, Query
from genewire.text.wording import counted

_LOSS_OR_COPY = re.compile(r".*:[cgmn]\.\S+(?:del|dup)(?P<bases>[ACGT]*)")
_MOST_SPELLINGS = 100
_LAST_BELOW = "genewire.narrower_concepts"


@dataclass
class AskedConcepts:
    groups: list[list[int]] = field(default_factory=list)
    """Numbers. An article needs one of each group."""
    known: dict[int, Concept] = field(default_factory=dict)
    """Those of them that the index holds, and those that were named."""
    narrower: set[int] = field(default_factory=set)
    """Those of them that count only because they are below one that was named."""
    notes: list[str] = field(default_factory=list)
    imply_gene: bool = False
    """Whether they are variants of the query's gene, which an article then need not name."""


def asked_concepts(connection: Connection, model: Model, query: Query, genes: Sequence[Sequence[int]]) -> AskedConcepts:
    """`genes` has a group of IDs for each gene of the query. A name that the model does not know is an error."""
    asked = AskedConcepts([list(group) for group in query.concepts])
    asked.known = stored_concepts.by_number(connection, {number for group in asked.groups for number in group})
    for field_name, type_name in CONCEPT_FIELDS.items():
        if (names := getattr(query, field_name)) is None:
            continue
        if not names:
            asked.groups.append([])
            continue
        kind = type_named(type_name)
        answers = [_answer(model, kind, spelling.as_text(name), genes) for name in names]
        asked.notes += filter(None, (answer.note() for answer in answers))
        if kind == CHEMICAL:
            asked.notes += _gene_hints(model, answers)
        concepts = dict.fromkeys(filter(None, (answer.concept for answer in answers)))
        groups = [_with_narrower(connection, model, concept, genes, asked) for concept in concepts]
        asked.groups += groups if query.all_genes else [[number for group in groups for number in group]]
        if len(groups) > 1 and not query.all_genes:
            asked.notes.append(f"An article needs only one of {'; '.join(concept.name for concept in concepts)}.")
        if kind == VARIANT and len(genes) == 1:
            asked.imply_gene = all(answer.gene_id == genes[0][0] for answer in answers)
    for text in query.exactly:
        concept = exact_concept(model, text)
        asked.groups.append([concept.number])
        asked.known[concept.number] = concept
        asked.narrower.discard(concept.number)
        asked.notes.append(f"Only the articles that name the {concept.type.noun} {concept.name} itself count.")
    if asked.known:
        type_names = dict.fromkeys(concept.type.name for concept in asked.known.values())
        asked.notes += filter(None, [types_notice(connection, type_names)])
    return asked


def exact_concept(model: Model, text: str) -> Concept:
    """What an item of `Query.exactly` means."""
    type_name, _, name = text.partition(":")
    if type_name not in CONCEPT_FIELDS.values():
        raise GenewireError("`exactly` takes a type and a name or an ID, as in disease:MESH:D003638")
    kind = type_named(type_name)
    (answer,) = ground_concepts(model, kind, [name])
    if not answer.concept:
        raise GenewireError(refusal(model, kind, answer))
    return answer.concept


def _gene_hints(model: Model, answers: Sequence[ConceptGrounding]) -> list[str]:
    """MeSH counts hormones and other proteins as chemicals, but the tagger gives their mentions to their genes."""
    found = model.grounder.ground([answer.name for answer in answers])
    return [
        f"{one.name} is also the gene {one.symbol}, and most of its articles are found by searching for that gene."
        for one, answer in zip(found, answers, strict=True)
        if one.gene and answer.symbol and one.gene.name.casefold() == answer.symbol.casefold()
    ]


def _answer(model: Model, kind: EntityType, name: str, genes: Sequence[Sequence[int]]) -> ConceptGrounding:
    (answer,) = ground_concepts(model, kind, name)
    if kind == VARIANT and not answer.concept and (form := bare_form(name)):
        if len(genes) != 1:
            raise GenewireError(f"The variant {name} needs exactly one gene, unlike an rs number or m.3243A>G.")
        gene_id = genes[0][0]
        concept = variant_concept(form, gene_id, model.catalog.symbols([gene_id])[0])
        answer = replace(answer, status="inferred", concept=concept)
    if not answer.concept:
        raise GenewireError(refusal(model, kind, answer))
    return answer


def bare_form(name: str) -> str | None:
    """The short form of a name that is a variant without its gene."""
    from genewire.lexicon.variant_notation import short_form

    return short_form(spelling.tidied(name)) if len(name) <= spelling.LONGEST_NAME else None


def _with_narrower(
    connection: Connection, model: Model, concept: Concept, genes: Sequence[Sequence[int]], asked: AskedConcepts
) -> list[int]:
    """The numbers of a concept and of those in the index that count as it, which are added to `asked`."""
    stored = _stored_below(connection, model, concept)
    asked.narrower |= stored.keys() - asked.known.keys()
    asked.narrower.discard(concept.number)
    if stored:
        asked.notes.append(_included(concept, list(stored.values())))
    if concept.type == CHEMICAL and concept.name.endswith("s"):  # as MeSH names its classes
        asked.notes.append(f"{concept.name} finds articles that name the class, and not those on its members alone.")
    if concept.type == VARIANT:
        stored = stored_concepts.by_number(connection, _under_other_ids(concept, genes))
        stored |= _with_or_without_bases(connection, concept)
    asked.known |= {concept.number: concept} | stored
    return [concept.number, *stored]


def _included(concept: Concept, others: Sequence[Concept]) -> str:
    from genewire.lexicon.mesh_catalog import USED_FOR

    names = first_of(sorted((one.name for one in others), key=lambda name: (len(name), name)), "; ")
    if concept.id in USED_FOR:
        counting = counted(len(others), "other concept")
        return f"Authors use {concept.name} in a wider sense than MeSH does, so it includes {counting} here{names}."
    return f"{concept.name} includes {counted(len(others), 'narrower concept')} in this index{names}."


def _stored_below(connection: Connection, model: Model, concept: Concept) -> dict[int, Concept]:
    """A page asks several times, and a broad disease has a thousand, so the connection keeps the last answer."""
    if not (numbers := _numbers_below(model, concept)):
        return {}
    question = numbers, latest_run(connection)
    last_question, stored = connection.info.get(_LAST_BELOW, (None, {}))
    if question != last_question:
        stored = stored_concepts.by_number(connection, numbers)
        connection.info[_LAST_BELOW] = question, stored
    return dict(stored)


@lru_cache(maxsize=256)
def _numbers_below(model: Model, concept: Concept) -> tuple[int, ...]:
    # Below a chemical MeSH has its derivatives, and whoever asks for ethanol does not want choline.
    below = [] if concept.type == CHEMICAL else model.catalog_of(concept.type).below(concept)
    return tuple(narrower.number for narrower in below)


def _under_other_ids(variant: Concept, genes: Sequence[Sequence[int]]) -> list[int]:
    """The numbers of a variant of one of the genes under that gene's retired IDs, and its orthologs if asked for."""
    form = variant.id.split(":", 2)[-1]
    for group in genes:
        alike = [one.number for gene_id in group if (one := variant_concept(form, gene_id, ""))]
        if variant.number == alike[0]:
            return alike[1:]
    return []


def _with_or_without_bases(connection: Connection, variant: Concept) -> dict[int, Concept]:
    """HGVS now leaves out the bases that are lost or copied, so c.35delG is also written c.35del."""
    if not (found := _LOSS_OR_COPY.fullmatch(variant.id)):
        return {}
    bases = found["bases"]
    bare_id, bare_name = variant.id.removesuffix(bases), variant.name.removesuffix(bases)
    # After a single position, more than one base makes it a longer change in the old notation.
    is_range = "_" in bare_id
    if len(bases) > 1 and not is_range:
        return {}
    endings = "" if bases else "[ACGT]+" if is_range else "[ACGT]"
    similar = stored_concepts.matching(connection, bare_name, [VARIANT], _MOST_SPELLINGS)
    return {other.number: other for other in similar if re.fullmatch(re.escape(bare_id) + endings, other.id)}
