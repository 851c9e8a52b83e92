"""From the names and filters on a command line to a query."""

from collections.abc import Mapping, Sequence
from shlex import quote
from typing import Any

import click

from genewire.errors import GenewireError
from genewire.formats.row_outputs import one_line
from genewire.grounding.answerer import has_small_word
from genewire.grounding.grounder import Grounder
from genewire.grounding.groundings import NEAR_MISS, GeneList, Grounding, described
from genewire.models.concept_names import of_any_type
from genewire.search import Index, Query
from genewire.search.concept_resolving import bare_form
from genewire.search.query import CONCEPT_FIELDS

_SIMILAR_GENES = 5
_NAMES_TRIED = 3
_MOST_WORDS = 10
"""In a name without quotation marks."""
_OPERATORS = ("AND", "OR", "NOT")


def ask(index: Index, genes: Sequence[str], gene_list: str | None, **filters: Any) -> Query:
    """Says on standard error how a list was read, what was taken for each inexact name, what was left out, and
    whether the index is stale.
    """
    return ask_with_list(index, genes, gene_list, **filters)[0]


def ask_with_list(index: Index, genes: Sequence[str], gene_list: str | None, **filters: Any) -> tuple[Query, GeneList]:
    """As `ask`, and also the names as they were given."""
    gene_ids, found = None, GeneList()
    if genes or gene_list is not None:
        grounder, species = index.model.grounder, filters["species"]
        typed = typed_genes(grounder, genes, species)
        _mind_unquoted(index, typed, filters)
        listed = GeneList() if gene_list is None else grounder.read(gene_list, species)
        found = GeneList(typed.rows + listed.rows, listed.column, typed.remarks + listed.remarks)
        say(found.notes())
        if not found.gene_ids or (filters["all_genes"] and found.problems()):
            raise GenewireError(" ".join([_refusal(grounder, found, species), *_other_types(index, found)]))
        say([*_without_variants(found).problems(), *_other_types(index, found)])
        gene_ids = found.gene_ids
    query = Query(genes=gene_ids, **filters)
    say([*index.notes(query), index.stale_notice()])
    return query, found


def typed_genes(grounder: Grounder, words: Sequence[str], species: Sequence[int]) -> GeneList:
    """Each word is a name, unless several in a row are one that was not quoted, as in `search cyclin D1`."""
    apart = grounder.ground(words, species)
    runs = [
        (start, end)
        for start in range(len(words))
        for end in range(start + 2, min(start + _MOST_WORDS, len(words)) + 1)
        if any(answer.status != "exact" for answer in apart[start:end])
    ]
    together = grounder.ground((" ".join(words[start:end]) for start, end in runs), species)
    longest = {
        start: (end, answer)
        for (start, end), answer in zip(runs, together, strict=True)
        if _is_one_name(answer, apart[start:end])
    }
    rows, at = [], 0
    while at < len(words):
        at, answer = longest.get(at) or (at + 1, apart[at])
        rows.append(answer)
    _refuse_operators([row.name for row in rows])
    if has_small_word(rows):
        raise GenewireError(
            f"{' '.join(words)!r} is no list of genes. Name the genes alone, and other words in --topic."
        )
    return GeneList(rows)


def _mind_unquoted(index: Index, typed: GeneList, filters: Mapping[str, Any]) -> None:
    """In `--disease hearing loss`, the shell makes a gene of the last word."""
    starts = [at for at, row in enumerate(typed.rows) if row.status != "exact"][:_NAMES_TRIED]
    runs = [typed.rows[start : start + size] for start in starts for size in range(_MOST_WORDS, 0, -1)]
    tails = {" ".join(row.name for row in run): run for run in runs}
    for field, type_name in CONCEPT_FIELDS.items():
        for value in filters.get(field) or ():
            alone, *longer = index.ground([value, *(f"{value} {tail}" for tail in tails)], type_name)
            for answer, run in zip(longer, tails.values(), strict=True):
                if answer.concept and (answer.concept != alone.concept or alone.status != "exact"):
                    advice = f"For {answer.symbol}, quote its name: {_option(field)} {quote(answer.name)}."
                    if problems := GeneList(run).problems():
                        raise GenewireError(f"{problems[0]} {advice}")
                    say([advice])
                    return
    if typed.unresolved and (filters.get("topic") or filters.get("mesh")):
        say(["A topic or a heading of several words needs quotation marks."])


