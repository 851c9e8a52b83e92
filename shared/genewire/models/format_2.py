"""Converts a model in format 1 or 2 to format 3, where a feature is named as its function."""

import re
from pathlib import Path

import numpy as np

from genewire.lexicon.catalog import Catalog
from genewire.models.manifest import Manifest
from genewire.numeric.arrays import Arrays, load_arrays, save_arrays

_PREFIXES = {"gene": "own", "family": "kindred", "annotated prior": "annotated_prior"}
_RENAMED = {
    "is a gene": "best_mention",
    "mean is a gene": "mean_mention",
    "is a family": "mean_as_kindred",
    "other genes in article": "other_names_in_article",
    "tokens are genes": "tokens_are_own",
}
_CERTAIN = 100.0


def convert(source: Path, target: Path) -> None:
    old = Manifest.read(source)
    old.check(source, thorough=True)  # or the copy's checksums would vouch for damage
    for part in old.digests():
        save_arrays(target / part, _converted(part, load_arrays(source / part)))
    if old.format == 1:
        save_arrays(target / "lexicon", _descriptions(source))
    Manifest.write(target, old.inputs, old.quality, old.settings, old.origin)


def _descriptions(source: Path) -> Arrays:
    from genewire.lexicon.descriptions import Descriptions

    lexicon, genes = load_arrays(source / "lexicon"), list(Catalog(source / "catalog"))
    leads = lexicon["lead"] == np.arange(len(genes))
    return Descriptions.build(genes, leads & ((lexicon["coding"] > 0) | (lexicon["citations"] > 0)))


def _feature_name(part: str, old: str) -> str:
    name = _RENAMED.get(old, old)
    if part == "crf":
        name = re.sub(r"\b(?:a )?(gene|family)$", lambda found: _PREFIXES[found[1]], name).replace("genes", "concepts")
    return name.replace("'", "").replace(" ", "_")


def _converted(part: str, old: Arrays) -> Arrays:
    arrays = {}
    for key, values in old.items():
        prefix, dot, column = key.partition(".")
        if column == "names" and values.dtype.kind == "U":
            values = np.array([_feature_name(part, name) for name in values.tolist()])
        arrays[_PREFIXES.get(prefix, prefix) + dot + column] = values
    if "link.leaf" in arrays and "species.leaf" not in arrays:
        # Format 1 judges gene and species together. That forest takes the second step, after a first that is certain.
        arrays |= {key.replace("link.", "species."): arrays[key] for key in arrays if key.startswith("link.")}
        arrays |= {f"link.{column}": arrays[f"link.{column}"][:1] for column in ("feature", "threshold")}
        arrays["link.leaf"] = np.full_like(arrays["link.leaf"][:1], _CERTAIN)
    if "organisms.sign" in arrays:
        arrays.setdefault("organisms.animal", np.zeros_like(arrays["organisms.sign"]))
    return arrays
