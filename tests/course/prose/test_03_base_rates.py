"""The value of every number in chapter 3's prose, cell by cell and in order."""

from fractions import Fraction as F
from math import sqrt
from statistics import NormalDist

import pytest

from bayeslab import bayes, total_probability
from bayeslab.explore.gallery.threshold import cheapest, day
from tests.support.chapters import disagreements, over, read_chapter


# fmt: off
def mammography():
    p, h, f = F("0.01"), F("0.8"), F("0.096")
    posterior, evidence = bayes(h, p, f), total_probability(h, p, f)
    few, many = 1_000, 100_000
    true, missed = many * p * h, many * p * (1 - h)
    false, clear = many * (1 - p) * f, many * (1 - p) * (1 - f)
    half_missed, half_clear = few * (1 - h) / 2, few * (1 - f) / 2

    def standard_error(women):
        return 100 * sqrt(posterior * (1 - posterior) / (women * evidence))

    gain = standard_error(few) / standard_error(many)
    return {
        "frequencies": [
            1982, 1995, p, h, f,
            few, few * p, few * p * h, few * (1 - p), few * (1 - p) * f,
            few * p * h, few * evidence, posterior,
            few * p * h, few * h, few, few * f, few,
        ],
        "predict-population": [few, posterior, standard_error(few), gain],
        "after-population": [many, many / few, gain, few * p * h],
        "predictive": [
            many,
            true, missed, many * p,
            false, clear, many * (1 - p),
            true + false, missed + clear, many,
            true, many * p, h, clear, many * (1 - p), 1 - f,
            true, true + false, posterior, clear, missed + clear, clear / (missed + clear), 1 - p,
        ],
        "negative-value": [
            0.5, few, half_missed, half_clear,
            half_clear, half_missed + half_clear, half_clear / (half_missed + half_clear),
        ],
    }


def axelsson():
    n, intrusions, h, f, strict = 1_000_000, 20, F("0.7"), F("0.001"), F(1, 100_000)
    p, true, false = F(intrusions, n), intrusions * h, (n - intrusions) * f
    return {
        "guess": [n, intrusions, h, 1 - f],
        "intrusion": [
            2000, *over(p), true, intrusions, f, n - intrusions, false,
            true, true + false, bayes(h, p, f),
        ],
        "after-axelsson": [*over(strict), bayes(h, p, strict)],
    }


def thresholds():
    """Through the explorer's own model, so that the prose and the picture agree."""
    events, attacks, centre, better, look, miss = 100_000, 50, 3, 4.5, 5, 2_000
    p = attacks / events
    days = {threshold: day(threshold, centre, p, miss) for threshold in (1, 2, 3, 4)}
    best = cheapest(centre, p, miss)
    at_best = day(best, centre, p, miss)
    improved = day(cheapest(better, p, miss), better, p, miss)
    on_the_line = bayes(NormalDist(centre).pdf(best), p, NormalDist().pdf(best))
    assert on_the_line == pytest.approx(look / miss, rel=0.02)

    def real(d):
        return d.caught / d.alerts

    def between(low, high):
        wide, narrow = day(low, centre, p, miss), day(high, centre, p, miss)
        true, false = wide.caught - narrow.caught, wide.false_alerts - narrow.false_alerts
        return true, false, true / (true + false)

    below, above = between(1.9, 2.0), between(2.0, 2.1)
    assert below[2] < on_the_line < above[2]
    table = [x for t, d in days.items() for x in (t, d.alerts, real(d), d.missed, d.cost)]
    two, three = days[2], days[3]
    within = [2 * NormalDist().cdf(deviations) - 1 for deviations in (1, 2)]
    return {
        "thresholds": [events, attacks, *within, 0, centre, 1],
        "roc": [10],
        "after-threshold": [2, real(two), real(day(2, centre, 10 * p, miss))],
        "cost": [
            60 * two.hours / two.alerts, look, miss,
            3, three.caught, attacks, three.false_alerts, three.alerts, three.hours,
            three.alerts * look, three.missed, three.missed * miss, three.cost,
            *table, 1 - real(two),
        ],
        "worth-checking": [
            look, miss, miss, look, miss, look / miss,
            1.9, 2.0, *below, 2.0, 2.1, *above, best, real(at_best),
            10 * miss, miss, 2, better,
        ],
        "after-experiment": [
            0, 1, 10_000, day(NormalDist().inv_cdf(1 - 1 / 10_000), centre, p, miss).hit_rate,
        ],
        "after-cost": [
            cheapest(centre, p, 10 * miss), miss, two.cost - at_best.cost, 2,
            improved.cost, 1 - improved.cost / at_best.cost,
        ],
        "workload": [two.hours, two.hours / 8, 8],
    }


def shop():
    n, frauds, h, f, look, miss = 10_000, 200, 0.75, 0.01, 3, 100
    true, false = frauds * h, (n - frauds) * f
    checking, missing = (true + false) * look, (frauds - true) * miss
    return {
        "half-worked": [
            n, frauds, h, f, look, miss, h, frauds, true, f,
            n - frauds, false, true + false, checking, frauds - true, missing, checking + missing,
        ],
    }


def unknown():
    n, h, f = 20_000, 0.95, 0.01
    rows = [x for k in (20, 2_000) for x in (k, k * h, (n - k) * f, bayes(h, k / n, f))]
    return {"unknown": [h, f, n, *rows]}
# fmt: on


def test_every_number():
    frame = {"title": [3, 80], "reference": [3]}
    assert not disagreements(
        read_chapter(3), frame | mammography() | axelsson() | thresholds() | shop() | unknown()
    )
