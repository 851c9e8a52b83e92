"""Invented reports of genes and diseases, with years and retractions."""

from tests.support.medline import invented_record

DEAFNESS = "Mutations of the {0} gene cause deafness.", "We sequenced the {0} gene in patients with deafness."
MELANOMA = "Mutations of the {0} gene in melanoma.", "The {0} gene was mutated in patients with melanoma."
ASIDE = "Deafness in a large family.", "The patients had deafness. We also sequenced the {0} gene in them."
UNRELATED = "The human {0} gene.", "We cloned the human {0} gene."
MELANOMA_GENES = ("BRAF", "NRAS", "CDKN2A", "CDK4", "MITF", "BAP1")
OTHER_GENES = [f"{stem}{number}" for stem in ("ABCA", "SOX", "MMP", "USP", "RGS") for number in (1, 2, 3, 7, 9, 10)]


def report(pmid, texts, gene, year=2010, kind="Journal Article"):
    title, abstract = (text.format(gene) for text in texts)
    more = (
        f"<Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>"
        f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>"
        f"<PublicationTypeList><PublicationType>{kind}</PublicationType></PublicationTypeList>"
    )
    return invented_record(pmid, title, more)


REPORTS = [
    report(1, DEAFNESS, "GJB2", 1997),
    report(2, DEAFNESS, "GJB2", 2003, "Review"),
    report(3, DEAFNESS, "GJB2", 1990, "Retracted Publication"),
    report(4, DEAFNESS, "OTOF", 2015),
    report(5, DEAFNESS, "CFTR", 2001, "Retracted Publication"),
    report(6, DEAFNESS, "CFTR", 2002, "Retraction of Publication"),
    *(report(pmid, ASIDE, "TP53") for pmid in (7, 8, 9)),
    *(report(pmid, UNRELATED, "TP53") for pmid in range(10, 30)),
    *(report(pmid, MELANOMA, gene) for pmid, gene in enumerate(MELANOMA_GENES, 100)),
    *(report(pmid, UNRELATED, gene) for pmid, gene in enumerate(OTHER_GENES, 200)),
]
