"""The moment that `since` stands for, however it is given."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from genewire.errors import GenewireError

_DAYS_AGO = re.compile(r"([0-9]+) ?d", re.IGNORECASE)


def as_moment(since: date | str) -> datetime:
    """A day starts at midnight, and a time without a zone is in UTC."""
    if isinstance(since, datetime):
        return since.replace(tzinfo=since.tzinfo or UTC)
    if isinstance(since, date):
        return datetime.combine(since, time(), UTC)
    text = str(since).strip()
    with suppress(ValueError, OverflowError):
        if days := _DAYS_AGO.fullmatch(text):
            return datetime.now(UTC) - timedelta(days=int(days[1]))
        return as_moment(datetime.fromisoformat(text))
    raise GenewireError(f"{text[:60]!r} is not like 2025-01-31, 2025-01-31T06:00 or 7d")
