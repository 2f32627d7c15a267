"""Choosing the figures to grade a copy with: those that it was released with."""

from contextlib import suppress
from dataclasses import replace

from autograder.common.errors import CourseError
from autograder.execution.planned_notebook import PlannedNotebook
from autograder.execution.tasks import Job
from autograder.model.assignment import Edition
from autograder.sandbox.outside.launcher import Launcher
from autograder.submission.editions import Editions, Origin, with_todays_tests
from autograder.submission.notebook import Notebook

_Planned = tuple[PlannedNotebook, frozenset[str]]  # and the exercises that keep their old test


class Releases:
    """The releases of one notebook. An earlier one is planned when its first copy turns up."""

    def __init__(self, job: Job, launcher: Launcher, present: Edition) -> None:
        self._job, self._launcher, self.present = job, launcher, present
        self.today = PlannedNotebook(job, launcher, present)
        self._planned: dict[str, _Planned | None] = {}
        earlier = [e for e in job.assignment.earlier if e.notebook.name == present.notebook.name]
        self._editions = Editions(present, earlier, job.assignment.handed_out)
        self._old_points = {(e.id, e.points) for each in earlier for e in each.exercises}

    def of(self, copy: Notebook) -> tuple[Origin, PlannedNotebook]:
        """How the copy's release differs from today's, and what to grade it with."""
        if self._job.assignment.present_figures:
            return Origin(), self.today
        origin = self._editions.origin(copy)
        if not (origin.edition and origin.is_set_up_otherwise):
            return origin, self.today
        if planned := self._with_figures_of(origin.edition):
            notebook, by_old_test = planned
            return replace(origin, by_old_test=by_old_test), notebook
        every = frozenset(exercise.id for exercise in self.present.exercises)
        return Origin(changed=every, added=origin.added), self.today

    def without_old_points(self, copy: Notebook) -> Notebook:
        """The copy, less the points that were the instructor's own before a reweighting."""
        if not self._old_points:
            return copy
        cells = [
            replace(cell, points=None) if (cell.grade_id, cell.points) in self._old_points else cell
            for cell in copy.cells
        ]
        return replace(copy, cells=cells)

    def _with_figures_of(self, earlier: Edition) -> _Planned | None:
        """None if its set-up can no longer be run."""

        def planned(but: frozenset[str]) -> PlannedNotebook:
            edition = with_todays_tests(earlier, self.present, but)
            return PlannedNotebook(self._job, self._launcher, edition, is_earlier=True)

        if earlier.id not in self._planned:
            self._planned[earlier.id] = None
            with suppress(CourseError, FileNotFoundError):
                notebook = planned(frozenset())
                # A test that the model fails only with these figures has today's typed into it.
                unfit = notebook.plan.unproven - self.today.plan.unproven
                self._planned[earlier.id] = planned(unfit) if unfit else notebook, unfit
        return self._planned[earlier.id]
