"""Lists of PMIDs: one to a row, or a table's column of them."""

from pathlib import Path

from genewire.errors import InputError
from genewire.formats.delimited import Layout, numeric_id, open_table

_LAYOUT = Layout("one PMID to a row, or a column headed PMID", "pmid|pmids|pubmedid|pubmedids", (1, (0,)))


def read_pmids(path: Path) -> set[int]:
    with open_table(path, _LAYOUT) as table:
        pmids = {numeric_id(cell) for (cell,) in table}
    if not pmids:
        raise InputError(path, "holds no PMIDs")
    return pmids
