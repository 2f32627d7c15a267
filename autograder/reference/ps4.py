"""The graded functions of ps4."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from autograder.scoring import Cases, Trial
from autograder.scoring.functions import Arguments
from bayeslab import bayes, log_odds, probability_from_log_odds
from bayeslab.hints import WrongValues
from bayeslab.methods import by_method
from bayeslab.quantities import odds, slips

Sensors = Sequence[tuple[float, float]]


def posterior_from_siren(prior: float, sensors: Sensors) -> float:
    hit_rate = 1 - math.prod(1 - h for h, _ in sensors)
    false_alarm_rate = 1 - math.prod(1 - f for _, f in sensors)
    return bayes(hit_rate, prior, false_alarm_rate)


def _sensors(random: Random, count: int) -> list[tuple[float, float]]:
    return [(random.uniform(0.3, 0.9), random.uniform(0.02, 0.25)) for _ in range(count)]


def _few_sensors(random: Random) -> list[Arguments]:
    return [(random.uniform(0.02, 0.5), _sensors(random, random.randint(2, 4))) for _ in range(25)]


def _odd_sensors(random: Random) -> list[Arguments]:
    p = random.uniform(0.1, 0.4)
    return [
        (p, _sensors(random, 1)),
        (p, _sensors(random, 12)),
        (p, [(1, 0.2), *_sensors(random, 1)]),
        (p, [(0, 0), *_sensors(random, 2)]),
        (p, [(0.6, 0.0), (0.3, 0.0)]),
        (p, [(0.0, 0.2), (0.0, 0.1)]),
        (p, [(0.5, 1), *_sensors(random, 1)]),
    ]


def _silent_sensors(random: Random) -> list[Arguments]:
    return [(random.random(), []), (random.random(), [(0, 0)]), (0.3, [(0.0, 0.0), (0.0, 0.0)])]


def _siren_mistakes(prior: float, sensors: Sensors) -> WrongValues:
    hit_rates, false_alarm_rates = zip(*sensors, strict=True)
    return by_method(
        {
            "all_for_any": odds.after(prior, math.prod(hit_rates) / math.prod(false_alarm_rates)),
            "overlap_counted_twice": odds.after(prior, sum(hit_rates) / sum(false_alarm_rates)),
            "equal_priors": posterior_from_siren(0.5, sensors),
            **slips(posterior_from_siren(prior, sensors)),
        }
    )


POSTERIOR_FROM_SIREN = Trial(
    "posterior_from_siren",
    posterior_from_siren,
    [
        Cases(
            "A few sensors",
            2,
            _few_sensors,
            "The evidence is the siren. Under each hypothesis, find the chance that it is silent.",
        ),
        Cases(
            "One or many sensors, and rates of 0 or 1",
            1,
            _odd_sensors,
            "The list may have any length, and a rate may be 0 or 1.",
        ),
        Cases(
            "A siren that cannot ring",
            1,
            _silent_sensors,
            "With no sensors, or with every rate 0, the evidence has probability 0.",
        ),
    ],
    _siren_mistakes,
)


def posterior_from_reports(
    prior: float, hit_rate: float, false_alarm_rate: float, p_stuck: float, reports: str
) -> float:
    fresh = {"+": (hit_rate, false_alarm_rate), "-": (1 - hit_rate, 1 - false_alarm_rate)}
    total = log_odds(prior)
    for previous, report in pairwise(" " + reports):
        h, f = fresh[report]
        # A changed report must be fresh, and the chance of that cancels from the ratio.
        stuck = p_stuck / (1 - p_stuck) if report == previous else 0
        total += math.log10((stuck + h) / (stuck + f))
    return probability_from_log_odds(total)


def _rates(random: Random) -> tuple[float, float, float]:
    return random.uniform(0.05, 0.6), random.uniform(0.6, 0.85), random.uniform(0.15, 0.4)


def _short_runs(random: Random) -> Iterator[Arguments]:
    for _ in range(25):
        runs = [sign * random.randint(1, 3) for sign in random.sample("+-", 2)]
        yield *_rates(random), random.uniform(0.1, 0.7), runs[0] + runs[1] + runs[0][0] * 2


def _unusual_runs(random: Random) -> list[Arguments]:
    runs = [(0.5, ""), (0.5, "+"), (0.5, "-"), (0.6, "+-+-"), (0, "++-"), (0.99, "++++")]
    return [(*_rates(random), *run) for run in runs]


def _long_runs(random: Random) -> Iterator[Arguments]:
    p, h, f, stuck = random.uniform(0.2, 0.6), 0.9, 0.1, random.uniform(0.05, 0.1)
    # The two halves cancel, so the answer is middling though each product is vast.
    count = random.randrange(1_000, 1_100)
    yield p, h, f, stuck, "+" * count + "-" * (count + 1)
    yield from [(p, h, f, stuck, sign * 600) for sign in "+-"]


def _report_mistakes(p: float, h: float, f: float, stuck: float, reports: str) -> WrongValues:
    return by_method(
        {
            "independence_assumed": posterior_from_reports(p, h, f, 0, reports),
            "equal_priors": posterior_from_reports(0.5, h, f, stuck, reports),
            **slips(posterior_from_reports(p, h, f, stuck, reports)),
        }
    )


POSTERIOR_FROM_REPORTS = Trial(
    "posterior_from_reports",
    posterior_from_reports,
    [
        Cases(
            "A few reports",
            3,
            _short_runs,
            "A report that repeats the last one can come about in two ways; a changed one in one.",
        ),
        Cases(
            "No reports, one report, and a sensor that never sticks",
            1,
            _unusual_runs,
            "The first report is always fresh, and with no reports the prior stands.",
        ),
        Cases(
            "Thousands of reports",
            1,
            _long_runs,
            "Long products overflow or vanish, and so can the power of a large sum of logarithms. "
            "Add logarithms, and raise only a negative one to a power.",
        ),
    ],
    _report_mistakes,
)


_WORDS = ("win", "winner", "cash", "now", "lunch", "call", "me", "meet")


def small_filter(spam: Sequence[str], legitimate: Sequence[str], message: str) -> float:
    if not spam or not legitimate:
        raise ValueError("Give at least one message of each kind.")
    ratios = (
        (in_spam + 1) / (len(spam) + 2) * (len(legitimate) + 2) / (in_legitimate + 1)
        for in_spam, in_legitimate in _word_counts(spam, legitimate, message)
    )
    return odds.after(len(spam) / (len(spam) + len(legitimate)), math.prod(ratios))


def _word_counts(
    spam: Sequence[str], legitimate: Sequence[str], message: str
) -> Iterator[tuple[int, int]]:
    """For each known word of the message, how many past messages of each kind have it."""
    for word in sorted(set(message.split())):
        in_spam, in_legitimate = (sum(word in m.split() for m in ms) for ms in (spam, legitimate))
        if in_spam or in_legitimate:
            yield in_spam, in_legitimate


def _inboxes(random: Random) -> Iterator[Arguments]:
    words = _WORDS[1:-1]  # none is a part of another

    def messages(count: int) -> list[str]:
        return [" ".join(words), *(" ".join(random.sample(words, 2)) for _ in range(count))]

    for _ in range(12):
        yield messages(random.randint(2, 4)), messages(random.randint(5, 8)), messages(1)[1]


def _awkward_inboxes(random: Random) -> list[Arguments]:
    spam, legitimate = ["win cash cash now", "winner call now"], ["meet me", "call me", "lunch now"]
    messages = ("cash", "now now now", "win", "me", "zebra call", "", " ".join(_WORDS))
    return [([*spam], [*legitimate], message) for message in messages]


def _empty_inboxes(random: Random) -> list[Arguments]:
    return [([], ["call me"], "call"), (["win cash"], [], "cash"), ([], [], "now")]


def _filter_mistakes(spam: Sequence[str], legitimate: Sequence[str], message: str) -> WrongValues:
    s, n = len(spam), len(legitimate)
    counts = list(_word_counts(spam, legitimate, message))

    def after(prior: float, added: int, sizes: float) -> float:
        return odds.after(prior, math.prod((a + added) / (b + added) * sizes for a, b in counts))

    prior = s / (s + n)
    return by_method(
        {
            "equal_priors": after(0.5, 1, (n + 2) / (s + 2)),
            "unsmoothed": after(prior, 0, n / s),
            "total_not_smoothed": after(prior, 1, n / s),
            "total_not_smoothed 2": after(prior, 1, (n + 1) / (s + 1)),
            "counts_for_rates": after(prior, 1, 1),
            **slips(small_filter(spam, legitimate, message)),
        }
    )


SMALL_FILTER = Trial(
    "small_filter",
    small_filter,
    [
        Cases(
            "Ordinary messages",
            3,
            _inboxes,
            "Start from the prior odds, and multiply by each word's ratio of smoothed shares.",
        ),
        Cases(
            "Repeated, rare and unknown words",
            1,
            _awkward_inboxes,
            "Count whole words, once in each message. Skip a word that no past message has.",
        ),
        Cases("Nothing to learn from", 1, _empty_inboxes, "Check that neither list is empty."),
    ],
    _filter_mistakes,
)
