"""The stages that one copy of a notebook goes through in a judge, in order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from autograder.execution.autograded import autograded_notebook
from autograder.execution.edition_holds import with_edition_holds
from autograder.execution.findings import exercise_results, repair_notes, running_notes
from autograder.execution.first_run import run_cells_and_tests
from autograder.execution.outputs import with_outputs
from autograder.execution.releases import Releases
from autograder.execution.second_run import run_tests_beside_code
from autograder.model.assignment import Exercise
from autograder.model.results import ExerciseResult, Note, Score
from autograder.submission.notebook import Notebook

_EARLIER = Note("This copy is of an earlier release, and was graded by the figures in it.")


@dataclass(frozen=True)
class GradedNotebook:
    exercises: list[ExerciseResult]
    repairs: list[Note]
    notes: list[Note]
    own_ids: list[str]
    autograded: bytes

    def with_losses_held(self, exercises: Iterable[Exercise], reason: str) -> Self:
        """The same, but each of these exercises waits if it lost points."""
        points = {exercise.id: exercise.points for exercise in exercises}
        results = [
            result.held_for(reason) if result.is_below(points.get(result.id, 0)) else result
            for result in self.exercises
        ]
        return replace(self, exercises=results)


def grade_copy(releases: Releases, copy: Notebook, files: Mapping[Path, bytes]) -> GradedNotebook:
    """The copy's results. `files` are the student's own, from beside it."""
    origin, notebook = releases.of(copy)
    source, plan, run_twice = notebook.source, notebook.plan, notebook.run_twice

    repaired = notebook.repairer.repair(releases.without_old_points(copy))
    run = notebook.in_new_worker(lambda new: run_cells_and_tests(new, plan, repaired), files)
    second = notebook.in_new_worker(
        lambda new: run_tests_beside_code(new, run.script, plan.tests, run_twice), files
    )

    in_files = notebook.workspace.finished_modules(files)
    results = list(exercise_results(source, plan, repaired, run, second, in_files))
    results = list(with_outputs(results, source, repaired, run))
    autograded = autograded_notebook(source, repaired, run, {each.id: each for each in results})
    results = with_edition_holds(results, releases.present, origin)

    notes = running_notes(plan, repaired, run)
    values = (test.value for test in run.tests.values())
    return GradedNotebook(
        results,
        repair_notes(repaired, run),
        [_EARLIER, *notes] if origin.other_figures else notes,
        [value.own_id for value in values if type(value) is Score and value.own_id],
        autograded,
    )
