"""When a copy that is not of the present edition leaves a score in doubt, and so waits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.model.assignment import Edition, Exercise
from autograder.model.results import ExerciseResult

_UNKNOWN = (
    "The grader cannot tell which figures this copy was released with. "
    "If they are the present ones, the instructor can grade with --present-figures."
)
_ADDED = "This exercise is not in the release that this copy came from."
_NOTEBOOK_ADDED = "This notebook was added to the assignment later, and was not handed in."
_BETTER_NOW = "This copy is of an earlier release, but the answer scores more by the present one."
_RETESTED = "This copy is of an earlier release, and this exercise's test has changed since."
_NO_POINTS_THEN = "This exercise had no points in the release that this copy came from."


def of_unknown_edition(exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    return result.held_for(_UNKNOWN) if result.answer and _lost_points(exercise, result) else result


def added_since(exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    """No student loses points for an exercise that was added after their copy was released."""
    return result.held_for(_ADDED) if _lost_points(exercise, result) else result


def in_added_notebook(exercise: Exercise, result: ExerciseResult) -> ExerciseResult:
    """Nothing that was handed in shows whether the student was ever given it."""
    return result.held_for(_NOTEBOOK_ADDED) if _lost_points(exercise, result) else result


def of_earlier_edition(
    own: Edition, then: Sequence[ExerciseResult], present: Edition, now: Sequence[ExerciseResult]
) -> Iterator[ExerciseResult]:
    """`then` has a copy's results by its `own` edition, and `now` those by the `present` one."""
    earlier = {e.id: (e, result) for e, result in zip(own.exercises, then, strict=True)}
    for exercise, by_present in zip(present.exercises, now, strict=True):
        if exercise.id not in earlier:
            yield added_since(exercise, by_present)
            continue
        was, result = earlier[exercise.id]
        result = replace(result.scaled(was.points, exercise.points), edition=own.id)
        if result.score is not None and (by_present.score or 0) > result.score + 1e-9:
            result = result.held_for(_BETTER_NOW)
        elif result.answer and not was.points and _lost_points(exercise, result):
            result = result.held_for(_NO_POINTS_THEN)
        elif result.answer and _test(own, exercise) != _test(present, exercise):
            in_doubt = _lost_points(exercise, result) or _lost_points(exercise, by_present)
            result = result.held_for(_RETESTED) if in_doubt else result
        yield result


def _lost_points(exercise: Exercise, result: ExerciseResult) -> bool:
    return result.score is not None and result.score < exercise.points - 1e-9


def _test(edition: Edition, exercise: Exercise) -> list[str]:
    cells = edition.notebook.cells
    return [cell.source for cell in cells if cell.is_test and cell.grade_id == exercise.id]
