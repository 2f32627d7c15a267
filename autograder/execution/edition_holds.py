"""When a copy that is not of today's release leaves a score in doubt, and so waits."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.model.assignment import Edition, Exercise
from autograder.model.results import ExerciseResult, Result
from autograder.submission.editions import Origin

_UNDECLARED = (
    "This copy has the figures of an earlier release. If those were handed out, the instructor "
    "says so by grading with --own-figures."
)
_DIFFERED = "This answer lost points, and its question has changed since this copy was released."
_UNKNOWN = (
    "The grader cannot tell which figures this copy was released with. "
    "If they are the present ones, the instructor can grade with --present-figures."
)
_OLD_TEST = (
    "Today's test does not fit the figures that this copy was released with, so the score offered "
    "is by the test that it had then."
)
_ADDED = "This exercise is not in the release that this copy came from."


def with_edition_holds(
    results: Sequence[ExerciseResult], present: Edition, origin: Origin
) -> list[ExerciseResult]:
    """A result for each of today's exercises."""
    by_id = {result.id: result for result in results}
    return [_held(exercise, by_id.get(exercise.id), origin) for exercise in present.exercises]


def _held(exercise: Exercise, result: ExerciseResult | None, origin: Origin) -> ExerciseResult:
    if result is None:
        return ExerciseResult(*exercise.key, 0.0, "", exercise.solution_is_code).held_for(_ADDED)
    differs = exercise.id in origin.changed | origin.by_old_test
    # A written answer is shown with its own question, as it may be about any changed figure.
    if origin.edition and (differs or (exercise.written and origin.changed)):
        result = replace(result, edition=origin.edition.id)
    lost_points = result.is_below(exercise.points)
    if exercise.id in origin.added and lost_points:
        return result.held_for(_ADDED)
    if exercise.written or not result.answer:
        return result
    if exercise.id in origin.by_old_test:
        return result.held_for(_OLD_TEST)
    if exercise.id in origin.other_figures and not origin.is_handed_out:
        return result.held_for(_UNDECLARED)
    if exercise.id in origin.changed and lost_points:
        return result.held_for(_DIFFERED if origin.edition else _UNKNOWN)
    return result


def keeping_scores(new: Result, old: Result | None) -> Result:
    """`new`, less each hold that only asks again for the score that `old` gave by those figures."""
    given = {(e.key, e.edition, e.answer): e.score for e in old.exercises} if old else {}

    def kept(result: ExerciseResult) -> ExerciseResult:
        before = given.get((result.key, result.edition, result.answer))
        if result.held in (_UNDECLARED, _DIFFERED, _OLD_TEST) and before == result.automatic:
            return replace(result, score=before, held="", automatic=None)
        return result

    return replace(new, exercises=tuple(map(kept, new.exercises)))
