"""The genetics filter of Leonard et al.: a genetics MeSH heading, or a word like "gene"."""

import re

from genewire.documents.document import Document

GENE_WORDS = ("gene", "genes", "oncogene", "oncogenes", "protooncogene", "pseudogene", "transgene")

_TEXT = re.compile(rf"\b(?:{'|'.join(GENE_WORDS)}|genetics?|genetically|oncogenic)\b")
_HEADING = re.compile(
    r"\b(?:Genes?|Genetics?|Genom\w+|Genotype|Oncogenes?|Alleles|Mutation|Mutagenesis|Polymorphism|Chromosom\w+|DNA|RNA"
    r"|Exons|Introns|Transcription\w*|Transfection|(?:Base|Amino Acid|Molecular) Sequence|Cloning, Molecular)\b"
)


def is_genetics(citation: Document) -> bool:
    text = citation.text.lower()
    return bool(("gen" in text and _TEXT.search(text)) or _HEADING.search("|".join(citation.mesh)))
