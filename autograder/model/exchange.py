"""The two files that nbgrader's exchange puts beside a submission, and needs for its feedback."""

import re
import warnings
from datetime import UTC, datetime

lazy from dateutil import parser, tz  # as nbgrader does, so that both read the same time

TIMESTAMP = "timestamp.txt"
SECRET = "submission_secret.txt"
EXCHANGE_FILES = (TIMESTAMP, SECRET)

_ZONE = re.compile(r"[A-Z]{3,4}|[A-Z]\w+(?:/[\w+-]+)+")


def format_timestamp(utc: datetime) -> bytes:
    return f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def parse_timestamp(text: bytes) -> str:
    """nbgrader's timestamp as ISO 8601 in UTC. Raises ValueError or OverflowError."""

    written = text[:100].decode("utf-8-sig").strip()
    start, _, name = written.rpartition(" ")
    zone = tz.gettz(name) if _ZONE.fullmatch(name) else None
    try:
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            moment: datetime = parser.parse(start if zone else written)
    except parser.UnknownTimezoneWarning as warning:
        raise ValueError(warning) from None
    moment = moment.replace(tzinfo=moment.tzinfo or zone)
    return (moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment).isoformat()
