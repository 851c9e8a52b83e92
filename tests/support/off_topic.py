"""Real abstracts that should get no gene, chosen by rule. A few do name one."""

import re
from itertools import islice

from genewire.formats.inputs import read_citations

ARTICLES = 1000
JOURNAL = re.compile(r"(?i)surg|nurs|health|psychol|educ|orthop|radiol|emerg|anesth|rehab|ethic|physics")
MOLECULAR = re.compile(r"(?i)\bgen[eo]|protein|molecul|cell|express|receptor|enzym|antibod|serum|plasma|marker|hormon")


def off_topic(data):
    """From the daily file, less the articles of the test sets."""
    held_out = set((data / "gold/test/pmids.txt").read_text().split())
    chosen = (
        document
        for document in read_citations(data / "medline/updatefiles/pubmed21n1298.xml.gz")
        if document.abstract and JOURNAL.search(document.journal) and not MOLECULAR.search(document.text)
        if str(document.pmid) not in held_out
    )
    return list(islice(chosen, ARTICLES))
