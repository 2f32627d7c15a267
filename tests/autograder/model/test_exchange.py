import pytest

from autograder.model.exchange import parse_timestamp


@pytest.mark.parametrize(
    "time", ["20:00:00 UTC", "12:00:00 America/Los_Angeles", "21:00:00 +0100", "8:00 PM"]
)
def test_a_timestamp_is_read_in_its_zone(time):
    assert parse_timestamp(f"2026-02-02 {time}".encode()) == "2026-02-02T20:00:00"


def test_an_unknown_zone_is_not_taken_for_utc():
    with pytest.raises(ValueError, match="XYZ"):
        parse_timestamp(b"2026-02-02 12:00:00 XYZ")
