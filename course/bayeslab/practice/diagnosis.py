"""What to tell a student about an answer that they typed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from bayeslab import diagnosis
from bayeslab.answers import Form, read_number, read_written, says_unknown
from bayeslab.practice.problem import Problem, Step
from bayeslab.rounding import is_shortened
from bayeslab.working import can_be_followed


class Outcome(Enum):
    RIGHT = auto()
    FOLLOWS = auto()  # rightly worked from an earlier answer that is wrong
    WRONG = auto()  # and the message says why
    UNEXPLAINED = auto()


class Verdict(NamedTuple):
    outcome: Outcome
    message: str


def judge_steps(problem: Problem, answers: Sequence[str]) -> dict[int, Verdict]:
    """Judge each step that has an answer, in the light of the answers before it."""
    found: dict[int, Verdict] = {}
    stated: dict[str, float] = {}
    wrong: set[str] = set()
    for index, (step, typed) in enumerate(zip(problem.steps, answers, strict=True)):
        if not typed.strip():
            continue
        number = read_number(typed)
        followed = list(problem.working.following_from(step.key, stated, number))
        verdict = diagnose(
            problem, step, typed, (v for used, v in followed if wrong.isdisjoint(used))
        )
        if verdict.outcome is not Outcome.RIGHT:
            wrong.add(step.key)
            if diagnose(problem, step, typed, (v for _, v in followed)).outcome is Outcome.RIGHT:
                verdict = Verdict(Outcome.FOLLOWS, "Right method, but from a wrong earlier answer.")
        found[index] = verdict
        if number is not None and can_be_followed(number, step.form):
            stated[step.key] = number
    return found


def diagnose(problem: Problem, step: Step, typed: str, also_right: Iterable[float] = ()) -> Verdict:
    """Judge what was typed for one step. The message never holds the answer."""
    if says_unknown(typed):
        if step.why_unknown:
            return Verdict(Outcome.RIGHT, "Right.")
        return _wrong("The problem gives enough to find this. Look again at each of its figures.")
    number, written = read_number(typed), read_written(typed)
    if number is None or written is None:
        return _wrong("Type one number, such as 0.25, 25%, 1/4 or 1,200. Or type “unknown”.")
    if step.why_unknown:
        return _wrong(
            "List the figures that this needs, and find each one in the problem. "
            "Did you assume one that is not there?"
        )
    if step.is_odds and written.style == "share":
        return _wrong(
            "That is written as a probability: a part of the whole. Odds compare the cases in "
            "favour with the cases against, so 1 in 5 is odds of 1 to 4."
        )
    if step.form is Form.PROBABILITY and written.style == "odds":
        return _wrong(
            "That is written as odds: the cases in favour to the cases against. A probability is "
            "a part of the whole, so odds of 1 to 4 are a probability of 1 in 5."
        )
    part = replace(step.part, words=problem.words(step))
    finding = diagnosis.diagnose(part, number, step.answer, (("", each) for each in also_right))
    if finding and finding.share == 1:
        return Verdict(Outcome.RIGHT, "Right.")
    if finding and finding.methods:
        first = finding.methods[0]
        return _wrong(f"{finding.message} (See “{first.section}” in chapter {first.chapter}.)")
    if step.form is Form.COUNT and not number.is_integer():
        return _wrong("This is a count, so it is a whole number of cases.")
    for other in problem.steps:
        if other is step or other.why_unknown:
            continue
        if is_shortened(number, other.answer, other.figures):
            return _wrong(f"That number belongs to another step: “{other.label}”.")
    if finding:
        return _wrong(finding.message)
    return Verdict(Outcome.UNEXPLAINED, "That is not right, and it matches no common mistake.")


def _wrong(message: str) -> Verdict:
    return Verdict(Outcome.WRONG, message)
