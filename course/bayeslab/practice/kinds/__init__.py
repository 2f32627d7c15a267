"""The kinds of practice problem, with a module for each chapter. A mix runs from easy to hard."""

from bayeslab.practice.kinds import alerts, combining, lab, odds, priors, theorem, unknown

TREES = (theorem.frequency_tree,)
POSTERIORS = (
    theorem.share_from_counts,
    theorem.posterior_from_rates,
    theorem.chance_of_the_evidence,
    theorem.posterior_from_rates,
)
ODDS = (
    odds.odds_from_a_ratio,
    odds.probability_from_rates,
    odds.ratio_from_counts,
    odds.negative_result,
    odds.weight_of_evidence,
)
ALERTS = (
    alerts.workload,
    alerts.false_per_true,
    alerts.negative_predictive_value,
    alerts.cost_of_errors,
    theorem.frequency_tree,
)
COMBINING = (
    combining.two_checks,
    combining.bayes_table,
    combining.results_that_disagree,
    combining.checks_that_share_errors,
    combining.smoothed_word,
)
LAB = (lab.study_to_the_field, lab.reading_on_two_bells, lab.claims_against_outcomes)
CHOOSING_PRIORS = (
    priors.match_in_court,
    priors.prior_from_the_right_class,
    priors.break_even_prior,
)
PROPORTIONS = (priors.next_from_a_flat_prior, priors.next_from_two_rates)
PRIORS = CHOOSING_PRIORS + PROPORTIONS

# By chapter, the kinds that give too little.
UNKNOWN = {
    1: (unknown.no_false_positive_rate,),
    2: (unknown.negative_from_a_positive_ratio, unknown.ratio_without_a_prior),
    3: (unknown.no_base_rate,),
    4: (unknown.checks_that_may_share_errors,),
    5: (unknown.study_without_a_prevalence,),
    6: (unknown.match_among_how_many, unknown.two_rates_without_a_prior),
}
