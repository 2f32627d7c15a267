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
    ids, newest = sorted({id for each in sets for id in each.entries}), with_newest_sheet(sets)
    # A later set without a sheet shows that whoever handed it in is still there.
    later = sets[sets.index(newest) :] if newest else []
    class_lists = [each for each in later if each is newest or each.sheet_order is None]
    return [_student(id, sets, class_lists) for id in ids]


def with_newest_sheet(sets: list[SetSummary]) -> SetSummary | None:
    """The set whose sheet says who is still in the class."""
    with_sheet = [each for each in reversed(sets) if each.sheet_order is not None]
    return max(with_sheet, key=lambda each: each.sheet_order or 0, default=None)


def _student(id: str, sets: list[SetSummary], class_lists: list[SetSummary]) -> Student:
    has_dropped = bool(class_lists) and not any(each.of(id).is_in_class for each in class_lists)
    left_out = {each.name for each in class_lists[1:] if has_dropped}
    entries = [Entry("not enrolled") if each.name in left_out else each.of(id) for each in sets]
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
