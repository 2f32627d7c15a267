"""Who worked with whom on an assignment, for reports that are about people and not hand-ins."""

from typing import NamedTuple

from autograder.lms.roster.handles import students_named
from autograder.lms.roster.records import load_roster
from autograder.lms.roster.versions import version_that_counts
from autograder.model.course import Course
from autograder.model.settings import read_settings


class Membership(NamedTuple):
    work: dict[str, str]  # each member of a group, with the id that its work is filed under
    group: dict[str, str]  # a label that is the same for all the hand-ins of one group
    in_doubt: list[str]  # some work may or may not be theirs
    names: dict[str, str]  # of everyone on a sheet
    listed: set[str]  # those who are on the latest
    sheet_order: int  # the highest in the course is that of its newest class list

    @property
    def has_sheet(self) -> bool:
        return bool(self.names)


def membership(course: Course, assignment: str) -> Membership:
    roster = load_roster(course, assignment)
    listed = read_settings(course).groups.get(assignment, {})
    ids = students_named(course, roster, {*listed, *(m for each in listed.values() for m in each)})
    given = {
        ids[member]: ids[work]
        for work, members in listed.items()
        for member in members
        if member in ids and work in ids
    }
    # Canvas gives each member who is graded singly a copy of the group's upload, under one number.
    uploads = {
        student: f"upload {version.sequence}"
        for student, senders in roster.senders_by_student().items()
        if (version := version_that_counts(senders)).sequence
        and version.platform.group_has_a_members_id
    }
    on_sheet = {row.student: f"sheet {row.group}" for row in roster.rows if row.group}
    in_settings = {
        each: f"with {work}" for member, work in given.items() for each in (member, work)
    }
    return Membership(
        {row.student: row.shares for row in roster.rows if row.shares} if roster.rows else given,
        uploads | on_sheet | in_settings,
        [row.student for row in roster.rows if row.in_doubt and row.listed],
        {row.student: row.name for row in roster.rows},
        {row.student for row in roster.rows if row.listed},
        roster.sheet_order,
    )
