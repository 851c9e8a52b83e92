"""How large an input may be. Each limit is well above real use; past it, the input is refused at once."""

MB = 1 << 20

RECORD_BYTES = 64 * MB
"""One XML record. Papers with thousands of authors reach a few MB."""
RECORD_TAGS = 2_000_000
"""Tags and attributes in one XML record."""
RECORD_ROWS = 1_000_000
"""Lines of one record of tagged text or PubTator, or values in one BioC JSON document."""
TEXT_CHARACTERS = 1_000_000
"""One article's passages together, or one plain text."""
LINE_CHARACTERS = 4 * TEXT_CHARACTERS
JSON_BYTES = 256 * MB
"""A JSON file that is not JSON Lines, and so is read whole."""
JSON_VALUES = 16_000_000
"""In such a file. Values are counted by their commas."""
BIBTEX_BYTES = 64 * MB
"""A BibTeX file, which is read whole: some 25,000 entries with abstracts."""
BIBTEX_VALUES = 4_000_000
"""Entries, fields and braces in such a file."""
GZIP_RATIO = 250
"""Decompressed over compressed size, checked from GZIP_FREE_BYTES on. NLM's files have 5 to 11."""
GZIP_FREE_BYTES = 32 * MB
ARCHIVE_MEMBERS = 5_000_000
"""Files in one tar archive. PMC's largest packages have under a million."""
ARCHIVE_HEADER_BYTES = 65_536
"""A file's long name and other attributes there."""

GENE_LIST_NAMES = 5_000
"""Distinct genes in one query."""
GROUND_NAMES = 200_000
GENE_LIST_CHARACTERS = 64 * MB
"""A table of 60,000 genes with their counts in 100 samples has about half of this."""
LIST_LINES = 2_000_000
"""With the empty rows, of which a spreadsheet may save a million."""
ONTOLOGY_LINES = 20_000_000
"""Of an OBO file, which is held whole."""
NOTE_CHARACTERS = 2000
"""A curator's note on a correction."""
NAME_CHARACTERS = 200
"""A curator's name, or the words that a correction rests on."""
IMPORTED_PAIRS = 2_000_000
"""Of one file of curated pairs, on articles that the index has."""
IMPORTED_PAIRS_PER_ARTICLE = 500
REQUEST_BYTES = 1 * MB
REQUEST_TEXT_CHARACTERS = 100_000
TABLE_PMIDS = 1000
"""In each row of a ranking that is downloaded, and by default of one that a command writes."""
