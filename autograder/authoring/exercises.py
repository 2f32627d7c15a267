"""Finding the exercises in a source notebook: each graded cell, with its title and its question."""

import re
from collections.abc import Iterator

from autograder.model.assignment import Exercise, RubricItem, SourceCell, SourceNotebook
from autograder.model.errors import CourseError

_HEADING = re.compile(r"^#{1,6} +(.+?)[ #]*$", re.MULTILINE)
_DELIMITER = re.compile(r"^.*\b(?:BEGIN|END) (?:SOLUTION|MARK SCHEME)\b.*\n?", re.MULTILINE)
_RUBRIC = re.compile(r"^\W*Rubric\W*$", re.MULTILINE | re.IGNORECASE)
_ITEM = re.compile(r"^[-*] +\((\d+(?:\.\d+)?)(?: points?)?\) +(.+(?:\n +\S.*)*)", re.MULTILINE)


def headings(markdown: str) -> list[str]:
    return [re.sub(r"[`*]", "", title) for title in _HEADING.findall(markdown)]


def find_exercises(notebook: SourceNotebook) -> Iterator[Exercise]:
    lead: list[SourceCell] = []  # the cells since the last graded one
    answers: list[SourceCell] = []
    titles: set[str] = set()
    title = ""
    for cell in notebook.cells:
        if not (cell.is_test or cell.is_marked):
            lead.append(cell)
            continue
        texts = [c.released for c in (*lead, cell) if c.cell_type == "markdown" and not c.is_answer]
        prompt = "\n\n".join(texts)
        if found := list(_HEADING.finditer(prompt)):
            title, prompt = headings(prompt)[-1], prompt[found[-1].end() :]
        if cell.is_marked:
            judged = [cell]
        else:  # a test that follows another judges the same answers
            judged = answers = [c for c in lead if c.is_answer and c.is_code] or answers
        solution, rubric = _split_rubric(notebook, cell, "\n\n".join(c.source for c in judged))
        name = f"{title} ({cell.grade_id})" if title in titles else title or cell.grade_id
        titles.add(title or name)
        yield Exercise(
            notebook=notebook.name,
            id=cell.grade_id,
            title=name,
            prompt=prompt.strip(),
            givens="\n\n".join(c.released for c in lead if c.is_code and not c.is_answer),
            points=cell.points,
            written=cell.is_marked,
            answer_ids=tuple(c.grade_id for c in judged),
            solution=_DELIMITER.sub("", solution).strip(),
            solution_is_code=cell.is_code,
            rubric=rubric,
        )
        # A code answer that a person marks may have a test after it too.
        lead = [c for c in (*lead, cell) if cell.is_marked and c.is_answer and c.is_code]


def _split_rubric(
    notebook: SourceNotebook, cell: SourceCell, solution: str
) -> tuple[str, tuple[RubricItem, ...]]:
    start = _RUBRIC.search(solution) if cell.is_marked else None
    if not start:
        return solution, ()
    items = tuple(
        RubricItem(" ".join(text.split()), float(points))
        for points, text in _ITEM.findall(solution, start.end())
    )
    total = sum(item.points for item in items)
    if items and abs(total - cell.points) > 1e-9:
        raise CourseError(
            f"{notebook.name}.ipynb, cell {cell.grade_id}: the rubric adds up to {total:g}, but "
            f"the cell is worth {cell.points:g}. Change one to match the other."
        )
    return (solution[: start.start()], items) if items else (solution, ())
