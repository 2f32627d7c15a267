"""A quiz's files: a paper for each version, and the key as a page and as a sheet."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

from autograder.common.errors import CourseError
from autograder.common.files import Files
from autograder.quiz.catalogue import Item
from autograder.quiz.drawing import MARGIN, Written, versions
from autograder.quiz.marks import Mark, marks
from autograder.quiz.planning import Plan
from autograder.reports.rendering import environment
from bayeslab.methods import METHODS
from bayeslab.practice.problem import Problem

KEY_FILES = ("key.html", "key.csv")


@dataclass(frozen=True)
class Question:
    number: int
    item: Item
    drawn: Problem | Written
    marks: Sequence[Mark]

    @property
    def points(self) -> int:
        return sum(mark.points for mark in self.marks)

    @property
    def request(self) -> str:
        """What a problem asks for. One that practice sets as a tree may be a table here."""
        assert isinstance(self.drawn, Problem)
        if not self.item.table:
            return self.drawn.question
        table = f"the table for {self.drawn.tree_root}"
        return self.drawn.question.replace("the tree with counts", table)


def papers(plan: Plan, secret: str) -> dict[str, list[Question]]:
    """The questions of each version, by its letter."""
    found: dict[str, list[Question]] = {letter: [] for letter in ascii_uppercase[: plan.versions]}
    for number, slot in enumerate(plan.slots, 1):
        if not slot.is_dropped:
            drawn = versions(slot.item, slot.seed(secret))
            if len(drawn) < plan.versions:
                raise CourseError(
                    f"Question {number} was drawn with another secret or release, and cannot be "
                    f"drawn again. Give the quiz a new name, or add --redraw {number}."
                )
            for paper, each in zip(found.values(), drawn, strict=False):
                paper.append(Question(number, slot.item, each, marks(each)))
    return found


def files(name: str, course_title: str | None, plan: Plan, secret: str) -> Files:
    drawn = papers(plan, secret)

    def render(template: str, **values: object) -> bytes:
        page = environment(__package__).get_template(template)
        shared = {"name": name, "course_title": course_title, "plan": plan}
        return page.render(shared, **values).encode()

    return {
        **{
            f"{letter}.html": render("paper.html", version=letter, questions=questions)
            for letter, questions in drawn.items()
        },
        "key.html": render("key.html", papers=drawn, margin=MARGIN, meanings=_meanings(drawn)),
        "key.csv": _sheet(drawn),
    }


def _meanings(drawn: dict[str, list[Question]]) -> list[tuple[str, str]]:
    """The name and the hint of each of the course's wrong methods that the key names."""
    every_mark = (mark for paper in drawn.values() for each in paper for mark in each.marks)
    named = {name for mark in every_mark for wrong in mark.wrong for name in wrong.names}
    return sorted({each.name: each.hint for each in METHODS.values() if each.name in named}.items())


def _sheet(drawn: dict[str, list[Question]]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["version", "question", "step", "answer", "points"])
    for letter, questions in drawn.items():
        for question in questions:
            for mark in question.marks:
                answer = mark.answer or mark.label if mark.value is None else f"{mark.value:.8g}"
                writer.writerow([letter, question.number, mark.letter, answer, mark.points])
    return text.getvalue().encode()
