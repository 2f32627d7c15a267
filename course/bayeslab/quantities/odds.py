"""Chapter 2: odds, likelihood ratios, negative results and log-odds."""

import math

from bayeslab.answers import Form
from bayeslab.probability import to_odds
from bayeslab.quantities.misreadings import apart, of_prior, of_rates, still_apart
from bayeslab.quantities.quantity import Quantity, Values, slips
from bayeslab.rounding import may_be_confused


def prior_odds(p: float) -> Values:
    return {
        "probability_as_odds": p,
        "odds_against": (1 - p) / p,
        **apart({"equal_priors": 1, "brackets_left_out": p / 1 - p}, to_odds(p), Form.AMOUNT),
    }


def likelihood_ratio(h: float, f: float) -> Values:
    return {
        "ratio_upside_down": f / h,
        "likelihood_difference": h - f,
        "specificity_as_f": h / (1 - f),
        **misread_ratio(h, f),
    }


def posterior_odds(
    p: float, ratio: float, h: float | None = None, f: float | None = None
) -> Values:
    """`h` and `f` are there if the question gives the ratio by its two rates."""
    before = p / (1 - p)
    return {
        "base_rate_only": before,
        "equal_priors": ratio,
        "ratio_only": ratio,
        "ratio_added": before + ratio,
        "ratio_upside_down": before / ratio,
        "probability_times_ratio": p * ratio,
        "probability_as_odds": after(p, ratio),
        "odds_against": 1 / (before * ratio),
        **of_prior(lambda p: p / (1 - p) * ratio, p, Form.AMOUNT),
        **(of_rates(lambda h, f: before * h / f, h, f, Form.AMOUNT) if h and f else {}),
    }


def any_posterior(p: float, ratio: float) -> Values:
    """For a posterior probability, whichever form of the theorem the question asks for."""
    return {
        "base_rate_only": p,
        "equal_priors": after(0.5, ratio),
        "odds_as_probability": p / (1 - p) * ratio,
        "probability_times_ratio": p * ratio,
        # The next two always give the same value.
        "probability_times_ratio 2": p * ratio / (p * ratio + 1),
        "not_h_left_out": p * ratio / (p * ratio + 1),
        "ratio_upside_down": after(p, 1 / ratio),
        **of_prior(lambda p: after(p, ratio), p, Form.PROBABILITY),
    }


def probability(p: float, ratio: float, h: float | None = None, f: float | None = None) -> Values:
    """For a posterior probability that is worked out by odds."""
    before = p / (1 - p)
    by_odds = {
        "ratio_only": ratio,
        "ratio_added": (before + ratio) / (1 + before + ratio),
        "brackets_left_out": before * ratio / 1 + before * ratio,
        **slips(after(p, ratio)),
    }
    if may_be_confused(after(0.5, ratio), by_odds["ratio_added"]):
        del by_odds["ratio_added"]  # adding small odds to a large ratio does leave out the prior
    return {
        **(other_chances(p, h, f) if h and f else {}),
        **any_posterior(p, ratio),
        **apart(by_odds, after(p, ratio), Form.PROBABILITY),
        **(misread_posterior(p, h, f) if h and f else {}),
    }


def other_chances(p: float, h: float, f: float) -> Values:
    """What is given in place of a posterior. `h` and `f` are the chances of all the evidence."""
    right = after(p, h / f)
    given = {"inverse_fallacy": h, "joint_only": p * h, "evidence_only": p * h + (1 - p) * f}
    return apart(given, right, Form.PROBABILITY)


def misread_ratio(h: float, f: float) -> Values:
    return of_rates(lambda h, f: h / f, h, f, Form.AMOUNT)


def misread_posterior(p: float, h: float, f: float) -> Values:
    return of_rates(lambda h, f: after(p, h / f), h, f, Form.PROBABILITY)


