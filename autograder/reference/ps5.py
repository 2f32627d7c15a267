"""The graded functions of ps5."""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean

from autograder.scoring import Cases, Trial
from autograder.scoring.functions import Arguments
from bayeslab import probability_from_odds, to_odds
from bayeslab.hints import WrongValues
from bayeslab.methods import by_method
from bayeslab.quantities import odds, slips


def cut_for_sensitivity(values: Sequence[float], target: float) -> float:
    if not values or not 0 < target <= 1:
        raise ValueError("Give at least one value, and a target above 0 and at most 1.")
    return max(cut for cut in values if fmean(value >= cut for value in values) >= target)


def _measurements(random: Random, count: int) -> list[float]:
    return [tenths / 10 for tenths in random.sample(range(100, 400), count)]


def _samples(random: Random) -> list[Arguments]:
    return [
        (_measurements(random, random.randint(6, 14)), random.uniform(0.3, 0.95)) for _ in range(20)
    ]


def _exact_shares_and_ties(random: Random) -> list[Arguments]:
    low, middle, high = sorted(_measurements(random, 3))
    return [
        *((_measurements(random, 8), target) for target in (1, 0.75, 0.5, 0.01)),
        ([high], 0.9),
        ([middle, low, middle, high, middle], 0.7),
        ([high, low, high, high, middle], 0.5),
    ]


def _no_cut(random: Random) -> list[Arguments]:
    return [([], 0.9), *((_measurements(random, 5), target) for target in (0, -0.01, 1.01, 90))]


CUT_FOR_SENSITIVITY = Trial(
    "cut_for_sensitivity",
    cut_for_sensitivity,
    [
        Cases(
            "Ordinary inputs",
            2,
            _samples,
            "Lower the cut from the largest value until enough cases are at or above it.",
        ),
        Cases(
            "Exact shares and equal values",
            1,
            _exact_shares_and_ties,
            "A sensitivity equal to the target is enough, and equal values each count.",
        ),
        Cases("No values, or a bad target", 1, _no_cut, "Check both before you search."),
    ],
)


def move_prevalence(probability: float, old_prevalence: float, new_prevalence: float) -> float:
    if not (0 <= probability <= 1 and 0 < old_prevalence < 1 and 0 < new_prevalence < 1):
        raise ValueError("An argument is out of range.")
    ratio = to_odds(probability) / to_odds(old_prevalence)
    return probability_from_odds(to_odds(new_prevalence) * ratio)


def _moves(random: Random) -> list[Arguments]:
    return [
        (random.uniform(0.05, 0.95), random.uniform(0.1, 0.7), random.uniform(0.005, 0.6))
        for _ in range(25)
    ]


def _certain_or_unmoved(random: Random) -> list[Arguments]:
    q, old, new = _moves(random)[0]
    return [(0, old, new), (1, old, new), (1.0, new, old), (q, old, old), (old, old, 1e-6)]


def _bad_moves(random: Random) -> Iterator[Arguments]:
    yield from [(bad, 0.3, 0.1) for bad in (-0.01, 1.01, random.uniform(2, 99))]
    for bad in (0, 1, -0.01, 1.01, 37):
        for probability in (0.8, 0, 1):
            yield from [(probability, bad, 0.1), (probability, 0.3, bad)]


def _move_mistakes(q: float, old: float, new: float) -> WrongValues:
    return by_method(
        {
            **odds.any_posterior(new, to_odds(q) / to_odds(old)),
            **slips(move_prevalence(q, old, new)),
            "probability_times_ratio 2": q * new / old,
            "study_prevalence": q,
            "study_prevalence 2": odds.after(new, to_odds(q)),
        }
    )


MOVE_PREVALENCE = Trial(
    "move_prevalence",
    move_prevalence,
    [
        Cases(
            "Ordinary inputs",
            2,
            _moves,
            "Divide the classifier's odds by the old prior odds, and multiply by the new ones.",
        ),
        Cases(
            "Certainty, and no change",
            1,
            _certain_or_unmoved,
            "A probability of 0 or 1 stays as it is, though its odds are 0 or infinite.",
        ),
        Cases(
            "Arguments out of range",
            1,
            _bad_moves,
            "Check that each argument is not too low, and not too high.",
        ),
    ],
    _move_mistakes,
)


def overconfidence(probabilities: Sequence[float], outcomes: Sequence[bool]) -> float:
    if not probabilities or len(probabilities) != len(outcomes):
        raise ValueError("Give one outcome for each probability, and at least one.")
    claimed = fmean(max(q, 1 - q) for q in probabilities)
    right = fmean((q >= 0.5) == outcome for q, outcome in zip(probabilities, outcomes, strict=True))
    return claimed - right


def _predictions(random: Random) -> Iterator[Arguments]:
    for _ in range(15):
        probabilities = [random.betavariate(0.5, 0.5) for _ in range(random.randint(6, 14))]
        yield probabilities, [random.random() < 0.2 + 0.6 * q for q in probabilities]


def _sure_and_unsure(random: Random) -> list[Arguments]:
    return [
        ([1.0, 0.0], [True, False]),
        ([1.0, 0.0], [False, True]),
        ([0.5, 0.5, 0.5], [True, True, False]),
        ([random.uniform(0.55, 0.7)], [True]),
    ]


def _unpaired(random: Random) -> list[Arguments]:
    return [([], []), ([random.random(), 0.2], [True]), ([random.random()], [True, False])]


def _calibration_mistakes(probabilities: Sequence[float], outcomes: Sequence[bool]) -> WrongValues:
    return by_method(
        {
            "claimed_for_observed": fmean(max(q, 1 - q) for q in probabilities),
            "percent": 100 * overconfidence(probabilities, outcomes),
        }
    )


OVERCONFIDENCE = Trial(
    "overconfidence",
    overconfidence,
    [
        Cases(
            "Ordinary inputs",
            2,
            _predictions,
            "A low probability is a confident verdict of benign. Keep the sign of the difference.",
        ),
        Cases(
            "Certain, undecided and modest calls",
            1,
            _sure_and_unsure,
            "Exactly one half is called malignant, and the result may be 0 or negative.",
        ),
        Cases("Empty or unequal lists", 1, _unpaired, "Compare the lengths before you start."),
    ],
    _calibration_mistakes,
)
