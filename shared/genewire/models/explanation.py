"""Why an article was given each of its genes."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.species import species_name
from genewire.linking.candidates import Columns
from genewire.linking.linker import link_probabilities
from genewire.models import stages
from genewire.models.model import Model
from genewire.text.word_sets import article_words

_RIVALS = 3
_WORDS = 8


@dataclass(frozen=True)
class Explanation:
    names: list[str]
    """As the article writes them."""
    species: str
    rivals: list[tuple[int, float]]
    """Other genes that those names may mean, each with the probability that they do."""
    words: list[tuple[str, float]]
    """The words that raised EP most, each with p(gene | word)."""


def _species_evidence(columns: Columns, rows: list[int], species: str) -> str:
    facts = {
        "species just before": "stands just before the name",
        "species in title": "is named or implied in the title",
        "species named": "is named in the text or by MeSH",
        "species' signs": "is implied by the subjects or cell lines",
    }
    found = [fact for key, fact in facts.items() if columns[key][rows].any()]
    said = f"{species} {found[0]}" if found else f"{species} is presumed"
    if columns["same case"][rows].any() and not columns["ortholog's case"][rows].any():
        said += ", and the letter case is that species' own"
    return said + ("; other species are named too" if columns["other species"][rows].any() else "")


def _rows_by(keys: np.ndarray) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(keys.tolist()):
        rows[key].append(row)
    return rows


def _spellings(text: str) -> dict[int, str]:
    """EP's words, by hash."""
    spellings = list(dict.fromkeys(re.findall(r"[^\W_]+", text.lower())))
    spelt = article_words(spellings)
    return dict(zip(spelt.hashes.tolist(), np.array(spellings, object).repeat(np.diff(spelt.offsets)), strict=True))


def explain(model: Model, citation: Document, options: TagOptions | None = None) -> dict[int, Explanation]:
    """By gene ID, for every assignment down to the confidence floor."""
    candidates = stages.tag(model, [citation], options or TagOptions())
    if not candidates.columns:
        return {}
    annotations, text = stages.score(model, candidates), citation.text
    columns = model.scorer.judged(candidates)
    candidate_ids, probability = model.lexicon.gene_id[columns["gene"]], link_probabilities(columns).tolist()
    links_of, candidates_of, of_name = map(_rows_by, (annotations.links["gene_id"], candidate_ids, columns["name"]))
    form_at = dict(zip(candidates.mentions["start"].tolist(), candidates.form.tolist(), strict=True))
    words, spelling_of = article_words([text]), _spellings(text)
    gene_ids = annotations.assignments["gene_id"]
    by_word = model.profiles.word_probabilities(words, gene_ids)

    explanations = {}
    for gene_id, tax_id, (word, given) in zip(
        gene_ids.tolist(), annotations.assignments["tax_id"].tolist(), by_word, strict=True
    ):
        spans = annotations.mentions[annotations.links["mention"][links_of[gene_id]]][["start", "end"]].tolist()
        forms = {form_at[start] for start, _ in spans}
        own = [row for row in candidates_of[gene_id] if columns["form"][row] in forms]
        others = sorted({other for row in own for other in of_name[columns["name"][row]]}, key=probability.__getitem__)
        its_links = np.isin(annotations.links["mention"], annotations.links["mention"][links_of[gene_id]])
        named_too = set(annotations.links["gene_id"][its_links].tolist())  # as BRCA1 is by "BRCA1/2"
        rivals = {int(candidate_ids[row]): probability[row] for row in others if candidate_ids[row] not in named_too}
        top = (-given).argsort(kind="stable")[: min(_WORDS, np.count_nonzero(given))]
        telling = zip(words.hashes[word[top]].tolist(), given[top].tolist(), strict=True)
        explanations[gene_id] = Explanation(
            list(dict.fromkeys(text[start:end] for start, end in spans)),
            _species_evidence(columns, own, species_name(tax_id)),
            sorted(rivals.items(), key=lambda rival: -rival[1])[:_RIVALS],
            [(spelling_of[hashed], p) for hashed, p in telling if hashed in spelling_of],
        )
    return explanations
