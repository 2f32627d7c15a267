"""The graded functions of ps3."""

from collections.abc import Iterator, Sequence
from random import Random

from autograder.scoring import Cases, Trial
from autograder.scoring.functions import Arguments
from bayeslab import total_probability
from bayeslab.hints import WrongValues
from bayeslab.methods import by_method


def largest_false_alarm_rate(base_rate: float, hit_rate: float, target: float) -> float:
    if not (0 < base_rate < 1 and 0 < hit_rate <= 1 and 0 < target <= 1):
        raise ValueError("An argument is out of range.")
    return min(1.0, base_rate * hit_rate * (1 - target) / (target * (1 - base_rate)))


def _demanding(random: Random) -> list[Arguments]:
    return [
        (random.uniform(0.001, 0.4), random.uniform(0.5, 0.98), random.uniform(0.45, 0.95))
        for _ in range(25)
    ]


def _lax_or_perfect(random: Random) -> list[Arguments]:
    p, h = random.uniform(0.6, 0.8), random.uniform(0.8, 0.95)
    around_the_cap = [(0.5, 0.25, 0.4), (0.5, 0.25, 0.21), (0.5, 0.25, 0.19)]
    perfect = [(p, 1, 0.3), (p, h, 1), (0.01, 1.0, 0.7)]
    return [(p, h, 0.1), (10**-6.5, h, 0.9), *around_the_cap, *perfect]


def _out_of_range(random: Random) -> Iterator[Arguments]:
    yield 1, 0.9, 0.5
    for position in range(3):
        for bad in (0, -0.01, 1.01, random.uniform(2, 99)):
            arguments = [0.1, 0.9, 0.5]
            arguments[position] = bad
            yield tuple(arguments)


def _rate_mistakes(p: float, h: float, target: float) -> WrongValues:
    right = largest_false_alarm_rate(p, h, target)
    return by_method(
        {
            "not_h_left_out": p * h * (1 - target) / target,
            "specificity_as_f": 1 - right,
            "percent": 100 * right,
        }
    )


LARGEST_FALSE_ALARM_RATE = Trial(
    "largest_false_alarm_rate",
    largest_false_alarm_rate,
    [
        Cases(
            "Ordinary inputs",
            2,
            _demanding,
            "Set Bayes' theorem equal to the target, and solve for the false-alarm rate.",
        ),
        Cases(
            "Very easy and very hard targets",
            1,
            _lax_or_perfect,
            "A rate cannot exceed 1, and a hit rate or a target of exactly 1 is allowed.",
        ),
        Cases(
            "Arguments out of range",
            1,
            _out_of_range,
            "Check that each argument is not too low, and not too high.",
        ),
    ],
    _rate_mistakes,
)


def best_setting(
    settings: Sequence[tuple[float, float]], base_rate: float, events: int, capacity: float
) -> int:
    affordable = [
        index
        for index, (h, f) in enumerate(settings)
        if events * total_probability(h, base_rate, f) <= capacity
    ]
    if not affordable:
        raise ValueError("Every setting raises too many alerts.")
    return max(affordable, key=lambda index: (settings[index][0], -settings[index][1]))


def _detectors(random: Random) -> Iterator[Arguments]:
    for _ in range(20):
        hit_rates = sorted(random.uniform(0.3, 0.99) for _ in range(5))
        false_alarm_rates = sorted(random.uniform(0.001, 0.3) for _ in range(5))
        settings = list(zip(hit_rates, false_alarm_rates, strict=True))
        p, events = random.uniform(0.02, 0.3), random.randrange(2_000, 50_000)
        # The capacity lies just to one side of a setting's load, so a rough count picks wrongly.
        h, f = random.choice(settings[1:])
        capacity = events * total_probability(h, p, f) * random.choice([0.995, 1.005])
        # A setting that is busier than some without catching more: the busiest need not be best.
        settings.append((hit_rates[0] / 2, f))
        random.shuffle(settings)
        yield settings, p, events, capacity


def _ties(random: Random) -> list[Arguments]:
    # Binary fractions, so that "exactly at capacity" is exact however it is worked out.
    return [
        ([(0.5, 0.0625), (0.75, 0.125), (0.875, 0.5)], 0.25, 1024, 288),
        ([(0.5, 0.0625), (0.75, 0.125)], 0.25, 1000, 281),  # over by a quarter of an alert
        ([(0.8, 0.1), (0.8, 0.02), (0.8, 0.05), (0.6, 0.01)], 0.1, 1000, 500),
        ([(0.4, 0.01), (0.9, 0.3), (0.9, 0.2), (0.9, 0.1)], 0.05, 1000, 1000),
        ([(random.random(), 0.1)], 0.1, 100, 100),
    ]


def _overloaded(random: Random) -> list[Arguments]:
    return [
        ([(0.9, 0.2), (0.6, random.uniform(0.1, 0.2))], 0.01, 10_000, 50),
        ([(0.9, 0.0)], 0.5, 1000, 100),
    ]


BEST_SETTING = Trial(
    "best_setting",
    best_setting,
    [
        Cases(
            "Ordinary inputs",
            2,
            _detectors,
            "Count true and false alerts alike, and return a position in the list as it was given.",
        ),
        Cases(
            "Ties",
            1,
            _ties,
            "A load equal to the capacity fits. Of equal hit rates, take the fewest false alarms.",
        ),
        Cases("Nothing fits", 1, _overloaded, "Raise ValueError when no setting fits."),
    ],
)
