import os
import subprocess
import sys

TRAIN = """
from genewire.learning import rounds, upgrade
from genewire.training.forest_training import fit_booster
print("imported")
fit_booster(None, [], 0)
"""


def test_a_missing_openmp_library_stops_only_the_fitting_of_trees(tmp_path):
    (tmp_path / "lightgbm.py").write_text("import ctypes; ctypes.CDLL('libomp-absent.dylib')")
    environment = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{os.environ['PYTHONPATH']}"}
    result = subprocess.run([sys.executable, "-c", TRAIN], env=environment, capture_output=True, text=True)
    assert result.stdout == "imported\n"
    assert "GenewireError: training needs the OpenMP library" in result.stderr
