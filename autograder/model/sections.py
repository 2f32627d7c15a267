"""A TOML file as the parts under its headings, so that a heading may stand more than once."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_HEADING = re.compile(r"(?m)^(?=[ \t]*\[[^\n=]+\][ \t]*(?:#.*)?$)")

Names = tuple[str, ...]  # `ps1` under `[due]` is ("due", "ps1")


@dataclass(frozen=True)
class Section:
    text: str  # from its heading to the next; the first section has no heading
    line: int  # where it starts

    def read(self) -> dict[str, Any]:
        return tomllib.loads("\n" * (self.line - 1) + self.text)  # so that errors name the line

    def values(self) -> Iterator[tuple[Names, Any, int]]:
        """Each value that it sets, with its names and its line."""
        for names, value in flattened(self.read()):
            key = re.search(rf"(?m)^[^#=\n]*(?<![\w-]){re.escape(names[-1])}\W*=", self.text)
            yield names, value, self.line + self.text.count("\n", 0, key.start() if key else 0)


def sections(text: str) -> Iterator[Section]:
    line = 1
    for part in _HEADING.split(text):
        yield Section(part, line)
        line += part.count("\n")


def flattened(table: dict[str, Any], above: Names = ()) -> Iterator[tuple[Names, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from flattened(value, (*above, key))
        else:
            yield (*above, key), value


def written(heading: Names, entries: dict[str, Any]) -> str:
    """A section that sets these entries, which are text, numbers, truth values or lists."""
    lines = [f"[{'.'.join(map(_key, heading))}]"] if heading else []
    lines += [f"{_key(key)} = {_value(value)}" for key, value in entries.items()]
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
