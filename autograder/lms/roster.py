"""What the rest of the grader may ask about the class."""

from datetime import datetime

from autograder.lms.deadlines import Deadlines
from autograder.lms.register import Row, Sender, load_register
from autograder.lms.times import spell
from autograder.lms.versions import counting, in_order, notes_on_versions
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.standing import Enrolment


def enrolments(course: Course, assignment_name: str) -> dict[str, Enrolment]:
    """Everyone who handed in through a download, and everyone else on the latest sheet."""
    register = load_register(course, assignment_name)
    rows = {row.student: row for row in sorted(register.rows, key=lambda row: row.listed)}
    # Someone whose work may be filed under another id is not known to be missing.
    expected = {id: Enrolment(r.name) for id, r in rows.items() if r.listed and not r.in_doubt}
    return expected | {
        student: _enrolment(senders, rows.get(student), has_sheet=bool(rows))
        for student, senders in register.senders_by_student().items()
    }


def class_notes(course: Course, assignment_name: str) -> list[Note]:
    """Files that belong to nobody, matches in doubt, and lines of the course file that miss."""
    remarks = load_register(course, assignment_name).remarks
    return [remark.note for remark in remarks] + Deadlines(course).notes(assignment_name)


def former_ids(course: Course, assignment_name: str) -> dict[str, str]:
    """The ids that work has moved from and to, once it was clear whose it is. Marks must follow."""
    students = load_register(course, assignment_name).senders_by_student()
    return {
        old: student
        for student, senders in students.items()
        for sender in senders
        for old in reversed(sender.former)
        if old not in students
    }


def _enrolment(senders: list[Sender], row: Row | None, has_sheet: bool) -> Enrolment:
    notes = notes_on_versions(senders)
    if has_sheet and row is None:
        notes.append(Note("This work is not yet matched to a row of the grade sheet.", True))
    latest = in_order(senders)[-1]
    if row and latest.time and row.time > latest.time:
        when = spell(datetime.fromisoformat(row.time))
        text = f"The grade sheet shows a later hand-in ({when}), which was not in the download."
        notes.append(Note(text, attention=True))
    names = [row.name if row else "", *(sender.name for sender in senders)]
    return Enrolment(next(filter(None, names), ""), counting(senders).late, tuple(notes))
