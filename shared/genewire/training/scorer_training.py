"""Trains the scorer: on annotated corpora for links and confidence, on gene2pubmed's articles for usage and subject."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from genewire.documents.annotations import CONFIDENCE_FLOOR, pair_keys
from genewire.documents.tag_options import TagOptions
from genewire.errors import GenewireError
from genewire.lexicon.name_index import Lexicon
from genewire.lexicon.name_tables import name_keys
from genewire.lexicon.usage import SEEN, Tally, Usage
from genewire.lexicon.variants import enumerated
from genewire.linking.candidates import Columns
from genewire.linking.linker import FORMAT_1_COLUMNS, IDENTIFIERS, Links, by_lead, choose_links, link_columns
from genewire.mentions.organisms import find_organisms
from genewire.models.gene_tagger import Candidates, Tagger
from genewire.numeric.forests import Forest
from genewire.numeric.ragged import Array, Groups, positions
from genewire.relevance.ep import Profiles
from genewire.relevance.scorer import Scorer, assemble
from genewire.training.examples import Example
from genewire.training.forest_training import Judged, best_threshold, fit_forest, stacked
from genewire.training.prior_training import annotated_prior
from genewire.training.profile_training import Linked
from genewire.training.second_pass_training import Found

_BATCH = 2000
_FEWEST_LINKED_ARTICLES = 200
_SLACK = 0.005
"""Annotated corpora have more genes than Medline, so of the cutoffs that do about equally well the highest is taken."""
_OPTIONS = TagOptions()
_FOR_BOTH = {"fit", "own fit", "human fit", "same case", "case", "species' share", "species' prior", "human", "fame"}
_FOR_BOTH |= {"lift", "mentions", "words", "article's tokens"}


def _tells_species(column: str) -> bool:
    words = ("species", "outside", "ortholog", "microbes", "own fit", "prefix")
    return column in ("mouse", "rat") or any(word in column for word in words)


def _tagged(tagger: Tagger, articles: Sequence[Linked]) -> Iterator[tuple[Candidates, Array]]:
    """Batches, each with the keys of its linked (article, gene ID) pairs."""
    for start in range(0, len(articles), _BATCH):
        batch = articles[start : start + _BATCH]
        pairs = np.array([(at, gene) for at, (_, genes) in enumerate(batch) for gene in genes]).reshape(-1, 2)
        candidates = tagger.tag([citation for citation, _ in batch], _OPTIONS)
        if candidates.columns:
            yield candidates, pair_keys(*pairs.T)


def linked_usage(tagger: Tagger, articles: Sequence[Linked]) -> Tally:
    """Distant supervision: a name is taken to mean the best-fitting of the genes that its article is linked to."""
    tally, gene_id = Counter[tuple[int, int]](), tagger.lexicon.gene_id
    for candidates, pairs in _tagged(replace(tagger, usage=Usage(Usage.build(tally, tally))), articles):
        columns = candidates.columns
        linked = np.isin(pair_keys(columns["article"], gene_id[columns["gene"]]), pairs)
        fit = np.maximum(columns["fit"], columns["partner's fit"])
        names = Groups(columns["name"])
        linked &= fit > names.max(fit)[names.of_row] - 1
        best = names.argmax(linked * 100 + fit)
        article, key = columns["article"][best].tolist(), columns["key"][best].tolist()
        meant = np.where(linked[best], gene_id[columns["lead"][best]], SEEN).tolist()
        uses = {*zip(article, key, meant, strict=True), *zip(article, key, [SEEN] * len(key), strict=True)}
        tally.update(use[1:] for use in uses)
    return Counter({pair: count for pair, count in tally.items() if tally[pair[0], SEEN] > 1})


def _annotated_usage(some: Sequence[Example], lexicon: Lexicon) -> Tally:
    rows = [
        (at, label.text, gene)
        for at, example in enumerate(some)
        for label in example.labels
        if label.type == "gene" and len(label.gene_ids) <= 3 and len(enumerated(label.text)) == 1
        for gene in label.gene_ids
    ]
    keys = name_keys([text for _, text, _ in rows]).key.tolist()
    genes = positions(lexicon.gene_id, np.array([gene for _, _, gene in rows], np.int64))
    leads = np.where(genes >= 0, lexicon.gene_id[lexicon.lead[genes]], SEEN).tolist()
    uses = {(at, key, gene) for (at, _, _), key, lead in zip(rows, keys, leads, strict=True) for gene in (lead, SEEN)}
    return Counter(use[1:] for use in uses)


@dataclass
class _Fold:
    examples: Sequence[Example]
    candidates: Candidates
    columns: Columns
    pairs: Array
    """The keys of the annotated (article, gene ID) pairs."""
    right: Array
    judged: Array
    """Whether the annotators would have marked each candidate, were it right."""
    outside: Array
    """Whether each candidate's form is annotated only with genes that the lexicon lacks."""


