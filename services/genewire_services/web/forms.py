"""What a page's form shows: the request as it was typed, so that a refused one can be corrected."""

from contextlib import suppress
from datetime import date

from fastapi import Request
from pydantic import TypeAdapter, ValidationError

from genewire.errors import GenewireError
from genewire.lexicon.species import tax_id

_BOOLEAN = TypeAdapter(bool)


class Typed:
    def __init__(self, request: Request) -> None:
        self._values = getattr(request.state, "posted", None) or request.query_params

    def values(self, name: str) -> list[str]:
        return [value for value in self._values.getlist(name) if isinstance(value, str)]

    def text(self, name: str) -> str:
        return next(iter(self.values(name)), "")

    def flag(self, name: str) -> str:
        """As `true` or `false`, however it was spelt."""
        with suppress(ValidationError):
            return str(_BOOLEAN.validate_python(self.text(name))).lower()
        return self.text(name)

    def fits_date_field(self, name: str) -> bool:
        text = self.text(name)
        with suppress(ValueError):
            return not text or date.fromisoformat(text).isoformat() == text
        return False

    def species(self) -> str:
        """The taxonomy ID, if one species was named."""
        with suppress(GenewireError):
            return str(tax_id(self.text("species")))
        return self.text("species")
