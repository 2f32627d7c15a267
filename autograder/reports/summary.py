"""The figures in the class report."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil
from statistics import fmean

from autograder.model.assignment import Assignment, Exercise
from autograder.model.results import WrongMethod
from autograder.model.standing import Standing

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Band:
    """Scores from `low` up to `high`, which only the last band includes."""

    low: float
    high: float
    students: int


@dataclass(frozen=True)
class Success:
    exercise: Exercise
    full: int
    part: int
    none: int
    unmarked: int
    mean: float | None


@dataclass(frozen=True)
class Mistake:
    method: WrongMethod
    students: int
    exercises: set[tuple[str, str]]  # where it was made


def distribution(scores: list[float], most: float) -> list[Band]:
    """At most 13 bands of a round width. Full marks stand alone if the width divides them."""
    widths = (base * 10**power for power in range(12) for base in (0.5, 1, 2))
    width = next(width for width in widths if most / width <= 12)
    last = ceil(most / width + _ROUNDING) - 1
    counts = Counter(min(max(int(score / width + _ROUNDING), 0), last) for score in scores)
    return [Band(n * width, min((n + 1) * width, most), counts[n]) for n in range(last + 1)]


def successes(assignment: Assignment, standings: list[Standing]) -> list[Success]:
    found = []
    for index, exercise in enumerate(assignment.exercises):
        given = [standing.lines[index].score for standing in standings if standing.lines]
        scores = [score for score in given if score is not None]
        full = sum(score >= exercise.points - _ROUNDING for score in scores)
        part = sum(0 < score < exercise.points - _ROUNDING for score in scores)
        mean = fmean(scores) if scores else None
        none, unmarked = len(scores) - full - part, len(given) - len(scores)
        found.append(Success(exercise, full, part, none, unmarked, mean))
    return found


def mistakes(standings: list[Standing]) -> list[Mistake]:
    """Wrong methods, by the number of students who used each at least once."""
    methods: dict[str, WrongMethod] = {}
    students: dict[str, set[str]] = defaultdict(set)
    exercises: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for standing in standings:
        for line in standing.lines:
            for method in (each for step in line.result.steps for each in step.wrong_methods):
                methods[method.name] = method
                students[method.name].add(standing.student)
                exercises[method.name].add(line.exercise.key)
    return [
        Mistake(methods[name], len(students[name]), exercises[name])
        for name in sorted(methods, key=lambda name: (-len(students[name]), name))
    ]
