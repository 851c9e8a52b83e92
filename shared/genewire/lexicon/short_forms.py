"""What the short forms that are also genes' names stand for, where unlabelled articles define them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from genewire.numeric.ragged import Array

PART = "short-forms"

_FEWEST_AGAINST_A_GENE = 5
_MOST_AS_GENE = 0.05


class ShortForm(NamedTuple):
    text: str
    as_gene: int
    """The articles that define it by a gene's or a family's name, or call it a gene."""
    as_other: int
    """Those that define it as something else, in a sense that several articles share."""
    genes_long_form: str
    """The long form of most of its definitions, if that is a gene's."""
    other_long_form: str
    """The commonest of the other senses."""

    @property
    def is_seldom_a_gene(self) -> bool:
        return self.as_other >= _FEWEST_AGAINST_A_GENE and self.as_gene <= _MOST_AS_GENE * self.as_other


def short_form_arrays(forms: Sequence[ShortForm]) -> dict[str, "Array"]:
    lines = "\n".join("\t".join(map(str, form)) for form in forms)
    return {"forms": np.frombuffer(lines.encode(), np.uint8)}


def short_forms_in(arrays: Mapping[str, "Array"]) -> list[ShortForm]:
    rows = (line.split("\t") for line in arrays["forms"].tobytes().decode().splitlines())
    return [ShortForm(text, int(gene), int(other), *long_forms) for text, gene, other, *long_forms in rows]
