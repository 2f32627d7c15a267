"""The concept questions, which are kept in a file for each chapter.

A wrong option has either a `method`, which is a key of `bayeslab.methods.METHODS`, or the name of
a `mistake` that gives no number to recognise. The one option with neither is right.
"""

import tomllib
from dataclasses import dataclass
from string import ascii_uppercase

from bayeslab.figures.live import read_asset
from bayeslab.methods import METHODS


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    why: str
    method: str = ""
    mistake: str = ""

    @property
    def error(self) -> str:
        """The name of what is wrong with it, or "" if it is right."""
        return METHODS[self.method].name if self.method else self.mistake


@dataclass(frozen=True)
class ConceptQuestion:
    name: str
    section: str  # the heading to reread
    text: str
    options: list[Option]
    part: int = 1  # of a chapter that has several


def read_questions(chapter: int) -> list[ConceptQuestion]:
    try:
        tables = tomllib.loads(read_asset(f"concepts/chapter_{chapter}.toml"))
    except FileNotFoundError:
        raise ValueError(f"There are no questions for chapter {chapter!r}.") from None
    return [
        ConceptQuestion(
            name,
            table["section"],
            table["text"],
            [Option(ascii_uppercase[place], **each) for place, each in enumerate(table["options"])],
            table.get("part", 1),
        )
        for name, table in tables.items()
    ]
