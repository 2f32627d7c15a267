"""The graded functions of ps4."""

import math
from collections.abc import Iterator
from random import Random

from autograder.scoring import Cases, Trial
from autograder.scoring.functions import Arguments
from bayeslab import log_odds, probability_from_log_odds
from bayeslab.wrong_values import Values, combining, slips


def positives_needed(prior: float, hit_rate: float, false_alarm_rate: float, target: float) -> int:
    if prior >= target:
        return 0
    if false_alarm_rate == 0:
        return 1
    weight = math.log10(hit_rate / false_alarm_rate)
    return math.ceil((log_odds(target) - log_odds(prior)) / weight)


def _repeated_tests(random: Random) -> Iterator[Arguments]:
    for _ in range(25):
        prior, target = 10 ** random.uniform(-3, -0.4), random.uniform(0.6, 0.99)
        yield prior, random.uniform(0.6, 0.95), random.uniform(0.05, 0.45), target


def _none_one_or_many(random: Random) -> list[Arguments]:
    h = random.uniform(0.7, 0.9)
    return [
        (0.97, h, 0.3, 0.2),
        (0.5, h, 0.1, 0.5),
        (0.001, h, 0, 0.99),
        (0.9, h, 0.0, 0.6),
        (0.01, 0.52, 0.5, 0.95),
        (1e-6, 1.0, 0.3, 0.999),
    ]


def _count_mistakes(prior: float, h: float, f: float, target: float) -> Values:
    return {
        "equal_priors": positives_needed(0.5, h, f, target),
        "probability_times_ratio": math.ceil(math.log(target / prior, h / f)),
        "ratios_added": math.ceil(10 ** (log_odds(target) - log_odds(prior)) / (h / f)),
    }


# No input makes the target unreachable: a plain loop would never end, and lose the whole exercise.
POSITIVES_NEEDED = Trial(
    "positives_needed",
    positives_needed,
    [
        Cases(
            "Ordinary inputs",
            3,
            _repeated_tests,
            "Each positive multiplies the odds. Count until they reach those of the target.",
        ),
        Cases(
            "None, one or very many",
            1,
            _none_one_or_many,
            "The prior may be enough already, and a test may have no false alarms at all.",
        ),
    ],
    _count_mistakes,
)


def posterior_from_counts(
    prior: float, hit_rate: float, false_alarm_rate: float, positives: int, negatives: int
) -> float:
    up, down = _weights(hit_rate, false_alarm_rate)
    return probability_from_log_odds(log_odds(prior) + positives * up + negatives * down)


def _weights(h: float, f: float) -> tuple[float, float]:
    return math.log10(h / f), math.log10((1 - h) / (1 - f))


def _rates(random: Random) -> tuple[float, float, float]:
    return random.uniform(0.05, 0.6), random.uniform(0.6, 0.85), random.uniform(0.15, 0.4)


def _short_runs(random: Random) -> list[Arguments]:
    return [(*_rates(random), random.randint(1, 4), random.randint(1, 4)) for _ in range(25)]


def _empty_runs(random: Random) -> list[Arguments]:
    return [(*_rates(random), *counts) for counts in [(0, 0), (3, 0), (0, 3), (1, 0)]]


def _long_runs(random: Random) -> Iterator[Arguments]:
    for _ in range(3):
        p, h, f = _rates(random)
        up, down = _weights(h, f)
        positives = random.randrange(2_500, 3_500)
        # The results nearly cancel, so the answer is middling though each product is vast.
        yield p, h, f, positives, round(positives * up / -down)
    yield from [(0.1, 0.9, 0.1, 1_000, 5), (0.9, 0.9, 0.1, 5, 1_000)]


def _run_mistakes(p: float, h: float, f: float, positives: int, negatives: int) -> Values:
    return {
        **combining.after_mixed(p, h, f, positives, negatives),
        **slips(posterior_from_counts(p, h, f, positives, negatives)),
        "equal_priors": posterior_from_counts(0.5, h, f, positives, negatives),
    }


POSTERIOR_FROM_COUNTS = Trial(
    "posterior_from_counts",
    posterior_from_counts,
    [
        Cases("A few results", 2, _short_runs, "Each result, of either kind, has its own weight."),
        Cases("No results of one kind", 1, _empty_runs, "A count of 0 leaves the odds alone."),
        Cases(
            "Thousands of results",
            2,
            _long_runs,
            "Long products overflow or vanish. Add logarithms, and convert only at the end.",
        ),
    ],
    _run_mistakes,
)
