"""What becomes of a mark when the answer that it rests on changes."""

from dataclasses import replace
from math import isclose

from autograder.gradebook.marks import EarlierMark, Marks, StoredMark, share_of
from autograder.model.assignment import Key
from autograder.model.results import ExerciseResult, Result


def answers(result: Result | None) -> dict[Key, ExerciseResult]:
    return {answer.key: answer for answer in result.exercises} if result else {}


def given_to(entry: StoredMark, answer: ExerciseResult | None, points: float) -> EarlierMark:
    """`entry` with all that it rests on."""
    if answer is None:
        return EarlierMark(entry, None)
    if entry.offered is None:  # as for a hold that was settled in formgrader
        entry = replace(entry, offered=share_of(answer.automatic, points))
    return EarlierMark(entry, answer.answer, answer.pictures, answer.later)


def follow_answers(marks: Marks, student: str, before: Result | None, after: Result | None) -> None:
    """Reopen each mark whose answer changed, and bring back one whose answer has returned."""
    old, new = answers(before), answers(after)
    for key, entry in marks.of(student).items():
        points, now = marks.exercises[key].points, new.get(key)
        given = given_to(entry, old.get(key), points)
        if holds_for(given, now, points):
            marks.write(student, key, given.entry)
            continue
        earlier = marks.earlier(student, key)
        marks.set_aside(student, key, given)
        if earlier and holds_for(earlier, now, points) and marks.fits(key, earlier.entry):
            marks.write(student, key, replace(earlier.entry, reopened=False))


def holds_for(old: EarlierMark, new: ExerciseResult | None, points: float) -> bool:
    """Whether a mark given to `old` holds for `new`. Space at the ends of lines may differ."""
    if new is None or old.answer is None:
        return False
    if points and not _is_same_doubt(old, new, points):
        return False
    first, second = (
        [line.rstrip() for line in text.strip().splitlines()] for text in (old.answer, new.answer)
    )
    # Format 1 listed the pictures that the code drew after those that were pasted.
    draws = any(output.kind in ("picture", "notice") for output in new.rerun)
    return first == second and old.pictures[: len(new.pictures) if draws else None] == new.pictures


def _is_same_doubt(old: EarlierMark, new: ExerciseResult, points: float) -> bool:
    """Whether a held answer has the same later cells, and the same share from its tests."""
    if old.later not in ((), new.later):
        return False
    if old.entry.offered is None:
        return True
    offered = new.offered
    return offered is not None and isclose(old.entry.offered, offered / points, abs_tol=1e-5)
