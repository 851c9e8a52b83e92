import numpy as np
import pytest

from genewire.documents.concepts import GENE, Concept
from genewire.documents.contested_spans import yielding
from genewire.documents.sightings import Sighting, annotations_of
from genewire.lexicon.mesh_types import DISEASE

GENES = annotations_of([Sighting(0, 10, 20, GENE, (Concept(GENE, "NCBIGene:1", "A"),))])
ANEMIA = Concept(DISEASE, "MESH:D000740", "Anemia")


@pytest.mark.parametrize(
    ("article", "start", "end", "stays"),
    [(0, 10, 20, 0), (0, 12, 18, 0), (0, 5, 15, 0), (0, 15, 25, 0), (0, 10, 30, 0), (0, 20, 30, 1), (1, 10, 20, 1)],
)
def test_a_gene_keeps_its_span(article, start, end, stays):
    left = yielding(annotations_of([Sighting(article, start, end, DISEASE, (ANEMIA,))]), GENES)
    assert len(left.mentions) == len(left.links) == len(left.assignments) == stays


def test_a_name_around_a_gene_is_cut_to_its_last_word():
    left = yielding(annotations_of([Sighting(0, 10, 30, DISEASE, (ANEMIA,))]), GENES, np.array([21]))
    assert left.mentions[["start", "end"]].tolist() == [(21, 30)]
    assert len(left.assignments) == 1


def test_an_assignment_counts_only_the_mentions_that_are_left():
    left = yielding(annotations_of([Sighting(0, start, start + 10, DISEASE, (ANEMIA,)) for start in (10, 40)]), GENES)
    assert left.mentions["start"][left.links["mention"]].tolist() == [40]
    assert left.assignments["mentions"].tolist() == [1]
