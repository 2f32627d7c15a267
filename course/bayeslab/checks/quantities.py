"""The quantities that a question can ask for. Their right formulas are not in this package."""

from collections.abc import Callable
from dataclasses import dataclass

from bayeslab.answers import Form
from bayeslab.wrong_values import Values, alerts, combining, lab, odds, theorem


@dataclass(frozen=True)
class Quantity:
    label: str  # H and E stand for the question's own words
    form: Form
    wrong: Callable[..., Values] = lambda: {}  # its parameters are named after the givens
    advice: str = ""  # for feedback on a wrong value that matches no method
    events: tuple[str, str] = ("H", "E")  # what a hint's H and E mean for this quantity


def _probability(label: str, wrong: Callable[..., Values], advice: str) -> Quantity:
    return Quantity(label, Form.PROBABILITY, wrong, advice)


def _count(label: str, wrong: Callable[..., Values], advice: str) -> Quantity:
    return Quantity(label, Form.COUNT, wrong, advice)


def _amount(label: str, wrong: Callable[..., Values], advice: str) -> Quantity:
    return Quantity(label, Form.AMOUNT, wrong, advice)


_SHARE = "Ask what share of all the cases with the evidence also have the hypothesis true."
_BRANCH = "Split the cases by the base rate, then split that group by its own rate."
_CONVERT = "Multiply the prior odds by the likelihood ratio, then turn odds into a probability."
_SMOOTH = "Add one imagined case with the word and one without, then take the share."
_ABOVE = "Count that group's values above the cut, and divide by the size of the group."

QUANTITIES: dict[str, Quantity] = {
    # Chapter 1
    "evidence": _probability(
        "P(E)",
        theorem.evidence,
        "The evidence can come with the hypothesis or without it: add the chances of both routes.",
    ),
    "posterior": _probability("P(H | E)", theorem.posterior, _SHARE),
    "false_per_true": _amount(
        "False alerts per true one",
        theorem.false_per_true,
        "Compare the share of alerts that are false with the share that are real.",
    ),
    # Chapter 2
    "prior_odds": _amount(
        "Prior odds of H", odds.prior_odds, "Odds compare a probability with its opposite."
    ),
    "ratio": _amount(
        "Likelihood ratio",
        odds.likelihood_ratio,
        "Compare the chance of the evidence with the hypothesis and without it.",
    ),
    "posterior_odds": _amount(
        "Posterior odds of H", odds.posterior_odds, "Scale the prior odds by the likelihood ratio."
    ),
    "posterior_by_odds": _probability("P(H | E)", odds.probability, _CONVERT),
    "false_per_true_by_odds": _amount(
        "False alerts per true one",
        theorem.false_per_true,
        "Posterior odds are true alerts for each false one.",
    ),
    "negative_ratio": _amount(
        "Likelihood ratio of a negative result",
        odds.negative_ratio,
        "Compare the chance of a negative result with the hypothesis and without it.",
    ),
    "after_negative": Quantity(
        "P(H | not E)", Form.PROBABILITY, odds.after_negative, _CONVERT, ("H", "not E")
    ),
    "log_prior": Quantity(
        "Prior log-odds", Form.SIGNED, odds.log_prior, "Find the odds, then take log10."
    ),
    "log_ratio": Quantity(
        "Weight of the evidence", Form.SIGNED, odds.log_ratio, "Take log10 of the ratio."
    ),
    "log_posterior": Quantity(
        "Posterior log-odds",
        Form.SIGNED,
        odds.log_posterior,
        "The weight of the evidence moves the prior log-odds along the ruler.",
    ),
    # Chapter 3
    "true_alerts": _count("H and E", alerts.true_alerts, _BRANCH),
    "misses": _count("H but not E", alerts.misses, _BRANCH),
    "false_alerts": _count("E but not H", alerts.false_alerts, _BRANCH),
    "alerts": _count("E in all", alerts.alerts, "Add the true alerts and the false ones."),
    "posterior_by_counts": _probability("P(H | E)", theorem.posterior, _SHARE),
    "negative_predictive_value": Quantity(
        "P(not H | not E)",
        Form.PROBABILITY,
        alerts.negative_predictive_value,
        "Of all the negative results, ask what share are rightly negative.",
        ("not H", "not E"),
    ),
    "hours": _amount("Hours of work", alerts.hours, "Every alert, true or false, takes time."),
    "cost": _amount(
        "Expected cost", alerts.cost, "Price the false alerts and the misses, then add them."
    ),
    # Chapter 4
    "after_two": _probability(
        "P(H | both results)",
        combining.after_two,
        "The posterior after the first result is the prior for the second.",
    ),
    "mixed_ratio": _amount(
        "Likelihood ratio of all the results",
        combining.mixed_ratio,
        "Each result, positive or negative, brings a factor of its own.",
    ),
    "after_mixed": _probability("P(H | all the results)", combining.after_mixed, _CONVERT),
    "joint_ratio": _amount(
        "Likelihood ratio of both together",
        combining.joint_ratio,
        "Treat the pair as a single piece of evidence.",
    ),
    "after_joint": _probability("P(H | both)", combining.after_joint, _CONVERT),
    "table_evidence": _probability(
        "P(E)", combining.table_evidence, "Total the prior × likelihood column over every row."
    ),
    "table_posterior": _probability(
        "P(H | E)", combining.table_posterior, "Set that row's product against the column's total."
    ),
    "smoothed_h": _probability("Smoothed P(E | H)", combining.smoothed_h, _SMOOTH),
    "smoothed_f": _probability("Smoothed P(E | not H)", combining.smoothed_f, _SMOOTH),
    "smoothed_ratio": _amount(
        "Likelihood ratio", combining.smoothed_ratio, "Compare the two smoothed likelihoods."
    ),
    # Chapter 5
    "measured_h": _probability("P(E | H)", lab.measured_h, _ABOVE),
    "measured_f": _probability("P(E | not H)", lab.measured_f, _ABOVE),
    "study_posterior": _probability("P(H | E) in the study", lab.study_posterior, _SHARE),
    "moved_posterior": _probability(
        "P(H | E) at the new prevalence",
        lab.moved_posterior,
        "Carry over the test's two rates, and put the new prevalence in as the prior.",
    ),
    "density_ratio": _amount(
        "Likelihood ratio of the measurement",
        lab.density_ratio,
        "Compare the heights of the two bell curves at the measured value.",
    ),
    "after_density": _probability("P(H | both measurements)", lab.after_density, _CONVERT),
    "claimed_errors": _amount(
        "Errors if the claims were true",
        lab.claimed_errors,
        "Each case has the claimed chance of being right, and the rest of being wrong.",
    ),
    "observed_share": _probability(
        "Share that were right", lab.observed_share, "Count the cases that were not errors."
    ),
}
