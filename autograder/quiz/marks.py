"""What each part of a question is worth, and what each wrong answer to it earns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase, ascii_uppercase

from autograder.quiz.drawing import Written, rounded
from bayeslab.hints import Method
from bayeslab.practice.problem import Problem, Step
from bayeslab.practice.wording import number
from bayeslab.rounding import is_same
from bayeslab.working import can_be_followed

_CONCEPT_POINTS = 2


@dataclass(frozen=True)
class Wrong:
    answer: str
    names: Sequence[str]  # of the methods that give it
    points: float = 0
    may_follow: bool = False  # from a mistake in an earlier part, and so earn all the points


@dataclass(frozen=True)
class Mark:
    letter: str
    label: str
    points: int
    answer: str = ""  # as a marker reads it. A criterion for a written answer has none
    working: str = ""
    value: float | None = None
    wrong: Sequence[Wrong] = ()


def marks(question: Problem | Written) -> list[Mark]:
    if isinstance(question, Problem):
        return [_for_step(question, place) for place in range(len(question.steps))]
    if not question.options:
        criteria = zip(ascii_lowercase, question.criteria, strict=False)
        return [Mark(letter, criterion, 1) for letter, criterion in criteria]
    options = dict(zip(ascii_uppercase, question.options, strict=False))
    right = next(letter for letter, option in options.items() if not option.mistake)
    wrong = [Wrong(letter, [each.mistake]) for letter, each in options.items() if each.mistake]
    return [Mark("a", options[right].text, _CONCEPT_POINTS, right, question.why, wrong=wrong)]


def _for_step(problem: Problem, place: int) -> Mark:
    step = problem.steps[place]
    points = 2 if step is problem.steps[-1] else 1
    alike: dict[str, list[tuple[Method, float]]] = {}
    for method, value in sorted(step.part.wrong_values(step.answer), key=lambda pair: pair[1]):
        alike.setdefault(number(rounded(value)), []).append((method, value))
    carried = _carried(problem, step)
    wrong = [
        Wrong(
            shown,
            list(dict.fromkeys(method.name for method, _ in methods)),
            points * max(method.share for method, _ in methods),
            any(is_same(value, each) for _, value in methods for each in carried),
        )
        for shown, methods in alike.items()
    ]
    letter, answer = ascii_lowercase[place], number(rounded(step.answer))
    # On paper there is no hint to say which ratio is meant.
    label = step.label.replace("Ratio of", "Likelihood ratio of")
    return Mark(letter, label, points, answer, step.working, step.answer, wrong)


def _carried(problem: Problem, step: Step) -> set[float]:
    """What a step comes to when it is rightly worked from the listed mistakes in earlier ones."""
    before = problem.working.steps_before(step.key)
    by_method: dict[str, dict[str, list[float | None]]] = {}
    for earlier in (each for each in problem.steps if each.key in before):
        for method, value in earlier.part.wrong_values(earlier.answer):
            if can_be_followed(value, earlier.form):
                # None stands for working that step rightly.
                by_method.setdefault(method.name, {}).setdefault(earlier.key, [None]).append(value)
    found = set()
    for choices in by_method.values():
        for values in product(*choices.values()):
            stated = {k: each for k, each in zip(choices, values, strict=True) if each is not None}
            with suppress(ZeroDivisionError):
                found.add(problem.working.value(step.key, stated))
    return found
