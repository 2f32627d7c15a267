"""The little that the term's report needs of one assignment."""

import json
from collections import Counter
from math import inf
from typing import NamedTuple, Self

from autograder.gradebook.standings import without_work
from autograder.lms.roster.deadlines import Deadlines
from autograder.lms.roster.membership import Membership
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.standing import Standing, State, WhatCounts
from autograder.reports.links import feedback_link


class Entry(NamedTuple):
    """One student on one assignment."""

    state: State
    name: str = ""
    is_in_class: bool = False  # they are on its latest sheet or, if they never were, have work
    feedback: str = ""  # its address from the course's folder, if they have any
    score: float | None = None  # so far. None, not 0, if all that might earn points is waiting
    waiting: float = 0  # what the unmarked and held answers are worth
    late_share: float | None = None  # of the score that is taken off; None if it was on time
    is_make_up: bool = False


class MethodCount(NamedTuple):
    made: int
    chances: int  # answers that were checked for it
    students: int  # who made it
    hint: str


class SetSummary(NamedTuple):
    name: str
    title: str
    max_score: float
    due: float | None  # as a POSIX time
    until: float  # when some work that is not due becomes missing
    sheet_order: int | None  # None if it has no sheet
    absent: State  # of anyone who has no entry
    answered: int  # how many hand-ins the wrong methods were counted in
    entries: dict[str, Entry]
    methods: dict[str, MethodCount]

    def of(self, student: str) -> Entry:
        return self.entries.get(student, Entry(self.absent))

    def decided(self, entry: Entry) -> float:
        """The points that can no longer be gained. For missing work, that is all of them."""
        is_counted = entry.state in ("graded", "unmarked", "held", "missing")
        return round(self.max_score - entry.waiting, 4) if is_counted else 0

    def percent(self, entry: Entry) -> float | None:
        """Of the points that have been decided."""
        decided = self.decided(entry)
        return 100 * entry.score / decided if entry.score is not None and decided > 0 else None

    @classmethod
    def from_json(cls, text: bytes) -> Self:
        read = cls(*json.loads(text))
        return read._replace(
            entries={student: Entry(*each) for student, each in read.entries.items()},
            methods={name: MethodCount(*each) for name, each in read.methods.items()},
        )


def summarise(
    course: Course, assignment: Assignment, standings: list[Standing], members: Membership
) -> SetSummary:
    deadlines, what_counts = Deadlines(course), WhatCounts(standings)
    own = {standing.student for standing in standings if standing.has_work and not standing.make_up}
    students = {*(each.student for each in standings), *members.in_doubt, *members.work}
    if members.has_sheet:  # a group's name is not a student's
        students -= set(members.work.values()) - members.names.keys()
    else:  # the class is everyone who has handed in anything
        students |= {folder.name for folder in course.student_folders()}
    due = deadlines.usual_due(assignment.name)
    anyone_else = without_work("", due)
    entries, still_to_come = {}, [] if members.has_sheet else [anyone_else.has_until]
    for student in sorted(students):
        work = student if student in own else members.work.get(student, student)
        standing = what_counts.of(student, work)
        if standing is None and student in members.in_doubt:
            entries[student] = Entry("in doubt", members.names[student], is_in_class=True)
            continue
        standing = standing or without_work(student, deadlines.due(assignment.name, student))
        still_to_come.append(standing.has_until)
        name = standing.name if standing.student == student else ""
        is_in_class = student in members.listed if student in members.names else standing.has_work
        entries[student] = _entry(assignment, standing)._replace(
            name=members.names.get(student) or name, is_in_class=is_in_class
        )
    return SetSummary(
        assignment.name,
        assignment.title,
        assignment.max_score,
        due.timestamp() if due else None,
        min((each.timestamp() for each in still_to_come if each), default=inf),
        members.sheet_order if members.has_sheet else None,
        "not enrolled" if members.has_sheet else anyone_else.state,
        sum(bool(standing.lines) for standing in standings),
        entries,
        _methods(standings),
    )


def _entry(assignment: Assignment, standing: Standing) -> Entry:
    return Entry(
        standing.state,
        feedback=feedback_link(assignment, standing) if standing.has_work else "",
        score=standing.score if standing.score or not standing.unmarked else None,
        waiting=standing.waiting,
        late_share=standing.lateness.share if standing.lateness else None,
        is_make_up=bool(standing.make_up),
    )


def _methods(standings: list[Standing]) -> dict[str, MethodCount]:
    steps = [(s.student, step) for s in standings for line in s.lines for step in line.result.steps]
    chances: Counter[str] = Counter()
    for names, answers in Counter(step.recognisable for _, step in steps).items():
        chances.update(dict.fromkeys(names, answers))
    found = [
        (who, m) for who, step in steps for m in step.wrong_methods if m.name in step.recognisable
    ]
    made, hints = Counter(m.name for _, m in found), {m.name: m.hint for _, m in found}
    students = Counter(name for _, name in {(who, m.name) for who, m in found})
    return {
        name: MethodCount(made[name], count, students[name], hints.get(name, ""))
        for name, count in chances.items()
    }
