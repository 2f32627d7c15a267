"""Gradescope's `results.json`. What is visible at once comes from the preview alone."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from autograder.common.words import number, printable
from autograder.execution.self_checks import Preview, SelfCheck
from autograder.model.assignment import Assignment, Exercise
from autograder.model.results import ExerciseResult, Result

Entry = dict[str, Any]  # what Gradescope calls a test

_NEEDS_A_PERSON = "Needs a person"
_LONGEST = 20_000
_NOT_A_GRADE = "The score of 0 is not a grade."
_FAILED = f"The grader itself failed, which may not be the student's fault. {_NOT_A_GRADE}"
_ASK = "If no marker has settled this by the time that grades are published, ask for a regrade."


def before_reading() -> bytes:
    text = (
        "The grader could not start, so your file has not been checked. Gradescope has kept it. "
        "Please tell your instructor."
    )
    return _results(
        [_visible("Your file was not checked", [text], "failed"), _to_settle([_FAILED])]
    )


def before_grading(preview: Preview) -> bytes:
    return _results([*_at_once(preview), _to_settle([_FAILED])])


def graded(preview: Preview, assignment: Assignment, result: Result) -> bytes:
    pairs = zip(assignment.exercises, result.exercises, strict=bool(result.exercises))
    tested = [(exercise, each) for exercise, each in pairs if not exercise.written]
    doubts = [f"{exercise.title}: {why}" for exercise, each in tested if (why := _doubt(each))]
    doubts += [] if result.exercises else [f"The work could not be read. {_NOT_A_GRADE}"]
    notes = [note for note in result.notes if note not in preview.notes]
    doubts += [note.text for note in notes if note.attention]
    later = [_to_settle(doubts)] if doubts else []
    if others := [note.text for note in notes if not note.attention]:
        later.append(_entry("Notes from grading", others))
    return _results([*_at_once(preview), *later, *(_exercise(*pair) for pair in tested)])


def _results(entries: Sequence[Entry]) -> bytes:
    results = {
        "score": round(sum(entry.get("score", 0) for entry in entries), 4),
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "test_name_format": "text",
        "test_output_format": "text",
        "extra_data": {"needs_a_person": any(e["name"] == _NEEDS_A_PERSON for e in entries)},
        "tests": entries,
    }
    return json.dumps(results, indent=1, allow_nan=False).encode()


def _entry(name: str, paragraphs: Sequence[str], **more: Any) -> Entry:
    output = printable("\n\n".join(filter(None, paragraphs)), _LONGEST)
    return {"name": name, "output": output, "visibility": "after_published", **more}


def _visible(name: str, paragraphs: Sequence[str], status: str = "") -> Entry:
    return _entry(name, paragraphs, visibility="visible") | ({"status": status} if status else {})


def _to_settle(reasons: Sequence[str]) -> Entry:
    return _entry(_NEEDS_A_PERSON, [*reasons, _ASK], status="failed")


def _at_once(preview: Preview) -> list[Entry]:
    notes = [note.text for note in preview.notes]
    if not preview.read:
        advice = "Nothing in it can be graded. Hand in the assignment's .ipynb file again."
        return [_visible("Your file could not be read", [*notes, advice], "failed")]
    read = f"Read: {', '.join(preview.read)}. Your score is shown when grades are published."
    if any(note.attention for note in preview.notes):
        first = _visible("Your file was read, but check this", [*notes, read], "failed")
    else:
        first = _visible("Your file was read", [read, *notes], "passed")
    return [first, *map(_self_check, preview.checks)]


def _self_check(check: SelfCheck) -> Entry:
    said = [*check.faults, check.printed]
    paragraphs = said if any(said) else ["It ran without an error. Hidden tests may check more."]
    return _visible(f"Self-check: {check.title}", paragraphs, "failed" if check.faults else "")


def _doubt(result: ExerciseResult) -> str:
    if result.missing_module:
        return f"{result.held} For Gradescope, they then make the zip again, with --package."
    return result.held


def _exercise(exercise: Exercise, result: ExerciseResult) -> Entry:
    score = result.offered or 0.0
    name = f"{exercise.title} (provisional)" if result.held else exercise.title
    return _entry(name, list(_findings(result)), score=score, max_score=exercise.points)


def _findings(result: ExerciseResult) -> Iterator[str]:
    yield from (_doubt(result), result.problem)
    yield from (f"A later cell:\n{code}" for code in result.later)
    for step in result.steps:
        given = f", given as {printable(step.given, 300)}" if step.given else ""
        head = f"{step.label}{given}: {number(step.earned)} / {number(step.possible)}"
        reread = dict.fromkeys(
            f"Reread {f'chapter {method.chapter}, ' if method.chapter else ''}“{method.section}”."
            for method in step.wrong_methods
            if method.section
        )
        yield "\n".join(filter(None, [head, step.message, *reread]))
