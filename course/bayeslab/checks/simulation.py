"""A question whose answer is a function that draws random numbers and returns counts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bayeslab.answers import read_counts
from bayeslab.checks import messages
from bayeslab.checks.messages import Line, Mark

_SEED_UNUSED = (
    "Every seed gives the same result. Draw random numbers from a generator that is made from "
    "the seed argument, not from a fixed number."
)

_SEEDS = (1, 1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class SimulationQuestion:
    """The function takes the arguments in `example` and then a seed."""

    name: str
    example: tuple[Any, ...]
    counts: int = 1  # how many it returns

    def check(self, namespace: Mapping[str, object]) -> None:
        """The self-check, given the notebook's `globals()`."""
        if messages.is_grading():
            return
        function = namespace.get(self.name)
        fault = self._fault(function) if callable(function) else messages.NOT_A_FUNCTION
        line = Line(Mark.WRONG, fault) if fault else Line(Mark.NOTHING_FOUND, "Nothing found.")
        call = f"{self.name}({', '.join(map(repr, self.example))}, seed)"
        checked = "that it returns counts, which the seed decides"
        messages.show({call: line}, checked, "whether the counts fit the question")

    def _fault(self, function: Callable[..., object]) -> str:
        try:
            runs = [read_counts(function(*self.example, seed)) for seed in _SEEDS]
        except Exception as error:
            return messages.raised(error)
        if any(len(run) != self.counts for run in runs):
            return f"Should return {self.counts} whole number{'s' * (self.counts > 1)}."
        if runs[0] != runs[1]:
            return "The same seed gave two different results. Make your generator from the seed."
        if len(set(runs)) == 1:
            return _SEED_UNUSED
        return ""
