"""Numbers, titles and untrusted text as they are written on every page and sheet."""

import re
from collections import Counter

from autograder.model.assignment import Assignment

# Controls, halves of surrogate pairs, and the overrides that make text read backwards.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\u202d\u202e]")


def printable(text: str, limit: int = 2_000) -> str:
    if len(text) > limit:
        text = f"{text[:limit]}… ({len(text) - limit:,} more characters)"
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def number(value: float | None, places: int = 2) -> str:
    return "" if value is None else f"{value:z.{places}f}".rstrip("0").rstrip(".")


def titles(assignment: Assignment) -> dict[tuple[str, str], str]:
    """A title for each exercise that tells it from others under the same heading."""
    names = {(e.notebook, e.id): e.title or e.id for e in assignment.exercises}
    uses = Counter(names.values())
    for exercise in assignment.exercises:
        key = exercise.notebook, exercise.id
        if exercise.written and uses[names[key]] > 1:
            names[key] += " (written)"
    uses, seen = Counter(names.values()), Counter[str]()
    for key, name in names.items():
        seen[name] += 1
        if uses[name] > 1:
            names[key] = f"{name}, part {seen[name]}"
    return names
