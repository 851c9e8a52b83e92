"""What the annotators say of each candidate in a fold."""

from collections.abc import Iterator

import numpy as np

from genewire.documents.labels import Label
from genewire.errors import GenewireError
from genewire.linking.link_features import fit, names_in_form
from genewire.models.gene_tagger import GeneTagger
from genewire.numeric.pairs import pair_keys
from genewire.numeric.ragged import Array, Flags, among, positions
from genewire.relevance.ep import Profiles
from genewire.relevance.findings import Findings
from genewire.relevance.lift_features import LIFT_FEATURES, Lifts
from genewire.training.examples import flags
from genewire.training.second_pass_training import Found


def _keys(pairs: list[tuple[int, int]]) -> Array:
    return np.unique(pair_keys(*np.array(pairs, np.int64).reshape(-1, 2).T))


def _labelled_forms(found: Found, findings: Findings) -> Iterator[tuple[int, Label]]:
    """Each mention's form, with the label that lies under the mention's last character."""
    for (article, end), form in zip(findings.mentions[["article", "end"]].tolist(), findings.form, strict=True):
        under = [label for label in found.examples[article].labels if label.start < end <= label.end]
        if under and form >= 0:
            yield form, under[-1]


class LinkTruth:
    """The flags have a row for each candidate."""

    def __init__(self, tagger: GeneTagger, profiles: Profiles, found: Found) -> None:
        self.examples, reading, spans = found
        self.findings = tagger.findings(reading, tagger.select(spans))
        candidates, words, lexicon = self.findings.candidates, self.findings.words, tagger.lexicon
        if candidates is None or words is None:
            raise GenewireError("too little training data: in one fold of the linked corpora, no gene name is found")
        self.candidates = candidates
        self.features = candidates.features | LIFT_FEATURES.columns(Lifts(candidates, words, lexicon, profiles))
        self.pairs = _keys([(at, gene) for at, example in enumerate(self.examples) for gene in example.gene_ids])
        """The keys of the annotated (article, gene ID) pairs."""

        labelled = list(_labelled_forms(found, self.findings))
        genes = [(form, label) for form, label in labelled if label.type == "gene"]
        on_gene = np.isin(candidates.form, [form for form, _ in genes])
        on_family = np.isin(candidates.form, [form for form, label in labelled if label.type == "family"])
        gene_id = lexicon.gene_id[candidates.gene]

        meant = _keys([(form, gene) for form, label in genes for gene in label.gene_ids])
        of_form = among(pair_keys(candidates.form, gene_id), meant)
        fits_best = candidates[fit] == candidates.by_name.own_max(candidates[fit] * of_form)
        self.right: Flags = of_form & ((candidates[names_in_form] == 1) | fits_best)

        partial = flags(example.partial for example in self.examples)[candidates.article]
        foreign = flags(bool(example.corpus) for example in self.examples)[candidates.article]
        in_article = among(pair_keys(candidates.article, gene_id), self.pairs)
        self.known: Flags = np.where(partial, on_gene, ~(foreign & on_family) & (on_gene | ~in_article))
        """Whether the annotators would have marked it, were it right."""

        listed = lexicon.gene_id.astype(np.int64)
        lacking = [
            form for form, label in genes if label.gene_ids and (positions(listed, np.array(label.gene_ids)) < 0).all()
        ]
        self.outside: Flags = np.isin(candidates.form, lacking)
        """Whether its form is annotated only with genes that the lexicon lacks."""