def _fold(tagger: Tagger, profiles: Profiles, found: Found) -> _Fold:
    some, reading, spans = found
    citations = [example.citation for example in some]
    candidates = tagger.candidates(citations, reading, find_organisms(reading, citations), tagger.select(spans))
    if not candidates.columns:
        raise GenewireError("too little training data: in one fold of the linked corpora, no gene name is found")
    columns, mentions = link_columns(candidates, tagger.lexicon, profiles), candidates.mentions
    labels = [(at, label) for at, example in enumerate(some) for label in example.labels]
    genes = np.array([(at, gene) for at, label in labels if label.type == "gene" for gene in label.gene_ids]).reshape(
        -1, 2
    )
    pairs = np.unique(pair_keys(*genes.T))
    # Which label, if any, lies under each mention's last character.
    origins = reading.tokens.origins
    covering = np.full(origins[-1], -1)
    for number, (at, label) in enumerate(labels):
        covering[origins[at] + label.start : origins[at] + label.end] = number
    under = covering[origins[mentions["article"]] + mentions["end"] - 1]
    marked = [
        (form, labels[at][1]) for form, at in zip(candidates.form.tolist(), under.tolist(), strict=True) if at >= 0
    ]
    on_gene, on_family = (
        np.isin(columns["form"], [form for form, label in marked if label.type == kind]) for kind in ("gene", "family")
    )
    meant = [form << 32 | gene for form, label in marked if label.type == "gene" for gene in label.gene_ids]
    gene_id = tagger.lexicon.gene_id[columns["gene"]]
    in_article, right = (
        np.isin(pair_keys(columns["article"], gene_id), pairs),
        np.isin(pair_keys(columns["form"], gene_id), meant),
    )
    names = Groups(columns["name"])
    right &= (columns["names in form"] == 1) | (columns["fit"] == names.max(columns["fit"] * right)[names.of_row])
    incomplete = np.array([example.partial for example in some], bool)[columns["article"]]
    foreign = np.array([bool(example.corpus) for example in some], bool)[columns["article"]]
    judged = np.where(incomplete, on_gene, ~(foreign & on_family) & (on_gene | ~in_article))
    known = set(tagger.lexicon.gene_id[np.isin(tagger.lexicon.gene_id, genes[:, 1])].tolist())
    lacking = [form for form, label in marked if label.gene_ids and known.isdisjoint(label.gene_ids)]
    return _Fold(some, candidates, columns, pairs, right, judged, on_gene & np.isin(columns["form"], lacking))


def _cross_fitted(
    name: str, parts: Sequence[tuple[Columns, Array, Array]], trees: int, seed: int
) -> tuple[dict[str, Array], list[Array]]:
    """A forest of all the (columns, right, judged) parts, and each part's probabilities by a forest of the others."""
    shown = [
        {key: values[judged] for key, values in columns.items() if key not in IDENTIFIERS}
        for columns, _, judged in parts
    ]

    def fit(used: Sequence[int]) -> dict[str, Array]:
        truth = np.concatenate([parts[at][1][parts[at][2]] for at in used])
        return fit_forest(name, stacked([shown[at] for at in used]), truth, trees=trees, seed=seed)

    every = range(len(parts))
    return fit(every), [
        Forest(fit([at for at in every if at != own]), name).probability(parts[own][0]) for own in every
    ]


def _link_forests(folds: Sequence[_Fold], seed: int) -> tuple[dict[str, Array], list[Columns]]:
    """The `Linker`'s forests, and each fold's columns as judged by forests of the other folds."""
    groups, parts = [by_lead(fold.columns) for fold in folds], []
    for fold, leads in zip(folds, groups, strict=True):
        names, promise = Groups(fold.columns["name"]), fold.columns["promise"]
        meant = leads.max(fold.right)[leads.of_row] | (fold.outside & (promise == names.max(promise)[names.of_row]))
        shown = {key: values for key, values in fold.columns.items() if _tells_species(key) or key in _FOR_BOTH}
        parts.append((shown, fold.right, fold.judged & meant))
    species_forest, species = _cross_fitted("species", parts, 100, seed)
    parts = []
    for fold, leads, probability in zip(folds, groups, species, strict=True):
        rows = leads.argmax(probability)
        shown = {
            key: values[rows] for key, values in fold.columns.items() if not _tells_species(key) or key in _FOR_BOTH
        }
        parts.append((shown, leads.max(fold.right), leads.max(fold.judged) & ~leads.max(fold.outside)))
    link_forest, lead = _cross_fitted("link", parts, 200, seed)
    return species_forest | link_forest, [
        fold.columns | {"right lead": of_lead[leads.of_row], "right species": of_species}
        for fold, leads, of_lead, of_species in zip(folds, groups, lead, species, strict=True)
    ]


