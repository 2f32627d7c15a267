"""Chapter 3: counts out of n cases, workload and cost."""

from bayeslab.answers import Form
from bayeslab.probability import bayes, total_probability
from bayeslab.quantities import odds, theorem
from bayeslab.quantities.misreadings import apart, of_prior, of_tree, still_apart
from bayeslab.quantities.quantity import Quantity, Values, slips


def true_alerts(n: float, p: float, h: float, f: float | None = None) -> Values:
    return _branch(n, p, h, f, "miss_rate_as_h")


def misses(n: float, p: float, h: float, f: float | None = None) -> Values:
    return _branch(n, p, 1 - h, f and 1 - f, "miss_rate_as_h")


def false_alerts(n: float, p: float, f: float, h: float | None = None) -> Values:
    return _branch(n, 1 - p, f, h, "specificity_as_f")


def all_clear(n: float, p: float, f: float, h: float) -> Values:
    return _branch(n, 1 - p, 1 - f, 1 - h, "specificity_as_f")


def alerts(n: float, p: float, h: float, f: float) -> Values:
    share = total_probability(h, p, f)
    counts = {key: n * wrong for key, wrong in theorem.evidence(p, h, f).items()}
    return {
        **still_apart(counts, n * share, Form.COUNT),
        **apart({"share_for_count": share}, n * share, Form.COUNT),
    }


def posterior_by_counts(p: float, h: float, f: float, n: float | None = None) -> Values:
    right = bayes(h, p, f)
    mixed = {"share_for_count": right / n, "share_for_count 2": right * n} if n else {}
    return theorem.posterior(p, h, f) | apart(mixed, right, Form.PROBABILITY)


def hours(n: float, p: float, h: float, f: float, minutes: float) -> Values:
    return {
        "minutes_for_hours": n * (p * h + (1 - p) * f) * minutes,
        **{key: count * minutes / 60 for key, count in alerts(n, p, h, f).items()},
    }


def cost(n: float, p: float, h: float, f: float, alert_cost: float, miss_cost: float) -> Values:
    def total(p: float, h: float, f: float) -> float:
        return n * ((1 - p) * f * alert_cost + p * (1 - h) * miss_cost)

    false, missed = n * (1 - p) * f, n * p * (1 - h)
    return {
        "one_cost_only": false * alert_cost,
        "one_cost_only 2": missed * miss_cost,
        "true_alerts_costed": (false + n * p * h) * alert_cost + missed * miss_cost,
        "costs_swapped": false * miss_cost + missed * alert_cost,
        "other_branch": false * alert_cost + n * p * h * miss_cost,
        "rate_of_everyone": n * f * alert_cost + missed * miss_cost,
        **of_tree(total, p, h, f, Form.AMOUNT),
    }


def negative_predictive_value(
    p: float, ratio: float, miss_rate: float, specificity: float
) -> Values:
    # The same problem with the roles turned round: "not H" is the hypothesis, "not E" the sign.
    mirrored = theorem.posterior(1 - p, specificity, miss_rate)
    shared = ("joint_only", "evidence_only", "base_rate_only", "equal_priors")
    in_favour = (1 - p) * specificity / (p * miss_rate)

    def value(p: float, h: float, f: float) -> float:
        return odds.after(1 - p, f / h)

    right = value(p, miss_rate, specificity)
    others = {"positive_value_for_negative": odds.after(p, ratio), "odds_as_probability": in_favour}
    return {
        "inverse_fallacy": specificity,
        "complement_for_negative": 1 - odds.after(p, ratio),
        **{key: mirrored[key] for key in shared},
        **of_tree(value, p, miss_rate, specificity, Form.PROBABILITY),
        **apart(others | slips(right), right, Form.PROBABILITY),
    }


def _branch(n: float, share: float, rate: float, other_rate: float | None, misread: str) -> Values:
    """`misread` is the method that takes 1 − `rate` for this group's rate."""
    swapped = {"rates_swapped": n * share * other_rate} if other_rate else {}
    return {
        "rate_of_everyone": n * rate,
        "other_branch": n * share * (1 - rate),
        "whole_group": n * share,
        "share_for_count": share * rate,
        misread: n * share * (1 - rate),
        **apart(swapped, n * share * rate, Form.COUNT),
        **of_prior(lambda share: n * share * rate, share, Form.COUNT),
    }


BRANCH_ADVICE = "Find the size of the group from the base rate, then use that group's own rate."

QUANTITIES = {
    "true_alerts": Quantity("H and E", Form.COUNT, true_alerts, BRANCH_ADVICE),
    "misses": Quantity("H but not E", Form.COUNT, misses, BRANCH_ADVICE),
    "false_alerts": Quantity("E but not H", Form.COUNT, false_alerts, BRANCH_ADVICE),
    "alerts": Quantity(
        "E in all",
        Form.COUNT,
        alerts,
        "Count the true alerts and the false ones, and add the two counts.",
    ),
    "posterior_by_counts": Quantity(
        "P(H | E)",
        Form.PROBABILITY,
        posterior_by_counts,
        "Divide the number of cases with “H and E” by the number of all cases with “E”.",
    ),
    "negative_predictive_value": Quantity(
        "P(not H | not E)",
        Form.PROBABILITY,
        negative_predictive_value,
        "Divide P(H and E) by P(E).",
        ("not H", "not E"),
    ),
    "hours": Quantity(
        "Hours of work",
        Form.AMOUNT,
        hours,
        "Multiply the number of all alerts by the minutes for each, and divide by 60.",
    ),
    "cost": Quantity(
        "Expected cost",
        Form.AMOUNT,
        cost,
        "Find the cost of the false alerts and the cost of the misses, and add them.",
    ),
}
