"""The wrong methods that the course's quantities and practice share.

`bayeslab.quantities` says what each method gives. Hints call the hypothesis H and the evidence E.
For a negative predictive value H is the lack of the condition, so a hint about the test's own rates
says “condition” or “no condition”. Each question puts its own words in.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bayeslab.hints import COMPLEMENT, PERCENT, TOO_CLOSE, Method


def _section(chapter: int, section: str, **methods: Method | tuple[str, str]) -> list[Method]:
    """Methods under the heading of the first part of the course that treats them."""
    made = {key: m if isinstance(m, Method) else Method(*m) for key, m in methods.items()}
    return [replace(m, chapter=chapter, section=section, key=key) for key, m in made.items()]


_TABLE = [
    *_section(
        1,
        "Conditional probability",
        inverse_fallacy=(
            "Inverse fallacy",
            "This is P(E | H), but the question asks for P(H | E).",
        ),
        complement=COMPLEMENT,
        percent=PERCENT,
        wrong_total=(
            "Divided by the wrong total",
            "A test's rate is a share of one group: “H” or “not H”. "
            "Divide by the size of that group only.",
        ),
    ),
    *_section(
        1,
        "Counting it out",
        base_rate_only=(
            "Base rate only",
            "This is the value from before the evidence. Update it with the evidence.",
        ),
        likelihood_difference=(
            "Difference of likelihoods",
            "This is P(E | H) − P(E | not H). Likelihoods are compared by dividing, "
            "never by subtracting.",
        ),
        false_alarm_complement=(
            "Complement of false alarms",
            "This is 1 − P(E | not H): a share of the group “not H”. "
            "The question asks for a share of the group “E”.",
        ),
        rate_of_everyone=(
            "Rate applied to everyone",
            "This applies a rate to all the cases, but the rate describes only one group. "
            "Find the size of that group first.",
        ),
        other_branch=(
            "The other branch of the tree",
            "This counts the other part of that group. Check which result the question counts.",
        ),
        whole_group=(
            "Whole group counted",
            "This is the whole group, before the test splits it into positives and negatives.",
        ),
        share_for_count=(
            "Share given for a count",
            "This uses a share, but a count is needed. "
            "Multiply a share by the number of all the cases to get a count.",
        ),
        rates_swapped=(
            "Rates swapped between the groups",
            "This uses the rate of the wrong group. Check which group each rate describes.",
        ),
        priors_swapped=(
            "Priors swapped",
            "This uses P(not H) instead of P(H), or the reverse. "
            "Check which group the base rate is about.",
        ),
        all_per_true=(
            "All alerts per true one",
            "This divides all the alerts by the true ones. "
            "Divide only the false alerts by the true ones.",
        ),
        true_per_false=(
            "True alerts per false one",
            "This divides the true alerts by the false ones. "
            "Divide the false alerts by the true ones instead.",
        ),
    ),
    *_section(
        1,
        "When the test is negative",
        positive_for_negative=(
            "Negative result treated as positive",
            "This uses the chances of a positive result, but the result was negative. "
            "Find the chance of a negative result in each group.",
        ),
        one_rate_flipped=(
            "Only one rate changed",
            "For a negative result both likelihoods change, for “H” and for “not H”. "
            "Each becomes 1 − the chance of a positive result.",
        ),
        divided_by_positives=(
            "Divided by the chance of a positive result",
            "This divides by the chance of a positive result, but the result was negative. "
            "Divide by the chance of the result that was seen.",
        ),
        positive_value_for_negative=(
            "Positive predictive value given for the negative one",
            "This is about the cases with a positive result. "
            "The question asks about those with a negative result.",
        ),
        complement_for_negative=(
            "Complement used for a negative result",
            "This is a share of the cases with a positive result. "
            "The cases with a negative result are a different group, with different shares.",
        ),
    ),
    *_section(
        1,
        "The theorem",
        joint_only=(
            "Joint probability only",
            "This is P(H and E), a share of all cases. "
            "Divide by P(E) to get a share of the group “E”.",
        ),
        evidence_only=(
            "Evidence only",
            "This is P(E): the denominator of Bayes' theorem, not its result.",
        ),
        prior_left_out=(
            "Prior left out of the numerator",
            "This is P(E | H) / P(E). The numerator needs the prior P(H) too.",
        ),
        prior_over_evidence=(
            "Prior over evidence",
            "This is P(H) / P(E). The numerator needs the likelihood P(E | H) too.",
        ),
    ),
    *_section(
        1,
        "Total probability",
        not_h_left_out=(
            "P(not H) left out",
            "P(E | not H) is a share of the group “not H” only, so multiply it by P(not H).",
        ),
        true_alarms_only=(
            "False alarms left out",
            "This counts “E” only in the group “H”. It also occurs in the group “not H”.",
        ),
        false_alarms_only=(
            "True alarms left out",
            "This counts “E” only in the group “not H”. It also occurs in the group “H”.",
        ),
        likelihoods_added=(
            "Likelihoods added without weights",
            "Each likelihood is a share of a different group. "
            "Multiply each by the prior of its group before you add.",
        ),
    ),
    *_section(
        1,
        "The theorem as code",
        prior_for_likelihood=(
            "Prior and likelihood swapped",
            "This swaps P(H) and P(E | H). "
            "The function bayes takes the likelihood first and the prior second.",
        ),
        brackets_left_out=(
            "Brackets left out",
            "Python and calculators divide before they add or subtract. Put brackets around "
            "the whole denominator, as in a / (b + c).",
        ),
    ),
    *_section(
        1,
        "Rare events and false alerts",
        equal_priors=(
            "Equal priors assumed",
            "This leaves out the prior, as if every hypothesis were equally common. "
            "That mistake is called base-rate neglect.",
        ),
        specificity_as_f=(
            "Specificity used as the false-positive rate",
            "This confuses two shares of the group “no condition”. The specificity is how often "
            "the test is right in that group. The false-positive rate is how often it is wrong.",
        ),
        sensitivity_for_specificity=(
            "Sensitivity and specificity exchanged",
            "The sensitivity is how often the test is right in the group “condition”. "
            "The specificity is how often it is right in the group “no condition”.",
        ),
        miss_rate_as_h=(
            "Miss rate used as the sensitivity",
            "This confuses two shares of the group “condition”. The sensitivity is how often "
            "the test is right in that group. The miss rate is how often it is wrong.",
        ),
    ),
    *_section(
        2,
        "Odds",
        odds_as_probability=(
            "Odds given as a probability",
            "These are odds: true cases for each false one. A probability divides by all the "
            "cases, true and false together, so the probability is odds / (1 + odds).",
        ),
        probability_as_odds=(
            "Probability given as odds",
            "This is a probability. To turn a probability p into odds, use p / (1 − p).",
        ),
        odds_against=(
            "Odds against used as odds in favour",
            "This uses the odds against. "
            "Odds in favour divide the chance of “H” by the chance of “not H”.",
        ),
    ),
    *_section(
        2,
        "Updating the odds",
        probability_times_ratio=(
            "Probability times the ratio",
            "This uses a probability where odds are needed. "
            "The likelihood ratio works on odds, so first turn the probability p into p / (1 − p).",
        ),
        ratio_added=(
            "Ratio added to the odds",
            "Multiply the prior odds by the likelihood ratio. Do not add them.",
        ),
        ratio_only=(
            "Likelihood ratio only",
            "This is the strength of the evidence alone. The prior must be used too.",
        ),
    ),
    *_section(
        2,
        "Likelihood ratios",
        ratio_upside_down=(
            "Ratio upside down",
            "This swaps the two likelihoods. Divide the likelihood for “H” "
            "by the likelihood for “not H”.",
        ),
        counts_for_rates=(
            "Counts compared in place of rates",
            "The groups differ in size, so divide each count by its own group's size first.",
        ),
    ),
    *_section(
        2,
        "Negative results",
        reciprocal_for_negative=(
            "Positive ratio inverted for a negative result",
            "The ratio of a negative result is not 1 / the ratio of a positive one. Divide the "
            "chance of a negative result for “H” by its chance for “not H”.",
        ),
    ),
    *_section(
        2,
        "Log-odds",
        natural_log=(
            "Natural logarithm",
            "This uses the natural logarithm. The course's log-odds are in base 10: math.log10.",
        ),
        logs_multiplied=(
            "Logarithms multiplied",
            "Odds are multiplied, so their logarithms are added.",
        ),
        log_of_probability=(
            "Logarithm of a probability",
            "This is the logarithm of a probability. Turn the probability p into odds first: "
            "p / (1 − p).",
        ),
        log_left_out=(
            "Logarithm not taken",
            "The question asks for the logarithm of this number. Use math.log10.",
        ),
    ),
    *_section(
        3,
        "The cost of a threshold",
        one_cost_only=(
            "Only one kind of error counted",
            "Both kinds of error have a cost: false alerts and misses.",
        ),
        costs_swapped=(
            "Costs swapped",
            "This uses the cost of a miss for each false alert, "
            "and the cost of a false alert for each miss.",
        ),
        minutes_for_hours=("Minutes for hours", "This is in minutes; the question asks for hours."),
        true_alerts_costed=(
            "True alerts given a cost",
            "This counts a cost for every alert. Here only the false ones cost anything.",
        ),
    ),
    *_section(
        4,
        "One piece at a time",
        one_piece_only=(
            "Only one piece of evidence used",
            "This uses only one of the results. "
            "Each result has a likelihood ratio, and all of them are multiplied.",
        ),
        ratios_added=(
            "Ratios added",
            "Multiply the likelihood ratios of the results. Do not add them.",
        ),
        other_test=(
            "The other test's rates",
            "This uses the rates of the other test. Check which test gave the first result.",
        ),
        one_test_twice=(
            "One test used twice",
            "This uses the rates of one test for both results. Each test has its own rates.",
        ),
        ratio_times_count=(
            "Ratio times the number of results",
            "Each result multiplies the odds again. So for n equal results, raise the ratio to "
            "the power n. In Python that is ratio ** n.",
        ),
        posteriors_multiplied=(
            "Posteriors multiplied",
            "Each posterior already includes the prior, so multiplying them uses it twice. "
            "Use the prior only once, and multiply the likelihood ratios.",
        ),
        negative_ignored=(
            "Negative result ignored",
            "A negative result is evidence too, with a likelihood ratio of its own.",
        ),
    ),
    *_section(
        4,
        "Conditional independence",
        independence_assumed=(
            "Independence assumed",
            "This multiplies the separate rates, which counts shared evidence twice. "
            "Use the rate at which both results happen together.",
        ),
        all_for_any=(
            "All confused with at least one",
            "This is right if every clue was seen. Here you know only that at least one was.",
        ),
        overlap_counted_twice=(
            "Overlapping chances added",
            "These events can happen together, so you cannot add their chances. "
            "First find the chance that none of them happens.",
        ),
    ),
    *_section(
        4,
        "The Bayes table",
        hypothesis_left_out=(
            "A hypothesis left out",
            "The total must include every hypothesis that could have produced the evidence.",
        ),
        other_hypothesis=(
            "Another row of the table",
            "This is the posterior of a different hypothesis.",
        ),
    ),
    *_section(
        4,
        "Smoothing",
        unsmoothed=(
            "No smoothing",
            "This uses the counts as they are. "
            "Smoothing adds imagined cases, so that no estimate is 0.",
        ),
        total_not_smoothed=(
            "Total not smoothed",
            "Smoothing imagines one case with the word and one without, so the total grows by two.",
        ),
    ),
    *_section(
        5,
        "Another prevalence",
        study_prevalence=(
            "The study's prevalence kept",
            "This is true only of the cases in the study. Here the prior is different.",
        ),
    ),
    *_section(
        5,
        "Naive Bayes",
        spread_ignored=(
            "Spread left out of the density",
            "A wider bell curve is also lower. Its formula divides by the standard deviation.",
        ),
        area_for_height=(
            "Area under the curve for its height",
            "This uses the chance of a whole range of values. The likelihood of one measured value "
            "is the height of the curve at that value. Use pdf, not cdf.",
        ),
    ),
    *_section(
        5,
        "Calibration",
        claimed_for_observed=(
            "Claim given as the outcome",
            "This is what the classifier claimed. Calibration compares that with what happened.",
        ),
    ),
    *_section(
        6,
        "Where a prior comes from",
        class_too_wide=(
            "Reference class too wide",
            "This starts from the rate among all cases. You know more about this one, "
            "so start from the rate among cases like it.",
        ),
    ),
    *_section(
        6,
        "Trying a range of priors",
        updated_forwards=(
            "Updated forwards",
            "This multiplies by the likelihood ratio. "
            "To go back from a posterior to its prior, divide the odds by the ratio.",
        ),
        posterior_for_prior=(
            "Posterior given for the prior",
            "This is the posterior at which you would act. "
            "The question asks for the prior that gives this posterior.",
        ),
    ),
    *_section(
        6,
        "The prosecutor's fallacy",
        prosecutors_fallacy=(
            "Prosecutor's fallacy",
            "This confuses two questions: “does an innocent person match?” and “is a person who "
            "matches innocent?” It leaves out how many people could have done it.",
        ),
    ),
    *_section(
        6,
        "Learning a proportion",
        failures_left_out=(
            "Failures left out",
            "A failure is evidence too. Each one multiplies the likelihood by 1 − the rate.",
        ),
        any_order=(
            "Every order counted",
            "This is the chance of these results in any order. The question gives one order, "
            "so do not multiply by the number of orders.",
        ),
        results_swapped=(
            "Successes and failures swapped",
            "Each success multiplies the likelihood by the rate, and each failure by 1 − the rate.",
        ),
    ),
    *_section(
        6,
        "The chance of the next result",
        likeliest_rate_only=(
            "Likeliest rate only",
            "This is the rate with the highest posterior. "
            "The other rates are still possible, so multiply each rate by its posterior, and add.",
        ),
        observed_for_next=(
            "Observed share given as the rate",
            "This is the share of successes so far. "
            "After only a few results the rate is still uncertain, so use the prior too.",
        ),
        flat_prior_assumed=(
            "Flat prior assumed",
            "This adds one success and one failure, which is right only if every rate "
            "from 0 to 1 was equally likely. Here the prior is different.",
        ),
        one_result_added=(
            "Only one result added",
            "A flat prior adds one success and one failure, so the total grows by two.",
        ),
    ),
]

METHODS: dict[str, Method] = {method.key: method for method in _TABLE}


def by_method(values: Mapping[Any, Any] | Sequence[tuple[Any, Any]]) -> list[tuple[Method, Any]]:
    """Each wrong value with its method, from a mapping whose keys are `Method`s or keys here.

    A method that can go wrong in several ways has several keys: "key", "key 2" and so on.
    """
    pairs = values.items() if isinstance(values, Mapping) else values
    return [(_method(key), value) for key, value in pairs]


def split_by_closeness(
    values: Mapping[Any, Any] | Sequence[tuple[Any, Any]],
) -> tuple[list[tuple[Method, Any]], list[tuple[Method, Any]]]:
    """Like `by_method`, in two lists: the second has those that are marked `TOO_CLOSE`."""
    pairs = list(values.items() if isinstance(values, Mapping) else values)
    close = [pair for pair in pairs if TOO_CLOSE in str(pair[0])]
    return by_method([pair for pair in pairs if pair not in close]), by_method(close)


def _method(key: str | Method) -> Method:
    if isinstance(key, Method):
        return key
    if (method := METHODS.get(str(key).partition(" ")[0])) is None:
        raise ValueError(
            f"No wrong method is called {key!r}. Use a key of bayeslab.methods.METHODS, "
            "or make your own with Method(name, hint)."
        )
    return method
