"""A small assignment and its results, built by hand so that tests need not run the grader."""

from dataclasses import replace

from autograder.common.files import write_whole
from autograder.gradebook.gradebook import Gradebook
from autograder.gradebook.marks import StoredMark
from autograder.lms.intake import take_in
from autograder.model.assignment import (
    Assignment,
    Exercise,
    RubricItem,
    SourceCell,
    SourceNotebook,
)
from autograder.model.results import ExerciseResult, Result, StepResult, WrongMethod
from bayeslab.methods import METHODS

SUM, WHY = ("quiz", "test_sum"), ("quiz", "why")
RUBRIC = (RubricItem("Uses the posterior.", 2), RubricItem("Names the base rate $P(H)$.", 1))
REDEFINED = "The answer lost points, and a later cell defines it again."
TIME = "2026-03-02T10:00:00"
DOT = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="  # noqa: E501


def coded(name="sum", points=2.0, notebook="quiz"):
    return Exercise(
        notebook=notebook,
        id=f"test_{name}",
        title=f"The {name}",
        prompt="Find $P(E)$.",
        givens="prior = 0.1",
        points=points,
        written=False,
        answer_ids=(name,),
        solution="secret_formula = 0.18",
        solution_is_code=True,
        rubric=(),
    )


def written(name="why", points=3.0, rubric=RUBRIC, notebook="quiz"):
    return replace(
        coded(name, points, notebook),
        id=name,
        title="Explain the result",
        prompt="Why is $P(H \\mid E)$ so small?",
        written=True,
        solution="The secret model answer.",
        solution_is_code=False,
        rubric=rubric,
    )


def quiz(*exercises):
    exercises = exercises or (coded(), written())
    notebooks = tuple(
        SourceNotebook(name, {}, tuple(_cells(e for e in exercises if e.notebook == name)))
        for name in dict.fromkeys(e.notebook for e in exercises)
    )
    return Assignment("quiz", "A quiz", "bayes", "digest", notebooks, exercises)


def _cells(exercises):
    def cell(id, kind, **flags):
        return SourceCell(id, kind, "", "", "", {"grade_id": id, **flags})

    answers = set()
    for e in exercises:
        if e.written:
            yield cell(e.id, "markdown", solution=True, grade=True, points=e.points)
        else:
            yield from (cell(id, "code", solution=True) for id in e.answer_ids if id not in answers)
            answers.update(e.answer_ids)
            yield cell(e.id, "code", grade=True, locked=True, points=e.points)


def result(student="ada", *, of=None, prose="It is rare.", code="p = 0.18", share=1.0, **fields):
    """Work that earns `share` of each test. `methods`, `message` and `pictures` go where due."""
    methods, message = fields.pop("methods", ()), fields.pop("message", "")
    pictures = fields.pop("pictures", ())

    def line(e):
        if e.written:
            score = None if prose or pictures else 0.0
            return ExerciseResult(e.notebook, e.id, score, prose, False, pictures=pictures)
        known = (METHODS[key] for key in methods)
        described = tuple(WrongMethod(m.name, m.hint, m.chapter, m.section) for m in known)
        step = StepResult("P(E)", e.points * share, e.points, message, "0.18", methods, described)
        step = replace(step, recognisable=tuple(method.name for method in described))
        return ExerciseResult(e.notebook, e.id, step.earned, code, True, steps=(step,))

    lines = tuple(line(e) for e in (of or quiz()).exercises)
    return replace(Result(student, "graded", exercises=lines, timestamp=TIME), **fields)


def held(student="ada", reason=REDEFINED, later=("p = 0.2  # corrected",), **fields):
    """Work whose first exercise was tested, and waits for a person."""
    work = result(student, **fields)
    first, *rest = work.exercises
    first = replace(first, score=None, held=reason, automatic=first.score, later=later)
    return replace(work, exercises=(first, *rest))


def record(course, *results, assignment=None):
    assignment = assignment or quiz()
    if not course.notebooks(assignment.name):  # only a set in source/ counts
        write_whole(course.source(assignment.name) / "set.ipynb", b"{}")
    with Gradebook(course) as book:
        book.save_assignment(assignment)
        book.record(assignment, [(one, "fingerprint") for one in results])
    return assignment


def give(course, student, key, **entry):
    with Gradebook(course) as book, book.marking():
        book.marks(book.assignment("quiz")).write(student, key, StoredMark(**entry))


def entries(course, student="ada"):
    with Gradebook(course) as book:
        return book.marks(book.assignment("quiz")).of(student)


def nbgrader_book(course):
    from nbgrader.api import Gradebook

    return Gradebook(f"sqlite:///{course.gradebook}", "bayes")


def mark_in_formgrader(course, student, key, score, comment=None, extra_credit=None):
    """The changes that formgrader's two PUT handlers make."""
    notebook, cell = key
    with nbgrader_book(course) as book:
        grade = book.find_grade(cell, notebook, "quiz", student)
        grade.manual_score, grade.extra_credit = score, extra_credit
        grade.needs_manual_grade = score is None and grade.auto_score is None
        if comment is not None:
            answer = cell.removeprefix("test_")
            book.find_comment(answer, notebook, "quiz", student).manual_comment = comment
        book.db.commit()


def enrol(course, **names):
    """Put students on the roster, by way of a Canvas grade sheet."""
    rows = [f'"{name}",{n},{id},{id},A,' for n, (id, name) in enumerate(names.items(), 101)]
    sheet = course.root / "sheet.csv"
    sheet.write_text("\n".join(["Student,ID,SIS User ID,SIS Login ID,Section,quiz (1)", *rows]))
    take_in(course, quiz(), None, sheet)
