"""Why an article was given each of its genes."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from genewire.documents.concepts import GENE
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.lexicon.species import species_name
from genewire.linking import species_features as evidence
from genewire.linking.candidates import Candidates
from genewire.models import stages
from genewire.models.model import Model
from genewire.numeric.ragged import Array
from genewire.text.windows import cut
from genewire.text.word_sets import article_words

_RIVALS = 3
_WORDS = 8
_SPECIES_FACTS = {
    evidence.indexed: "is given with this gene by NLM's indexers",
    evidence.species_just_before: "stands just before the name",
    evidence.species_in_title: "is named or implied in the title",
    evidence.species_named: "is named in the text or by MeSH",
    evidence.species_signs: "is implied by the subjects or cell lines",
}


@dataclass(frozen=True)
class Explanation:
    names: list[str]
    """As the article writes them."""
    species: str
    rivals: list[tuple[int, float]]
    """Other genes that those names may mean, each with the probability that they do."""
    words: list[tuple[str, float]]
    """The words that raised EP most, each with p(gene | word)."""


def _species_evidence(candidates: Candidates, rows: list[int], species: str) -> str:
    facts = (fact for feature, fact in _SPECIES_FACTS.items() if candidates[feature][rows].any())
    said = f"{species} {next(facts, 'is presumed')}"
    if candidates[evidence.same_case][rows].any() and not candidates[evidence.orthologs_case][rows].any():
        said += ", and the letter case is that species' own"
    return said + ("; other species are named too" if candidates[evidence.other_species][rows].any() else "")


def _rows_by(keys: Array) -> dict[int, list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(keys.tolist()):
        rows[key].append(row)
    return rows


def _telling_words(model: Model, text: str, gene_ids: Array) -> list[list[tuple[str, float]]]:
    spellings = list(dict.fromkeys(re.findall(r"[^\W_]+", text.lower())))
    spelt, words = article_words(spellings), article_words([text])
    by_hash = dict(zip(spelt.hashes.tolist(), np.array(spellings, object).repeat(np.diff(spelt.offsets)), strict=True))
    telling = []
    for word, given in model.profiles.word_probabilities(words, gene_ids):
        top = (-given).argsort(kind="stable")[: min(_WORDS, np.count_nonzero(given))]
        ranked = zip(words.hashes[word[top]].tolist(), given[top].tolist(), strict=True)
        telling.append([(by_hash[hashed], probability) for hashed, probability in ranked if hashed in by_hash])
    return telling


def explain(model: Model, citation: Document, options: TagOptions | None = None) -> dict[int, Explanation]:
    """By gene ID, for every assignment down to the confidence floor."""
    options, text = replace(options or TagOptions(), types=(GENE.name,)), citation.text
    tagged = stages.tag(model, [citation], options)
    (findings,) = tagged.findings.values()
    if (candidates := findings.candidates) is None:
        return {}
    annotations, probability = stages.score(model, tagged), model.scorer.judge(findings)[0].probability.tolist()
    linked_mention, linked_gene = annotations.links["mention"], annotations.links["concept"]
    candidate_gene = model.lexicon.gene_id[candidates.gene]
    links_of_gene, links_of_mention = _rows_by(linked_gene), _rows_by(linked_mention)
    rows_of_gene, rows_of_name = _rows_by(candidate_gene), _rows_by(candidates.name)
    starts = tagged.windows.origins(findings.mentions) if tagged.windows else findings.mentions["start"]
    form_at = dict(zip(starts.tolist(), findings.form.tolist(), strict=True))
    genes = annotations.assignments[["concept", "tax_id"]].tolist()
    telling = _telling_words(
        model, cut([citation])[0][0].text if tagged.windows else text, annotations.assignments["concept"]
    )

    explanations = {}
    for (gene_id, tax_id), words in zip(genes, telling, strict=True):
        mentions = linked_mention[links_of_gene[gene_id]].tolist()
        spans = annotations.mentions[mentions][["start", "end"]].tolist()
        forms = {form_at[start] for start, _ in spans}
        own = [row for row in rows_of_gene[gene_id] if candidates.form[row] in forms]
        named_too = {linked_gene[link] for mention in mentions for link in links_of_mention[mention]}
        others = sorted(
            {other for row in own for other in rows_of_name[candidates.name[row]]}, key=probability.__getitem__
        )
        rivals = {int(candidate_gene[row]): probability[row] for row in others if candidate_gene[row] not in named_too}
        explanations[gene_id] = Explanation(
            names=list(dict.fromkeys(text[start:end] for start, end in spans)),
            species=_species_evidence(candidates, own, species_name(tax_id)),
            rivals=sorted(rivals.items(), key=lambda rival: -rival[1])[:_RIVALS],
            words=words,
        )
    return explanations
