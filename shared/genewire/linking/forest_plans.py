"""The forests that score genes. Each feature names those that it is for."""

from genewire.numeric.features import ForestPlan

LINK = ForestPlan("link", trees=100, learning_rate=0.14)
"""Whether a name means a gene or any of its orthologs. It judges the likeliest ortholog's candidate."""
SPECIES = ForestPlan("species", trees=100)
"""Which species' gene it then means."""
CONFIDENCE = ForestPlan("confidence", trees=60)
"""Whether an article names a gene. Of a candidate's feature, it sees the value for the gene's best candidate."""
SUBJECT = ForestPlan("subject", trees=40, learning_rate=0.15)
"""Whether the article is about the gene."""
