"""Chapter 6: break-even priors, a match in court, and learning a rate from its results."""

from collections.abc import Sequence
from math import comb

from bayeslab.answers import Form
from bayeslab.probability import to_odds, update
from bayeslab.quantities import combining, odds
from bayeslab.quantities.misreadings import apart
from bayeslab.quantities.quantity import Quantity, Values, slips

Column = Sequence[float]  # an entry for each row of a Bayes table


def break_even_odds(act_above: float, ratio: float) -> Values:
    needed = to_odds(act_above)
    return {
        "updated_forwards": needed * ratio,
        "probability_times_ratio": act_above / ratio,
        "posterior_for_prior": needed,
        "odds_against": ratio / needed,
        "probability_as_odds": odds.after(act_above, 1 / ratio),
    }


def break_even_prior(act_above: float, ratio: float) -> Values:
    return {
        "updated_forwards": odds.after(act_above, ratio),
        "probability_times_ratio": act_above / ratio,
        "posterior_for_prior": act_above,
        "odds_as_probability": to_odds(act_above) / ratio,
    }


def innocent_matches(others: int, f: float) -> Values:
    return {"share_for_count": f, "other_branch": others * (1 - f), "whole_group": others}


def source_given_match(others: int, f: float) -> Values:
    """One person left a trace and is sure to match it. Each of the others matches with chance f."""
    right = 1 / (1 + others * f)
    return {
        "prosecutors_fallacy": 1 - f,
        "prosecutors_fallacy 2": f,
        "base_rate_only": 1 / (others + 1),
        "odds_as_probability": 1 / (others * f),
        **apart(slips(right), right, Form.PROBABILITY),
    }


def grid_likelihood(rates: Column, row: int, successes: int, trials: int) -> Values:
    rate, failures = rates[row], trials - successes
    wrong = {"one_piece_only": rate, "results_swapped": rate**failures * (1 - rate) ** successes}
    wrong |= _in_any_order(rate**successes * (1 - rate) ** failures, successes, trials)
    return {"failures_left_out": rate**successes, **wrong} if failures else wrong


def grid_evidence(priors: Column, rates: Column, successes: int, trials: int) -> Values:
    likelihoods = _likelihoods(rates, successes, trials)
    return {
        **combining.table_evidence(priors, likelihoods),
        **_in_any_order(_weighted(priors, likelihoods), successes, trials),
        **_if_any_failed(_weighted(priors, _likelihoods(rates, successes)), successes, trials),
    }


def grid_posterior(priors: Column, rates: Column, row: int, successes: int, trials: int) -> Values:
    return {
        **combining.table_posterior(priors, _likelihoods(rates, successes, trials), row),
        **_if_any_failed(update(priors, _likelihoods(rates, successes))[row], successes, trials),
    }


def grid_next(priors: Column, rates: Column, successes: int, trials: int) -> Values:
    posteriors = update(priors, _likelihoods(rates, successes, trials))
    without_failures = update(priors, _likelihoods(rates, successes))
    unweighted = update([1.0] * len(rates), _likelihoods(rates, successes, trials))
    right = _weighted(posteriors, rates)
    return {
        "likeliest_rate_only": rates[posteriors.index(max(posteriors))],
        "observed_for_next": successes / trials,
        "base_rate_only": _weighted(priors, rates),
        "flat_prior_assumed": (successes + 1) / (trials + 2),
        **_if_any_failed(_weighted(without_failures, rates), successes, trials),
        **apart({"equal_priors": _weighted(unweighted, rates)}, right, Form.PROBABILITY),
    }


def next_success(successes: int, trials: int) -> Values:
    return {
        "observed_for_next": successes / trials,
        "base_rate_only": 0.5,
        "one_result_added": (successes + 1) / (trials + 1),
        "one_result_added 2": successes / (trials + 1),
    }


def _likelihoods(rates: Column, successes: int, trials: int | None = None) -> list[float]:
    failures = 0 if trials is None else trials - successes
    return [rate**successes * (1 - rate) ** failures for rate in rates]


def _weighted(weights: Column, values: Column) -> float:
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def _in_any_order(right: float, successes: int, trials: int) -> Values:
    return apart({"any_order": comb(trials, successes) * right}, right, Form.PROBABILITY)


def _if_any_failed(without_failures: float, successes: int, trials: int) -> Values:
    """With no failure to leave out, this method would give the right answer."""
    return {"failures_left_out": without_failures} if successes < trials else {}


BACKWARDS_ADVICE = (
    "Find the lowest odds at which you would act, and divide by the likelihood ratio."
)
TABLE_ADVICE = "Give each possible rate a row. Its likelihood has a factor for every result."

QUANTITIES = {
    "break_even_odds": Quantity(
        "Break-even prior odds", Form.AMOUNT, break_even_odds, BACKWARDS_ADVICE
    ),
    "break_even_prior": Quantity(
        "Break-even prior", Form.PROBABILITY, break_even_prior, BACKWARDS_ADVICE
    ),
    "innocent_matches": Quantity(
        "Innocent people expected to match",
        Form.AMOUNT,
        innocent_matches,
        "Multiply the number of others who could have done it by the chance of a match.",
    ),
    "source_given_match": Quantity(
        "P(H | E)",
        Form.PROBABILITY,
        source_given_match,
        "Count everyone who would match. Include the one who really did it.",
    ),
    "grid_likelihood": Quantity(
        "Likelihood of the results", Form.PROBABILITY, grid_likelihood, TABLE_ADVICE
    ),
    "grid_evidence": Quantity("P(the results)", Form.PROBABILITY, grid_evidence, TABLE_ADVICE),
    "grid_posterior": Quantity(
        "Posterior of that rate", Form.PROBABILITY, grid_posterior, TABLE_ADVICE
    ),
    "grid_next": Quantity(
        "Chance of a success next",
        Form.PROBABILITY,
        grid_next,
        "Multiply each possible rate by its posterior, and add.",
    ),
    "next_success": Quantity(
        "Chance of a success next",
        Form.PROBABILITY,
        next_success,
        "A flat prior predicts as if there had been one more success and one more failure.",
    ),
}
