"""Times the grounding of 10,000 distinct names, of three kinds. Usage: python benchmarks/grounding.py

Each kind is timed through `genewire ground`, start-up included, and through the Python call in a warm process.
"""

import random
import subprocess
import sys
import time
from pathlib import Path

import genewire
from genewire.models.current_model import current_model

NAMES = 10_000
ROUNDS = 3


def samples(seed: int) -> dict[str, list[str]]:
    genes = [gene for gene in current_model().catalog if gene.tax_id == 9606 and gene.type == "protein-coding"]
    symbols = {gene.symbol for gene in genes}
    others = {name for gene in genes for name in (gene.name, *gene.synonyms, *gene.designations)}
    kinds = {"symbols": symbols, "other names": others - symbols, "unknown": {f"{name}x99" for name in symbols}}
    return {kind: random.Random(seed).sample(sorted(names), NAMES) for kind, names in kinds.items()}


def main() -> None:
    command = [Path(sys.executable).with_name("genewire"), "ground", "--list", "-"]
    genewire.ground("TNF-alpha")
    for seed in range(ROUNDS):
        for kind, names in samples(seed).items():
            start = time.perf_counter()
            genewire.ground(names)
            between = time.perf_counter()
            subprocess.run(command, input="\n".join(names).encode(), capture_output=True, check=True)
            print(f"{kind}: call {between - start:.2f} s, command {time.perf_counter() - between:.2f} s")


if __name__ == "__main__":
    main()
