"""Which wrong methods fade over the term, and which persist."""

from dataclasses import dataclass

from autograder.reports.term.sets import MethodCount, SetSummary

_FEWEST = 5  # cases, seen or expected, from which a change can be told
_GROWS, _PERSISTS, _FADES = "Grows", "Persists", "Fades"
TREND_RULE = (
    "A mistake fades if its rate in the latest set that tests for it is at most half of its rate "
    "in the earlier ones, and grows if it is at least double."
)


@dataclass(frozen=True)
class Mistake:
    name: str
    hint: str
    counts: list[MethodCount | None]  # one for each assignment; None if it gave no chance
    trend: str
    students: int  # the most who made it in one set
    worst: SetSummary  # that set

    @property
    def fades(self) -> bool:
        return self.trend == _FADES

    @property
    def stays(self) -> bool:
        return self.trend in (_GROWS, _PERSISTS)


def mistakes_across(sets: list[SetSummary]) -> list[Mistake]:
    """Those that were made, from the one that most students made in a set."""
    hints = {name: n.hint for each in sets for name, n in each.methods.items() if n.made}
    found = []
    for name, hint in sorted(hints.items()):
        counts = [each.methods.get(name) for each in sets]
        *earlier, latest = (count for count in counts if count)
        students = [count.students if count else 0 for count in counts]
        worst = sets[students.index(max(students))]
        found.append(Mistake(name, hint, counts, _trend(earlier, latest), max(students), worst))
    return sorted(found, key=lambda mistake: -mistake.students)


def _trend(earlier: list[MethodCount], latest: MethodCount) -> str:
    if not earlier:
        return "Only one set"
    made, chances = sum(n.made for n in earlier), sum(n.chances for n in earlier)
    expected = made * latest.chances / chances
    # The side with fewer chances limits what can be told.
    if max(made / chances, latest.made / latest.chances) * min(chances, latest.chances) < _FEWEST:
        return "Too few to tell"
    if latest.made <= expected / 2:
        return _FADES
    return _GROWS if latest.made >= 2 * expected else _PERSISTS
