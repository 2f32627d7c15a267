"""The right formula for each quantity in `bayeslab.quantities`.

A parameter is named after a given or after another formula here. Taking an earlier step as a
parameter is what earns a student follow-through credit from it.
"""

import math
from statistics import NormalDist, fmean

from bayeslab.quantities import public
from bayeslab.quantities.intervals import rate_at
from bayeslab.working import Formulas

FORMULAS: Formulas = {
    **public.FORMULAS,
    # Chapter 2
    "false_per_true_by_odds": lambda posterior_odds: 1 / posterior_odds,
    "negative_ratio": lambda h, f: (1 - h) / (1 - f),
    "negative_odds": lambda prior_odds, negative_ratio: prior_odds * negative_ratio,
    "after_negative": lambda negative_odds: negative_odds / (1 + negative_odds),
    "log_prior": lambda prior_odds: math.log10(prior_odds),
    "log_ratio": lambda ratio: math.log10(ratio),
    "log_posterior": lambda log_prior, log_ratio: log_prior + log_ratio,
    # Chapter 3
    "misses": lambda n, p, true_alerts: n * p - true_alerts,
    "true_negative": lambda p, f: (1 - p) * (1 - f),
    "negative": lambda evidence: 1 - evidence,
    "negative_predictive_value": lambda true_negative, negative: true_negative / negative,
    "hours": lambda alerts, minutes: alerts * minutes / 60,
    "cost": lambda false_alerts, misses, alert_cost, miss_cost: (
        false_alerts * alert_cost + misses * miss_cost
    ),
    "cost_of_waiting": lambda posterior, miss_cost: posterior * miss_cost,
    "worth_acting_above": lambda action_cost, miss_cost: action_cost / miss_cost,
    # Chapter 4
    "mixed_ratio": lambda ratio, negative_ratio, positives, negatives: (
        ratio**positives * negative_ratio**negatives
    ),
    "mixed_odds": lambda prior_odds, mixed_ratio: prior_odds * mixed_ratio,
    "after_mixed": lambda mixed_odds: mixed_odds / (1 + mixed_odds),
    "joint_ratio": lambda h_both, f_both: h_both / f_both,
    "joint_odds": lambda prior_odds, joint_ratio: prior_odds * joint_ratio,
    "after_joint": lambda joint_odds: joint_odds / (1 + joint_odds),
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
    "chosen_cut": lambda training, cuts: min(
        cuts, key=lambda c: sum(x <= c for x in training[0]) + sum(x > c for x in training[1])
    ),
    "held_out_h": lambda held_out, chosen_cut: fmean(x > chosen_cut for x in held_out[0]),
    "held_out_f": lambda held_out, chosen_cut: fmean(x > chosen_cut for x in held_out[1]),
    "study_h": lambda hits, cases: hits / cases,
    "study_f": lambda false_hits, controls: false_hits / controls,
    "study_posterior": lambda hits, false_hits: hits / (hits + false_hits),
    "study_ratio": lambda study_h, study_f: study_h / study_f,
    "moved_odds": lambda prior_odds, study_ratio: prior_odds * study_ratio,
    "moved_posterior": lambda moved_odds: moved_odds / (1 + moved_odds),
    "density_h": lambda x, curve_h: NormalDist(*curve_h).pdf(x),
    "density_not_h": lambda x, curve_not_h: NormalDist(*curve_not_h).pdf(x),
    "density_ratio": lambda density_h, density_not_h: density_h / density_not_h,
    "density_odds": lambda prior_odds, density_ratio, ratio2: prior_odds * density_ratio * ratio2,
    "after_density": lambda density_odds: density_odds / (1 + density_odds),
    "claimed_errors": lambda n, claimed: n * (1 - claimed),
    "observed_share": lambda n, errors: 1 - errors / n,
    # Chapter 6
    "action_odds": lambda act_above: act_above / (1 - act_above),
    "break_even_odds": lambda action_odds, ratio: action_odds / ratio,
    "break_even_prior": lambda break_even_odds: break_even_odds / (1 + break_even_odds),
    "innocent_matches": lambda others, f: others * f,
    "source_given_match": lambda innocent_matches: 1 / (1 + innocent_matches),
    "grid_likelihoods": lambda rates, successes, trials: [
        rate**successes * (1 - rate) ** (trials - successes) for rate in rates
    ],
    "grid_likelihood": lambda grid_likelihoods, row: grid_likelihoods[row],
    "grid_joints": lambda priors, grid_likelihoods: [
        prior * likelihood for prior, likelihood in zip(priors, grid_likelihoods, strict=True)
    ],
    "grid_evidence": lambda grid_joints: sum(grid_joints),
    "grid_posterior": lambda priors, row, grid_likelihood, grid_evidence: (
        priors[row] * grid_likelihood / grid_evidence
    ),
    "grid_next": lambda rates, grid_joints, grid_evidence: (
        sum(rate * joint for rate, joint in zip(rates, grid_joints, strict=True)) / grid_evidence
    ),
    "next_success": lambda successes, trials: (successes + 1) / (trials + 2),
    "credible_low": lambda successes, trials, level: rate_at(
        (1 - level) / 2, successes, trials - successes
    ),
    "credible_high": lambda successes, trials, level: rate_at(
        (1 + level) / 2, successes, trials - successes
    ),
}
