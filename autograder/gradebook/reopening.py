"""What becomes of marks when the answer, rubric or points that they rest on change."""

from dataclasses import replace

from autograder.gradebook.marks import EarlierMark, Marks, StoredMark
from autograder.model.assignment import Key
from autograder.model.results import ExerciseResult, Result


def answers(result: Result | None) -> dict[Key, ExerciseResult]:
    return {answer.key: answer for answer in result.exercises} if result else {}


def set_aside(
    marks: Marks, student: str, key: Key, entry: StoredMark, answer: ExerciseResult | None
) -> None:
    if entry.is_blank:
        return
    earlier = EarlierMark(entry, None)
    if answer:
        earlier = EarlierMark(entry, answer.answer, answer.pictures, answer.later, answer.automatic)
    marks.set_aside(student, key, earlier)


def follow_answers(marks: Marks, student: str, before: Result | None, after: Result | None) -> None:
    """Reopen each mark whose answer changed, and bring back one whose answer has returned."""
    old, new = answers(before), answers(after)
    for key, entry in marks.of(student).items():
        was, now = old.get(key), new.get(key)
        if was and now and is_same(was, now):
            marks.write(student, key, entry)
            continue
        earlier = marks.earlier(student, key)
        if entry.is_blank:
            marks.write(student, key, entry)
        else:
            set_aside(marks, student, key, entry, was)
        if (
            now
            and earlier
            and is_same(earlier, now)
            and marks.rubrics[key].has(earlier.entry.items)
        ):
            marks.write(student, key, replace(earlier.entry, reopened=False))


def follow_points(marks: Marks, key: Key, before: float) -> None:
    """Typed scores keep their share of an exercise that was worth `before`."""
    now = marks.exercises[key].points
    if now in (before, 0):  # scaled to 0, they could not be brought back
        return

    def scaled(entry: StoredMark) -> StoredMark:
        # One above the maximum was given on some other scale.
        if entry.by_rubric or not entry.score or entry.score > before:
            return entry
        return replace(entry, score=round(entry.score * now / before, 6))

    for student, entries in marks.everyone().items():
        if key in entries:
            marks.write(student, key, scaled(entries[key]))
            if earlier := marks.earlier(student, key):
                marks.write_earlier(student, key, replace(earlier, entry=scaled(earlier.entry)))


def is_same(old: ExerciseResult | EarlierMark, new: ExerciseResult) -> bool:
    """Whether a mark given to `old` holds for `new`. Space at the ends of lines may differ.

    A decision on a held answer also rests on its later cells, and on what the tests gave it.
    """
    tested = new.automatic if new.held else new.score
    if (
        old.answer is None
        or old.later not in ((), new.later)
        or old.automatic not in (None, tested)
    ):
        return False
    first, second = (
        [line.rstrip() for line in text.strip().splitlines()] for text in (old.answer, new.answer)
    )
    # Format 1 listed the pictures that the code drew after those that were pasted.
    draws = any(output.kind in ("picture", "notice") for output in new.rerun)
    return first == second and old.pictures[: len(new.pictures) if draws else None] == new.pictures
