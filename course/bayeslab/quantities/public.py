"""The right formulas that students' self-checks hold: what `bayeslab.probability` gives anyway.

A parameter is named after a given or after another formula here.
"""

from collections.abc import Callable

FORMULAS: dict[str, Callable[..., float]] = {
    "evidence": lambda p, h, f: p * h + (1 - p) * f,
    "joint": lambda p, h: p * h,
    "posterior": lambda joint, evidence: joint / evidence,
    "false_per_true": lambda posterior: (1 - posterior) / posterior,
    "prior_odds": lambda p: p / (1 - p),
    "ratio": lambda h, f: h / f,
    "posterior_odds": lambda prior_odds, ratio: prior_odds * ratio,
    "posterior_by_odds": lambda posterior_odds: posterior_odds / (1 + posterior_odds),
    "true_alerts": lambda n, p, h: n * p * h,
    "false_alerts": lambda n, p, f: n * (1 - p) * f,
    "alerts": lambda true_alerts, false_alerts: true_alerts + false_alerts,
    "posterior_by_counts": lambda true_alerts, alerts: true_alerts / alerts,
    "ratio2": lambda h2, f2: h2 / f2,
    "odds_after_one": lambda posterior: posterior / (1 - posterior),
    "odds_after_two": lambda odds_after_one, ratio2: odds_after_one * ratio2,
    "after_two": lambda odds_after_two: odds_after_two / (1 + odds_after_two),
}
