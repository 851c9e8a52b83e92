"""The output formats' names, apart from their writers so that `--help` need not import those."""

ARTICLE_FORMATS = ("pubtator", "biocxml", "biocjson", "jsonl", "tsv", "gene2pubmed", "gene2pubtator3")
EXPORT_FORMATS = (*ARTICLE_FORMATS, "parquet", "network", "associations")
CURATION_FORMATS = ("tsv", "pubtator", "biocxml", "biocjson")
ROW_FORMATS = ("tsv", "parquet", "gene2pubmed", "gene2pubtator3")
"""Those with a row for each assignment."""
