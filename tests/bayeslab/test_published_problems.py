"""Problems from textbooks and papers, with the answers that their authors published."""

from fractions import Fraction

import pytest

from bayeslab import bayes, update
from tests.support.printed import is_printed_as

# Priors; one row of likelihoods for each observation; the hypothesis asked about; the answer.
PROBLEMS = {
    # Eddy 1982; Gigerenzer and Hoffrage 1995
    "mammography": ("0.01 99/100", ["0.8 0.096"], 0, "0.0776", "25/322"),
    # Casscells et al. 1978 (sensitivity taken as 1)
    "casscells": ("0.001 999/1000", ["1 0.05"], 0, "2%", "20/1019"),
    # Tversky and Kahneman, the cab problem
    "cab": ("0.15 17/20", ["0.8 0.2"], 0, "41%", "12/29"),
    # Axelsson 2000, ACM TISSEC
    "axelsson": ("0.00002 49999/50000", ["0.7 0.00001"], 0, "58%", "70000/119999"),
    # Blitzstein and Hwang, Introduction to Probability
    "stat110_conditionitis": ("0.01 99/100", ["0.95 0.05"], 0, "0.16", "19/118"),
    # Downey, Think Bayes 2, ch. 2
    "cookie": ("1/2 1/2", ["3/4 1/2"], 0, "0.6", "3/5"),
    # Downey, Think Bayes 2, ch. 2
    "dice": ("1/3 1/3 1/3", ["1/6 1/8 1/12"], 0, "4/9", "4/9"),
    # Downey, Think Bayes 2, ch. 2
    "monty_hall": ("1/3 1/3 1/3", ["1/2 1 0"], 1, "2/3", "2/3"),
    # Downey, Think Bayes 2, ch. 6
    "olivers_blood": ("1/2 1/2", ["0.01 0.012"], 0, "45%", "5/11"),
    # Orloff and Bloom, MIT 18.05, reading 3
    "mit_screening": ("0.005 199/200", ["0.9 0.05"], 0, "0.082949", "18/217"),
    # Orloff and Bloom, MIT 18.05, reading 11
    "mit_coins": ("0.4 0.4 0.2", ["0.5 0.6 0.9", "0.5 0.6 0.9"], 2, "0.3990", "81/203"),
    # OpenIntro Statistics, exercise 3.21
    "openintro_lupus": ("0.02 49/50", ["0.98 0.26"], 0, "0.0714", "1/14"),
}


def fractions(row):
    return [Fraction(text) for text in row.split()]


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_answer_is_exact_and_rounds_to_the_published_one(name):
    priors, observations, target, published, exact = PROBLEMS[name]
    beliefs = fractions(priors)
    for likelihoods in observations:
        beliefs = update(beliefs, fractions(likelihoods))
    assert beliefs[target] == Fraction(exact)
    if "/" in published:
        assert beliefs[target] == Fraction(published)
    else:
        assert is_printed_as(beliefs[target], published)


@pytest.mark.parametrize("name", [name for name in PROBLEMS if len(PROBLEMS[name][0].split()) == 2])
def test_bayes_agrees_where_there_are_two_hypotheses(name):
    priors, [likelihoods], _, _, exact = PROBLEMS[name]
    h, f = fractions(likelihoods)
    assert bayes(h, fractions(priors)[0], f) == Fraction(exact)
