"""Chapter 4: several pieces of evidence, several hypotheses and smoothing."""

from collections.abc import Sequence

from bayeslab.answers import Form
from bayeslab.probability import to_odds, update
from bayeslab.quantities import odds
from bayeslab.quantities.misreadings import apart, of_rates
from bayeslab.quantities.quantity import Quantity, Values, slips


def two_ratios(ratio: float, ratio2: float) -> Values:
    return {
        "one_piece_only": ratio,
        "one_piece_only 2": ratio2,
        "ratios_added": ratio + ratio2,
        "ratio_upside_down": 1 / (ratio * ratio2),
    }


def independent_ratio(h: float, f: float, ratio2: float) -> Values:
    """For the likelihood ratio of two independent pieces of evidence together."""
    twice = {"one_test_twice": (h / f) ** 2, "one_test_twice 2": ratio2**2}
    return {
        **two_ratios(h / f, ratio2),
        **apart(twice, h / f * ratio2, Form.AMOUNT),
        **of_rates(lambda h, f: h / f * ratio2, h, f, Form.AMOUNT),
    }


def after_two(p: float, h: float, f: float, h2: float, f2: float) -> Values:
    ratio, ratio2 = h / f, h2 / f2
    return {
        **odds.other_chances(p, h * h2, f * f2),
        "posteriors_multiplied": odds.after(p, ratio) * odds.after(p, ratio2),
        **odds.after_each(p, independent_ratio(h, f, ratio2), ratio * ratio2),
        **odds.probability(p, ratio * ratio2),
    }


def mixed_ratio(
    ratio: float, miss_rate: float, specificity: float, positives: int, negatives: int
) -> Values:
    """For the likelihood ratio of a run of independent results from one test."""
    up, down = ratio, miss_rate / specificity
    right = up**positives * down**negatives
    counted = (positives * up or 1) * (negatives * down or 1)

    def of_run(miss_rate: float, specificity: float) -> float:
        up = (1 - miss_rate) / (1 - specificity)
        return up**positives * (miss_rate / specificity) ** negatives

    return {
        "one_piece_only": up,
        "negative_ignored": up**positives,
        "reciprocal_for_negative": up ** (positives - negatives),
        "positive_for_negative": up ** (positives + negatives),
        "ratios_added": positives * up + negatives * down,
        **apart({"ratio_times_count": counted}, right, Form.AMOUNT),
        **of_rates(of_run, miss_rate, specificity, Form.AMOUNT),
    }


def after_mixed(
    p: float, ratio: float, miss_rate: float, specificity: float, positives: int, negatives: int
) -> Values:
    h = (1 - miss_rate) ** positives * miss_rate**negatives
    f = (1 - specificity) ** positives * specificity**negatives
    ratios = mixed_ratio(ratio, miss_rate, specificity, positives, negatives)
    return {
        **odds.other_chances(p, h, f),
        **odds.probability(p, h / f),
        **odds.after_each(p, ratios, h / f),
    }


def joint_ratio(ratio: float, ratio2: float, h_both: float, f_both: float) -> Values:
    """For two dependent pieces of evidence, whose rates of occurring together are known."""
    return {
        **two_ratios(ratio, ratio2),
        "independence_assumed": ratio * ratio2,
        "ratio_upside_down": f_both / h_both,
    }


def after_joint(p: float, ratio: float, ratio2: float, h_both: float, f_both: float) -> Values:
    return {
        **odds.other_chances(p, h_both, f_both),
        **odds.after_each(p, joint_ratio(ratio, ratio2, h_both, f_both), h_both / f_both),
        **odds.probability(p, h_both / f_both),
    }


def table_evidence(priors: Sequence[float], likelihoods: Sequence[float]) -> Values:
    joints = _joints(priors, likelihoods)
    return {
        "likelihoods_added": sum(likelihoods),
        "equal_priors": sum(likelihoods) / len(likelihoods),
        **{f"hypothesis_left_out {row}": sum(joints) - joint for row, joint in enumerate(joints)},
    }


