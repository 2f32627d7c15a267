"""Chapter 1: total probability and Bayes' theorem."""

from bayeslab.answers import Form
from bayeslab.probability import bayes, total_probability
from bayeslab.quantities import odds
from bayeslab.quantities.misreadings import apart, of_prior, of_rates, of_tree
from bayeslab.quantities.quantity import Quantity, Values


def evidence(p: float, h: float, f: float) -> Values:
    return {
        "true_alarms_only": p * h,
        "false_alarms_only": (1 - p) * f,
        "false_alarms_only 2": f,
        "likelihoods_added": h + f,
        "equal_priors": (h + f) / 2,
        "not_h_left_out": p * h + f,
        "specificity_as_f": total_probability(h, p, 1 - f),
        **of_tree(lambda p, h, f: total_probability(h, p, f), p, h, f, Form.PROBABILITY),
    }


def posterior(p: float, h: float, f: float) -> Values:
    others = {
        "prior_left_out": h / total_probability(h, p, f),
        "brackets_left_out": p * h / p * h + (1 - p) * f,
        "brackets_left_out 2": h * p / h * p + f * (1 - p),
    }
    return {
        "inverse_fallacy": h,
        "equal_priors": odds.after(0.5, h / f),
        "joint_only": p * h,
        "evidence_only": total_probability(h, p, f),
        "likelihood_difference": h - f,
        "false_alarm_complement": 1 - f,
        "specificity_as_f": bayes(h, p, 1 - f),
        "prior_for_likelihood": bayes(p, h, f),
        "prior_over_evidence": p / total_probability(h, p, f),
        "not_h_left_out": p * h / (p * h + f),  # here it is likelier than the slip with odds
        **odds.any_posterior(p, h / f),
        **odds.misread_posterior(p, h, f),
        **apart(others, bayes(h, p, f), Form.PROBABILITY),
    }


def false_per_true(
    p: float, ratio: float, h: float | None = None, f: float | None = None
) -> Values:
    true_per_false = p * ratio / (1 - p)
    return {
        "all_per_true": 1 + 1 / true_per_false,
        "true_per_false": true_per_false,
        "not_h_left_out": 1 / (p * ratio),
        "probability_times_ratio": 1 / (p * ratio),
        "equal_priors": 1 / ratio,
        "base_rate_only": (1 - p) / p,
        "probability_as_odds": 1 / (1 + true_per_false),
        **of_prior(lambda p: (1 - p) / p / ratio, p, Form.AMOUNT),
        **apart({"ratio_upside_down": (1 - p) / p * ratio}, 1 / true_per_false, Form.AMOUNT),
        **(of_rates(lambda h, f: (1 - p) * f / (p * h), h, f, Form.AMOUNT) if h and f else {}),
    }


SHARE_ADVICE = "Divide P(H and E) by P(E)."

QUANTITIES = {
    "evidence": Quantity("P(E)", Form.PROBABILITY, evidence, "Add P(H and E) and P(not H and E)."),
    "posterior": Quantity(
        "P(H | E)",
        Form.PROBABILITY,
        posterior,
        SHARE_ADVICE,
    ),
    "false_per_true": Quantity(
        "False alerts per true one",
        Form.AMOUNT,
        false_per_true,
        "Divide the share of alerts that are false by the share that are real.",
    ),
    "false_per_true_by_odds": Quantity(
        "False alerts per true one",
        Form.AMOUNT,
        false_per_true,
        "Find the posterior odds, and divide 1 by them.",
    ),
}
