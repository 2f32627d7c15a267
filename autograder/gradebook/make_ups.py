"""A make-up, `<set>-makeup`, stands for its set for each student who has handed it in."""

from dataclasses import replace

from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.standings import Standings, compacted
from autograder.lms.roster.membership import membership
from autograder.model.assignment import Assignment
from autograder.model.course import Course
from autograder.model.results import Result
from autograder.model.standing import MakeUp, Standing, make_up_for


class MakeUps:
    """Those of one set."""

    def __init__(self, course: Course, assignment: Assignment, book: Gradebook) -> None:
        self._standings: dict[str, Standing] = {}
        self._shared: set[str] = set()
        name = make_up_for(assignment.name)
        if not course.notebooks(name) or not (make_up := book.assignment(name)):
            return
        members = membership(course, assignment.name)
        self._shared = {work for member, work in members.work.items() if member != work}
        scale = assignment.max_score / make_up.max_score if make_up.max_score else 0.0
        for each in compacted(Standings(course, make_up, book)):
            if each.has_work:
                self._standings[each.student] = replace(
                    each,
                    result=Result(each.student, each.result.status),
                    name=members.names.get(each.student) or each.name,
                    lines=(),
                    make_up=MakeUp(make_up.name, make_up.notebooks[0].name, each.lines, scale),
                )

    def replaces(self, work: str) -> bool:
        """Whether a make-up takes this work's place. A group's work still counts for the others."""
        return work in self._standings and work not in self._shared

    def among(self, standings: list[Standing]) -> list[Standing]:
        """The set's standings, with each make-up in its place."""
        kept = [each for each in standings if not self.replaces(each.student)]
        return sorted([*kept, *self._standings.values()], key=lambda each: each.student)
