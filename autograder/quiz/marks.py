"""What each part of a question is worth, and what each wrong answer to it earns."""

from collections.abc import Iterator, Sequence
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
    name: str
    points: float = 0
    may_follow: bool = False  # from the same mistake in an earlier part, and so earn all the points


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
    wrong = [Wrong(letter, option.mistake) for letter, option in options.items() if option.mistake]
    return [Mark("a", options[right].text, _CONCEPT_POINTS, right, question.why, wrong=wrong)]


def _for_step(problem: Problem, place: int) -> Mark:
    step = problem.steps[place]
    points = 2 if step is problem.steps[-1] else 1
    alike: dict[str, list[tuple[Method, float]]] = {}
    for method, value in sorted(step.part.wrong_values(step.answer), key=lambda pair: pair[1]):
        alike.setdefault(number(rounded(value)), []).append((method, value))
    wrong = [
        Wrong(
            shown,
            "; or ".join(dict.fromkeys(method.name for method, _ in methods)),
            points * max(method.share for method, _ in methods),
            any(_may_follow(problem, step, method, value) for method, value in methods),
        )
        for shown, methods in alike.items()
    ]
    letter, answer = ascii_lowercase[place], number(rounded(step.answer))
    # On paper there is no hint to say which ratio is meant.
    label = step.label.replace("Ratio of", "Likelihood ratio of")
    return Mark(letter, label, points, answer, step.working, step.answer, wrong)


def _may_follow(problem: Problem, step: Step, method: Method, value: float) -> bool:
    """Whether `value` is rightly worked from earlier steps in which that method was used."""
    before = problem.working.steps_before(step.key)
    earlier = [each for each in problem.steps if each.key in before]
    keys = [each.key for each in earlier]
    for values in product(*(list(_values(each, method)) for each in earlier)):
        stated = {key: each for key, each in zip(keys, values, strict=True) if each is not None}
        if stated and is_same(problem.working.value(step.key, stated), value):
            return True
    return False


def _values(step: Step, method: Method) -> Iterator[float | None]:
    """What that method can give for a step, and None for working it rightly."""
    yield None
    for used, value in step.part.wrong_values(step.answer):
        if used == method and can_be_followed(value, step.form):
            yield value
