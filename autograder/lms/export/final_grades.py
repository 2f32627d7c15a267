"""Which grades may go to a platform, and on what scale. It is the same by sheet and by API."""

from collections.abc import Iterable, Mapping

from autograder.common.words import listed
from autograder.lms.roster.records import Roster, SheetRow, load_roster
from autograder.lms.roster.sheet_times import missed_handins
from autograder.model.course import Course
from autograder.model.results import Note, Result
from autograder.model.standing import Standing, WhatCounts, make_up_for

EXCUSED = "excused there"
_MISSING = "who handed in nothing"


class FinalGrades:
    def __init__(
        self,
        course: Course,
        roster: Roster,
        standings: list[Standing],
        out_of: float,
        maximum: float | None,
        time_is_on_sheet: bool = False,
    ) -> None:
        self._what_counts, self._missed = WhatCounts(standings), missed_handins(roster)
        self._assignment = roster.assignment
        self._missed_make_ups = missed_handins(load_roster(course, make_up_for(roster.assignment)))
        self._out_of, self._maximum = out_of, maximum
        self._time_is_on_sheet = time_is_on_sheet
        self.given: dict[str, Standing] = {}  # by student

    def standing_of(self, row: SheetRow) -> Standing:
        missing = Standing(Result(row.student, "missing"), row.name, (), (), None)
        return self._what_counts.of(row.student, row.work) or missing

    def reason_to_hold(self, row: SheetRow, missed: bool = False) -> str:
        """Empty if the grade is final. `missed` says that the platform has a newer hand-in."""
        standing = self.standing_of(row)
        name = standing.make_up.assignment if standing.make_up else self._assignment
        if row.student in self._missed_make_ups:
            return "whose latest make-up has not been graded"
        if row.in_doubt and not standing.make_up:
            return "who cannot be matched to their work for certain"
        if (missed or row.work in self._missed) and not standing.make_up:
            return "whose latest hand-in has not been graded"
        if not standing.has_work:
            return _MISSING
        if standing.score is None:
            return "whose work cannot be read"
        if standing.unmarked:
            return f"with answers still to mark (use `bayes-course mark {name}`)"
        if standing.awaits_time:
            where = "from a newer sheet or under" if self._time_is_on_sheet else "under"
            return (
                "whose late penalty needs their time of handing in, "
                f"{where} [handed_in.{name}] in course.toml"
            )
        return ""

    def grade_of(self, row: SheetRow) -> float:
        scale = self._maximum / self._out_of if self._maximum and self._out_of else 1.0
        return round((self.standing_of(row).score or 0.0) * scale, 2)

    def give(self, rows: Iterable[SheetRow]) -> None:
        self.given |= {row.student: self.standing_of(row) for row in rows}

    @property
    def scaling(self) -> str:
        if self._maximum is None:
            return f"out of {self._out_of:g} and not scaled, as the sheet gives no maximum"
        if self._maximum == self._out_of:
            return f"out of {self._out_of:g}"
        return f"scaled from {self._out_of:g} points to its maximum of {self._maximum:g}"

    def notes(self) -> list[Note]:
        """On the grades that were given."""
        given = self.given
        late = {student: each.lateness for student, each in given.items() if each.lateness}
        above = [student for student, each in given.items() if each.is_above_maximum]
        members = [student for student, each in given.items() if each.student != student]
        by_platform = [student for student in late if late[student].left_to_platform]
        spared = [each for each in late if not (late[each].share or each in by_platform)]
        kinds = (
            ("With a mark above its exercise's maximum", above, True),
            ("With their make-up's grade", [x for x in given if given[x].make_up], False),
            ("With their group's grade", members, False),
            ("With a late penalty already taken off", [x for x in late if late[x].share], False),
            ("Late, and left to the platform's own late policy", by_platform, False),
            ("Late, but course.toml sets no due date or no penalty for them", spared, True),
        )
        return [Note(f"{text}: {listed(who)}.", attention) for text, who, attention in kinds if who]


def notes_on_held(left: str, held: Mapping[str, list[str]]) -> list[Note]:
    return [
        Note(f"{left}, {len(who):,} {reason}: {listed(who, 30)}.", attention=reason != _MISSING)
        for reason, who in held.items()
    ]
