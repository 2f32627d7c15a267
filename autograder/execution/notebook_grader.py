"""Grading each copy of a notebook by the edition that it came from.

A copy of an earlier edition is run twice: by its own edition, whose score stands, and by the
present one. `edition_holds` says where the two leave a doubt.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from autograder.common.errors import CourseError
from autograder.execution.edition_grader import EditionGrader, GradedNotebook
from autograder.execution.edition_holds import (
    added_since,
    in_added_notebook,
    of_earlier_edition,
    of_unknown_edition,
)
from autograder.execution.self_checks import SelfCheck
from autograder.execution.tasks import Job
from autograder.model.assignment import Edition
from autograder.model.results import Note
from autograder.sandbox.outside.launcher import Launcher
from autograder.submission.attempts import AssignedNotebook
from autograder.submission.editions import Editions
from autograder.submission.notebook import Notebook, as_released

_EARLIER = Note("This copy is of an earlier release, and was graded by the figures in it.")


class NotebookGrader:
    def __init__(self, job: Job, launcher: Launcher, present: Edition) -> None:
        self._job, self._launcher, self._present = job, launcher, present
        self._by_present = EditionGrader(job, launcher, present)
        self._by_earlier: dict[str, EditionGrader | None] = {}
        name = present.notebook.name
        earlier = [each for each in job.assignment.earlier if each.notebook.name == name]
        self._editions = Editions(present, earlier)
        self.assigned = AssignedNotebook(present.notebook, self._by_present.plan.asked)

    def grade(self, copy: Notebook, own_files: Mapping[Path, bytes]) -> GradedNotebook:
        present = self._present
        now = self._launcher.attempt(lambda: self._by_present.grade(copy, own_files))
        if self._job.assignment.present_figures:
            return now
        own = self._editions.of(copy)
        if own and own is not present and (grader := self._grader_for(own)):
            then = self._launcher.attempt(lambda: grader.grade(copy, own_files))
            results = list(of_earlier_edition(own, then.exercises, present, now.exercises))
            return replace(then, exercises=results, notes=[_EARLIER, *then.notes])
        results = []
        for exercise, result in zip(present.exercises, now.exercises, strict=True):
            if self._editions.may_lack(copy, exercise, is_answered=bool(result.answer)):
                result = added_since(exercise, result)
            results.append(result if own is present else of_unknown_edition(exercise, result))
        return replace(now, exercises=results)

    def grade_absent(self) -> GradedNotebook:
        """For a hand-in that lacks this notebook."""
        present, assignment = self._present, self._job.assignment
        blank = Notebook(list(map(as_released, present.notebook.cells)), {})
        graded = self.grade(blank, {})
        if present.notebook.name not in assignment.added_notebooks or assignment.present_figures:
            return graded
        held = map(in_added_notebook, present.exercises, graded.exercises)
        return replace(graded, exercises=list(held))

    def self_check(
        self, copy: Notebook, own_files: Mapping[Path, bytes]
    ) -> tuple[list[Note], list[SelfCheck]]:
        own = None if self._job.assignment.present_figures else self._editions.of(copy)
        earlier = self._grader_for(own) if own and own is not self._present else None
        grader = earlier or self._by_present
        return self._launcher.attempt(lambda: grader.self_check(copy, own_files))

    def _grader_for(self, edition: Edition) -> EditionGrader | None:
        """Made when the first copy turns up. None if its model solution no longer passes."""
        if edition.id not in self._by_earlier:
            self._by_earlier[edition.id] = None
            with suppress(CourseError, FileNotFoundError):
                self._by_earlier[edition.id] = EditionGrader(self._job, self._launcher, edition)
        return self._by_earlier[edition.id]
