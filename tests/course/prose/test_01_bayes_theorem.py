"""The value of every number in chapter 1's prose, cell by cell and in order."""

from fractions import Fraction as F
from math import sqrt

from bayeslab import bayes, probability_from_odds, total_probability
from tests.support.chapters import disagreements, over, read_chapter, run_cells

P, H, FP = F("0.01"), F("0.99"), F("0.05")
POSTERIOR = bayes(H, P, FP)
BREAK_EVEN = probability_from_odds(FP / H)


# fmt: off
def chess():
    both, maths_only, chess_only, neither = 8, 32, 2, 58
    maths, players = both + maths_only, both + chess_only
    everyone = maths + chess_only + neither
    return {
        "conditional": [
            everyone,
            both, maths_only, maths,
            chess_only, neither, everyone - maths,
            players, everyone - players, everyone,
            maths, both, both, maths, both / maths,
            players, both, players, both / players, both, 0,
        ],
    }


def diagnostic_test():
    n, icons = 10_000, 1_000
    ill, well = n * P, n * (1 - P)
    true, false, evidence = ill * H, well * FP, total_probability(H, P, FP)
    commoner, stricter = F("0.1"), F("0.04")
    assert bayes(H, BREAK_EVEN, FP) == F(1, 2)
    assert abs(probability_from_odds(FP / 1) - BREAK_EVEN) < 0.001
    return {
        "guess": [P, H, FP],
        "counting": [
            n, P, ill, well, ill, H, true, well, FP, false,
            true, false, true + false, true, true + false, *over(POSTERIOR), POSTERIOR,
            false / true,
        ],
        "predict-icons": [icons, P, H, FP, commoner],
        "after-icons": [
            icons, icons * commoner * H, icons * (1 - commoner) * FP, bayes(H, commoner, FP),
        ],
        "predict-tree": [1, H, stricter, FP],
        "after-tree": [
            ill - true, bayes(1, P, FP), stricter, false - well * stricter, bayes(H, P, stricter),
        ],
        "negative": [
            ill - true, well - false, ill - true, n - true - false,
            *over(POSTERIOR), *over(1 - POSTERIOR),
        ],
        "theorem": [true, 0, P, H, evidence, POSTERIOR, P],
        "total": [H, P, FP, 1 - P, H * P, FP * (1 - P), evidence, true + false, n, H],
        "after-curve": [probability_from_odds(FP / 10 / H)],
        "paradox": [H, H, 1 - FP, FP, P * H + (1 - P) * (1 - FP), 1 - P],
    }


def spam():
    p, h, f, n = F("0.4"), F("0.3"), F("0.05"), 100
    joint, false, evidence = p * h, (1 - p) * f, total_probability(h, p, f)
    return {
        "spam": [
            p, h, f, h, p, h, f,
            h, p, f, 1 - p, joint, false, evidence,
            joint, evidence, *over(bayes(h, p, f)),
            n, n * joint, n * false, n * joint, n * evidence,
        ],
        "predict-curve": [h, f, h, bayes(h, p, f), H, POSTERIOR, BREAK_EVEN, FP, FP / 10, 1],
    }


def quiz():
    p, h, f, n = F("0.25"), F("0.6"), F("0.1"), 200
    evidence = total_probability(h, p, f)
    return {
        "half-worked": [
            p, h, f, p, h, h, p, n,
            f, 1 - p, p * h, (1 - p) * f, evidence, p * h, evidence, *over(bayes(h, p, f)),
            n, n * evidence, n * p * h,
        ],
    }


def lie_detector():
    p, h = 0.1, 0.8
    rows = [x for f in (0.01, 0.3) for x in (f, bayes(h, p, f))]
    return {"unknown": [p, h, p, h, 1 - h, *rows, p * h]}


def monitor():
    p, h, f, n = F(1, 500), F("0.9"), F("0.03"), 50_000
    return {
        "alerts": [
            h, f, *over(p), n, n * p, n * p * h, n * (1 - p) * f, n * (1 - p), bayes(h, p, f),
        ],
    }


def simulation():
    def spread(people):
        return 100 * sqrt(POSTERIOR * (1 - POSTERIOR) / (people * total_probability(H, P, FP)))

    return {
        "experiment": [0, 1, P, P],
        "after-experiment": [1_000, 100_000, 2 * spread(100_000), 1_000, spread(1_000), 1_000 * P],
    }
# fmt: on


def test_the_simulation_agrees_with_the_theorem_and_follows_an_edit():
    for prior in "0.01", "0.2":
        town = run_cells(1, "bayes", "simulation", replacing=("0, 0.01", f"0, {prior}"))
        assert abs(town["true_positives"] / town["positives"] - bayes(H, F(prior), FP)) < 0.01


def test_every_number():
    frame = {"title": [1, 90], "reference": [1]}
    worked = chess() | diagnostic_test() | spam() | monitor() | simulation()
    assert not disagreements(read_chapter(1), frame | worked | quiz() | lie_detector())