def _option(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _is_one_name(together: Grounding, apart: Sequence[Grounding]) -> bool:
    """A near miss will do only for words that mean nothing apart, and that hold no other gene's symbol."""
    if not together.gene or any(word.name in _OPERATORS for word in apart):
        return False
    if together.why != NEAR_MISS:
        return True
    has_other_symbol = any(
        word.status == "exact" and word.name.isupper() and word.gene != together.gene for word in apart
    )
    return not has_other_symbol and not all(word.gene for word in apart)


def _refuse_operators(names: Sequence[str]) -> None:
    """They are genes' names too: NOT is NR4A2's, and `or` a fly's."""
    alone = [name for name in names if len(names) > 1 and name.upper() in _OPERATORS]
    quoted = [word for name in names if " " in name for word in name.split() if word in _OPERATORS]
    if operators := alone + quoted:
        raise GenewireError(
            f"{operators[0]} is not understood between genes. Name the genes alone for articles with any of them, "
            "and add --all for those with all. --topic takes AND, OR and NOT between words."
        )


def _refusal(grounder: Grounder, found: GeneList, species: Sequence[int]) -> str:
    sentences = found.problems() or ["No gene was given."]
    if species:
        sentences.append("Only the species given were searched.")
    if len(found.unresolved) == 1 and (similar := grounder.complete(found.unresolved[0], _SIMILAR_GENES, species)):
        sentences.append(f"Similar: {', '.join(map(described, similar))}.")
    return " ".join(sentences)


def _other_types(index: Index, found: GeneList) -> list[str]:
    """For `search asthma`, where `--disease` was meant, and for `search BRAF V600E`."""
    phrases = [row.name for row in found.rows if row.gene and " " in row.name][:_NAMES_TRIED]
    variants = _variants(found)
    unknown = [name for name in found.unresolved[:_NAMES_TRIED] if name not in variants]
    concepts = [answer.concept for answer in index.ground(phrases, "variant") if answer.concept]
    together = of_any_type(index.model, " ".join(unknown)) if len(unknown) > 1 else []
    concepts += together or [concept for name in unknown for concept in of_any_type(index.model, name)]
    options = {kind: _option(name) for name, kind in CONCEPT_FIELDS.items()}
    left_out = [
        f"{name} reads as a variant, and is left out. For its articles, name its gene and use --variant {quote(name)}."
        for name in variants
    ]
    return left_out + [
        f"For the {concept.type.noun} {concept.name}, use {options[concept.type.name]}."
        for concept in dict.fromkeys(concepts)
        if concept.type.name in options
    ]


def _variants(found: GeneList) -> list[str]:
    return [name for name in found.unresolved[:_NAMES_TRIED] if bare_form(name)]


def _without_variants(found: GeneList) -> GeneList:
    variants = _variants(found)
    return GeneList([entry for row in found.rows for entry in row.parts or (row,) if entry.name not in variants])


def offer_families(index: Index, query: Query) -> None:
    if (
        query.genes
        and len(query.genes) <= _NAMES_TRIED
        and not query.with_families
        and (families := index.families(query))
    ):
        counts = ", ".join(f"{family.concept.name} ({family.articles:,})" for family in families)
        say([f"There are also articles on these families: {counts}. --with-families includes them."])


def say(sentences: Sequence[str]) -> None:
    for sentence in filter(None, sentences):
        click.echo(one_line(sentence), err=True)


def say_rest(index: Index, query: Query, notes: Sequence[str], listed: GeneList | None = None) -> None:
    """An answer's notes, but for those that `ask` has said."""
    said = {*index.notes(query), *((*listed.problems(), *listed.notes()) if listed else ())}
    say([note for note in notes if note not in said])
