"""Other sound ways to the quantities in `formulas`, which round at other places.

A route is a formula that stands in for the usual one, with any steps that only it needs. Every
posterior can be reached in the same ways from its clues.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from autograder.scoring.working import Formulas
from bayeslab.answers import FIGURES, round_to

Pairs = Sequence[tuple[float, float]]  # each piece of evidence: its chance with H and without
Clues = tuple[float, Pairs]  # the prior, and the evidence

_FEWEST_ROUNDED = 10  # a smaller count has a single figure left once it is made whole


def _by_products(prior: float, pairs: Pairs) -> float:
    with_h = prior * math.prod(h for h, _ in pairs)
    return with_h / (with_h + (1 - prior) * math.prod(f for _, f in pairs))


def _by_ratios(prior: float, pairs: Pairs) -> float:
    return _by_products(prior, [(h / f, 1) for h, f in pairs])


def _in_turn(probability: float, pairs: Pairs) -> float:
    for pair in pairs:
        probability = _by_products(probability, [pair])
    return probability


def _by_odds(prior: float, pairs: Pairs) -> float:
    odds = math.prod((h / f for h, f in pairs), start=prior / (1 - prior))
    return odds / (1 + odds)


def _by_odds_against(prior: float, pairs: Pairs) -> float:
    return 1 / (1 + (1 - prior) / prior / math.prod(h / f for h, f in pairs))


def _by_logs(prior: float, pairs: Pairs, base: float) -> float:
    odds = _product_by_logs([prior / (1 - prior), *(h / f for h, f in pairs)], base)
    return odds / (1 + odds)


def _by_whole_cases(prior: float, pairs: Pairs, population: int) -> float:
    with_h, without_h = population * prior, population * (1 - prior)
    for h, f in pairs:
        with_h, without_h = _whole(with_h * h), _whole(without_h * f)
    return with_h / (with_h + without_h)


def _product_by_logs(factors: Sequence[float], base: float) -> float:
    # Starting from a factor keeps the sum on the calculator that the factors came from.
    total = sum((round_to(math.log(factor, base), FIGURES) for factor in factors), 0 * factors[0])
    product: float = base**total
    return product


def _whole(count: float) -> float:
    return math.floor(count + 0.5) if count >= _FEWEST_ROUNDED else count


def _run(h: float, f: float, positives: int, negatives: int) -> Pairs:
    return [(h, f)] * positives + [(1 - h, 1 - f)] * negatives


def _heights(
    x: float, curve_h: tuple[float, float], curve_not_h: tuple[float, float]
) -> list[float]:
    return [
        math.e ** ((x - mean) ** 2 / (-2 * sd**2)) / (sd * math.sqrt(2 * math.pi))
        for mean, sd in (curve_h, curve_not_h)
    ]


_WAYS: list[Callable[[float, Pairs], float]] = [
    _by_products,
    _by_ratios,
    _in_turn,
    _by_odds,
    _by_odds_against,
    *(partial(_by_logs, base=base) for base in (10, math.e)),
    *(partial(_by_whole_cases, population=population) for population in (10_000, 100_000)),
]

_CLUES: list[tuple[str, Callable[..., Clues]]] = [
    ("posterior", lambda p, h, f: (p, [(h, f)])),
    ("posterior_by_odds", lambda p, h, f: (p, [(h, f)])),
    ("posterior_by_odds", lambda p, ratio: (p, [(ratio, 1)])),
    ("posterior_by_counts", lambda p, h, f: (p, [(h, f)])),
    ("after_negative", lambda p, h, f: (p, [(1 - h, 1 - f)])),
    ("negative_predictive_value", lambda p, h, f: (1 - p, [(1 - f, 1 - h)])),
    ("after_two", lambda p, h, f, h2, f2: (p, [(h, f), (h2, f2)])),
    ("after_mixed", lambda p, run: (p, run)),
    ("after_joint", lambda p, h_both, f_both: (p, [(h_both, f_both)])),
    ("moved_posterior", lambda p, study_h, study_f: (p, [(study_h, study_f)])),
    ("after_density", lambda p, heights, ratio2: (p, [heights, (ratio2, 1)])),
]

_OTHERS: list[Formulas] = [
    {"false_per_true": lambda p, h, f: (1 - p) * f / (p * h)},
    {"posterior_odds": lambda p, ratio: ratio / ((1 - p) / p)},
    {"false_per_true_by_odds": lambda posterior_by_odds: 1 / posterior_by_odds - 1},
    {"log_prior": lambda log_p, log_not_p: log_p - log_not_p},
    {"log_ratio": lambda log_h, log_f: log_h - log_f},
    {"log_posterior": lambda posterior_odds: math.log10(posterior_odds)},
    {"alerts": lambda n, evidence: n * evidence},
    {"hours": lambda n, evidence, hours_each: n * evidence * hours_each},
    {"mixed_ratio": lambda run: math.prod(h for h, _ in run) / math.prod(f for _, f in run)},
    {"mixed_ratio": lambda run: _product_by_logs([h / f for h, f in run], 10)},
    {"density_ratio": lambda heights: heights[0] / heights[1]},
]

_STEPS: Formulas = {
    "run": _run,
    "heights": _heights,
    "hours_each": lambda minutes: minutes / 60,
    "log_p": lambda p: math.log10(p),
    "log_not_p": lambda p: math.log10(1 - p),
    "log_h": lambda h: math.log10(h),
    "log_f": lambda f: math.log10(f),
}


def _route(key: str, clues: Callable[..., Clues], way: Callable[[float, Pairs], float]) -> Formulas:
    return {"clues": clues, key: lambda clues: way(*clues)}


ROUTES: list[Formulas] = [
    {**_STEPS, **route}
    for route in [*_OTHERS, *(_route(key, clues, way) for key, clues in _CLUES for way in _WAYS)]
]
