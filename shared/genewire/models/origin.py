"""Which starter a model was built on, and which of its parts are still that starter's."""

import hashlib
from collections import Counter, defaultdict

from genewire.models import starter
from genewire.models.manifest import Manifest, Origin
from genewire.models.model import Model

_FIRST_GENES = {9606: 65_353, 10090: 31_300, 7955: 23_358, 10116: 21_391, 7227: 13_921}
_UNRECORDED = (
    Origin(
        "ced0fccacc80",
        {
            "catalog": "ad0e9c51104a",
            "clusters": "6df37abe99a1",
            "confidence": "ad2699d039a7",
            "crf": "8b1b5139f09b",
            "lexicon": "c459e001d622",
            "profiles": "f34d7733e18e",
            "vocabulary": "ffd9e623b96b",
        },
        _FIRST_GENES,
    ),
    Origin(
        "0d23e55ceaf8",
        {
            "catalog": "ad0e9c51104a",
            "clusters": "6df37abe99a1",
            "confidence": "713358ad04f9",
            "crf": "667b24acc675",
            "lexicon": "da8b913c93a4",
            "profiles": "f34d7733e18e",
            "vocabulary": "94144811b132",
        },
        _FIRST_GENES,
    ),
)
"""The starters of 0.2.0 and 0.1.0, whose manifests do not record an origin."""
EARLIER_STARTERS = {origin.starter for origin in _UNRECORDED}
"""Add the last release's when the starter is rebuilt, or its rows are rescored only by `genewire rescore`."""


def origin_of(model: Model) -> Origin:
    if model.version == starter.version():
        genes = dict(Counter(model.catalog.tax_ids.tolist()))
        return Origin(model.version, _digests(model.manifest), genes, len(model.catalog.retired))
    return model.manifest.origin or max(_UNRECORDED, key=lambda origin: len(inherited_parts(model, origin)))


def inherited_parts(model: Model, origin: Origin) -> set[str]:
    """Those that are as the starter had them. The profiles that a count of the index starts from are among them."""
    digests = _digests(model.manifest)
    return {part for part, digest in digests.items() if digest == origin.parts.get(part.removeprefix("file-"))}


def is_outdated(model: Model) -> bool:
    """Whether it has parts of another starter than this release's."""
    if model.version == starter.version():
        return False
    origin = origin_of(model)
    return origin.starter != starter.version() and bool(inherited_parts(model, origin))


def _digests(manifest: Manifest) -> dict[str, str]:
    listings: dict[str, str] = defaultdict(str)
    for path, checksum in sorted(manifest.files.items()):
        part, _, name = path.partition("/")
        listings[part] += f"{part.removeprefix('file-')}/{name} {checksum.sha256}\n"
    return {part: hashlib.sha256(listing.encode()).hexdigest()[:12] for part, listing in listings.items()}
