"""The value of every number in chapter 2's prose, cell by cell and in order."""

from fractions import Fraction as F
from math import log10

from bayeslab import bayes, log_odds, probability_from_log_odds, probability_from_odds, to_odds
from tests.support.chapters import disagreements, over, read_chapter


# fmt: off
def scanner():
    p, h, f, n = F("0.2"), F("0.9"), F("0.15"), 100
    cheap_h, cheap_f = F("0.3"), F("0.05")
    faulty, good, before, ratio = n * p, n * (1 - p), to_odds(p), h / f
    after, posterior, pass_ratio = before * ratio, bayes(h, p, f), (1 - h) / (1 - f)
    rare, common = F("0.02"), F("0.99")
    return {
        "odds": [
            faulty, good, faulty, n, p, faulty, good, *over(before) * 3,
            *over(after), *over(posterior),
            rare, *over(to_odds(rare)), to_odds(rare),
            p, *over(before), before,
            0.5, *over(to_odds(0.5)), to_odds(0.5),
            posterior, *over(after), after,
            common, *over(to_odds(common)), to_odds(common),
        ],
        "updating": [
            h, f, faulty, good, *over(before), h, f, ratio, faulty * h, good * f, *over(after),
            h, f, h, f, ratio, *over(before), ratio, 1 / before, *over(after), *over(posterior),
        ],
        "predict-odds": [cheap_h, cheap_f],
        "after-odds": [
            cheap_h, cheap_f, cheap_h / cheap_f, faulty * cheap_h, good * cheap_f, 1 / before,
        ],
        "negative": [
            faulty, faulty * (1 - h), good, good * (1 - f), 1 - h, 1 - f, *over(pass_ratio),
            *over(before), *over(before * pass_ratio), p, bayes(1 - h, p, 1 - f),
            ratio, 1 / pass_ratio, cheap_h / cheap_f, (1 - cheap_f) / (1 - cheap_h),
        ],
        "practice": [*over(after), *over(after), after],
    }


def bank():
    p, ratio = F("0.01"), 33
    before, after = to_odds(p), to_odds(p) * ratio
    assert round(100 * after) == 100 * p * ratio  # both traps give the same figure
    ruler = []
    for power in range(-3, 4):
        odds = over(F(10) ** power) if power < 0 else [10**power]
        ruler += [power, *odds, probability_from_log_odds(power)]
    priors = [p, 0.5, 0.99]
    return {
        "guess": [p, ratio],
        "ratios": [
            1, 1, 1, 1, 6, 6,
            *over(before), ratio, *over(before), ratio, *over(after),
            1, 1, 1 / after, *over(probability_from_odds(after)),
            p * ratio, 0.1, 0.1 * ratio, ratio, 1 / after,
        ],
        "log-odds": [
            0, to_odds(0.5), 10, 10, 1_000, log10(1_000), *ruler,
            log_odds(p), log10(ratio), log10(after),
        ],
        "predict-ruler": [ratio, *priors],
        "after-ruler": [x for q in priors for x in (q, probability_from_odds(to_odds(q) * ratio))],
    }


def sheep():
    p, h, f = F("0.05"), F("0.6"), F("0.04")
    after, posterior = to_odds(p) * h / f, bayes(h, p, f)
    return {
        "half-worked": [
            p, h, f, 100 * p, 100 * (1 - p), *over(to_odds(p)), h,
            h, f, h / f, *over(after) * 2, *over(posterior), posterior,
        ],
    }


def unknown():
    p, ratio, expert, doubtful = 0.01, 33, 500, F(1, 10_000)
    rows = [x for h in (0.99, 0.33) for x in (h, h / ratio, bayes(1 - h, p, 1 - h / ratio))]
    return {
        "unknown": [
            ratio, *rows, expert, expert, 1,
            1, 1, expert, 1, *over(doubtful), *over(doubtful * expert),
        ],
    }


def cab():
    green, blue, right = 85, 15, F("0.8")
    ratio = right / (1 - right)
    return {
        "cab": [
            green / 100, blue / 100, right, right, 1 - right, ratio,
            blue, green, blue * ratio, green, bayes(right, blue / 100, 1 - right),
        ],
    }
# fmt: on


def test_every_number():
    frame = {"title": [2, 70], "certainty": [0, to_odds(0), 1, 0, 0, 0], "reference": [2]}
    assert not disagreements(
        read_chapter(2), frame | scanner() | bank() | cab() | sheep() | unknown()
    )
