"""What feedback says of a wrong number must be true of it, however the student got there."""

from math import log10

from autograder.reference import score_steps
from bayeslab import bayes
from bayeslab.checks import Question
from bayeslab.checks.messages import Mark
from bayeslab.checks.numbers import lines


def told(givens, **answers):
    """Each step's result, where each answer is named after its quantity."""
    asked = Question("ill", "positive", **givens).asks(**{key: key for key in answers})
    return score_steps(asked, answers).steps


def test_the_logarithm_of_a_probability_is_not_called_a_probability():
    (step,) = told({"p": 0.07}, log_prior=log10(0.07))
    assert step.methods == ("log_of_probability",)
    assert "This is a probability" not in step.message


def test_a_misread_specificity_is_named_in_the_negative_predictive_value():
    (step,) = told({"p": 0.12, "h": 0.78, "specificity": 0.93}, negative_predictive_value=0.7)
    assert step.methods == ("specificity_as_f",)
    assert "two shares of the group “not ill”" in step.message


def test_a_share_given_for_a_count_of_all_alerts_is_named():
    (step,) = told({"n": 8600, "p": 0.05, "h": 0.6, "f": 0.03}, alerts=0.0585)
    assert step.methods == ("share_for_count",)


def test_advice_does_not_claim_that_the_student_did_otherwise():
    (step,) = told({"p": 0.05, "h": 0.6, "f": 0.03}, evidence=0.123)
    assert step.message.endswith(
        "with this method: Add P(ill and positive) and P(not ill and positive)."
    )


def test_two_methods_that_always_give_one_value_are_both_offered():
    odds = 1 / 50 * 36
    (step,) = told({"p": 0.02, "ratio": 36}, posterior_by_odds=odds / (1 + odds))
    assert step.methods == ("probability_times_ratio", "not_h_left_out")
    assert step.message.startswith("This may be")


def test_prior_odds_of_one_are_base_rate_neglect():
    before, after = told({"p": 0.04, "ratio": 9}, prior_odds=1, posterior_odds=9)
    assert "base-rate neglect" in before.message
    assert after.methods[0] == "equal_priors"


def test_a_student_is_told_why_nothing_follows_from_zero():
    before, after = told({"p": 0.04, "ratio": 9}, prior_odds=0.04 / 1 - 0.04, posterior_odds=0)
    assert before.methods == ("brackets_left_out",)
    assert after.earned == 0
    assert "went wrong is prior_odds. You gave it as 0" in after.message


def checked(**answers):
    asked = Question("ill", "positive", p=0.04, h=0.87, f=0.06)
    return list(lines(asked.asks(**{key: key for key in answers}), answers).values())


def test_the_self_check_says_that_nothing_follows_from_zero():
    _, after = checked(prior_odds=0, posterior_odds=0)
    assert after.text.startswith("Your prior_odds is 0")


def test_after_a_slip_the_self_check_names_no_method_that_the_feedback_may_not():
    ratio = 0.06 / 0.87
    before, after, weight = checked(ratio=ratio, posterior_odds=ratio / 24, log_ratio=log10(ratio))
    assert (before.mark, after.text) == (Mark.WRONG, "Rightly worked from your ratio.")
    assert (weight.mark, "upside down" in weight.text) == (Mark.UNDECIDED, False)


def test_classic_confusions_are_named():
    rates = {"p": 0.12, "h": 0.78, "f": 0.07}
    (swapped,) = told(rates, posterior=bayes(0.93, 0.12, 0.22))
    assert swapped.methods == ("sensitivity_for_specificity",)
    (positive,) = told(rates, negative_predictive_value=bayes(0.78, 0.12, 0.07))
    assert positive.methods == ("positive_value_for_negative",)
    (no_prior,) = told(rates, posterior=0.78 / 0.1552)
    assert no_prior.methods == ("prior_left_out",)
    assert "100" not in no_prior.message
