"""The gene in the name of an allele, a driver or a deletion, cut as the tagger cuts it."""

import re
from collections.abc import Iterator

from genewire.mentions.affixes import possible_cuts

_MARKED = re.compile(r"(.+?)(?: ?\^?[-+]/[-+]|<[^<>]+>)")
_LAST_WORD = re.compile(r"([^\W_]+)(?:/(?:[-+]|[^\W_]+))?$")
_VARIANT = re.compile(r"[A-Z](?:[a-z]{2})?[0-9]")
_YEAST_DELETION = re.compile(r"[a-z]{3}[0-9]+[Δ∆]")
_SHORTEST_STEM = 3


def stems(name: str) -> Iterator[str]:
    """Those that may be the gene's symbol, the likeliest first. BRAFV600E has none, for it names a variant."""
    if marked := _MARKED.fullmatch(name):
        yield marked[1]
    elif " " not in name and (word := _LAST_WORD.search(name)):
        cuts = (cut for cut in possible_cuts(name, 0, word.end(1)) if cut.start == 0 and cut.at >= _SHORTEST_STEM)
        yield from (name[: cut.at].removesuffix("-") for cut in cuts if not _VARIANT.match(name, cut.at))


def is_yeast_deletion(name: str) -> bool:
    return bool(_YEAST_DELETION.fullmatch(name))
