"""What students may see of a quantity. Its right formula is kept apart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bayeslab.answers import Form

Values = dict[str, float]  # by key in `bayeslab.methods.METHODS`

# Its parameters are named after the givens, and its keys are such keys or `Method`s.
# Pairs in place of a mapping let one `Method` have several values.
WrongFormula = Callable[..., Mapping[Any, Any] | Sequence[tuple[Any, Any]]]


@dataclass(frozen=True)
class Quantity:
    label: str  # H and E stand for the question's own words, if it has any
    form: Form
    wrong: WrongFormula = lambda: {}
    advice: str = ""  # for feedback on a wrong value that matches no method
    events: tuple[str, str] = ("H", "E")  # what a hint's H and E mean for this quantity


def slips(probability: float) -> Values:
    """The two ways to misreport a probability that was rightly worked out."""
    return {"complement": 1 - probability, "percent": 100 * probability}
