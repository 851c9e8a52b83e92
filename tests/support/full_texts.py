"""Invented full texts in JATS, and their citations."""

from tests.support.medline import invented_record

LICENCES = {
    "CC BY": "https://creativecommons.org/licenses/by/4.0/",
    "CC BY-NC": "https://creativecommons.org/licenses/by-nc/4.0/",
    "": "https://example.org/all-rights-reserved",
}
TITLE = "BRCA1 mutations in women with breast cancer."
ABSTRACT = "We sequenced the human BRCA1 gene in patients."
METHODS = "Samples were kept in a freezer. Human GAPDH gene expression was the control in patients."
RESULTS = "The cohort was rather small. The human TP53 gene was mutated in patients with melanoma. BRCA1 was lost."


def jats(*, pmid=None, pmcid=None, doi=None, licence="CC BY", title=TITLE, results=RESULTS):
    ids = {"pmid": pmid, "pmc": pmcid, "doi": doi}
    named = "".join(f'<article-id pub-id-type="{kind}">{value}</article-id>' for kind, value in ids.items() if value)
    return (
        f'<article xmlns:xlink="http://www.w3.org/1999/xlink"><front><article-meta>{named}'
        f"<title-group><article-title>{title}</article-title></title-group>"
        f'<permissions><license xlink:href="{LICENCES[licence]}"/></permissions>'
        f"<abstract><p>{ABSTRACT}</p></abstract></article-meta></front><body>"
        f"<sec><title>Methods</title><p>{METHODS}</p></sec><sec><title>Results</title><p>{results}</p></sec>"
        "</body></article>"
    ).encode()


def citation(pmid, *, pmcid=None, doi=None, title=TITLE, abstract=ABSTRACT):
    ids = {"pmc": pmcid, "doi": doi}
    named = "".join(f'<ArticleId IdType="{kind}">{value}</ArticleId>' for kind, value in ids.items() if value)
    record = invented_record(pmid, title, f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>")
    ending = f"<PubmedData><ArticleIdList>{named}</ArticleIdList></PubmedData></PubmedArticle>"
    return record.replace(b"</PubmedArticle>", ending.encode())
