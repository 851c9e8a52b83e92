"""A topic finds a name however its authors wrote it."""

import pytest

from genewire import Query
from genewire.index.term_variants import MAX_VARIANTS, variants
from genewire.index.terms import words
from tests.support.world import BRCA1, World

SAME = [
    ["TNF-α", "TNF-alpha", "TNFα", "TNFalpha", "TNF alpha"],
    ["NF-κB", "NF-kappaB", "NF-kB", "NFκB", "NF-kappa B", "NFkB"],
    ["β-catenin", "beta-catenin", "Beta catenin"],
    ["IL6", "IL-6"],
    ["TGF-β1", "TGFbeta1", "TGF-beta 1"],
    ["μ-opioid", "µ-opioid", "mu-opioid"],
    ["IκBα", "IkappaB-alpha", "IkBα"],
    *([name] for name in ("AT1", "at 1", "3D", "3 d", "Aβ", "a β")),
]


def test_each_spelling_finds_all_the_others_and_no_more(tmp_path, database_url):
    pmids = {name: pmid for pmid, name in enumerate((name for group in SAME for name in group), 1)}
    with World(tmp_path, database_url) as world:
        genes = {BRCA1: (0.9, 0.5, 1)}
        world.put({pmid: ({"title": f"Raised {name} levels", "abstract": ""}, genes) for name, pmid in pmids.items()})

        def found(topic):
            return {hit.article.pmid for hit in world.index.search(Query(topic=topic), limit=100).hits}

        for group in SAME:
            expected = {pmids[name] for name in group}
            for name in group:
                assert found(f'"{name}"') == found(f'"raised {name} lev*"') == expected, name
            assert found(f'NOT "{group[0]}"') == set(pmids.values()) - expected
        assert found("TNF-alpha*") == found("TNFα")
        assert found(" OR ".join(f"IκBα-{number}" for number in range(150))) == set()


@pytest.mark.parametrize("text", ["tau", "Rho", "p53", "long QT"])
def test_other_words_stay_as_they_are(text):
    assert variants(tuple(words(text))) == [tuple(words(text))]


def test_a_long_phrase_has_few_variants():
    terms = tuple(words("TNF-alpha IL-6 " * 100))
    assert len(variants(terms)) == MAX_VARIANTS + 1
    assert ("tnf", "α", *terms[2:]) in variants(terms)


def test_kappa_b_alone_is_no_kilobase():
    assert ("kb",) not in variants(("κb",))
