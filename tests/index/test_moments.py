from datetime import UTC, datetime, timedelta

import pytest

from genewire import GenewireError, Query


def test_since_may_be_text():
    assert Query(since="2025-01-31").since == datetime(2025, 1, 31, tzinfo=UTC)
    assert Query(since="2025-01-31T07:00+01:00").since == datetime(2025, 1, 31, 6, tzinfo=UTC)
    assert datetime.now(UTC) - timedelta(days=8) < Query(since="7d").since <= datetime.now(UTC) - timedelta(days=7)


@pytest.mark.parametrize(
    "filters",
    [
        *({"since": since} for since in ("soon", "", "-7d", "99999999999d", 2025, "31/01/2025")),
        {"year_from": "2020"},
        {"year_from": 2022, "year_to": 2020},
    ],
    ids=str,
)
def test_a_time_that_cannot_be_meant_is_an_error(filters):
    with pytest.raises(GenewireError):
        Query(**filters)
