import json
import random
from itertools import islice

import numpy as np
import pytest

from genewire.documents.document import Document
from genewire.formats.inputs import read_citations
from genewire.models import stages
from genewire.models.model_store import ModelStore
from genewire.text.word_sets import article_words
from tests.support.models import genewire
from tests.support.tagging import starter

FIRST, MEASURED = 1000, 600


@pytest.mark.parametrize("growth", ["real", "without genes"])
def test_the_median_ep_stays_when_the_background_grows_tenfold(data, tmp_path, monkeypatch, growth):
    monkeypatch.setenv("GENEWIRE_HOME", str(tmp_path))
    citations = list(islice(read_citations(data / "medline/genetics/genetics-1.xml.gz"), 12_000))
    citations = [Document(citation.pmid, citation.title, "A gene.") for citation in citations]
    random.Random(0).shuffle(citations)
    measured, first, later = citations[:MEASURED], citations[MEASURED:][:FIRST], citations[MEASURED + FIRST :]
    found = stages.annotate(starter(), measured).above(starter().cutoff).assignments
    words = article_words([citation.text for citation in measured])

    def count(rows, *options):
        path = tmp_path / "articles.jsonl"
        path.write_text("".join(json.dumps({"pmid": pmid, "title": text}) + "\n" for pmid, text in rows))
        genewire("train", "--force", "--articles", path, *options)
        profiles = ModelStore(tmp_path / "models").current().profiles
        ep = profiles.relevance(words, found["article"].astype(np.int64), found["concept"]).ep
        return len(profiles.counted), np.nanmedian(ep)

    links = data / "genes/gene2pubmed.human.gz"
    small, before = count([(c.pmid, c.text) for c in first], "--fresh=profiles", "--gene2pubmed", links)
    large, after = count([(c.pmid, c.text if growth == "real" else f"A gene of the kind x{c.pmid}") for c in later])
    assert large > 10 * small
    assert before < 0.99
    assert after == pytest.approx(before, rel=0.15)