def _subject_forest(tagger: Tagger, scorer: Scorer, articles: Sequence[Linked], seed: int) -> dict[str, Array]:
    """Curators link an article to the genes that it is about, not to all that it names."""
    parts, truth = [], []
    species = np.unique(
        tagger.lexicon.tax_id[np.isin(tagger.lexicon.gene_id, [g for _, genes in articles for g in genes])]
    )
    for candidates, pairs in _tagged(tagger, articles):
        annotations, columns = scorer.assign(candidates)
        found = annotations.assignments
        sure = (found["confidence"] >= 0.5) & np.isin(found["tax_id"], species)
        parts.append({key: values[sure] for key, values in columns.items()})
        truth.append(np.isin(pair_keys(found["article"], found["gene_id"]), pairs)[sure])
    return fit_forest("subject", stacked(parts), np.concatenate(truth), trees=40, seed=seed, rate=0.15)


def _judged_assignments(
    folds: Sequence[_Fold], links: Sequence[Links], confidences: Sequence[Array], lexicon: Lexicon, cutoff: float
) -> Judged:
    """Which weak mentions are assigned depends on the cutoff."""
    probability, right, total = [], [], 0
    for fold, chosen, confidence in zip(folds, links, confidences, strict=True):
        kept = confidence * chosen.columns["sound"]
        assigned = assemble(fold.candidates, lexicon, chosen, kept, CONFIDENCE_FLOOR, cutoff)[0].assignments
        trusted = np.array([example.trusted and not example.excerpt for example in fold.examples], bool)
        assigned = assigned[trusted[assigned["article"]]]
        probability.append(assigned["confidence"])
        right.append(np.isin(pair_keys(assigned["article"], assigned["gene_id"]), fold.pairs))
        total += trusted[fold.pairs >> 32].sum()
    return Judged(np.concatenate(probability), np.concatenate(right), total)


def train_confidence(
    tagger: Tagger,
    profiles: Profiles,
    found: Sequence[Found],
    articles: Sequence[Linked],
    linked: Tally,
    prior: dict[str, Array],
    seed: int,
) -> tuple[dict[str, Array], float, dict[str, Any]]:
    """The confidence part, its cutoff and its cross-validated quality. `articles` must not be among the examples."""
    lexicon = tagger.lexicon
    tallies = [
        _annotated_usage([example for example in fold.examples if not example.excerpt], lexicon) for fold in found
    ]
    annotated = sum(tallies, Counter[tuple[int, int]]())

    def learnt(folds: Sequence[Found], usage: Tally) -> dict[str, Array]:
        some = [example for fold in folds for example in fold.examples if not example.excerpt]
        return prior | annotated_prior(some, lexicon, tagger.vocabulary) | Usage.build(usage, linked)

    folds = [
        _fold(tagger.knowing(learnt([f for f in found if f is not fold], annotated - own)), profiles, fold)
        for own, fold in zip(tallies, found, strict=True)
    ]
    link_forests, judged = _link_forests(folds, seed)
    links = list(map(choose_links, judged))
    parts = []
    for fold, chosen in zip(folds, links, strict=True):
        complete = np.array([not example.partial for example in fold.examples], bool)[chosen.columns["article"]]
        marked = np.isin(pair_keys(chosen.columns["article"], lexicon.gene_id[chosen.columns["gene"]]), fold.pairs)
        shown = {key: values for key, values in chosen.columns.items() if key not in FORMAT_1_COLUMNS}
        parts.append((shown, marked, complete & (marked | chosen.pairs.max(fold.judged[chosen.rows]))))
    confidence_forest, confidences = _cross_fitted("confidence", parts, 60, seed)

    cutoff, quality = best_threshold(partial(_judged_assignments, folds, links, confidences, lexicon), _SLACK)

    arrays = link_forests | confidence_forest | learnt(found, annotated)
    if len(articles) >= _FEWEST_LINKED_ARTICLES:
        arrays |= _subject_forest(tagger.knowing(arrays), Scorer(lexicon, profiles, arrays, cutoff), articles, seed)
    return arrays, cutoff, quality
