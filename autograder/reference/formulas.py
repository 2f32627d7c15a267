"""The right formula for each quantity in `bayeslab.checks.quantities`.

A parameter is named after a given or after another formula here. Taking an earlier step as a
parameter is what earns a student follow-through credit from it.
"""

import math
from statistics import NormalDist

from autograder.scoring.working import Formulas


def _updated(prior: float, ratio: float) -> float:
    return prior * ratio / (prior * ratio + 1 - prior)


FORMULAS: Formulas = {
    # Chapter 1
    "evidence": lambda p, h, f: p * h + (1 - p) * f,
    "posterior": lambda p, h, evidence: p * h / evidence,
    "false_per_true": lambda posterior: (1 - posterior) / posterior,
    # Chapter 2
    "prior_odds": lambda p: p / (1 - p),
    "ratio": lambda h, f: h / f,
    "posterior_odds": lambda prior_odds, ratio: prior_odds * ratio,
    "posterior_by_odds": lambda posterior_odds: posterior_odds / (1 + posterior_odds),
    "false_per_true_by_odds": lambda posterior_odds: 1 / posterior_odds,
    "negative_ratio": lambda h, f: (1 - h) / (1 - f),
    "negative_odds": lambda prior_odds, negative_ratio: prior_odds * negative_ratio,
    "after_negative": lambda negative_odds: negative_odds / (1 + negative_odds),
    "log_prior": lambda prior_odds: math.log10(prior_odds),
    "log_ratio": lambda ratio: math.log10(ratio),
    "log_posterior": lambda log_prior, log_ratio: log_prior + log_ratio,
    # Chapter 3
    "true_alerts": lambda n, p, h: n * p * h,
    "misses": lambda n, p, true_alerts: n * p - true_alerts,
    "false_alerts": lambda n, p, f: n * (1 - p) * f,
    "alerts": lambda true_alerts, false_alerts: true_alerts + false_alerts,
    "posterior_by_counts": lambda true_alerts, alerts: true_alerts / alerts,
    "negative_predictive_value": lambda p, f, evidence: (1 - p) * (1 - f) / (1 - evidence),
    "hours": lambda alerts, minutes: alerts * minutes / 60,
    "cost": lambda false_alerts, misses, alert_cost, miss_cost: (
        false_alerts * alert_cost + misses * miss_cost
    ),
    # Chapter 4
    "ratio2": lambda h2, f2: h2 / f2,
    "after_two": lambda posterior, ratio2: _updated(posterior, ratio2),
    "mixed_ratio": lambda ratio, negative_ratio, positives, negatives: (
        ratio**positives * negative_ratio**negatives
    ),
    "after_mixed": lambda p, mixed_ratio: _updated(p, mixed_ratio),
    "joint_ratio": lambda h_both, f_both: h_both / f_both,
    "after_joint": lambda p, joint_ratio: _updated(p, joint_ratio),
    "table_evidence": lambda priors, likelihoods: sum(
        prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)
    ),
    "table_posterior": lambda priors, likelihoods, row, table_evidence: (
        priors[row] * likelihoods[row] / table_evidence
    ),
    "smoothed_h": lambda hits, cases: (hits + 1) / (cases + 2),
    "smoothed_f": lambda false_hits, controls: (false_hits + 1) / (controls + 2),
    "smoothed_ratio": lambda smoothed_h, smoothed_f: smoothed_h / smoothed_f,
    # Chapter 5
    "measured_h": lambda with_h, cut: sum(value > cut for value in with_h) / len(with_h),
    "measured_f": lambda without_h, cut: sum(value > cut for value in without_h) / len(without_h),
    "study_h": lambda hits, cases: hits / cases,
    "study_f": lambda false_hits, controls: false_hits / controls,
    "study_posterior": lambda hits, false_hits: hits / (hits + false_hits),
    "moved_posterior": lambda p, study_h, study_f: _updated(p, study_h / study_f),
    "density_ratio": lambda x, curve_h, curve_not_h: (
        NormalDist(*curve_h).pdf(x) / NormalDist(*curve_not_h).pdf(x)
    ),
    "after_density": lambda p, density_ratio, ratio2: _updated(p, density_ratio * ratio2),
    "claimed_errors": lambda n, claimed: n * (1 - claimed),
    "observed_share": lambda n, errors: 1 - errors / n,
}
