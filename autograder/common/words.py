"""Numbers, lists and untrusted text as they are written in messages, pages and sheets."""

import re
import unicodedata
from collections.abc import Sequence

# Controls, halves of surrogate pairs, and the marks that make text read backwards.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]"
)


def printable(text: str, limit: int = 2_000) -> str:
    if len(text) > limit:
        text = f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(name: str) -> str:
    """A name that a user chose, of modest length, with nothing that a terminal would obey."""
    name = re.sub(r"[\t\n\r]", " ", _UNPRINTABLE.sub(" ", name))
    return name if len(name) <= 200 else f"{name[:120]}…{name[-70:]}"


def without_surrogates(text: str) -> str:
    """JSON and file names can hold half of a character, which no encoding can."""
    return text.encode(errors="replace").decode()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    parts = unicodedata.normalize("NFKD", text)
    return unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", parts))


def number(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:z.{places}f}".rstrip("0").rstrip(".")


def counted(count: float, noun: str) -> str:
    return f"{round(count, 2):,.12g} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], most: int = 10) -> str:
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + rest
