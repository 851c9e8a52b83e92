import shutil
import subprocess
import sys
from pathlib import Path

import genewire
from genewire.system.source_stamps import with_imports


def test_a_kernels_cache_covers_all_that_its_module_can_inline():
    reached = with_imports(["genewire.mentions.emissions"])
    assert {"genewire.mentions.word_features", "genewire.numeric.hashing", "genewire.text.characters"} <= reached
    assert "genewire.linking.linker" not in reached


def test_a_kernel_is_compiled_again_when_a_function_that_it_inlines_changes(tmp_path):
    library = shutil.copytree(
        Path(genewire.__file__).parent, tmp_path / "genewire", ignore=shutil.ignore_patterns("*.xz")
    )
    (library / "outer.py").write_text(
        "from genewire.inner import one\nfrom genewire.numeric.kernels import kernel\n"
        "@kernel\ndef two(): return 2 * one()"
    )

    def run(value):
        (library / "inner.py").write_text(
            f"from genewire.numeric.kernels import inlined\n@inlined\ndef one(): return {value}"
        )
        command = [sys.executable, "-B", "-c", "from genewire.outer import two; print(two())"]
        return int(subprocess.check_output(command, cwd=tmp_path, env={"GENEWIRE_CACHE": str(tmp_path / "cache")}))

    assert [run(1), run(3)] == [2, 6]


def test_only_the_run_that_compiles_says_so_and_a_later_one_loads_no_compiler(tmp_path):
    script = (
        "import sys, numpy; from genewire.numeric.ragged import ranges; "
        "print(ranges(numpy.array([2]), numpy.array([4]))[1], 'numba.np.arraymath' in sys.modules)"
    )
    options = {"env": {"GENEWIRE_CACHE": str(tmp_path)}, "capture_output": True, "text": True, "check": True}
    first, second = (subprocess.run([sys.executable, "-c", script], **options) for _ in range(2))
    assert first.stderr.startswith("Compiling the code")
    assert (second.stdout, second.stderr) == ("[2 3] False\n", "")
