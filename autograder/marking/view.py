"""What the browser is sent: the page once, then a view of one answer at a time."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from autograder.common.words import printable
from autograder.gradebook.marks import Marks, StoredMark
from autograder.gradebook.queues import INSTRUCTOR
from autograder.marking.answers import Answer, Answers, version_of
from autograder.marking.files import HandedInFile
from autograder.marking.search import label
from autograder.model.assignment import Assignment, Exercise
from autograder.model.results import ExerciseResult, Output
from autograder.reports.rendering import environment


def page(course_title: str | None, assignment: Assignment, marks: Marks, marker: str) -> str:
    queues, exercises = marks.queues, marks.exercises
    waiting = queues.waiting(marker)
    first = max(
        exercises, key=lambda k: (waiting[k] > 0, queues.has_share(k, marker), exercises[k].written)
    )
    template = environment("autograder.marking").get_template("marking.html")
    return template.render(
        course_title=course_title,
        assignment=assignment,
        first=first,
        marker="" if marker == INSTRUCTOR else marker,
        login=quote(marker),
    )


def files(place: str, found: list[HandedInFile], with_names: bool) -> str:
    return str(_panes().files(place, found, with_names))


def view(
    answers: Answers, answer: Answer, names: dict[str, str] | None, shared: bool
) -> dict[str, Any]:
    """Without `names`, nothing in the view says whose answer it is but what they wrote in it."""
    exercise, marks, marker = answers.exercise, answers.marks, answers.marker
    result, rubric = answer.result, marks.rubrics[answers.key]
    queues, panes = marks.queues, _panes()
    waiting, own = queues.waiting(marker), queues.to_mark(answers.key, marker)
    own_ids = [re.escape(id) for id in answer.submission.own_ids if id and names is None]

    def hide(text: str) -> str:
        for own_id in own_ids:
            text = re.sub(f"(?i)(?<=['\"]) *{own_id} *(?=['\"])", "…", text)
        return text

    def hide_printed(outputs: tuple[Output, ...]) -> list[Output]:
        """Printing drops an id's quotes. Part of a longer word or number is left alone."""
        pattern = rf"(?i)(?<![\w.])({'|'.join(own_ids)})(?!\.?\w)"
        return [
            replace(o, text=re.sub(pattern, "…", o.text)) if own_ids and o.kind != "picture" else o
            for o in outputs
        ]

    return {
        "question": answers.key,
        "place": answer.place.id,
        "version": answer.version,
        "mark": _mark(answer.entry, exercise.points),
        "earlier": answer.earlier and _mark(answer.earlier.entry, exercise.points),
        "written": exercise.written,
        "held": bool(result.held),
        "points": exercise.points,
        "automatic": result.offered,
        "rubric": [vars(item) for item in rubric.items],
        "rubricVersion": version_of(rubric),
        "position": answers.queue.index(answer.place) + 1,
        "total": len(answers.queue),
        "toMark": len(own),
        "hasShare": queues.has_share(answers.key, marker),
        "owner": "" if answer.place.owner == marker else answer.place.owner,
        "waiting": waiting[answers.key],
        "waitingByQuestion": [(key, waiting[key]) for key in marks.exercises if waiting[key]],
        "isAllMarked": not waiting and not queues.waiting(),
        "student": None if names is None else printable(label(answer.place.student, names), 200),
        "shared": shared,
        "panes": {
            "answer": panes.answer(
                result, [hide(code) for code in result.later], hide, hide_printed
            ),
            "earlier": panes.earlier(answer, rubric, exercise.points, hide),
            "workings": panes.workings(
                _workings(answers.assignment, exercise, answer), hide, hide_printed
            ),
            "items": panes.items(rubric, exercise, result),
            "reference": panes.reference(answers.assignment.in_edition(exercise, result.edition)),
        },
    }


def _mark(entry: StoredMark, points: float) -> dict[str, Any]:
    return vars(entry.out_of(points)) | {"out_of": points}


def _panes() -> Any:
    return environment("autograder.marking").get_template("panes.html").module


def _workings(
    assignment: Assignment, question: Exercise, answer: Answer
) -> list[tuple[str, ExerciseResult]]:
    """The student's calculations before a written question, nearest first, with their titles."""
    before = assignment.exercises[: assignment.exercises.index(question)]
    found = {result.key: result for result in answer.submission.exercises}
    return [
        (exercise.title, found[exercise.key])
        for exercise in reversed(before if question.written else ())
        if not exercise.written and exercise.notebook == question.notebook and exercise.key in found
    ]
