"""The marking page's requests, each answered from one transaction on the gradebook."""

import time
from collections.abc import Callable
from typing import Any

from autograder.common.archive import ArchiveError
from autograder.common.errors import CourseError
from autograder.common.words import printable
from autograder.gradebook.database import storable
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.lms.roster import enrolments
from autograder.marking import view
from autograder.marking.answers import Answers, Conflict
from autograder.marking.files import HandedInFile, handed_in_files
from autograder.marking.search import find_student, label
from autograder.model.course import Course
from autograder.model.settings import read_settings

Json = dict[str, Any]

RESERVED_SECONDS = 300  # how long other markers pass over an answer that someone has open


class MarkingSession:
    """In each request, "marker" is the name that the server has checked, and "tab" is the page."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name = course, name
        self._open: dict[str, tuple[str, float]] = {}  # each tab's place, and since when

    def page(self, marker: str) -> str:
        with Gradebook(self.course) as book, book.reading():
            assignment = book.assignment(self.name)
            if assignment is None or not assignment.exercises or not book.fingerprints(self.name):
                raise CourseError(
                    f"There is nothing to mark yet. Run `bayes-course grade {self.name}` first."
                )
            return view.page(
                read_settings(self.course).title, assignment, book.marks(assignment), marker
            )

    def show(self, request: Json) -> Json:
        """Open the answer that a move or a search leads to."""
        with Gradebook(self.course) as book, book.reading():
            answers, found = self._answers(book, request), None
            if "search" in request:
                # Includes students without work, or their name would open someone else's answer.
                names = dict.fromkeys(book.fingerprints(self.name), "") | self._names()
                student = find_student(str(request["search"]), names)
                place = next((p for p in answers.queue if p.student == student), None)
                found = printable(label(student, names), 200)
                if place is None:
                    raise CourseError(f"{found} has no graded work.")
            else:
                start = str(request.get("place"))
                place = answers.find(start, request["move"], self._taken(request))
            self._reserve(place.id, request)
            lines = answers.marks.comment_lines(answers.key).most_common(100)
            on_opening = {"found": found, "comments": [line for line, _ in lines]}
            return self._view(answers, place.id, request, with_files=True) | on_opening

    def check(self, request: Json) -> Json:
        """The open answer as it is now."""
        with Gradebook(self.course) as book, book.reading():
            answers = self._answers(book, request)
            return self._view(answers, request["place"], request, with_files=True)

    def mark(self, request: Json) -> Json:
        mark = request["mark"]
        by_rubric = bool(mark["by_rubric"])
        wanted = StoredMark(
            score=None if by_rubric else _number(mark["score"]),
            comment=storable(str(mark["comment"])),
            by_rubric=by_rubric,
            items=tuple(sorted({int(id) for id in mark["items"]})) if by_rubric else (),
            reopened=bool(mark["reopened"]),
        )
        place, version, out_of = request["place"], request["version"], _number(mark["out_of"])
        return self._change(request, Answers.save, place, version, wanted, out_of or 0.0)

    def rubric(self, request: Json) -> Json:
        points = {int(id): _number(worth) for id, worth in request["points"]}
        added = [(str(text), _number(worth)) for text, worth in request["added"]]
        return self._change(request, Answers.change_rubric, request["version"], points, added)

    def leave(self, request: Json) -> Json:
        self._open.pop(str(request["tab"]), None)
        return {}

    def file(self, place: str, id: str, with_name: bool) -> tuple[str, bytes]:
        """The name to save a handed-in file under, and its content."""
        with Gradebook(self.course) as book:
            assignment = book.assignment(self.name)
            student = assignment and book.marks(assignment).queues.student_at(place)
            result = book.result(self.name, student) if student else None
        for file in self._files(result.student) if result else ():
            if file.id == id:
                try:
                    return file.label(with_name).rpartition("/")[2], file.entry.read()
                except ArchiveError:  # its message has the file's name
                    raise CourseError("This file is damaged or refused.") from None
        raise CourseError("This file is no longer in the submission. Reload the page.")

    def _change(self, request: Json, change: Callable[..., None], *arguments: object) -> Json:
        """The view after `change` or, if someone else got there first, the view that they left."""
        self._reserve(request["place"], request)
        with Gradebook(self.course) as book, book.marking():
            answers, conflict = self._answers(book, request), False
            try:
                change(answers, *arguments)
            except Conflict:
                conflict = True
            return self._view(answers, request["place"], request) | {"conflict": conflict}

    def _answers(self, book: Gradebook, request: Json) -> Answers:
        notebook, exercise = request["question"]
        return Answers(book, self.name, (notebook, exercise), request["marker"])

    def _view(self, answers: Answers, place: str, request: Json, with_files: bool = False) -> Json:
        names = self._names() if request.get("names") else None
        answer = answers.at(place)
        shown = view.view(answers, answer, names, shared=place in self._taken(request))
        if with_files:  # not while saving, when every other writer would wait for the disk
            files = self._files(answer.submission.student)
            shown["files"] = view.files(place, files, with_names=names is not None)
        return shown

    def _files(self, student: str) -> list[HandedInFile]:
        return handed_in_files(self.course, self.name, student)

    def _reserve(self, place: str, request: Json) -> None:
        self._open[str(request["tab"])] = place, time.monotonic()

    def _taken(self, request: Json) -> set[str]:
        return {
            place
            for tab, (place, since) in list(self._open.items())
            if tab != request["tab"] and time.monotonic() - since < RESERVED_SECONDS
        }

    def _names(self) -> dict[str, str]:
        return {
            student: known.name for student, known in enrolments(self.course, self.name).items()
        }


def _number(typed: str | float | None) -> float | None:
    text = "" if typed is None else str(typed).strip()
    try:
        return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if text else None
    except ValueError:
        raise CourseError(f"“{text}” is not a number.") from None
