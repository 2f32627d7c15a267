"""The value of every number in chapter 6's prose, cell by cell and in order."""

from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import beta, norm

from bayeslab import bayes, explore, guess, probability_from_odds, to_odds, tumours, update
from tests.support.chapters import disagreements, over, read_chapter, run_cells
from tests.support.explorers import words_at

_, HELD_OUT = tumours.split()
BENIGN = HELD_OUT["mean radius"][~HELD_OUT.malignant]
K, N = int((BENIGN > 15).sum()), len(BENIGN)


def posterior_of(k, n):
    """From a flat prior, by calculus and not by a grid."""
    return beta(k + 1, n - k + 1)


def mean_after(k, n, prior, most=1):
    def moment(power):
        density = posterior_of(k, n).pdf
        return quad(lambda r: r**power * prior(r) * density(r), 0, most, epsabs=0)[0]

    return moment(1) / moment(0)


# fmt: off
def pipe():
    h, f, dig, leak, low, high = F("0.6"), F("0.05"), 1_000, 10_000, 0.01, 0.05
    ratio, act = h / f, F(dig, leak)
    odds = to_odds(act) / ratio
    even, weak, weaker = (probability_from_odds(to_odds(act) / r) for r in (ratio, 4, 2))
    assert even < low < weak < high < weaker
    rows = [number for p in (0.002, 0.02, 0.04) for number in (p, bayes(h, p, f))]
    return {
        "sources": [h, f, ratio, *rows, 3, 0, ratio, 0.5, 0.02, 0.04, low, high],
        "range": [dig, leak, act, low, high],
        "break-even": [
            act, *over(to_odds(act)), ratio, ratio, *over(to_odds(act)), ratio, *over(odds),
            *over(even), even, even, low, high, 4, 2,
        ],
        "after-range": [4, weak, 2, weaker],
    }


def tree():
    ratio, act, miss, low, high = 8, 600, 3_000, 0.02, 0.06
    level = F(act, miss)
    odds = to_odds(level) / ratio
    even = probability_from_odds(odds)
    assert low < even < high
    return {
        "half-worked-1": [
            ratio, act, miss, low, high, act, miss, level, *over(to_odds(level)),
            ratio, *over(odds), *over(even), even,
        ],
    }


def court():
    f, others, few = F(1, 5_000), 20_000, 50
    guilty = bayes(1, F(1, others + 1), f)
    assert guess.QUESTIONS["shoe print"].truth == pytest.approx(100 * guilty)
    among_few = bayes(1, F(1, few + 1), f)
    rows = [x for n in (20, 200_000) for x in (n, bayes(1, 1 / (n + 1), 1 / 2_000))]
    return {
        "guess-1": [*over(f), others],
        "after-court": [*over(to_odds(among_few)), among_few],
        "unknown-1": [1, 2_000, *rows],
        "prosecutor": [
            *over(f), *over(f), others, others * f, others * f + 1, guilty,
            1, others, 1 / f, *over(to_odds(guilty)), 1 / f, few, 1, few, 0.95,
        ],
        # The sources of these are in docs/credits.md.
        "clark": [1996, 1998, 1999, 1, 8_543, 1, 8_543**2 / 1e6, 2001, 2003, 2007],
    }


def seeds():
    rates, prior = [F(quarters, 4) for quarters in range(5)], F(1, 5)
    likelihoods = [r * r * (1 - r) for r in rates]
    posteriors = update([prior] * 5, likelihoods)
    table, terms = [], []
    for r, likelihood, posterior in zip(rates, likelihoods, posteriors, strict=True):
        if likelihood:
            table += [*over(r), *over(prior), 64 * likelihood, 64, 320 * prior * likelihood, 320]
            table += [posterior]
            terms += [*over(r), posterior]
        else:
            table += [r, *over(prior), likelihood, prior * likelihood, posterior]
    assert guess.QUESTIONS["three seeds"].truth == pytest.approx(100 * posterior_of(3, 3).mean())
    after_three = over(F(posterior_of(3, 3).mean()).limit_denominator(100))
    return {
        "guess": [0, 1, 3, 3],
        "proportion": [
            3, 1, 1, *table, 1, 320 * prior * sum(likelihoods), 320, sum(posteriors),
            len(rates), 2, 3, 1, *[len(set(permutations("SSF")))] * 2,
        ],
        "many-rates": [0, 1],
        "next": [*terms, np.dot(rates, posteriors)],
        "succession": [1, 2, 3, 3, *after_three, 3, 3, *after_three, 1, 2, 1, 2],
        "after-proportion": [
            posterior_of(200, 300).mean(), mean_after(200, 300, norm(0.2, 0.1).pdf),
            mean_after(200, 300, lambda r: 1, most=0.5), 0.5, 0, 0,
        ],
    }


