"""Numbers and untrusted text as they are written on every page and sheet."""

import re

# Controls, halves of surrogate pairs, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\u202d\u202e]")


def printable(text: str, limit: int = 2_000) -> str:
    if len(text) > limit:
        text = f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def number(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:z.{places}f}".rstrip("0").rstrip(".")
