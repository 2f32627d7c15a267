"""How late a submission is, and what that costs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from math import ceil

from autograder.common.words import counted, listed, one_line
from autograder.lms.course_file import FILE_NAME, CourseFile, read_course_file
from autograder.lms.people import handles, normal
from autograder.lms.platforms.canvas import CANVAS
from autograder.lms.register import Register, load_register, other_registers
from autograder.lms.times import as_utc, spell
from autograder.lms.versions import counting
from autograder.model.course import Course
from autograder.model.exchange import TIMESTAMP
from autograder.model.results import Note
from autograder.model.standing import Lateness


class Deadlines:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._settings = read_course_file(course)
        self._assignments: dict[str, _Dates] = {}

    def lateness(
        self, assignment_name: str, student: str, timestamp: str | None, marked_late: bool
    ) -> Lateness | None:
        """None for work that is on time.

        The time comes from the course file, else from the platform, else from `timestamp` (UTC).
        """
        dates = self._dates(assignment_name)
        due = dates.extensions.get(student) or self._settings.due.get(assignment_name)
        handed_in = dates.handed_in.get(student) or dates.on_record.get(student)
        if handed_in is None and timestamp:
            handed_in = datetime.fromisoformat(timestamp)
            handed_in = handed_in if handed_in.tzinfo else handed_in.replace(tzinfo=UTC)
        if due and handed_in:
            return self._penalty(due, handed_in, extended=student in dates.extensions)
        if not marked_late:
            return None
        text = "Marked late by the learning platform"
        if not (due and self._settings.percent_per_day):
            return Lateness(0.0, f"{text}: nothing is taken off")
        lacking = f"{FILE_NAME} has the time under [handed_in.{assignment_name}]"
        text += f", which gives no time: nothing is taken off until {lacking}"
        return Lateness(0.0, text, attention=True)

    def notes(self, assignment_name: str) -> list[Note]:
        """Whatever keeps the course file from being applied in full."""
        dates = self._dates(assignment_name)
        texts = [
            f'[{table}.{assignment_name}] in {FILE_NAME} has "{one_line(handle)}", which is not '
            "one known student, so that line does nothing. Use their id from grades.csv."
            for table, handle in dates.unknown
        ]
        if dates.untimed and assignment_name in self._settings.due:
            texts.append(
                f"The download does not say when these handed in, so they do not count as late: "
                f"{listed(dates.untimed)}. Give the times under [handed_in.{assignment_name}] in "
                f"{FILE_NAME} or, on Moodle, give the worksheet with --sheet."
            )
        if dates.other_zones and assignment_name in self._settings.due:
            texts.append(
                f"The download's times are in {listed(sorted(dates.other_zones))}, but were read "
                f"as {self._settings.zone}. If that differs, change time_zone in {FILE_NAME}."
            )
        return [Note(text, attention=True) for text in texts]

    def _penalty(self, due: datetime, handed_in: datetime, extended: bool) -> Lateness | None:
        settings = self._settings
        if handed_in.astimezone(UTC) <= due.astimezone(UTC) + settings.grace:
            return None
        # Days are counted on the wall clock, so that a change to summer time moves nothing.
        days = max(1, ceil((handed_in.astimezone(settings.zone) - due) / timedelta(days=1)))
        percent = min(days * settings.percent_per_day, settings.cap_percent)
        cost = f"{percent:g}% off" if percent else "nothing is taken off"
        deadline = f"{'extended to' if extended else 'due'} {spell(due)}"
        return Lateness(percent / 100, f"{counted(days, 'day')} late ({deadline}): {cost}")

    def _dates(self, assignment: str) -> "_Dates":
        if assignment not in self._assignments:
            self._assignments[assignment] = _Dates(self._course, self._settings, assignment)
        return self._assignments[assignment]


class _Dates:
    """One assignment's dates, by student id."""

    def __init__(self, course: Course, settings: CourseFile, assignment: str) -> None:
        extensions = settings.extensions.get(assignment, {})
        handed_in = settings.handed_in.get(assignment, {})
        matters = assignment in settings.due or extensions or handed_in
        register = load_register(course, assignment) if matters else Register(assignment, 0)
        self._students = _students_named(course, register, {*extensions, *handed_in})
        self.unknown: list[tuple[str, str]] = []
        self.extensions = self._by_student("extensions", extensions)
        self.handed_in = self._by_student("handed_in", handed_in)
        self.on_record: dict[str, datetime] = {}
        self.untimed: list[str] = []
        self.other_zones: set[str] = set()
        for student, senders in register.senders_by_student().items():
            version = counting(senders)
            if version.time:
                self.on_record[student] = as_utc(version.time, settings.zone)
                ours = self.on_record[student].astimezone(settings.zone).tzname()
                self.other_zones |= {version.zone} - {"", ours}
            elif not (
                version.source.startswith(CANVAS.name)  # which marks those who are late
                or student in self.handed_in
                or (course.submitted(student, assignment) / TIMESTAMP).exists()
            ):
                self.untimed.append(student)

    def _by_student(self, table: str, dates: dict[str, datetime]) -> dict[str, datetime]:
        self.unknown += [(table, handle) for handle in dates if handle not in self._students]
        return {self._students[each]: dates[each] for each in dates if each in self._students}


def _students_named(course: Course, register: Register, wanted: set[str]) -> dict[str, str]:
    """The handles that name one student: by their id, or else an id of the platform's or a name."""
    found: dict[str, set[str]] = {}
    namings = _namings(course, register)
    while wanted - found.keys() and (naming := next(namings, None)) is not None:
        students = _grouped(naming)
        found = {
            each: students[normal(each)] for each in wanted if normal(each) in students
        } | found
    return {handle: min(students) for handle, students in found.items() if len(students) == 1}


def _namings(course: Course, register: Register) -> Iterator[Iterable[tuple[str, str]]]:
    """Pairs of a handle and a student, from the surest kind to the least sure."""
    folders = {path.name for path in course.student_folders()}
    yield ((id, id) for id in folders | {row.student for row in register.rows})
    yield ((old, each.student) for each in register.senders for old in each.former)
    yield ((handle, each.student) for each in register.records for handle in handles(each))
    registers = [register, *other_registers(course, register.assignment)]
    records = [record for each in registers for record in each.records]
    yield ((handle, each.student) for each in records for handle in handles(each))
    yield ((name, each.student) for each in records for name in each.names)


def _grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    groups = defaultdict(set)
    for key, value in pairs:
        groups[normal(key)].add(value)
    return groups
