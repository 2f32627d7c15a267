"""Which grades may go to a platform, and on what scale. It is the same by sheet and by API."""

from collections.abc import Iterable, Mapping, Set

from autograder.common.words import listed
from autograder.lms.roster.records import Roster, SheetRow
from autograder.lms.roster.sheet_times import missed_handins
from autograder.model.results import Note
from autograder.model.standing import Standing

EXCUSED = "excused there"
_MISSING = "who handed in nothing"


class FinalGrades:
    def __init__(
        self,
        roster: Roster,
        standings: list[Standing],
        undecided: Set[str],
        out_of: float,
        maximum: float | None,
        time_is_on_sheet: bool = False,
    ) -> None:
        """`undecided` is the work whose late penalty is not yet known."""
        self._standings = {standing.student: standing for standing in standings}
        self._missed, self._undecided = missed_handins(roster), undecided
        self._out_of, self._maximum = out_of, maximum
        self._where_to_give_time = "from a newer sheet or " if time_is_on_sheet else ""
        self._where_to_give_time += f"under [handed_in.{roster.assignment}] in course.toml"
        self.given: dict[str, Standing] = {}  # by student

    def reason_to_hold(self, row: SheetRow, missed: bool = False) -> str:
        """Empty if the grade is final. `missed` says that the platform has a newer hand-in."""
        standing = self._standings.get(row.work)
        if row.in_doubt:
            return "who cannot be matched to their work for certain"
        if missed or row.work in self._missed:
            return "whose latest hand-in has not been graded"
        if standing is None or standing.result.status == "missing":
            return _MISSING
        if standing.score is None:
            return "whose work cannot be read"
        if standing.unmarked:
            return "with answers still to mark (use `bayes-course mark`)"
        if row.work in self._undecided:
            return f"whose late penalty needs their time of handing in, {self._where_to_give_time}"
        return ""

    def grade_of(self, row: SheetRow) -> float:
        scale = self._maximum / self._out_of if self._maximum and self._out_of else 1.0
        return round((self._standings[row.work].score or 0.0) * scale, 2)

    def give(self, rows: Iterable[SheetRow]) -> None:
        self.given |= {row.student: self._standings[row.work] for row in rows}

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
