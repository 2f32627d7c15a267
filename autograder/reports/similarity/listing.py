"""The list of similar work. It is kept beside the class report until an answer changes."""

import json
from collections.abc import Mapping

from autograder.common.files import write_whole
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.standing import Standing
from autograder.reports.freshness import after_first_line, first_line, opens_with
from autograder.reports.similarity.similar import Similar
lazy from autograder.reports.similarity.comparing import compare

_FILE = ".similar"


def update_similar(
    course: Course,
    assignment: Assignment,
    standings: list[Standing],
    fingerprints: Mapping[str, str],
    group: Mapping[str, str],
) -> bytes:
    """Bring the list up to date, and return its first line. A mark is no reason to redo it."""
    graded = [standing for standing in standings if standing.lines]
    answers = [
        (each.student, [(x.result.answer, [s.given for s in x.result.steps]) for x in each.lines])
        for each in graded
    ]
    current = first_line(assignment.digest, fingerprints, answers, group)
    path = course.reports(assignment.name) / _FILE
    if not opens_with(path, current):
        write_whole(path, current + json.dumps(compare(course, assignment, graded, group)).encode())
    return current


def read_similar(course: Course, name: str) -> list[Similar]:
    found = json.loads(after_first_line(course.reports(name) / _FILE))
    return [Similar(tuple(students), *rest) for students, *rest in found]
