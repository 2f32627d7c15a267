"""A problem set's exercises that have a self-check, as a simulated student needs to know them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.authoring.hidden_setup import figures, with_figures
from bayeslab.checks import (
    ChoiceQuestion,
    FunctionQuestion,
    OwnQuestion,
    Question,
    SimulationQuestion,
)

Cell = dict[str, Any]


@dataclass(frozen=True)
class WorkedExercise:
    question: Question | OwnQuestion | FunctionQuestion | ChoiceQuestion | SimulationQuestion
    solutions: dict[str, str]  # by grade_id, without markers; an id cell precedes the answer
    test: str
    points: float  # 0 for an optional exercise, which has only a self-check

    @property
    def id(self) -> str:
        return list(self.solutions)[-1]


def read_exercises(source: Path) -> tuple[list[WorkedExercise], dict[str, Any]]:
    """The exercises of a source notebook, and the names that its set-up cells define."""
    givens: dict[str, Any] = {}
    unseen: dict[str, Any] = {}
    exercises, solutions = [], {}
    for cell in json.loads(source.read_bytes())["cells"]:
        if cell["cell_type"] != "code":
            continue
        code, tags = "".join(cell["source"]), nbgrader_tags(cell)
        if tags.get("solution") and tags.get("grade"):  # a person marks it
            continue
        if tags.get("solution"):
            solution = re.sub(r"(?m)^ *### \w+ SOLUTION\n?", "", code).rstrip()
            solutions[tags["grade_id"]] = with_figures(solution, unseen)
        elif check := re.match(r"(\w+)\.check\(", code):
            points = tags.get("points", 0)
            exercises.append(WorkedExercise(givens[check[1]], solutions, code, points))
            solutions = {}
        elif tags.get("grade"):
            solutions = {}
        else:
            exec(code, givens)
            unseen |= figures(code.partition("### BEGIN HIDDEN SETUP")[2])
    return exercises, givens


def nbgrader_tags(cell: Cell) -> dict[str, Any]:
    tags: dict[str, Any] = cell["metadata"].get("nbgrader", {})
    return tags
