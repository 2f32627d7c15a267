"""The class's commonest wrong methods, as a page to project. It is given no name and no score."""

from collections import Counter
from typing import NamedTuple

from autograder.model.standing import Standing
from autograder.reports.rendering import render
from autograder.reports.summary import mistakes

_MOST = 5


class Example(NamedTuple):
    exercise: str
    step: str
    given: str
    message: str


def projection(course_title: str | None, title: str, standings: list[Standing]) -> bytes:
    shown = [
        (mistake.method, mistake.students, _example(mistake.method.name, standings))
        for mistake in mistakes(standings)[:_MOST]
    ]
    return render("projection.html", course_title=course_title, title=title, shown=shown)


def _example(method: str, standings: list[Standing]) -> Example:
    """The commonest answer that matches the method, if possible one that matches no other."""
    found = Counter(
        (
            len(step.wrong_methods) == 1,
            Example(line.exercise.title, step.label, step.given, step.message),
        )
        for standing in standings
        for line in standing.lines
        for step in line.result.steps
        if any(each.name == method for each in step.wrong_methods)
    )
    _, example = max(found, key=lambda pair: (pair[0], found[pair]))
    return example
