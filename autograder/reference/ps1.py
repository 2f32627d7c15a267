"""The graded function of ps1."""

import math
from collections.abc import Iterator
from random import Random

from autograder.scoring import Cases, Trial
from autograder.scoring.functions import Arguments
from bayeslab import total_probability
from bayeslab.hints import WrongValues
from bayeslab.methods import by_method
from bayeslab.quantities import odds, slips


def posterior_if_absent(
    p_evidence_given_h: float, p_h: float, p_evidence_given_not_h: float
) -> float:
    if not all(0 <= value <= 1 for value in (p_evidence_given_h, p_h, p_evidence_given_not_h)):
        raise ValueError("Probabilities run from 0 to 1.")
    with_h = p_h * (1 - p_evidence_given_h)
    without_h = (1 - p_h) * (1 - p_evidence_given_not_h)
    if with_h + without_h == 0:
        raise ValueError("The evidence cannot be absent.")
    return with_h / (with_h + without_h)


def _ordinary(random: Random) -> Iterator[Arguments]:
    # Large priors too: with small ones, leaving out P(not H) hardly shows.
    for _ in range(30):
        yield random.uniform(0.05, 0.95), random.uniform(0.05, 0.95), random.uniform(0.05, 0.95)


def _extremes(random: Random) -> Iterator[Arguments]:
    h, p, f = (random.uniform(0.2, 0.8) for _ in range(3))
    yield from [(1, p, f), (0.0, p, f), (h, 0, f), (h, 1.0, f), (h, p, 0), (h, p, 1.0)]
    yield from [(0, p, 0), (1.0, p, 0.0), (h, p, h), (h, 10**-4.5, f), (h, 1, 1), (1, 0, f)]


def _outside(random: Random) -> Iterator[Arguments]:
    for position in range(3):
        for bad in (-0.01, 1.01, random.uniform(2, 99), -math.inf):
            arguments = [random.uniform(0.2, 0.8) for _ in range(3)]
            arguments[position] = bad
            yield tuple(arguments)


def _impossible(random: Random) -> list[Arguments]:
    # Quarters, so that 1 - P(E) is exactly 0 however the sum is arranged.
    return [(1, 0.25, 1), (1.0, 0.75, 1.0), (1, 1, random.random()), (random.random(), 0.0, 1.0)]


def _mistakes(h: float, p: float, f: float) -> WrongValues:
    return by_method(
        {
            **odds.after_negative(p, h, f, 1 - h, 1 - f),
            **slips(posterior_if_absent(h, p, f)),
            "divided_by_positives": p * (1 - h) / total_probability(h, p, f),
        }
    )


ABSENT = Trial(
    "posterior_if_absent",
    posterior_if_absent,
    [
        Cases(
            "Ordinary inputs",
            2,
            _ordinary,
            "Not seeing E is evidence too. Find its chance with H, and its chance without H.",
        ),
        Cases(
            "Zeros and ones",
            1,
            _extremes,
            "0 and 1 are probabilities too. They must give an answer, unless P(not E) is 0.",
        ),
        Cases(
            "Values outside 0 to 1",
            1,
            _outside,
            "Check all three arguments, both for a value below 0 and for one above 1.",
        ),
        Cases(
            "An impossible observation",
            1,
            _impossible,
            "When E is certain, P(not E) is 0. Check for that before you divide.",
        ),
    ],
    _mistakes,
    words={"E": "not E"},
)
