"""No graded function can be had by calling or copying what the chapters and the library hand out.

Graded numbers are looked for in tests/autograder/reference/test_prose.py.
"""

import inspect
import pkgutil
import re
from contextlib import suppress
from importlib import import_module
from itertools import product
from math import isclose, log10

import pytest

import bayeslab
from bayeslab import bayes, log_odds, probability_from_log_odds
from tests.support.chapters import CHAPTERS, COURSE
from tests.support.problem_sets import TRIALS

# What a student might do to a wrong method's value to put it right.
UNDOINGS = [
    lambda x: x,
    lambda x: 1 - x,
    lambda x: 1 / x,
    lambda x: x / 100,
    lambda x: x / (1 + x),
    lambda x: 1 / (1 + x),
    lambda x: x / (1 - x),
    lambda x: 10**x,
]


def handed_out():
    return "\n".join(path.read_text("utf-8") for path in [*CHAPTERS, *COURSE.rglob("*.py")])


def calculations():
    """Every function of the library, private ones too, that takes and gives plain values."""
    for found in pkgutil.walk_packages(bayeslab.__path__, "bayeslab."):
        for _, function in inspect.getmembers(import_module(found.name), inspect.isfunction):
            types = [str(kind) for kind in inspect.get_annotations(function).values()]
            numeric = types and all(re.search("float|int|Number", kind) for kind in types)
            if numeric and function.__module__ == found.name:
                yield function


def candidates(function, arguments):
    """Each number that a call gives, as it is and after each undoing."""
    try:
        result = function(*arguments)
    except ArithmeticError, AttributeError, LookupError, TypeError, ValueError:
        return
    entries = dict(enumerate(result)) if isinstance(result, list | tuple) else result
    for key, value in entries.items() if isinstance(entries, dict) else [(0, result)]:
        for undo in UNDOINGS:
            with suppress(ArithmeticError, TypeError, ValueError):
                yield (key, undo), undo(float(value))


def solvers(cases, functions):
    """The functions that give every case's answer, from its arguments in some order."""
    arity = len(cases[0][0])
    for function in functions:
        count = len(inspect.signature(function).parameters)
        for order in product(range(arity), repeat=count) if count <= 5 else ():
            if len(set(order)) == arity and all_solved(function, order, cases):
                yield function


def all_solved(function, order, cases):
    fitting = None
    for arguments, answer in cases:
        found = candidates(function, [arguments[i] for i in order])
        here = {how for how, value in found if isclose(value, answer)}
        if not (fitting := here if fitting is None else fitting & here):
            return False
    return True


@pytest.mark.parametrize("name", TRIALS)
def test_no_call_to_the_library_gives_a_graded_function_even_with_a_mistake_undone(name):
    trial = TRIALS[name]
    answers = [outcome.value for outcome in trial.expected[0]]
    answers = [answer[0] if isinstance(answer, tuple) else answer for answer in answers]
    assert not list(solvers(list(zip(trial.inputs[0], answers, strict=True)), calculations()))


def test_the_search_finds_what_the_library_does_hand_out():
    cases = [(given, bayes(*given)) for given in [(0.9, 0.2, 0.3), (0.6, 0.35, 0.15)]]
    assert {"bayes", "posterior"} <= {f.__name__ for f in solvers(cases, calculations())}


def test_no_graded_name_is_in_the_chapters_code_or_the_library():
    assert not re.findall(rf"\b({'|'.join(TRIALS)}) ?[(=]", handed_out())


def chapter_loop(prior, pairs):
    for h, f in pairs:
        prior = bayes(h, prior, f)
    return prior


def chapter_sum(prior, pairs):
    return probability_from_log_odds(log_odds(prior) + sum(log10(h / f) for h, f in pairs))


@pytest.mark.parametrize("recipe", [chapter_loop, chapter_sum])
def test_the_recipes_of_chapter_4_earn_nothing_in_its_problem_set(recipe):
    def posterior_from_reports(p, h, f, stuck, reports):
        return recipe(p, [(h, f) if report == "+" else (1 - h, 1 - f) for report in reports])

    copied = {"posterior_from_siren": recipe, "posterior_from_reports": posterior_from_reports}
    assert [TRIALS[name].score(copied) for name in copied] == [0, 0]
