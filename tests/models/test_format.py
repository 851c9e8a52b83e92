"""Stored models hold these hashes. If one changes, so must the format number, with a way to open the old models."""

import numpy as np

from genewire.documents.document import Document
from genewire.lexicon.name_tables import name_keys
from genewire.mentions.position_features import context
from genewire.mentions.reading import Reading
from genewire.numeric.hashing import HashTable, combine
from genewire.text.word_sets import article_words
from genewire.training.cluster_training import no_clusters
from tests.support.tagging import starter


def test_format_1s_hashes():
    keys, words = name_keys(["NF-κB p65"]), article_words(["Tumour suppressor p53"])
    reading = Reading([Document(1, "Xq12-β")], starter().vocabulary)
    features = context(reading, reading.listed(starter().lexicon), HashTable(no_clusters(), "words"))
    assert {
        "key": keys.key.item(),
        "cased": keys.cased.item(),
        "fingerprint": words.fingerprints.item(),
        "link": combine(words.fingerprints, np.array([7157])).item(),
        "word features": features.of_word[:, :30].sum().item(),
        "position features": features.positions(0, np.isin(range(13), [0, 1, 2, 7, 8, 9]))[1].sum().item(),
    } == {
        "key": 13546360659067145956,
        "cased": 8093216049226341252,
        "fingerprint": 15709306115761595773,
        "link": 5578403863056194865,
        "word features": 56444685,
        "position features": 32568227,
    }
