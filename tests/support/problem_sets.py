"""The problem sets' own test cells, run on an answer as one kernel would run them.

`question`, `score`, `right_values` and the points in `EXERCISES` leave out a step whose right
answer is "unknown", and `run` answers it. `whole_score` has every step.

A key such as "ps3/swab" names an exercise of today's sets, and "ps3-0.2.0/swab" the one that a
course folder of that release has. The lists and `EXERCISES` hold today's graded ones alone.
"""

import ast
import json
import os
import re
from contextlib import redirect_stdout
from copy import copy
from dataclasses import replace
from functools import cache
from importlib import import_module
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from autograder.execution.testing import compile_test
from autograder.model.results import Score
from autograder.reference.simulation.exercises import read_exercises
from autograder.scoring import Trial
from bayeslab.checks import ChoiceQuestion, FunctionQuestion, OwnQuestion, Question

ROOT = Path(__file__).parents[2]
SETS = ["ps1", "ps2", "ps3", "ps4", "ps5", "ps6"]
RELEASED = ROOT / "tests/autograder/reference/released"
MODEL_ID = "thomas bayes"


def source(name):
    return ROOT / "source" / name / f"{name}.ipynb"


def cell_text(name, grade_id):
    cells = json.loads(source(name).read_bytes())["cells"]
    return next("".join(cell["source"]) for cell in cells if cell["id"] == grade_id)


_READ = {name: read_exercises(source(name)) for name in SETS}
_READ |= {path.stem: read_exercises(path) for path in sorted(RELEASED.glob("ps*.json"))}
EVER_SET = {
    f"{name}/{exercise.id}": exercise
    for name, (exercises, _) in _READ.items()
    for exercise in exercises
}
TODAY = {key: exercise for key, exercise in EVER_SET.items() if key.split("/")[0] in SETS}
AS_SET = {key: exercise for key, exercise in TODAY.items() if exercise.points}
OPTIONAL = [key for key in TODAY if key not in AS_SET]


def _of_kind(kind):
    return [key for key, exercise in AS_SET.items() if isinstance(exercise.question, kind)]


FUNCTIONS, CHOICES = _of_kind(FunctionQuestion), _of_kind(ChoiceQuestion)
NUMERIC, OWN = _of_kind(Question | OwnQuestion), _of_kind(OwnQuestion)
_UNKNOWN_STEP = {
    key: found[1]
    for key, exercise in EVER_SET.items()
    if (found := re.search(r"(\w+)=Unanswerable", exercise.test))
}
UNANSWERABLE = {key: name for key, name in _UNKNOWN_STEP.items() if key in AS_SET}
TRIALS = {
    trial.name: trial
    for name in SETS
    for trial in vars(import_module(f"autograder.reference.{name}")).values()
    if isinstance(trial, Trial)
}


def model(key):
    return EVER_SET[key].solutions[EVER_SET[key].id]


def question(key):
    """The question as the model solution meets it."""
    asked = EVER_SET[key].question
    asked = asked.draw(MODEL_ID) if isinstance(asked, OwnQuestion) else copy(asked)
    if key in _UNKNOWN_STEP:
        asked.parts = tuple(part for part in asked.parts if part.name != _UNKNOWN_STEP[key])
    return asked


def run(key, code="", **values):
    """The namespace after the set-up cells, the model's id if one is needed, and this answer."""
    namespace = dict(_READ[key.split("/")[0]][1])
    if key in _UNKNOWN_STEP:
        namespace[_UNKNOWN_STEP[key]] = "unknown"
    with redirect_stdout(StringIO()):
        for cell in [*list(EVER_SET[key].solutions.values())[:-1], code]:
            exec(cell, namespace)
    return namespace | values


def score(key, code="", **values):
    whole = whole_score(key, code, **values)
    if key not in _UNKNOWN_STEP:
        return whole
    steps = zip(EVER_SET[key].question.parts, whole.steps, strict=True)
    return Score(*(step for part, step in steps if part.name != _UNKNOWN_STEP[key]))


def whole_score(key, code="", **values):
    namespace = run(key, code, **values)
    statements, final_value = _compiled(key)
    with patch.dict(os.environ, NBGRADER_EXECUTION="autograde"):
        exec(statements, namespace)
        return eval(final_value, namespace)


def right_values(key):
    namespace = run(key, model(key))
    return {part.name: namespace[part.name] for part in question(key).parts}


@cache
def _compiled(key):
    return compile_test(ast.parse(EVER_SET[key].test), EVER_SET[key].test)


EXERCISES = AS_SET | {
    key: replace(
        AS_SET[key], question=question(key), points=sum(s.possible for s in score(key).steps)
    )
    for key in UNANSWERABLE
}
