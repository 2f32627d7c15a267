"""How late a submission is, and what that costs."""

from datetime import UTC, datetime, timedelta
from math import ceil
from statistics import mode

from autograder.common.times import as_utc, format_time
from autograder.common.words import counted, listed, one_line
from autograder.lms.roster.handles import students_named
from autograder.lms.roster.records import Roster, load_roster
from autograder.lms.roster.sheet_times import has_own_time
from autograder.lms.roster.versions import in_order, version_that_counts
from autograder.model.course import Course
from autograder.model.exchange import TIMESTAMP
from autograder.model.results import Note
from autograder.model.settings import SETTINGS_FILE, Settings, how_to_set, read_settings
from autograder.model.standing import Lateness


class Deadlines:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._settings = read_settings(course)
        self._assignments: dict[str, _AssignmentDates] = {}

    def lateness(
        self, assignment_name: str, student: str, timestamp: str | None, marked_late: bool
    ) -> Lateness | None:
        """None for work that is on time.

        The time comes from the course file, else from the platform, else from `timestamp` (UTC).
        """
        dates = self._dates(assignment_name)
        due = dates.due(student)
        handed_in = dates.handed_in.get(student) or dates.on_record.get(student)
        if handed_in is None and timestamp:
            handed_in = datetime.fromisoformat(timestamp)
            handed_in = handed_in if handed_in.tzinfo else handed_in.replace(tzinfo=UTC)
        if due and handed_in:
            extended = student in dates.extensions or student in dates.extra_time
            return self._penalty(due, handed_in, extended, dates)
        if not marked_late or (dates.on_platform and not due):
            return None
        text = "Marked late by the learning platform"
        if student not in self.undecided(assignment_name):
            return Lateness(0.0, f"{text}: nothing is taken off")
        lacking = f"{SETTINGS_FILE} has the time under [handed_in.{assignment_name}]"
        text += f", which gives no time: no grade is exported until {lacking}"
        return Lateness(0.0, text, attention=True)

    def due(self, assignment_name: str, student: str) -> datetime | None:
        return self._dates(assignment_name).due(student)

    def usual_due(self, assignment_name: str) -> datetime | None:
        """The date that most of the class has."""
        on_platform = self._dates(assignment_name).on_platform
        return (
            mode(on_platform.values()) if on_platform else self._settings.due.get(assignment_name)
        )

    def undecided(self, assignment_name: str) -> set[str]:
        """Those whose penalty cannot be known without a time that is still to be given."""
        costs = self._settings.percent_per_day and self._settings.cap_percent
        dates = self._dates(assignment_name)
        return dates.maybe_late if costs and not dates.platform_takes_penalty else set()

    def notes(self, assignment_name: str) -> list[Note]:
        """Lines of the course file that do nothing, and times that it lacks."""
        dates = self._dates(assignment_name)
        texts = [
            f'[{table}] in {SETTINGS_FILE} has "{one_line(handle)}", which is '
            "not one known student, so that line does nothing. Use their id from grades.csv."
            for table, handle in dates.unknown
        ]
        ours = self._settings.due.get(assignment_name)
        theirs = {format_time(due) for due in dates.on_platform.values()}
        if ours and theirs and format_time(ours) not in theirs:
            texts.append(
                f"The date under [due] in {SETTINGS_FILE} is not used, as each student has "
                f"one in {dates.platform}: {listed(sorted(theirs), 3)}. Change it there, or "
                "remove the line."
            )
        if dates.superseded:
            texts.append(
                f"{listed(dates.superseded)} handed in again after their time was put under "
                f"[handed_in.{assignment_name}] in {SETTINGS_FILE}, so that time is not used. "
                "Give the new hand-in's time, or remove the line."
            )
        if untimed := sorted({*dates.untimed, *self.undecided(assignment_name) & dates.flagged}):
            lines = dict.fromkeys(untimed, "")
            texts.append(
                "The time of handing in is lacking or cannot be read, so no penalty is worked out: "
                f"{listed(untimed)}. If the platform's sheet shows the times, download both again "
                "and grade with --sheet. Or else, with each time between its quotes, "
                + how_to_set(self._course, f"handed_in.{assignment_name}", lines)
            )
        if dates.other_zones and assignment_name in self._settings.due:
            texts.append(
                f"The download's times are in {listed(sorted(dates.other_zones))}, but were read "
                f"as {self._settings.zone}. If that differs, change time_zone in {SETTINGS_FILE}."
            )
        return [Note(text, attention=True) for text in texts]

    def _penalty(
        self, due: datetime, handed_in: datetime, extended: bool, dates: _AssignmentDates
    ) -> Lateness | None:
        settings = self._settings
        if handed_in.astimezone(UTC) <= due.astimezone(UTC) + settings.grace:
            return None
        # Days are counted on the wall clock, so that a change to summer time moves nothing.
        days = max(1, ceil((handed_in.astimezone(settings.zone) - due) / timedelta(days=1)))
        percent = min(days * settings.percent_per_day, settings.cap_percent)
        cost = f"{percent:g}% off" if percent else "nothing is taken off"
        if dates.platform_takes_penalty:
            percent, cost = 0, f"any penalty is taken in {dates.platform}, and is not in this score"
        deadline = f"{'extended to' if extended else 'due'} {format_time(due)}"
        text = f"{counted(days, 'day')} late ({deadline}): {cost}"
        return Lateness(percent / 100, text, left_to_platform=dates.platform_takes_penalty)

    def _dates(self, assignment: str) -> _AssignmentDates:
        if assignment not in self._assignments:
            self._assignments[assignment] = _AssignmentDates(
                self._course, self._settings, assignment
            )
        return self._assignments[assignment]


