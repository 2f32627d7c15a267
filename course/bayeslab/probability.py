"""Bayes' theorem in its three forms: probabilities, odds and log-odds.

Everything but the logarithms is exact when given `Fraction`s.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

Number = TypeVar("Number", float, Fraction)


def total_probability(
    p_evidence_given_h: Number, p_h: Number, p_evidence_given_not_h: Number
) -> Number:
    """P(E): the chance of the evidence, whether it comes with H or without."""
    _require_probabilities(
        p_evidence_given_h=p_evidence_given_h,
        p_h=p_h,
        p_evidence_given_not_h=p_evidence_given_not_h,
    )
    return p_evidence_given_h * p_h + p_evidence_given_not_h * (1 - p_h)


def bayes(p_evidence_given_h: Number, p_h: Number, p_evidence_given_not_h: Number) -> Number:
    """P(H | E), from P(E | H), P(H) and P(E | not H)."""
    p_evidence = total_probability(p_evidence_given_h, p_h, p_evidence_given_not_h)
    if p_evidence == 0:
        raise ValueError("This evidence is impossible: P(E) is 0, so P(H | E) is undefined.")
    return p_evidence_given_h * p_h / p_evidence


def update(priors: Iterable[Number], likelihoods: Iterable[Number]) -> list[Number]:
    """The posterior of each hypothesis, in order.

    Only proportions matter, so priors may be counts and likelihoods may be densities.
    """
    priors, likelihoods = list(priors), list(likelihoods)
    if len(priors) != len(likelihoods):
        raise ValueError(
            f"Give one likelihood for each prior: got {len(likelihoods)} for {len(priors)}."
        )
    for value in (*priors, *likelihoods):
        if not 0 <= value < math.inf:
            raise ValueError(f"Priors and likelihoods must be finite and not negative: {value}.")
    joints = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    p_evidence = sum(joints)
    if p_evidence == 0:
        raise ValueError(
            "This evidence is impossible under every hypothesis that has a chance. If the "
            "likelihoods are long products, they may have underflowed to 0: add logarithms instead."
        )
    return [joint / p_evidence for joint in joints]


def to_odds(probability: Number) -> Number | float:
    """The odds in favour. Certainty has infinite odds."""
    _require_probabilities(probability=probability)
    return math.inf if probability == 1 else probability / (1 - probability)


def probability_from_odds(odds: Number) -> Number | float:
    """The probability that has these odds in favour."""
    if not odds >= 0:
        raise ValueError(f"Odds run from 0 to infinity, but odds is {odds}.")
    return 1.0 if odds == math.inf else odds / (1 + odds)


def likelihood_ratio(p_evidence_given_h: Number, p_evidence_given_not_h: Number) -> Number | float:
    """How many times as probable the evidence is with H as without it."""
    _require_probabilities(
        p_evidence_given_h=p_evidence_given_h, p_evidence_given_not_h=p_evidence_given_not_h
    )
    if p_evidence_given_not_h > 0:
        return p_evidence_given_h / p_evidence_given_not_h
    if p_evidence_given_h == 0:
        raise ValueError("This evidence is impossible with or without H, so it has no ratio.")
    return math.inf


def log_odds(probability: float | Fraction) -> float:
    """The base-10 logarithm of the odds: 0 is evens, and each unit is a factor of ten."""
    odds = to_odds(float(probability))
    return math.log10(odds) if odds else -math.inf


def probability_from_log_odds(log_odds: float) -> float:
    """The probability that has these base-10 log-odds."""
    # Raising 10 only to negative powers cannot overflow.
    p_less_likely_side = probability_from_odds(10.0 ** -abs(log_odds))
    return 1 - p_less_likely_side if log_odds > 0 else p_less_likely_side


def _require_probabilities(**values: float | Fraction) -> None:
    for name, value in values.items():
        if not 0 <= value <= 1:
            advice = f" For {value}%, write {float(value) / 100:g}." if 1 < value <= 100 else ""
            raise ValueError(f"{name} must be between 0 and 1, but is {value}.{advice}")
