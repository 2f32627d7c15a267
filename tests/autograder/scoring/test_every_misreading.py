"""Every single misreading of every numeric exercise, worked through its model solution.

Run with `-s` to see the counts.
"""

import ast
from collections import defaultdict
from itertools import combinations
from math import isfinite

import pytest

from bayeslab.checks.messages import Mark
from bayeslab.checks.numbers import lines
from bayeslab.misreadings import EXCHANGED, KINDS, OTHER_FIGURE, POWER_OF_TEN, REST
from bayeslab.rounding import is_near, round_to
from bayeslab.working import can_be_followed
from tests.support.problem_sets import NUMERIC, cell_text, question, right_values, run, score

MET, MISSED = "named, and charged once", "missed"


def solution(key):
    """With the figures under their names."""
    return cell_text(*key.split("/"))


def is_share(figure):
    return 0 < figure < 1


def misreadings(key):
    """Each kind of slip, with the names in the model solution that it changes."""
    names = sorted({n.id for n in ast.walk(ast.parse(solution(key))) if isinstance(n, ast.Name)})
    before = run(key)
    figures = {name: before[name] for name in names if type(before.get(name)) in (int, float)}
    declared = question(key).declared
    stated = (x for name, x in declared.stated.items() if name in declared.words)
    spare = [x for x in stated if type(x) in (int, float) and x not in figures.values()]
    for name, value in figures.items():
        yield from ((OTHER_FIGURE, {name: x}) for x in spare if is_share(x) == is_share(value))
        yield from ((POWER_OF_TEN, {name: value * 10.0**power}) for power in (-2, -1, 1, 2))
        if is_share(value):
            yield REST, {name: 1 - value}
    for (one, first), (other, second) in combinations(figures.items(), 2):
        if is_share(first) == is_share(second):
            yield EXCHANGED, {one: second, other: first}


def worked(key, misread, digits):
    """The answers that the model solution then gives, or nothing if it cannot run."""
    namespace = run(key, **misread)
    try:
        exec(solution(key), namespace)
        answers = {p.name: round_to(namespace[p.name], digits) for p in question(key).parts}
    except ArithmeticError, IndexError, TypeError, ValueError:
        return {}
    return answers if all(map(isfinite, answers.values())) else {}


def outcome(key, kind, answers, right):
    asked = question(key)
    if not answers or all(is_near(answers[p.name], right[p.name], p.form) for p in asked.parts):
        return "makes no answer wrong, or stops the solution"
    steps = score(key, **answers).steps
    for line, step in zip(lines(asked, answers).values(), steps, strict=True):
        assert line.mark is not Mark.WRONG or step.earned < step.possible, (key, answers)
    lost = [
        (p, step) for p, step in zip(asked.parts, steps, strict=True) if step.earned < step.possible
    ]
    if not lost:
        return "waits" if any(step.doubt for step in steps) else MISSED
    (first, step), *others = lost
    named = {method.name for method in step.wrong_methods}
    if not can_be_followed(answers[first.name], first.form):
        return "first gives 0 or certainty"
    if not named:
        return MISSED
    if not others:
        is_another = kind.name not in named and named <= {each.name for each in KINDS}
        return "charged once, and named as one that gives the same" if is_another else MET
    # None of these shows any working, so no slip earns it.
    for part, _ in others:
        number = answers[part.name]
        is_copy = number in asked.givens.values() or list(answers.values()).count(number) > 1
        if part.form.allows(number) and can_be_followed(number, part.form) and not is_copy:
            return MISSED
    return "named, but a later answer is impossible, 0, certainty or a copy"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("digits", [15, 3])
def test_each_is_named_and_charged_once(digits):
    found = defaultdict(list)
    for key in NUMERIC:
        right = right_values(key)
        for kind, misread in misreadings(key):
            found[outcome(key, kind, worked(key, misread, digits), right)].append((key, misread))
    print(f"\nTo {digits} figures:", {name: len(each) for name, each in found.items()})
    # Exchanging two figures moves P(winner) by 0.6%, and three digits cannot show it after that.
    assert [key for key, _ in found[MISSED]] == (["ps1/winner"] if digits == 3 else [])
    assert len(found[MET]) > 0.8 * sum(map(len, found.values()))
