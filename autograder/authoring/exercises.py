"""Finding the exercises in a source notebook: each graded cell, with its title and its question."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from autograder.authoring.hidden_setup import unseen_figures, with_figures
from autograder.common.errors import CourseError
from autograder.model.assignment import Exercise, RubricItem, SourceCell, SourceNotebook, cell_place

_MARKDOWN = MarkdownIt()
_DELIMITER = re.compile(r"^.*\b(?:BEGIN|END) (?:SOLUTION|MARK SCHEME)\b.*\n?", re.MULTILINE)
_RUBRIC = re.compile(r"^\W*Rubric\W*$", re.MULTILINE | re.IGNORECASE)
_ITEM = re.compile(
    r"^(?:# )?[-*] +\((\d+(?:\.\d+)?)(?: points?)?\) +(.+(?:\n +\S.*)*)", re.MULTILINE
)


class Heading(NamedTuple):
    title: str
    rest: str  # the Markdown after it


def headings(markdown: str) -> Iterator[Heading]:
    lines = markdown.split("\n")
    for opening, inline in pairwise(_MARKDOWN.parse(markdown)):
        # Only those with `#`: a line of `=` in a formula would make the other kind.
        if opening.type == "heading_open" and opening.markup.startswith("#") and opening.map:
            yield Heading(re.sub(r"[`*]", "", inline.content), "\n".join(lines[opening.map[1] :]))


def exercises_in(assignment: str, notebooks: Iterable[SourceNotebook]) -> tuple[Exercise, ...]:
    """Each with a title that tells it from others under the same heading."""
    found = [exercise for notebook in notebooks for exercise in _find_exercises(notebook)]
    for exercise in found:
        _check_rubric(assignment, exercise)
    uses = Counter(e.title for e in found)
    names = [f"{e.title} (written)" if e.written and uses[e.title] > 1 else e.title for e in found]
    titles = [
        f"{name}, part {names[: place + 1].count(name)}" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
    return tuple(replace(e, title=title) for e, title in zip(found, titles, strict=True))


def _find_exercises(notebook: SourceNotebook) -> Iterator[Exercise]:
    above: list[SourceCell] = []  # the cells since the last graded one
    answers: list[SourceCell] = []
    title, unseen = "", unseen_figures(notebook.cells)
    for cell in (each for each in notebook.cells if not each.is_hidden_setup):
        if not (cell.is_test or cell.is_marked):
            above.append(cell)
            continue
        texts = [
            c.released for c in (*above, cell) if c.cell_type == "markdown" and not c.is_answer
        ]
        prompt = "\n\n".join(texts)
        if found := list(headings(prompt)):
            title, prompt = found[-1]
        if cell.is_marked:
            graded_answers = [cell]
        else:  # a test that follows another tests the same answers
            code = [c for c in above if c.is_answer and c.is_code]
            if code and not code[-1].is_marked:  # code that a person marks is an answer of its own
                code = [c for c in code if not c.is_marked]
            graded_answers = answers = code or answers
        solution, rubric = _split_rubric(cell, "\n\n".join(c.source for c in graded_answers))
        solution = _DELIMITER.sub("", solution).strip()
        yield Exercise(
            notebook=notebook.name,
            id=cell.grade_id,
            title=title or cell.grade_id,
            prompt=prompt.strip(),
            givens="\n\n".join(c.released for c in above if c.is_code and not c.is_answer),
            points=cell.points,
            written=cell.is_marked,
            answer_ids=tuple(c.grade_id for c in graded_answers),
            solution=with_figures(solution, unseen) if cell.is_code else solution,
            solution_is_code=cell.is_code,
            rubric=rubric,
        )
        # A code answer that a person marks may have a test after it too.
        above = [c for c in (*above, cell) if cell.is_marked and c.is_answer and c.is_code]


def _split_rubric(cell: SourceCell, solution: str) -> tuple[str, tuple[RubricItem, ...]]:
    start = _RUBRIC.search(solution) if cell.is_marked else None
    if not start:
        return solution, ()
    items = tuple(
        RubricItem(" ".join(text.split()), float(points))
        for points, text in _ITEM.findall(solution, start.end())
    )
    return (solution[: start.start()], items) if items else (solution, ())


def _check_rubric(assignment: str, exercise: Exercise) -> None:
    total = sum(item.points for item in exercise.rubric)
    if exercise.rubric and abs(total - exercise.points) > 1e-9:
        raise CourseError(
            f"{cell_place(assignment, *exercise.key)}: the rubric adds up to {total:g}, but "
            f"the cell is worth {exercise.points:g}. Change one to match the other."
        )
