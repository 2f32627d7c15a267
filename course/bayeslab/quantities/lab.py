"""Chapter 5: rates estimated from a study, naive Bayes and calibration."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from bayeslab.answers import Form
from bayeslab.quantities import odds, theorem
from bayeslab.quantities.misreadings import apart
from bayeslab.quantities.quantity import Quantity, Values, slips

Curve = tuple[float, float]  # the mean and the standard deviation of a bell curve


def share_above(group: Sequence[float], others: Sequence[float], cut: float) -> Values:
    above, others_above = (sum(value > cut for value in values) for values in (group, others))
    return {
        "wrong_total": above / (len(group) + len(others)),
        "wrong_total 2": above / (above + others_above),
        "wrong_total 3": above / len(others),
        "other_branch": 1 - above / len(group),
    }


def measured_h(with_h: Sequence[float], without_h: Sequence[float], cut: float) -> Values:
    return share_above(with_h, without_h, cut)


def measured_f(with_h: Sequence[float], without_h: Sequence[float], cut: float) -> Values:
    return share_above(without_h, with_h, cut)


def study_posterior(hits: int, cases: int, false_hits: int, controls: int) -> Values:
    right = hits / (hits + false_hits)
    return {
        **theorem.posterior(cases / (cases + controls), hits / cases, false_hits / controls),
        **apart(slips(right), right, Form.PROBABILITY),
    }


def moved_posterior(p: float, hits: int, cases: int, false_hits: int, controls: int) -> Values:
    right = odds.after(p, hits / cases * controls / false_hits)
    return {
        "study_prevalence": hits / (hits + false_hits),
        "counts_for_rates": odds.after(p, hits / false_hits),
        **theorem.posterior(p, hits / cases, false_hits / controls),
        **apart(slips(right), right, Form.PROBABILITY),
    }


def density_ratio(x: float, curve_h: Curve, curve_not_h: Curve) -> Values:
    with_h, without_h = NormalDist(*curve_h), NormalDist(*curve_not_h)
    return {
        "ratio_upside_down": without_h.pdf(x) / with_h.pdf(x),
        "likelihood_difference": with_h.pdf(x) - without_h.pdf(x),
        "area_for_height": with_h.cdf(x) / without_h.cdf(x),
        "area_for_height 2": (1 - with_h.cdf(x)) / (1 - without_h.cdf(x)),
        "spread_ignored": math.exp((without_h.zscore(x) ** 2 - with_h.zscore(x) ** 2) / 2),
    }


def after_density(p: float, x: float, curve_h: Curve, curve_not_h: Curve, ratio2: float) -> Values:
    wrong = density_ratio(x, curve_h, curve_not_h)
    return {
        **odds.probability(p, ratio2 / wrong["ratio_upside_down"]),
        "one_piece_only": odds.after(p, ratio2),
        "one_piece_only 2": odds.after(p, 1 / wrong["ratio_upside_down"]),
        "ratios_added": odds.after(p, ratio2 + 1 / wrong["ratio_upside_down"]),
        "spread_ignored": odds.after(p, ratio2 * wrong["spread_ignored"]),
        "ratio_upside_down": odds.after(p, ratio2 * wrong["ratio_upside_down"]),
    }


def claimed_errors(n: int, claimed: float) -> Values:
    return {"other_branch": n * claimed, "share_for_count": 1 - claimed}


def observed_share(n: int, claimed: float, errors: int) -> Values:
    return {"claimed_for_observed": claimed, "complement": errors / n}


ABOVE_ADVICE = "Count that group's values above the cut, and divide by the size of the group."

QUANTITIES = {
    "measured_h": Quantity("P(E | H)", Form.PROBABILITY, measured_h, ABOVE_ADVICE),
    "measured_f": Quantity("P(E | not H)", Form.PROBABILITY, measured_f, ABOVE_ADVICE),
    "study_posterior": Quantity(
        "P(H | E) in the study", Form.PROBABILITY, study_posterior, theorem.SHARE_ADVICE
    ),
    "moved_posterior": Quantity(
        "P(H | E) at the new prevalence",
        Form.PROBABILITY,
        moved_posterior,
        "Keep the test's two rates, and use the new prevalence as the prior.",
    ),
    "density_ratio": Quantity(
        "Likelihood ratio of the measurement",
        Form.AMOUNT,
        density_ratio,
        "At the measured value, divide the curve's height for “H” by its height for “not H”.",
    ),
    "after_density": Quantity(
        "P(H | both measurements)", Form.PROBABILITY, after_density, odds.CONVERT_ADVICE
    ),
    "claimed_errors": Quantity(
        "Errors if the claims were true",
        Form.AMOUNT,
        claimed_errors,
        "Multiply the number of cases by the claimed chance of being wrong.",
    ),
    "observed_share": Quantity(
        "Share that were right",
        Form.PROBABILITY,
        observed_share,
        "Divide the cases that were not errors by all the cases.",
    ),
}