def two_packets():
    fresh, old = rates = 0.8, 0.3
    likelihoods = [r * (1 - r) for r in rates]
    first, second = (likelihood / 2 for likelihood in likelihoods)
    rows = [x for p in (0.1, 0.9) for x in (p, np.dot(rates, update([p, 1 - p], likelihoods)))]
    return {
        "half-worked-2": [
            fresh, old, fresh, 0.5, fresh, 1 - fresh, first, old, 0.5, 1, 1,
            old, 1 - old, second, first + second, first, first + second, first / (first + second),
        ],
        "unknown-2": [fresh, old, *rows],
    }


def false_positives():
    rate = posterior_of(K, N)
    assert rate.mean() == pytest.approx((K + 1) / (N + 2))
    assert posterior_of(10 * K, 10 * N).std() / rate.std() == pytest.approx(1 / 3, abs=0.04)
    return {
        "interval": [K, N, K + 1, N + 2, *over(F(K + 1, N + 2)), 0.025, 0.975, 0.95, 0.95],
        "after-interval": [
            0.95, *rate.interval(0.95), 0.95, 400, 1_500, 0.9,
            0.95, *posterior_of(400, 1_500).interval(0.95),
            0.9, 0.05, 0.05, 0.95,
        ],
        "two-priors": [0.2, 2, 3, 200, 300, 0.5],
        "experiment": [N, K],
        "after-experiment": [K / N, 10 * K, 10 * N, K, N, 0, 0.05, 10, 0.05],
    }
# fmt: on


def test_every_number():
    frame = {"title": [6], "part-1": [60], "part-2": [70], "review": [30], "ending": [6]}
    frame["reference"] = [1, 1, 2, 0.95, 0.95, 0]
    choosing, learning = pipe() | tree() | court(), seeds() | two_packets() | false_positives()
    assert not disagreements(read_chapter(6), frame | choosing | learning)


@pytest.mark.parametrize(("k", "n"), [(400, 1_500), (3, 3), (5_000, 10_000)])
def test_the_recipe_for_an_interval_holds_for_large_counts(k, n):
    found = run_cells(6, "imports-2", "grid", "credible", replacing=("(7, 174)", f"({k}, {n})"))
    exact = posterior_of(k, n).interval(0.95)
    assert (found["low"], found["high"]) == pytest.approx(exact, abs=0.001)


def test_the_court_explorer_shows_both_of_the_texts_priors():
    sentence, _ = words_at(explore.prior_range, "A match in court", other_end=1 / 51)
    assert "give posteriors from 20% to 99%" in sentence


def test_the_bars_are_the_last_column_of_the_table():
    _, labels = words_at(explore.possible_rates, "2 of 3", grid="5 rates")
    assert [text for text in labels if text[:2] == "0."] == ["0.00", "0.15", "0.40", "0.45", "0.00"]


@pytest.mark.parametrize(
    ("ratio", "verdict", "break_even"),
    [(12, "Act", "0.917%"), (4, "The prior decides", "2.7%"), (2, "Do not act", "5.26%")],
)
def test_the_first_explorer_bears_out_its_prediction(ratio, verdict, break_even):
    _, labels = words_at(explore.prior_range, ratio=ratio)
    assert {verdict, f"break-even prior: {break_even}"} <= set(labels)


def test_the_second_explorer_bears_out_its_prediction():
    assert "66.6% from the flat prior, and 63.2%" in words_at(explore.proportion, "200 of 300")[0]
    assert "49.5%" in words_at(explore.proportion, "200 of 300", other_prior="Never above 50%")[0]


@pytest.mark.parametrize(("k", "n"), [(0, 0), (2, 3), (K, N), (0, 1000), (1000, 2000)])
def test_the_second_explorers_grid_gives_what_calculus_gives(k, n):
    sentence, labels = words_at(explore.proportion, successes=k, failures=n - k)
    interval = next(label for label in labels if label.startswith("From the flat prior: "))
    shown = [float(word[:-1]) / 100 for word in f"{interval} {sentence}".split() if word[-1] == "%"]
    exact = posterior_of(k, n)
    assert shown[:3] == pytest.approx([*exact.interval(0.95), exact.mean()], rel=0.015)


def test_the_simulated_tests_follow_the_posterior():
    kept = run_cells(6, "imports-2", "grid", "simulated-posterior")["kept"]
    quantiles = [0.025, 0.5, 0.975]
    assert np.quantile(kept, quantiles) == pytest.approx(
        posterior_of(K, N).ppf(quantiles), rel=0.05
    )
