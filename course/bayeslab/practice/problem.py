"""A practice problem: a story, and the steps that lead to its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations
from random import Random

from bayeslab.answers import EVERY_FIGURE, FIGURES, agrees, round_to
from bayeslab.wrong_values import Values, slips

_MOST_DRAWS = 1000


class Form(Enum):
    PROBABILITY = auto()
    COUNT = auto()
    NUMBER = auto()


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
        """Whether some answer would fit two methods, the right one included."""
        values = [("right", self.answer), *self.wrong.items()]
        return any(
            key.split()[0] != other_key.split()[0] and self._confusable(value, other)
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
