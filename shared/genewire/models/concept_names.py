"""The one way from a typed name or ID to a concept of any type but genes, which have `Model.grounder`."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice, zip_longest

from genewire import limits
from genewire.documents.concepts import GENE, Concept, EntityType
from genewire.documents.type_catalog import Named, TypeCatalog
from genewire.errors import GenewireError
from genewire.formats.cells import is_missing
from genewire.grounding import spelling
from genewire.grounding.concept_groundings import ConceptGrounding, described
from genewire.lexicon.mesh_types import CHEMICAL
from genewire.models.model import Model
from genewire.models.type_taggers import types_named

_SIMILAR = 5
_SHOWN_CHARACTERS = 60


def ground_concepts(model: Model, kind: EntityType, names: str | Iterable[object]) -> list[ConceptGrounding]:
    """One answer for each name, in order. A single string is one name."""
    if kind == GENE:
        raise GenewireError("genes are looked up by `resolve`")
    given = list(map(spelling.as_text, islice(spelling.given_names(names), limits.GROUND_NAMES + 1)))
    if len(given) > limits.GROUND_NAMES:
        raise GenewireError(f"the list is over the limit of {limits.GROUND_NAMES:,} names")
    answers = {name: _answer(model.catalog_of(kind), kind, name) for name in set(given)}
    return [answers[name] for name in given]


def _answer(catalog: TypeCatalog, kind: EntityType, name: str) -> ConceptGrounding:
    tidy = spelling.tidied(name)
    if is_missing(tidy):
        return ConceptGrounding(name, kind.name, "blank", "no name")
    if len(tidy) > spelling.LONGEST_NAME:
        return ConceptGrounding(name, kind.name, "unresolved", "longer than any name")
    named = catalog.ground(tidy)
    if tidy.isdecimal() and named.status != "exact":  # a row's number must not be taken for AN1
        named = Named("unresolved", f"no {kind.noun} has this ID")
    elif not named.concept:
        named = _reworded(catalog, kind, tidy) or named
    elif named.status == "exact" and not _is_own(tidy, named.concept):
        named = named._replace(status="inferred")
    return ConceptGrounding(name, kind.name, *named)


def _is_own(name: str, concept: Concept) -> bool:
    """As with genes, a synonym is not exact."""
    local_id = concept.id.split(":", 1)[-1]
    return name.casefold() == concept.name.casefold() or name.casefold().endswith(local_id.casefold())


def _reworded(catalog: TypeCatalog, kind: EntityType, name: str) -> Named | None:
    plain = name.removeprefix(kind.accession_prefix).replace("_", " ")
    for wording in (plain, name.removesuffix("s"), *spelling.with_second_name(name)):
        if wording != name and (named := catalog.ground(wording)).concept:
            status = "inferred" if named.status == "exact" else named.status
            return Named(status, f"read as {wording!r}", named.concept, named.rivals)
    return None


def complete_concepts(model: Model, kinds: Sequence[EntityType], prefix: str, limit: int) -> list[Concept]:
    """The concepts with a name that starts so: each type's likeliest, then each type's second, and so on."""
    prefix = spelling.tidied(prefix)
    if not prefix or len(prefix) > spelling.LONGEST_NAME:
        return []
    by_type = (model.catalog_of(kind).complete(prefix, limit) for kind in kinds if kind != GENE)
    return list(filter(None, chain.from_iterable(zip_longest(*by_type))))[:limit]


def of_any_type(model: Model, name: str) -> list[Concept]:
    """What a name is sure to mean, in each type but genes that has it."""
    answers = (ground_concepts(model, kind, name)[0] for kind in types_named(None) if kind != GENE)
    return [answer.concept for answer in answers if answer.concept and answer.status != "ambiguous"]


def refusal(model: Model, kind: EntityType, answer: ConceptGrounding) -> str:
    """Why a name cannot be searched for, and what may have been meant."""
    sentences = [f"The {kind.noun} {answer.name[:_SHOWN_CHARACTERS]!r} is not known: {answer.why}."]
    sentences += [f"It names the {other.type.noun} {described(other)}." for other in of_any_type(model, answer.name)]
    if kind == CHEMICAL:
        sentences.append("Few trade names are known, so for a drug try its generic name.")
    starts = (answer.name, answer.name[: max(len(answer.name) * 2 // 3, 1)])
    if similar := next(filter(None, (complete_concepts(model, [kind], start, _SIMILAR) for start in starts)), None):
        sentences.append(f"Similar: {'; '.join(map(described, similar))}.")
    return " ".join(sentences)
