import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.programs import CHECKOUT


@pytest.mark.slow
def test_the_example_goes_from_a_gene_list_to_a_plot(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(CHECKOUT / "examples/gene_list.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": CHECKOUT / "examples"}}).execute()
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]
    pages = "".join(data.get("text/html", "") for data in shown)
    assert all(part in pages for part in ("TP53", ">known<", ">studied elsewhere<", ">unstudied<", "<mark"))
    assert "image/png" in shown[-1]
