"""Each student across the assignments, and who is falling behind."""

from dataclasses import dataclass

from autograder.model.standing import State
from autograder.reports.term.sets import Entry, SetSummary

_LOW_PERCENT = 60
BEHIND_RULE = (
    f"A student is falling behind when each of their last two sets is missing or under "
    f"{_LOW_PERCENT}%, even with full marks for every answer that is still to be marked."
)


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    entries: list[Entry]  # one for each assignment
    score: float
    out_of: float  # the points decided so far, with those of missing work
    has_dropped: bool
    is_behind: bool

    @property
    def percent(self) -> float | None:
        return 100 * self.score / self.out_of if self.out_of else None

    def count(self, state: State) -> int:
        return sum(entry.state == state for entry in self.entries)


def students_across(sets: list[SetSummary]) -> list[Student]:
    return [_student(id, sets) for id in sorted({id for each in sets for id in each.entries})]


def last_with_sheet(sets: list[SetSummary]) -> int | None:
    """The place of the set whose sheet says who is still in the class."""
    return max((place for place, each in enumerate(sets) if each.has_sheet), default=None)


def _student(id: str, sets: list[SetSummary]) -> Student:
    entries, last = [each.of(id) for each in sets], last_with_sheet(sets)
    has_dropped = last is not None and not any(entry.is_in_class for entry in entries[last:])
    if last is not None and has_dropped:
        entries[last + 1 :] = [Entry("not enrolled") for _ in entries[last + 1 :]]
    pairs = list(zip(sets, entries, strict=True))
    due = [(each, x) for each, x in pairs if x.state not in ("not due", "not enrolled")]
    return Student(
        id,
        next((entry.name for entry in reversed(entries) if entry.name), ""),
        entries,
        sum(entry.score or 0 for entry in entries),
        sum(each.decided(entry) for each, entry in pairs),
        has_dropped,
        not has_dropped and len(due) > 1 and all(_is_low(*pair) for pair in due[-2:]),
    )


def _is_low(summary: SetSummary, entry: Entry) -> bool:
    if entry.state in ("unreadable", "in doubt"):
        return False
    at_best = (entry.score or 0) + entry.waiting * (1 - (entry.late_share or 0))
    return round(100 * at_best - _LOW_PERCENT * summary.max_score, 4) < 0
