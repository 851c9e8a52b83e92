import pytest

from tests.web.conftest import BREAST, MELANOMA


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("/api/articles?genes=BRCA1", "hits"),
        ("/api/genes/672/articles?limit=5", "hits"),
        ("/api/summary?genes=BRCA1,MAPK1", "covering"),
    ],
)
def test_chosen_fields_of_hits_are_those_of_the_whole_answer(clinic, path, key):
    whole = clinic.get(path).json()
    (hit,) = whole[key]
    article = hit["article"]
    sentence = f"{article['title']} {article['abstract']}"[slice(*hit["sentence"])]
    symbols = [{"symbol": gene["symbol"]} for gene in hit["genes"]]
    cut = {"article": {"pmid": BREAST, "year": None}, "genes": symbols, "sentence_text": sentence}
    assert clinic.get(f"{path}&fields=article.pmid, genes.symbol,sentence_text,article.year,").json() == whole | {
        key: [cut]
    }
    assert clinic.get(f"{path}&fields=genes.symbol,genes").json()[key] == [{"genes": hit["genes"]}]
    assert clinic.get(f"{path}&fields=").json() == whole


def test_an_article_and_a_tagged_text_take_fields(clinic):
    found = clinic.get(f"/api/articles/{MELANOMA}?types=disease&fields=pmid,concepts.name").json()
    assert found == {"pmid": MELANOMA, "concepts": [{"name": "Melanoma"}]}
    tagged = clinic.post("/api/tag", json={"text": "The human BRCA1 gene.", "fields": "genes.gene_id"}).json()
    assert tagged == {"genes": [{"gene_id": 672}]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("pmid", "Unknown field 'pmid': choose from article.…"),
        ("article,article.pmids", "Unknown field 'article.pmids': choose from article.pmid,"),
        ("article.title.upper", "article.title has no fields"),
        ("article.__class__", "Unknown field"),
        ("to_pandas", "Unknown field"),
    ],
)
def test_an_unknown_field_is_refused_even_without_hits(clinic, fields, message):
    answer = clinic.get("/api/articles", params={"genes": "TP53", "fields": fields})
    assert answer.status_code == 400 and message in answer.json()["detail"]
