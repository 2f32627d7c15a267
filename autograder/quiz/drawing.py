"""The versions of one question: the same words, with other figures or options in another order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, count, islice
from math import isclose
from random import Random
from typing import Any

from autograder.quiz.catalogue import Item
from bayeslab.answers import Form
from bayeslab.methods import METHODS
from bayeslab.practice.problem import Problem, Step

MARGIN = 0.01  # within which a marker accepts an answer, or matches it to a wrong method
MOST_VERSIONS = 12
_CLEAR = 2.5 * MARGIN
_TRIES_FOR_EACH = 25


@dataclass(frozen=True)
class Option:
    text: str
    mistake: str = ""  # the right option has none


@dataclass(frozen=True)
class Written:
    text: str
    options: Sequence[Option] = ()
    why: str = ""  # the right option is right
    criteria: Sequence[str] = ()  # a point for each, where there are no options


class _SameWords(Random):
    """Figures that depend on the attempt, in a setting and a wording that do not."""

    def __init__(self, seed: str, attempt: int) -> None:
        super().__init__(f"{seed} {attempt}")
        self._words = Random(seed)

    def choice(self, options: Any) -> Any:
        is_figure = isinstance(options[0], int | float)
        return super().choice(options) if is_figure else self._words.choice(options)


@cache
def versions(item: Item, seed: str) -> Sequence[Problem | Written]:
    """`MOST_VERSIONS` of the question, or fewer if its story has too few clear sets of figures."""
    if item.kind:
        return list(islice(_problems(item, seed), MOST_VERSIONS))
    draw = _concepts if item.style == "concept" else _interpretations
    return list(islice(draw(item.written, Random(seed)), MOST_VERSIONS))


def opening(item: Item, seed: str) -> str:
    """The first sentence of a problem's story, which gives its setting."""
    return _attempt(item, seed, 0).story.partition(". ")[0]


def _attempt(item: Item, seed: str, number: int) -> Problem:
    assert item.kind
    return item.kind(_SameWords(seed, number))


def _problems(item: Item, seed: str) -> Iterator[Problem]:
    drawn: list[Problem] = []
    # Some methods always agree, and are named together. No others may agree by chance.
    always = set.intersection(*(_twins(_attempt(item, seed, number)) for number in range(8)))
    for number in count():
        if number > _TRIES_FOR_EACH * (len(drawn) + 1):
            return
        problem = _attempt(item, seed, number)
        is_clear = all(map(_is_clear, problem.steps)) and _twins(problem) <= always
        if is_clear and _can_follow(drawn, problem):
            drawn.append(problem)
            yield problem


def _is_clear(step: Step) -> bool:
    """Whether a marker can tell the answer and each wrong method apart at a glance."""
    wrong = [value for _, value in step.part.wrong_values(step.answer)]
    if step.form is Form.COUNT:  # it is exact, so a whole case is a clear difference
        is_apart = all(abs(value - step.answer) >= 1 for value in wrong)
    else:
        is_apart = not any(isclose(value, step.answer, rel_tol=_CLEAR) for value in wrong)
    return is_apart and len({rounded(v) for v in wrong}) == len({f"{v:.8g}" for v in wrong})


def _twins(problem: Problem) -> set[tuple[str, str]]:
    """The pairs of wrong methods that give the same final answer."""
    last = problem.steps[-1]
    pairs = combinations(last.part.wrong_values(last.answer), 2)
    return {(one.name, other.name) for (one, x), (other, y) in pairs if isclose(x, y)}


def _can_follow(drawn: Sequence[Problem], problem: Problem) -> bool:
    """It is worded as they are, and a part that is copied from a neighbour is wrong."""
    answer = problem.steps[-1].answer
    beside = zip(drawn[-1].steps, problem.steps, strict=True) if drawn else ()
    return (
        all(each.story != problem.story for each in drawn)
        and all(_wording(each) == _wording(problem) for each in drawn[:1])
        and not any(isclose(each.steps[-1].answer, answer, rel_tol=_CLEAR) for each in drawn[-3:])
        and not any(isclose(one.answer, other.answer, rel_tol=MARGIN) for one, other in beside)
    )


def rounded(value: float) -> float:
    """As a key shows it: to three figures, but with every digit before the point."""
    return float(round(value) if abs(value) >= 1000 else f"{value:.3g}")


def _wording(problem: Problem) -> list[str]:
    """Its words in any order, since some stories shuffle their givens."""
    return sorted(re.findall(r"[^\W\d]+|%", problem.story))


def _concepts(entry: dict[str, Any], random: Random) -> Iterator[Written]:
    options = [Option(entry["right"])]
    for wrong in entry["wrong"]:
        mistake = METHODS[wrong["method"]].name if "method" in wrong else wrong["mistake"]
        options.append(Option(wrong["text"], mistake))
    random.shuffle(options)
    # Turning them puts the right option in another place for each neighbour.
    for version in count():
        turn = version % len(options)
        yield Written(entry["text"], options[turn:] + options[:turn], entry["why"])


def _interpretations(entry: dict[str, Any], random: Random) -> Iterator[Written]:
    rows = random.sample(entry["figures"], len(entry["figures"]))
    for version in count():
        figures = rows[version % len(rows)]
        criteria = [criterion.format(*figures) for criterion in entry["criteria"]]
        yield Written(entry["text"].format(*figures), criteria=criteria)