def negative_ratio(h: float, f: float, miss_rate: float, specificity: float) -> Values:
    return {
        "positive_for_negative": h / f,
        "reciprocal_for_negative": f / h,
        "one_rate_flipped": miss_rate / f,
        "one_rate_flipped 2": h / specificity,
        "ratio_upside_down": specificity / miss_rate,
        **misread_ratio(miss_rate, specificity),
    }


def after_negative(p: float, h: float, f: float, miss_rate: float, specificity: float) -> Values:
    """For P(H) once the evidence has failed to appear."""
    ratios = negative_ratio(h, f, miss_rate, specificity)
    return {
        "inverse_fallacy": miss_rate,
        "joint_only": p * miss_rate,
        "complement_for_negative": 1 - after(p, h / f),
        **after_each(p, ratios, miss_rate / specificity),
        **probability(p, miss_rate / specificity, miss_rate, specificity),
    }


def log_prior(p: float) -> Values:
    return {**_not_log10(p / (1 - p)), **_logs(prior_odds(p), p / (1 - p))}


def log_ratio(ratio: float, h: float | None = None, f: float | None = None) -> Values:
    return {
        **_not_log10(ratio),
        "ratio_upside_down": -math.log10(ratio),
        **(of_rates(lambda h, f: math.log10(h / f), h, f, Form.LOG) if h and f else {}),
    }


def log_posterior(p: float, ratio: float, h: float | None = None, f: float | None = None) -> Values:
    return {
        **_not_log10(p / (1 - p) * ratio),
        "logs_multiplied": math.log10(p / (1 - p)) * math.log10(ratio),
        **_logs(posterior_odds(p, ratio, h, f), p / (1 - p) * ratio),
    }


def after(p: float, ratio: float) -> float:
    """Where a likelihood ratio, right or wrong, takes the prior."""
    return p * ratio / (p * ratio + 1 - p)


def after_each(p: float, ratios: Values, right_ratio: float) -> Values:
    posteriors = {key: after(p, ratio) for key, ratio in ratios.items()}
    return still_apart(posteriors, after(p, right_ratio), Form.PROBABILITY)


def _not_log10(value: float) -> Values:
    return {"natural_log": math.log(value), "log_left_out": value}


def _logs(odds: Values, right_odds: float) -> Values:
    logs = {key: math.log10(value) for key, value in odds.items() if value}
    logs["log_of_probability"] = logs.pop("probability_as_odds")
    return still_apart(logs, math.log10(right_odds), Form.LOG)


CONVERT_ADVICE = (
    "Multiply the prior odds by the likelihood ratio, then turn odds into a probability."
)

QUANTITIES = {
    "prior_odds": Quantity(
        "Prior odds of H",
        Form.AMOUNT,
        prior_odds,
        "Divide the probability by the probability of its opposite.",
    ),
    "ratio": Quantity(
        "Likelihood ratio", Form.AMOUNT, likelihood_ratio, "Divide P(E | H) by P(E | not H)."
    ),
    "posterior_odds": Quantity(
        "Posterior odds of H",
        Form.AMOUNT,
        posterior_odds,
        "Multiply the prior odds by the likelihood ratio.",
    ),
    "posterior_by_odds": Quantity(
        "P(H | E)",
        Form.PROBABILITY,
        probability,
        CONVERT_ADVICE,
    ),
    "negative_ratio": Quantity(
        "Likelihood ratio of a negative result",
        Form.AMOUNT,
        negative_ratio,
        "Divide P(not E | H) by P(not E | not H).",
    ),
    "after_negative": Quantity(
        "P(H | not E)", Form.PROBABILITY, after_negative, CONVERT_ADVICE, ("H", "not E")
    ),
    "log_prior": Quantity("Prior log-odds", Form.LOG, log_prior, "Find the odds, then take log10."),
    "log_ratio": Quantity(
        "Weight of the evidence", Form.LOG, log_ratio, "Take log10 of the ratio."
    ),
    "log_posterior": Quantity(
        "Posterior log-odds",
        Form.LOG,
        log_posterior,
        "Add the weight of the evidence to the prior log-odds.",
    ),
}
