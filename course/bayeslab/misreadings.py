"""The ways in which one figure of a question can be misread. Nothing here knows a subject."""

import math
from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from typing import NamedTuple

from bayeslab.givens import Givens
from bayeslab.hints import Method, Reason
from bayeslab.rounding import is_same, round_to

OTHER_FIGURE = Method("A figure about something else", "Check what each figure describes.")
REST = Method("Complement of a figure", "Check which part of its group each figure describes.")
POWER_OF_TEN = Method("Decimal point misplaced", "Check the zeros. 5% is 0.05, and 0.5% is 0.005.")
EXCHANGED = Method("Two figures exchanged", "Check which figure describes which thing.")
AS_SHARE = Method("A ratio read as a share", "A ratio of 1 to 3 is a share of 1 in 4, not 1 in 3.")
MISCOPIED = Method("A figure that is not the given one", "Check each figure against the question.")
KINDS = (OTHER_FIGURE, REST, POWER_OF_TEN, EXCHANGED, AS_SHARE, MISCOPIED)  # the likeliest first

_FACTORS = {
    10.0**power: f"{10 ** abs(power):,} times too {'large' if power > 0 else 'small'}"
    for power in (1, -1, 2, -2, 3, -3)
}
_MOST_TRIES = 12


class Misreading(NamedTuple):
    kind: Method
    used: dict[str, float]  # in place of these givens
    told: str  # never holds the figure that should have been used

    @property
    def reason(self) -> Reason:
        return Reason(f"“{self.kind.name}”", self.told, method=self.kind)


def misreadings(givens: Givens, needed: Collection[str]) -> Iterator[Misreading]:
    """Each single misreading that affects a step which rests on the `needed` givens."""
    figures, words = givens.figures(), givens.words
    targets = {name: value for name, value in figures.items() if name in needed}
    spare = {name: x for name, x in figures.items() if name in givens.stated and name not in needed}
    for name, value in targets.items():
        for other, used in spare.items():
            if _is_share(used) == _is_share(value):
                why = f"But {_shown(used)} is {words[other]}."
                yield _in_place(OTHER_FIGURE, givens, name, used, why)
    for name, value in targets.items():
        if _is_share(value):
            yield _in_place(REST, givens, name, 1 - value, "That is 1 minus the figure needed.")
        for factor, size in _FACTORS.items():
            yield _in_place(POWER_OF_TEN, givens, name, value * factor, f"That is {size}.")
    for name, value in targets.items():
        for factor, size in _FACTORS.items():
            if _is_share(value) and _is_share(rest := (1 - value) * factor):
                told = f"This uses {_shown(rest)} as the complement of {words[name]}."
                yield Misreading(POWER_OF_TEN, {name: 1 - rest}, f"{told} That is {size}.")
    for (one, first), (other, second) in combinations(figures.items(), 2):
        if (one in needed or other in needed) and _is_share(first) == _is_share(second):
            yield _exchange({one: second, other: first}, words[one], words[other])
    for (one, first), (other, second) in combinations(targets.items(), 2):
        if _is_share(first) and _is_share(second):
            opposite = f"the complement of {words[other]}"
            yield _exchange({one: 1 - second, other: 1 - first}, words[one], opposite)
    for name, value in targets.items():
        if name in givens.derived and _is_share(value) and value < 0.5:
            why = "That divides one group by the other. Divide it by both groups together."
            yield _in_place(AS_SHARE, givens, name, value / (1 - value), why)


def miscopyings(
    givens: Givens,
    needed: Collection[str],
    number: float,
    step: Callable[[dict[str, float]], float],
) -> Iterator[Misreading]:
    """Each short figure that, in place of a `needed` one, makes `step` come to `number` exactly.

    This finds a typing slip, and a spare figure that the question does not declare.
    """
    for name, value in givens.figures().items():
        if name in needed and value > 0:
            used = round_to(_solved(step, name, value, number), 3)
            if _is_share(used) == _is_share(value) and is_same(step({name: used}), number):
                why = "The question gives a different figure for that."
                yield _in_place(MISCOPIED, givens, name, used, why)


def _solved(
    step: Callable[[dict[str, float]], float], name: str, start: float, number: float
) -> float:
    """By the secant method, on a scale of logarithms so that the figure stays above 0."""
    place, move = math.log(start), -0.1
    gap = step({name: start}) - number
    for _ in range(_MOST_TRIES):
        place += move
        before, gap = gap, step({name: math.exp(place)}) - number
        if gap == before or not abs(gap) > 1e-7 * abs(number):  # or it is NaN
            break
        move = max(-1.5, min(1.5, move * gap / (before - gap)))
    return math.exp(place)


def _in_place(kind: Method, givens: Givens, name: str, used: float, why: str) -> Misreading:
    return Misreading(
        kind, {name: used}, f"This uses {_shown(used)} as {givens.words[name]}. {why}"
    )


def _exchange(used: dict[str, float], one: str, other: str) -> Misreading:
    told = f"This exchanges two figures. One is {one}. The other is {other}."
    return Misreading(EXCHANGED, used, told)


def _is_share(figure: float) -> bool:
    return 0 < figure < 1


def _shown(figure: float) -> str:
    return f"{100 * figure:.4g}%" if _is_share(figure) else f"{figure:,.10g}"
