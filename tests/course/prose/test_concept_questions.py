"""Every number in the concept questions. A wrong option's is what its method really gives."""

from typing import NamedTuple

import pytest

from bayeslab import bayes, probability_from_odds, to_odds, total_probability, update
from bayeslab.concepts.bank import read_questions
from bayeslab.quantities import alerts, combining, lab, odds, priors, theorem
from tests.support.chapters import NUMBERS, numbers_in
from tests.support.printed import is_printed_as

QUESTIONS = [question for number in NUMBERS for question in read_questions(number)]


class Numbers(NamedTuple):
    givens: tuple = ()
    options: dict | tuple = ()  # by wrong method, with the right value under "", or else in order
    explanations: tuple = ()


def after(p, ratio):
    return probability_from_odds(to_odds(p) * ratio)


# fmt: off
def flagged_bag(p=0.1, h=0.9, f=0.2):
    true, false = 100 * p * h, 100 * (1 - p) * f
    values = {"": bayes(h, p, f), **theorem.posterior(p, h, f)}
    return Numbers((p, h, f), values, (100, true, false, true, true + false))


def late_trains(p=0.3, h=0.6, f=0.1):
    values = {"": total_probability(h, p, f), **theorem.evidence(p, h, f)}
    return Numbers((p, h, f), values, (100, 100 * p * h, 100 * p, 100 * (1 - p) * f, 100 - 100 * p))


def odds_to_chance(a=3, b=5):
    values = {"": a / (a + b), "odds_as_probability": a / b, "odds_against": b / (a + b)}
    return Numbers((a, b), values, (a, b, a, a + b))


def one_update(p=0.1, ratio=6):
    against = 1 / to_odds(p)
    values = {"": after(p, ratio), **odds.probability(p, ratio)}
    return Numbers((p, ratio), values, (1, against, ratio, against, ratio, ratio + against))


def strongest_clue(clues=((0.9, 0.6), (0.7, 0.2), (0.1, 0.01), (0.02, 0.5))):
    rules = lambda h, f: h, lambda h, f: h - f, lambda h, f: h / f, lambda h, f: f / h
    assert tuple(max(clues, key=lambda clue: rule(*clue)) for rule in rules) == clues
    return Numbers((), sum(clues, ()), (max(h / f for h, f in clues),))


def negative_ratio(h=0.8, f=0.1):
    values = {"": (1 - h) / (1 - f), "negative_ignored": 1}
    return Numbers((h, f), values | odds.negative_ratio(h, f, 1 - h, 1 - f), (1 - h, 1 - f))


def false_alerts(n=10_000, p=0.2, h=0.9, f=0.05):
    values = {"": n * (1 - p) * f, **alerts.false_alerts(n, p, f)}
    return Numbers((n, p, h, f), values, (n * (1 - p), f))


def worth_a_look(q=0.04, look=10, miss=1_000):
    assert q * miss > look
    return Numbers((q, look, miss), (), (q, miss, q * miss, look))


def two_clues(against=20, weak=4, strong=5):
    p = 1 / (1 + against)
    wrong = combining.after_two(p=p, h=strong / 10, f=0.1, h2=weak / 10, f2=0.1)
    values = {"": after(p, weak * strong), **wrong}
    return Numbers((1, against, weak, strong), values, (weak * strong, 1, against))


def same_source(ratio=10):
    values = {"": ratio, "ratios_added": 2 * ratio, "independence_assumed": ratio**2}
    return Numbers((ratio,), values | {"Dependent evidence thrown away": 1}, (1,))


def three_couriers(shares=(0.6, 0.3, 0.1), rates=(0.1, 0.2, 0.8)):
    late = [100 * share * rate for share, rate in zip(shares, rates, strict=True)]
    values = {"": update(shares, rates)[2], **combining.table_posterior(shares, rates, 2)}
    return Numbers(shares + rates, values, (100, *late, late[2], sum(late)))


def unseen_word(n=8):
    values = {"": 1 / (n + 2), "Counts thrown away": 1 / 2, **combining.smoothed_h(0, n)}
    return Numbers((n,), values, (1, n + 2))


def study_to_clinic(p=0.04, study=(60, 100, 20, 200)):
    h, f = study[0] / study[1], study[2] / study[3]
    values = {"": bayes(h, p, f), **lab.moved_posterior(p, *study)}
    return Numbers((*study, p), values, (h, f, 1_000, 1_000 * p * h, 1_000 * (1 - p) * f))


def sure_and_wrong(n=200, claimed=0.99, right=180):
    return Numbers((n, claimed, right), (), (n * (1 - claimed), n - right, right / n))


def fibre_match(one_in=1_000, others=9_000):
    f = 1 / one_in
    values = {"": bayes(1, 1 / (others + 1), f), **priors.source_given_match(others, f)}
    return Numbers((1, one_in, others), values, (others * f, others * f + 1))


def no_failures_yet(n=3):
    return Numbers((n,), {"": 1 / (n + 2), **priors.next_success(0, n)}, (1, n + 2))


def which_conditional():
    return Numbers((0.7,))


def priors_disagree(even=0.02, low=0.05, high=0.2):
    assert even < low
    return Numbers((even, low, high))


def credible_meaning(level=0.95):
    return Numbers((level, 0.1, 0.2), (), (level,))
# fmt: on


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.name)
def test_every_number(question):
    """The function named after a question gives its numbers. Without one it must have none."""
    givens, options, explanations = globals().get(question.name.replace("-", "_"), Numbers)()
    if isinstance(options, dict):
        options = [options[option.method or option.mistake] for option in question.options]
    for text, values in (
        (question.text, givens),
        (" ".join(option.text for option in question.options), options),
        (" ".join(option.why for option in question.options), explanations),
    ):
        for printed, value in zip(numbers_in(text), values, strict=True):
            assert is_printed_as(value, printed), f"says {printed} where the value is {value}"
