"""When and how to learn, read from the GENEWIRE_LEARN* environment variables."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, NonNegativeInt, ValidationError, model_validator
from pydantic_settings import BaseSettings

from genewire.errors import GenewireError

_PREFIX = "GENEWIRE_LEARN_"
_UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Plan(BaseSettings, env_prefix=_PREFIX):
    days: NonNegativeInt = 7
    """A round is due this long after the last; 0 for never."""
    files: NonNegativeInt = 30
    """Or after this many files have been loaded; 0 for never."""
    self_training: bool = True
    gold: _UserPath | None = None
    gene2pubmed: _UserPath | None = None
    """Links besides those that `sources` downloads."""

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, values: dict[str, Any]) -> dict[str, str]:
        return {name: text for name, value in values.items() if value is not None and (text := str(value).strip())}

    @classmethod
    def from_env(cls, **overrides: Any) -> "Plan":
        try:
            return cls(**overrides)
        except ValidationError as error:
            fault = error.errors()[0]
            name = f"{_PREFIX}{fault['loc'][0]}".upper()
            raise GenewireError(f"{name} cannot be {fault['input']!r}. {fault['msg']}") from None