def table_posterior(priors: Sequence[float], likelihoods: Sequence[float], row: int) -> Values:
    joints, posteriors = _joints(priors, likelihoods), update(priors, likelihoods)
    others = [other for other, joint in enumerate(joints) if other != row and joint]
    right = posteriors[row]
    misreported = {"odds_as_probability": to_odds(right), **slips(right)} if others else {}
    return {
        "inverse_fallacy": likelihoods[row],
        "base_rate_only": priors[row],
        "joint_only": joints[row],
        "evidence_only": sum(joints),
        "equal_priors": likelihoods[row] / sum(likelihoods),
        **{f"other_hypothesis {other}": posteriors[other] for other in others},
        **{
            f"hypothesis_left_out {other}": joints[row] / (sum(joints) - joints[other])
            for other in others
        },
        **apart(misreported, right, Form.PROBABILITY),
    }


def smoothed_h(hits: int, cases: int) -> Values:
    return {
        "unsmoothed": hits / cases,
        "total_not_smoothed": (hits + 1) / cases,
        "total_not_smoothed 2": (hits + 1) / (cases + 1),
    }


def smoothed_f(false_hits: int, controls: int) -> Values:
    return smoothed_h(false_hits, controls)


def smoothed_ratio(hits: int, cases: int, false_hits: int, controls: int) -> Values:
    return {
        "counts_for_rates": (hits + 1) / (false_hits + 1),
        "total_not_smoothed": (hits + 1) / cases * controls / (false_hits + 1),
        "total_not_smoothed 2": (hits + 1) / (cases + 1) * (controls + 1) / (false_hits + 1),
        "ratio_upside_down": (false_hits + 1) / (controls + 2) * (cases + 2) / (hits + 1),
    }


def _joints(priors: Sequence[float], likelihoods: Sequence[float]) -> list[float]:
    return [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]


SMOOTH_ADVICE = "Add one imagined case with the word and one without, then take the share."

QUANTITIES = {
    "after_two": Quantity(
        "P(H | both results)",
        Form.PROBABILITY,
        after_two,
        "The posterior after the first result is the prior for the second.",
        ("H", "both results"),
    ),
    "mixed_ratio": Quantity(
        "Likelihood ratio of all the results",
        Form.AMOUNT,
        mixed_ratio,
        "Multiply together one likelihood ratio for each result, positive or negative.",
    ),
    "after_mixed": Quantity(
        "P(H | all the results)",
        Form.PROBABILITY,
        after_mixed,
        odds.CONVERT_ADVICE,
        ("H", "these results"),
    ),
    "joint_ratio": Quantity(
        "Likelihood ratio of both together",
        Form.AMOUNT,
        joint_ratio,
        "Divide P(both | H) by P(both | not H).",
    ),
    "after_joint": Quantity(
        "P(H | both)", Form.PROBABILITY, after_joint, odds.CONVERT_ADVICE, ("H", "both")
    ),
    "table_evidence": Quantity(
        "P(E)",
        Form.PROBABILITY,
        table_evidence,
        "Multiply each row's prior by its likelihood, and add the products.",
    ),
    "table_posterior": Quantity(
        "P(H | E)",
        Form.PROBABILITY,
        table_posterior,
        "Divide that row's prior × likelihood by the total of all the rows.",
    ),
    "smoothed_h": Quantity("Smoothed P(E | H)", Form.PROBABILITY, smoothed_h, SMOOTH_ADVICE),
    "smoothed_f": Quantity("Smoothed P(E | not H)", Form.PROBABILITY, smoothed_f, SMOOTH_ADVICE),
    "smoothed_ratio": Quantity(
        "Likelihood ratio",
        Form.AMOUNT,
        smoothed_ratio,
        "Divide the smoothed P(E | H) by the smoothed P(E | not H).",
    ),
}
