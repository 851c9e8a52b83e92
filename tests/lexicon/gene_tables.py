"""Small invented tables in NCBI's layouts."""

import gzip

HUMAN_FILE = "GENE_INFO/Mammalia/Homo_sapiens.gene_info.gz"
GENE_INFO_HEADER = (
    "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms\tdbXrefs\tchromosome\tmap_location\tdescription\ttype_of_gene\t"
    "Symbol_from_nomenclature_authority\tFull_name_from_nomenclature_authority\tNomenclature_status\t"
    "Other_designations\tModification_date\tFeature_type\n"
)


def gene_row(tax_id, gene_id, symbol, synonyms="-", xrefs="-", name="-", kind="protein-coding", designations="-"):
    cells = tax_id, gene_id, symbol, "-", synonyms, xrefs, "-", "-", name, kind, "-", "-", "-", designations, "-", "-"
    return "\t".join(map(str, cells)) + "\n"


def gene_info(*rows):
    return GENE_INFO_HEADER + "".join(gene_row(*row) for row in rows)


def publish_ncbi(mirror):
    """A new human gene, ZORP1, that replaces gene 29974; a yeast gene; and a pig gene."""
    human, yeast, pig = (9606, 900000001, "ZORP1"), (559292, 852457, "CDC28"), (9823, 900000002, "PIG1")
    accession = "{}\t{}\t-\t{}" + "\t-" * 4 + "\n"
    tables = {
        HUMAN_FILE: gene_info(human),
        "GENE_INFO/Fungi/Saccharomyces_cerevisiae.gene_info.gz": gene_info(yeast),
        "gene_info.gz": gene_info((7, 5, "bug"), human, pig, yeast),
        "gene2pubmed.gz": "#tax_id\tGeneID\tPubMed_ID\n7\t5\t10\n9606\t900000001\t11\n559292\t852457\t12\n",
        "gene_history.gz": "#tax_id\tGeneID\tDiscontinued_GeneID\tDiscontinued_Symbol\tDiscontinue_Date\n"
        "7\t5\t4\tx\t20200101\n9606\t900000001\t29974\tA1CF\t20200101\n",
        "gene_orthologs.gz": "#tax_id\tGeneID\trelationship\tOther_tax_id\tOther_GeneID\n"
        "9606\t900000001\tOrtholog\t9823\t900000002\n9606\t900000001\tOrtholog\t10090\t22059\n",
        "gene2accession.gz": "#tax_id\tGeneID\tstatus\tRNA_nucleotide_accession.version\tRNA_nucleotide_gi\t"
        "protein_accession.version\tprotein_gi\tgenomic_nucleotide_accession.version\n"
        + accession.format(7, 5, "AB000002.1")
        + accession.format(9606, 900000001, "AB000001.3"),
    }
    for name, text in tables.items():
        mirror.publish(name, gzip.compress(text.encode()))
