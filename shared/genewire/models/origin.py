"""Which starter a model was built on, and which of its parts are still that starter's."""

from collections import Counter

from msgspec.structs import replace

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
        return Origin(model.version, model.manifest.digests(), genes, len(model.catalog.retired))
    return model.manifest.origin or max(_UNRECORDED, key=lambda origin: len(inherited_parts(model, origin)))


def origin_to_hand_on(model: Model) -> Origin:
    """For a version that keeps parts of this one. What was a starter's still is after a conversion, or a loan."""
    origin = origin_of(model)
    converted = Manifest.read(model.parts).digests()
    lent = {part: digest for part, digest in starter.manifest().digests().items() if part not in converted}
    inherited = {part.removeprefix("file-"): converted[part] for part in inherited_parts(model, origin)}
    return replace(origin, parts=origin.parts | lent | inherited)


def inherited_parts(model: Model, origin: Origin) -> set[str]:
    """Those that are as the starter had them. The profiles that a count of the index starts from are among them."""
    digests = model.manifest.digests()
    return {part for part, digest in digests.items() if digest == origin.parts.get(part.removeprefix("file-"))}


def is_outdated(model: Model) -> bool:
    """Whether it has parts of another starter than this release's."""
    if model.version == starter.version():
        return False
    origin = origin_of(model)
    return origin.starter != starter.version() and bool(inherited_parts(model, origin))
