"""Work in the newest Python scores as it would in a notebook."""

import pytest

from autograder.model.course import Course
from autograder.workflows.build import build
from autograder.workflows.grade import grade
from tests.support.courses import hand_in
from tests.support.notebooks import Notebook, answer, hidden, tagged

SETUP = """\
lazy import math
lazy from statistics import fmean
lazy import not_installed
rates = frozendict(a=1, b=3)
type Rate = float
def doubled[T](x: T) -> NeverDefined: return x * 2"""
# For each exercise: its model answer, its test, and other answers with their scores.
EXERCISES = {
    "lazy": (
        "mean = fmean(rates.values())",
        "assert math.isclose(mean, fmean(rates.values()))",
        {
            "lazy import numpy as np\nmean = np.mean([1, 3])": 1,
            "lazy import absent\nlazy from statistics import median\nmean = median([1, 3])": 1,
            "lazy import absent\nmean = 3": 0,
        },
    ),
    "chosen": (
        "lazy from statistics import median as middle",
        "assert middle([1, 2, 9]) == 2",
        {
            "lazy from numpy import median as middle": 1,
            "lazy from numpy import mean as middle": 0,
        },
    ),
    "frozen": (
        "table = rates | {'c': doubled(2)}",
        "assert table == {'a': 1, 'b': 3, 'c': 4} and isinstance(table, frozendict) and {table}",
        {"table = frozendict(rates, c=4)": 1, "table = frozendict(rates, c=5)": 0},
    ),
    "thawed": (
        "def counts(): return [{'a': 1}]",
        "lazy import json\nassert counts() == json.loads('[{\"a\": 1}]')",
        {"def counts(): return [frozendict(a=1)]": 1, "def counts(): return [frozendict()]": 0},
    ),
    "syntax": (
        "def flat(rows): return sum(rows, [])",
        "assert flat([[1], [2, 3]]) == [1, 2, 3]",
        {
            "def flat[T](rows: Rows[T]) -> list[T]: return [*row for row in rows]": 1,
            "def flat(rows):\n try: return sum(rows)\n"
            " except TypeError, KeyError: return t'{sum(rows, [])}'.values[0]": 1,
            "def flat(rows): return [*row[:1] for row in rows]": 0,
        },
    ),
    "annotated": (
        "def half(n: int) -> float: return n / 2",
        "import inspect, typing\nassert typing.get_type_hints(half)['n'] is int\n"
        "assert list(inspect.signature(half).parameters) == ['n']",
        {"def half(n: int): return n / 2": 1, "def half(n: str): return n / 2": 0},
    ),
}
OTHERS = [(name, *other) for name, (_, _, others) in EXERCISES.items() for other in others.items()]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    course, cells = Course(tmp_path_factory.mktemp("newest")), [tagged("setup", SETUP)]
    for name, (model, test, _) in EXERCISES.items():
        cells += [answer(name, model), hidden(f"test_{name}", test)]
    Notebook.of(*cells).save(course.source("hw") / "hw.ipynb")
    build(course)
    models = {name: model for name, (model, _, _) in EXERCISES.items()}
    for number, (name, code, _) in enumerate(OTHERS):
        work = Notebook.read(course.release("hw") / "hw.ipynb").fill(**models | {name: code})
        hand_in(course, str(number), work, "hw")
    return {OTHERS[int(each.student)]: each.result for each in grade(course, "hw").standings}


@pytest.mark.parametrize(("name", "code", "score"), OTHERS)
def test_an_answer_has_its_score_and_the_rest_stand(results, name, code, score):
    scores = {e.id.removeprefix("test_"): e.score for e in results[name, code, score].exercises}
    assert scores == dict.fromkeys(EXERCISES, 1) | {name: score}
