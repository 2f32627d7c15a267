"""A practice problem: a story, and the steps that lead to its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from bayeslab.answers import EVERY_FIGURE, FIGURES, Form, agrees, round_to
from bayeslab.methods import matching, method_key
from bayeslab.wrong_values import Values, slips

_MOST_DRAWS = 1000


@dataclass(frozen=True)
class Step:
    label: str
    form: Form
    answer: float
    hint: str
    working: str  # the sum that gives the answer, without its result
    methods: Values = field(default_factory=dict)

    @property
    def wrong(self) -> Values:
        """What each wrong method gives here."""
        return self.methods | (slips(self.answer) if self.form is Form.PROBABILITY else {})

    @property
    def figures(self) -> int:
        """The fewest significant figures that an answer may be rounded to."""
        return EVERY_FIGURE if self.form is Form.COUNT else FIGURES

    @property
    def has_collision(self) -> bool:
        """Whether an answer could fit two methods, counting the right one cut a figure short."""
        values = [("right", self.answer), *self.wrong.items()]
        cut_short = round_to(self.answer, self.figures - 1)
        return bool(matching(cut_short, self.wrong, self.figures)) or any(
            method_key(key) != method_key(other_key) and self._confusable(value, other)
            for (key, value), (other_key, other) in combinations(values, 2)
        )

    def _confusable(self, one: float, other: float) -> bool:
        return any(
            agrees(round_to(a, self.figures), b, self.figures)
            for a, b in ((one, other), (other, one))
        )


@dataclass(frozen=True)
class Problem:
    story: str
    question: str
    steps: Sequence[Step]  # the last one answers the question
    hypothesis: str = "H"
    evidence: str = "E"
    tree_root: str = ""  # if given, the steps are the boxes of a frequency tree below this


Kind = Callable[[Random], Problem]


def draw(kind: Kind, random: Random) -> Problem:
    """A problem of this kind in which every answer has at most one diagnosis."""
    for _ in range(_MOST_DRAWS):
        problem = kind(random)
        if not any(step.has_collision for step in problem.steps):
            return problem
    raise RuntimeError(f"Two methods always give the same value in {kind.__name__}.")
