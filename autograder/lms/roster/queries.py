"""What the rest of the grader may ask about the class."""

from collections import defaultdict
from datetime import datetime

from autograder.common.times import format_time
from autograder.common.words import listed
from autograder.lms.roster.deadlines import Deadlines
from autograder.lms.roster.records import Sender, SheetRow, load_roster
from autograder.lms.roster.sheet_times import missed_handins
from autograder.lms.roster.versions import notes_on_versions, version_that_counts
from autograder.model.course import Course
from autograder.model.results import Note
from autograder.model.settings import how_to_set
from autograder.model.standing import Enrolment


def enrolments(course: Course, assignment_name: str) -> dict[str, Enrolment]:
    """Everyone who handed in through a download, and everyone else on the latest sheet."""
    roster = load_roster(course, assignment_name)
    rows = {row.student: row for row in sorted(roster.rows, key=lambda row: row.listed)}
    by_work = defaultdict(list)
    for row in rows.values():
        by_work[row.work].append(row)
    # Someone whose work may be filed under another id is not known to be missing.
    expected = {
        student: Enrolment(row.name)
        for student, row in rows.items()
        if row.listed and not (row.in_doubt or row.shares)
    }
    missed = missed_handins(roster)
    return expected | {
        student: _enrolment(senders, by_work[student], bool(rows), missed.get(student))
        for student, senders in roster.senders_by_student().items()
    }


def class_notes(course: Course, assignment_name: str) -> list[Note]:
    """Files that belong to nobody, matches in doubt, missed hand-ins, and unused settings."""
    roster = load_roster(course, assignment_name)
    notes = [remark.note for remark in roster.remarks] + Deadlines(course).notes(assignment_name)
    if missed := sorted(missed_handins(roster)):
        text = (
            f"The sheet shows a hand-in that no download has held, so no grade is exported for "
            f"{listed(missed, 50)}. Download the work and the sheet again, and give both to "
            f"`bayes-course grade {assignment_name}`. If the work graded is the right one, then "
            "with its time between the quotes, "
            + how_to_set(course, f"handed_in.{assignment_name}", dict.fromkeys(missed, ""))
        )
        notes.append(Note(text, attention=True))
    return notes


def former_ids(course: Course, assignment_name: str) -> dict[str, str]:
    """The ids that work has moved from and to, once it was clear whose it is. Marks must follow."""
    students = load_roster(course, assignment_name).senders_by_student()
    return {
        old: student
        for student, senders in students.items()
        for sender in senders
        for old in reversed(sender.former)
        if old not in students
    }


def _enrolment(
    senders: list[Sender], rows: list[SheetRow], has_sheet: bool, missed: str | None
) -> Enrolment:
    notes = notes_on_versions(senders)
    row = next((row for row in rows if not row.shares), None)
    if any(each.shares for each in rows):
        members = listed([each.name or each.student for each in rows], 50)
        notes.append(Note(f"This is group work. Its grade goes to each of: {members}."))
    if has_sheet and not rows:
        notes.append(Note("This work is not yet matched to a row of the grade sheet.", True))
    if missed:
        when = format_time(datetime.fromisoformat(missed))
        text = f"The grade sheet shows a later hand-in ({when}), which was not in the download."
        notes.append(Note(text, attention=True))
    names = [row.name if row else "", *(sender.name for sender in senders)]
    return Enrolment(next(filter(None, names), ""), version_that_counts(senders).late, tuple(notes))
