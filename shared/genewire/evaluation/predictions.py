"""The model's output on gold articles, with the scores that a file of labels would lose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genewire.documents.annotations import Annotations, Table
from genewire.documents.concepts import FAMILY, GENE, EntityType
from genewire.documents.document import Document
from genewire.documents.tag_options import TagOptions
from genewire.evaluation.gold_labels import Labels, mention_spans
from genewire.evaluation.measures import Curve, calibration, expected_calibration_error
from genewire.models.model import Model
from genewire.models.stages import annotate
from genewire.system.batching import batched

BATCH = 1000
JUDGED = np.dtype(
    [
        ("half", "?"),  # which of two disjoint samples the article is in
        ("ep", "f8"),
        ("confidence", "f4"),
        ("right", "?"),  # the gold file gives the article this concept
        ("overlaps", "?"),  # one of its mentions overlaps a gold mention of its type or, for a gene, of a family
    ]
)


@dataclass
class Predictions:
    batches: list[tuple[Sequence[Document], Annotations]]

    @classmethod
    def of(cls, model: Model, citations: Sequence[Document], options: TagOptions) -> "Predictions":
        return cls([(batch, annotate(model, batch, options)) for batch in batched(citations, BATCH)])

    def labels(self, min_confidence: float, kind: EntityType = GENE) -> Labels:
        labels = Labels(kind=kind)
        for citations, annotations in self.batches:
            labels.add_annotations(citations, annotations.above(min_confidence))
        return labels

    def judged(self, gold: Labels) -> Table:
        """A JUDGED row for each assignment of the gold labels' type."""
        marked = defaultdict(list)
        for article, start, end in (*gold.spans, *gold.families):
            marked[article].append((start, end))
        rows = []
        for citations, of_all_types in self.batches:
            annotations = of_all_types.of_types([gold.kind.code])
            spans = mention_spans(citations, annotations)
            overlapping = set()
            for mention, number in annotations.links.tolist():
                article, start, end = spans[mention]
                if any(gold_start < end and start < gold_end for gold_start, gold_end in marked[article]):
                    overlapping.add((article, number))
            columns = annotations.assignments[["article", "concept", "ep", "confidence"]]
            for position, number, ep, confidence in columns.tolist():
                article = str(citations[position].pmid)
                overlaps = (article, number) in overlapping
                for compared in gold.comparable(annotations, number):
                    rows.append((position % 2, ep, confidence, (article, compared) in gold.pairs, overlaps))
        return np.array(rows, JUDGED)

    def mention_curve(self, gold: Labels) -> Curve:
        """Exact spans, by a threshold on mention probability."""
        probabilities = {}
        for citations, annotations in self.batches:
            scores = annotations.mentions[["type", "probability"]].tolist()
            for span, (code, probability) in zip(mention_spans(citations, annotations), scores, strict=True):
                if code == GENE.code or (gold.families_are_genes and code == FAMILY.code):
                    probabilities[span] = probability
        good = np.array([span in gold.spans for span in probabilities], bool)
        return Curve(np.array(list(probabilities.values()), np.float32), good, len(gold.spans))


def calibration_error(judged: Table) -> float:
    return round(expected_calibration_error(calibration(judged["confidence"], judged["right"])), 4)
