"""The value of every number in chapter 5's prose, cell by cell and in order."""

import numpy as np
from scipy.stats import binomtest

from bayeslab import bayes, guess, tumours
from tests.support.chapters import disagreements, read_chapter

TRAINING, HELD_OUT = tumours.split()
RADIUS = "mean radius"


def positives(cases, threshold):
    positive = cases[RADIUS] > threshold
    return positive[cases.malignant], positive[~cases.malignant]


def correlations_with_radius(name):
    classes = TRAINING.malignant, ~TRAINING.malignant
    return [abs(np.corrcoef(TRAINING[RADIUS][c], TRAINING[name][c])[0, 1]) for c in classes]


def record(names):
    """Each held-out case's confidence, and whether the call was wrong."""
    p = tumours.NaiveBayes(TRAINING, names).probability(HELD_OUT)
    return np.maximum(p, 1 - p), (p > 0.5) != HELD_OUT.malignant


# fmt: off
def another_study():
    ill, well, true, false, p = 80, 120, 60, 6, 0.1
    h, f, study = true / ill, false / well, [ill, well, true, false]
    rows = [x for prevalence in (0.02, 0.3) for x in (prevalence, bayes(h, prevalence, f))]
    return {
        "half-worked": [
            *study, p, true, ill, h, false,
            false, well, f, p, p * h, p * h, (1 - p) * f, bayes(h, p, f), true / (true + false),
        ],
        "unknown": [*study, h, f, ill / (ill + well), *rows],
    }


def one_measurement():
    everyone, radius = tumours.load(), TRAINING[RADIUS]
    cut = min(range(12, 18), key=lambda cut: ((radius > cut) != TRAINING.malignant).sum())
    strict = 17
    assert [positives(cases, strict)[1].sum() for cases in (TRAINING, HELD_OUT)] == [0, 1]
    (ill, well), (trained_ill, trained_well) = positives(HELD_OUT, cut), positives(TRAINING, cut)
    true, false, h, f = int(ill.sum()), int(well.sum()), ill.mean(), well.mean()
    low, high = binomtest(false, len(well)).proportion_ci(0.95, method="wilson")
    model = tumours.NaiveBayes(TRAINING, RADIUS)
    log_ratio = model.malignant[RADIUS].log_density(18) - model.benign[RADIUS].log_density(18)
    return {
        "data": [1995, len(everyone.names), len(everyone), int(everyone.malignant.sum())],
        "choose": [cut, strict],
        "after-measurement": [len(well), strict],
        "uncertainty": [h, trained_ill.mean(), f, trained_well.mean(), false, low, high, 0.95],
        "prevalence": [
            true, true + false, true / (true + false), HELD_OUT.malignant.mean(),
            0.01, 0.9, 0.5, 0.15,
        ],
        "after-screening": [
            true / (true + false), bayes(h, 0.01, f), 0.01,
            bayes(h, 0.01, high), bayes(h, 0.01, low),
        ],
        "half-worked": [
            0.2, true, len(ill), h, false, len(well), f, 0.2, h, 0.2, f, 0.8, h * 0.2, f * 0.8,
            h * 0.2, h * 0.2 + f * 0.8, bayes(h, 0.2, f), *another_study()["half-worked"],
        ],
        "unknown": another_study()["unknown"],
        "naive-bayes": [cut + 0.1, 25, 1],
        "classifier": [cut, 18, round(10 ** float(log_ratio), -2), cut],
    }


def many_measurements():
    confidence, wrong = record(TRAINING.names)
    alike_confidence, alike_wrong = record([RADIUS, "mean perimeter", "mean area"])
    radius_confidence, radius_wrong = record([RADIUS])
    _, chosen_wrong = record(["worst perimeter", "worst texture", "worst smoothness"])
    sure, names = confidence > 0.999, len(TRAINING.names)
    assert min(correlations_with_radius("mean perimeter")) > 0.99
    assert min(correlations_with_radius("mean area")) > 0.99
    assert max(correlations_with_radius("mean texture")) < 0.2
    assert max(correlations_with_radius("mean smoothness")) < 0.2
    assert guess.QUESTIONS["sure classifier"].truth == wrong[sure].sum()
    return {
        "guess": [names, len(HELD_OUT), 1 - wrong.mean(), sure.sum(), 0.999, sure.sum()],
        "calibration": [
            0.5, 0.9, 9, 10, 0.9, 1 - 0.9, (1 - radius_confidence).sum(), radius_wrong.sum(),
        ],
        "after-choosing": [chosen_wrong.sum()],
        "after-calibration": [alike_wrong.sum(), (1 - alike_confidence).sum()],
        "overconfidence": [
            names, wrong.sum(), (1 - confidence).sum(), wrong[sure].sum(), 0.999, names,
        ],
    }
# fmt: on


def test_every_number():
    frame = {"title": [5, 80], "reference": [5]}
    assert not disagreements(read_chapter(5), frame | one_measurement() | many_measurements())
