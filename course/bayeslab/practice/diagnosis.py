"""What to tell a student about an answer that they typed."""

import math
from enum import Enum, auto
from typing import NamedTuple

from bayeslab.answers import FIGURES, Form, agrees, read_number
from bayeslab.methods import Method, explain, matching
from bayeslab.practice.problem import Problem, Step

# Within this share of the answer, early rounding is the likely cause.
_NEAR = 0.02


class Outcome(Enum):
    RIGHT = auto()
    WRONG = auto()  # and the message says why
    UNEXPLAINED = auto()


class Verdict(NamedTuple):
    outcome: Outcome
    message: str


def diagnose(problem: Problem, step: Step, typed: str) -> Verdict:
    """Judge what was typed for one step. The message never holds the answer."""
    number = read_number(typed)
    if number is None:
        return _wrong("Type one number, such as 0.25, 25%, 1/4 or 1,200.")
    if agrees(number, step.answer, step.figures):
        return Verdict(Outcome.RIGHT, "Right.")
    if methods := matching(number, step.wrong, step.figures):
        return _named(problem, methods)
    if step.form is not Form.COUNT:
        if agrees(number, step.answer, FIGURES - 1):
            return _wrong("That is right as far as it goes. Give three significant figures.")
        if methods := matching(number, step.wrong, FIGURES - 1):
            return _named(problem, methods)
    for other in problem.steps:
        if other is not step and agrees(number, other.answer, other.figures):
            return _wrong(f"That number belongs to another step: “{other.label}”.")
    if step.form is Form.PROBABILITY and not 0 <= number <= 1:
        return _wrong("A probability lies between 0 and 1. For a percentage, add the % sign.")
    if step.form is Form.COUNT and not number.is_integer():
        return _wrong("This is a count, so it is a whole number of cases.")
    if math.isclose(number, step.answer, rel_tol=_NEAR):
        return _wrong("That is close, but not right. Check the sum, and round only at the end.")
    return Verdict(Outcome.UNEXPLAINED, "That is not right, and it matches no common mistake.")


def _wrong(message: str) -> Verdict:
    return Verdict(Outcome.WRONG, message)


def _named(problem: Problem, methods: list[Method]) -> Verdict:
    first = methods[0]
    return _wrong(
        f"{explain(methods, problem.hypothesis, problem.evidence)} "
        f"(See “{first.section}” in chapter {first.chapter}.)"
    )
