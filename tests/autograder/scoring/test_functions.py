"""What holds for every graded function."""

import sys
import warnings
from unittest.mock import ANY

import nbformat
import numpy as np
import pytest

from autograder.scoring import Cases, Trial
from autograder.workflows.grade import grade
from bayeslab.rounding import round_to
from tests.support.courses import grades, hand_in, new_course
from tests.support.notebooks import blank
from tests.support.problem_sets import EVER_SET, EXERCISES, FUNCTIONS, model, run, score

each_function = pytest.mark.parametrize("key", FUNCTIONS)


def score_of(key, function):
    return score(key, **{EXERCISES[key].question.name: function})


def solution(key):
    return run(key, model(key))[EXERCISES[key].question.name]


@each_function
@pytest.mark.parametrize("constant", [0, 1, 2, 0.1, (0.7, 0.1), None, ANY, "0.5"])
def test_a_constant_earns_nothing_even_with_the_right_refusals(key, constant):
    def refusing(*arguments):
        right(*arguments)
        return constant

    right = solution(key)
    assert score_of(key, lambda *arguments: constant) == 0
    assert score_of(key, refusing) == 0


@each_function
@pytest.mark.parametrize("error", [ValueError, NotImplementedError, KeyError])
def test_always_raising_earns_nothing(key, error):
    def raising(*arguments):
        raise error

    assert score_of(key, raising) == 0


@each_function
def test_handing_back_an_argument_earns_nothing(key):
    for position in range(len(EXERCISES[key].question.example)):
        assert score_of(key, lambda *arguments, position=position: arguments[position]) == 0


@each_function
def test_printing_warning_and_changing_the_arguments_cost_nothing(key, capsys):
    def noisy(*arguments):
        print("working", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        result = right(*arguments)
        for argument in arguments:
            if isinstance(argument, list):
                argument.clear()
        return result

    right = solution(key)
    with pytest.warns(UserWarning, match="careful"):
        assert score_of(key, noisy) == score_of(key, noisy) == EXERCISES[key].points
    assert capsys.readouterr() == ("", "")


@each_function
def test_nothing_that_a_function_returns_or_raises_is_repeated(key):
    def telling(*arguments):
        calls.append(arguments)
        if len(calls) % 3 == 0:
            raise type("Secret", (KeyError,), {})(f"secret {arguments}")
        return "secret" if len(calls) % 3 == 1 else 987_654 + len(calls)

    calls = []
    for function in (telling, lambda *arguments: f"secret {arguments}"):
        for step in score_of(key, function).steps:
            assert step.message
            assert step.given == ""
            assert "secret" not in step.message.lower()
            assert "987" not in step.message
    assert len(calls) >= 20
    assert EXERCISES[key].question.example not in calls


@each_function
@pytest.mark.parametrize("shorten", [round, round_to], ids=["places", "figures"])
@pytest.mark.parametrize("digits", [3, 4, 6])
def test_rounding_the_result_costs_nothing(key, shorten, digits):
    def rounding(*arguments):
        result = right(*arguments)
        if isinstance(result, tuple):
            return [shorten(each, digits) for each in result]
        return shorten(result, digits)

    right = solution(key)
    assert score_of(key, rounding) == EXERCISES[key].points


def thirds(scale=1.0, **options):
    cases = Cases("Any", 1, lambda random: [(random.random(),) for _ in range(9)], "Divide.")
    return Trial("third", lambda x: scale * x / 3, [cases], **options)


def test_a_prompt_may_forbid_rounding():
    rounding, plain = {"third": lambda x: round(x / 3, 4)}, {"third": lambda x: np.float32(x) / 3}
    assert (thirds().score(rounding), thirds(exact=True).score(rounding)) == (1, 0)
    assert thirds(exact=True).score(plain) == 1


def test_a_trial_scales_to_its_cells_points_and_keeps_its_diagnosis():
    result = score_of("ps1/absent", lambda h, p, f: p * (1 - h) / (1 - p * h - (1 - p) * f))
    scaled = result.out_of(7.5)
    assert (result, scaled) == (3, 4.5)
    assert [step.possible for step in scaled.steps] == [3, 1.5, 1.5, 1.5]
    assert scaled.steps[3].message == result.steps[3].message != ""


def test_zero_does_not_pass_as_a_rounding_of_every_small_result():
    assert thirds(scale=1e-6).score({"third": lambda x: 0.0}) == 0


def test_mistakes_that_are_not_methods_are_refused_at_once():
    with pytest.raises(ValueError, match="must be Method objects"):
        thirds(mistakes=lambda x: {"halved": x / 2})


def test_a_pair_crosses_from_a_worker_in_any_flat_container(tmp_path):
    course = new_course(tmp_path, keep=["ps2"])
    # The one function that returns a pair is optional, so give it a test, as an instructor may.
    source = nbformat.read(course.source("ps2") / "ps2.ipynb", 4)
    (check,) = [cell for cell in source.cells if cell.id == "rates_check"]
    check.source = EVER_SET["ps2-0.2.0/rates"].test
    check.metadata.nbgrader |= {"grade": True, "grade_id": "test_rates", "points": 4}
    nbformat.write(source, course.source("ps2") / "ps2.ipynb")
    pairs = {
        "named": "from collections import namedtuple\npair = namedtuple('Rates', 'h f')",
        "typed": "import typing\nclass pair(typing.NamedTuple):\n    h: float\n    f: float",
        "series": "import pandas\ndef pair(h, f): return pandas.Series({'h': h, 'f': f})",
        "swapped": "import pandas\ndef pair(h, f): return pandas.Series([f, h])",
    }
    function = model("ps2/rates").replace("positive_ratio * f, f", "pair(positive_ratio * f, f)")
    for student, pair in pairs.items():
        hand_in(course, student, blank("ps2").fill(rates=f"{pair}\n{function}"), "ps2")
    grade(course, "ps2", jobs=1)
    scores = {student: row["test_rates"] for student, row in grades(course, "ps2").items()}
    assert scores == {"named": "4", "typed": "4", "series": "4", "swapped": "1"}