def pin_given_times(course: Course, roster: Roster) -> None:
    """A time in the course file belongs to the hand-in that counted when it was first read.

    It also stands in for whatever time a sheet has shown until then.
    """
    settings, students = read_settings(course), roster.senders_by_student()
    given = settings.handed_in.get(roster.assignment, {})
    for student, time in _by_work(course, roster, given)[0].items():
        versions = in_order(students.get(student, ()))
        if versions and not any(time.isoformat() in each.given_times for each in versions):
            version = version_that_counts(students[student])
            version.given_times += (time.isoformat(),)
            version.confirmed = roster.sheet_times().get(student, "")


class _AssignmentDates:
    """One assignment's dates, by the id of the work."""

    def __init__(self, course: Course, settings: Settings, assignment: str) -> None:
        extensions = settings.extensions.get(assignment, {})
        handed_in = settings.handed_in.get(assignment, {})
        roster = load_roster(course, assignment)
        self._common = settings.due.get(assignment)
        self.platform_takes_penalty = roster.platform_takes_penalty
        # The one that has been asked for the students' own due dates, if any has.
        self.platform = next((row.platform for row in roster.rows if row.due is not None), "")
        self.on_platform = {
            work: datetime.fromisoformat(due).astimezone(settings.zone)
            for due, work in sorted((row.due, row.work) for row in roster.rows if row.due)
        }
        by_status = sorted((row.due_by_status, row.work) for row in roster.rows)
        self._by_status = {
            work: datetime.fromisoformat(due).astimezone(settings.zone)
            for due, work in by_status
            if due
        }
        self.extensions, unknown = _by_work(course, roster, extensions)
        self.unknown = [(f"extensions.{assignment}", handle) for handle in unknown]
        self.handed_in, unknown = _by_work(course, roster, handed_in)
        self.unknown += [(f"handed_in.{assignment}", handle) for handle in unknown]
        self.extra_time, unknown = _by_work(course, roster, settings.accommodations)
        self.unknown += [("accommodations", handle) for handle in unknown]
        self.on_record: dict[str, datetime] = {}
        self.superseded: list[str] = []  # their given time was for an earlier hand-in
        self.untimed: list[str] = []
        self.maybe_late: set[str] = set()  # the platform has a time that is not known here
        self.flagged: set[str] = set()  # those of them of whom it says only that they were late
        self.other_zones: set[str] = set()
        for student, senders in roster.senders_by_student().items():
            order, version = in_order(senders), version_that_counts(senders)
            place = order.index(version)
            given = self.handed_in.get(student)
            if given and any(given.isoformat() in each.given_times for each in order[:place]):
                self.superseded.append(student)
                del self.handed_in[student]
            if has_own_time(version, order):
                self.on_record[student] = as_utc(version.time, settings.zone)
                ours = self.on_record[student].astimezone(settings.zone).tzname()
                self.other_zones |= {version.zone} - {"", ours}
                continue
            if student in self.handed_in or not (due := self.due(student)):
                continue
            if not version.time and (course.submitted(student, assignment) / TIMESTAMP).exists():
                continue
            times = [each.time for each in order[place:] if has_own_time(each, order)]
            if any(as_utc(time, settings.zone) <= due for time in times):  # a later one was on time
                continue
            if version.platform.times == "late flag only":
                self.flagged |= {student} if version.late else set()
                self.maybe_late |= self.flagged & {student}
            else:
                self.untimed.append(student)
                self.maybe_late |= {student} if version.platform.times != "none" else set()

    def due(self, student: str) -> datetime | None:
        """Their extension, or else the platform's or the course's date with their extra time."""
        if student in self.extensions:
            return self.extensions[student]
        due = self.on_platform.get(student) if self.on_platform else self._common
        due = self._by_status.get(student, due)
        return due + self.extra_time.get(student, timedelta()) if due else None


def _by_work[Time: (datetime, timedelta)](
    course: Course, roster: Roster, dates: dict[str, Time]
) -> tuple[dict[str, Time], list[str]]:
    """The dates, and the handles that name nobody. A group has the latest of its members'."""
    students = students_named(course, roster, set(dates))
    groups = {row.student: row.shares for row in roster.rows if row.shares}
    known = sorted(students, key=dates.__getitem__)
    by_work = {groups.get(students[each], students[each]): dates[each] for each in known}
    return by_work, [handle for handle in dates if handle not in students]
