"""Dividing a question among markers, as the instructor types it."""

import re
from collections.abc import Sequence

from autograder.common.errors import CourseError
from autograder.common.words import listed, number, one_line
from autograder.marking.links import Links
from autograder.model.assignment import Assignment, Exercise


def find_exercise(assignment: Assignment, typed: str) -> Exercise:
    """By its `grade_id`, or by its number in the class report."""
    numbered = {f"Q{n}": exercise for n, exercise in enumerate(assignment.exercises, 1)}
    found = [e for e in assignment.exercises if e.id == typed]
    found = found or [e for label, e in numbered.items() if typed.upper() in (label, label[1:])]
    if len(found) != 1:
        written = [f"{label} ({e.id})" for label, e in numbered.items() if e.written]
        raise CourseError(
            f"“{one_line(typed)}” does not name one question of {assignment.name}. "
            f"Its written questions are: {listed(written) or 'none'}."
        )
    return found[0]


def read_shares(typed: Sequence[str], links: Links) -> dict[str, float]:
    """Each marker's part, from `NAME=40%`, or from a bare name for an equal part of the rest."""
    percentages: dict[str, float | None] = {}
    for text in typed:
        name, equals, amount = text.partition("=")
        if (marker := links.find(name)) in percentages:
            raise CourseError(f"{marker} is named twice.")
        found = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", amount.strip())
        if equals and not (found and float(found[1])):
            raise CourseError(f"Give a share as a percentage above 0, such as {marker}=40%.")
        percentages[marker] = float(found[1]) if found else None
    given = [each for each in percentages.values() if each]
    left, sharing = round(100 - sum(given), 6), len(percentages) - len(given)
    if left < 0 or (sharing and not left):
        raise CourseError(
            f"The percentages add up to {number(sum(given))}%, "
            + ("which is more than the whole." if left else "which leaves nothing for the others.")
        )
    return {marker: (each or left / sharing) / 100 for marker, each in percentages.items()}
