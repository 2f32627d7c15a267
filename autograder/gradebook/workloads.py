"""How much each marker has done, and how their marks compare with the others'."""

from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev

from autograder.gradebook.marks import Marks
from autograder.model.assignment import Exercise

_FEWEST_TO_COMPARE = 5
_STANDARD_ERRORS = 2.5


@dataclass(frozen=True)
class Workload:
    """One marker's work on the answers to one exercise that needed a person."""

    exercise: Exercise
    marker: str  # empty for marks that were given in formgrader, or before names were recorded
    share: int  # how many answers they were dealt, less any that someone else has marked
    waiting: int  # how many of those are unmarked
    scores: tuple[float, ...]  # that they gave, in their share or outside it
    others: tuple[float, ...]  # that everyone else gave

    @property
    def mean(self) -> float | None:
        return fmean(self.scores) if self.scores else None

    @property
    def difference(self) -> float | None:
        return fmean(self.scores) - fmean(self.others) if self.scores and self.others else None

    @property
    def stands_out(self) -> bool:
        """Whether the difference is more than the luck of a random share would explain."""
        sizes = len(self.scores), len(self.others)
        if min(sizes) < _FEWEST_TO_COMPARE:
            return False
        error = stdev(self.scores + self.others) * sqrt(sum(1 / size for size in sizes))
        return abs(self.difference or 0) > _STANDARD_ERRORS * error + 1e-9


def workloads(marks: Marks) -> list[Workload]:
    given, found = marks.everyone(), []
    for key, exercise in marks.exercises.items():
        queue = marks.queues.of(key)
        scores: dict[str, list[float]] = defaultdict(list)
        for place in queue:
            entry = given.get(place.student, {}).get(key)
            if place.needs_marker and entry and entry.score is not None:
                scores[entry.marker].append(entry.score)
        for marker in sorted({*scores, *marks.queues.shares[key]}):
            own = [place.waiting for place in queue if marker and place.owner == marker]
            others = tuple(score for name in scores if name != marker for score in scores[name])
            found.append(
                Workload(exercise, marker, len(own), sum(own), tuple(scores[marker]), others)
            )
    return found
