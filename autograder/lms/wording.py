"""Putting names that users chose into a message."""

import re
from collections.abc import Sequence


def printable(text: str) -> str:
    """One line of modest length, with nothing in it that a terminal would obey."""
    text = re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)
    return text if len(text) <= 200 else f"{text[:120]}…{text[-70:]}"


def listed(items: Sequence[str], most: int = 10) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
