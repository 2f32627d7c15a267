"""The hidden tests of the numeric exercises, tried on right and wrong answers."""

import json
from fractions import Fraction as F
from math import exp, log10

import numpy as np
import pytest
from scipy.stats import beta

from autograder.reference import FORMULAS
from bayeslab.methods import METHODS
from bayeslab.quantities import QUANTITIES
from bayeslab.quantities.intervals import rate_at
from bayeslab.rounding import is_near, is_shortened, round_to
from tests.support.problem_sets import (
    EXERCISES,
    NUMERIC,
    SETS,
    TRIALS,
    model,
    question,
    right_values,
    score,
    source,
)

PERIMETER = 11.8 / 21.8 * exp(((24.9 / 11.8) ** 2 - (12.4 / 21.8) ** 2) / 2)
PACKETS = [70 * 656_100, 20 * 2_073_600, 10 * 634_014.0625]  # in 10**10: fresh, old and very old


def share(true, false):
    return true / (true + false)


def own_answers():
    (f, p, h), (sent, n, honest_sent, dishonest), (drug, f2, h2, f1, h1) = (
        question(f"{name}/own").givens.values() for name in ("ps2", "ps3", "ps4")
    )
    claims = n * dishonest * sent, n * (1 - dishonest) * honest_sent
    urine = drug * h1, (1 - drug) * f1
    return {
        "ps2/own": [h / f, share(p * h, (1 - p) * f)],
        "ps3/own": [sum(claims), share(*claims)],
        "ps4/own": [share(*urine), share(urine[0] * h2, urine[1] * f2)],
    }


# Worked out apart from the reference and the model solutions, mostly as counts.
ANSWERS = own_answers() | {
    "ps1/fraud": [F(2093, 100_000), F(95, 2093)],
    "ps1/winner": [F(82, 1000), F(75, 82)],
    "ps1/ids": [F(10_098, 1_000_000), F(1, 102), 101],
    "ps2/weld": [F(1, 24), F(29, 2), F(29, 48), F(29, 77)],
    "ps2/login": [F(688, 957), share(688, 957)],
    "ps2/clot": [F(4, 45), share(60, 3825)],
    "ps2/forgery": [log10(17 / 83), log10(17), log10(289 / 83)],
    "ps2/bird": [share(85, 66)],
    "ps2/train": [F(945 + 876, 10_000), share(945, 876)],
    "ps3/customs": [1530, 2674, share(1530, 2674)],
    "ps3/swab": [F(1564 + 539, 10_000), share(1564, 539), share(7161, 736)],
    "ps3/moderation": [492 + 1026, share(492, 1026), F(1518, 20)],
    "ps3/batteries": [3750, 400, 22_500 + 18_000],
    "ps3/breath": [F(864, 352)],
    "ps3/vet": [share(126, 82)],
    "ps4/water": [F(88**3 * 12, 19**3 * 81), share(6 * 88**3 * 12, 94 * 19**3 * 81)],
    "ps4/smoke": [F(760, 34), share(760, 19 * 34)],
    "ps4/couriers": [share(465, 220 + 300 + 350)],
    "ps4/mechanic": [share(6052, 1280)],
    "ps5/texture": [20, F(14, 23), F(7, 34)],
    "ps5/screening": [F(103, 128), F(14, 157), share(45 * 103 * 157, 955 * 14 * 128)],
    "ps5/perimeter": [PERIMETER, share(57.2 * PERIMETER, 78)],
    "ps5/scan": [share(19 * 225, 81 * 880)],
    "ps5/confidence": [F(6561, 10_000), F(224, 243)],
    "ps5/fever": [F(864 + 1785 + 462, 10_000), share(1785, 864 + 462)],
    "ps6/loan": [F(7, 78), F(7, 85)],
    "ps6/paint": [F(13, 3), F(3, 16)],
    "ps6/seeds": [
        F(20_736, 10**6),
        sum(PACKETS) / 10**10,
        PACKETS[1] / sum(PACKETS),
        np.average([0.9, 0.6, 0.35], weights=PACKETS),
    ],
    "ps6/rocket": [F(9, 13)],
    "ps6/medicine": beta(10, 6).interval(0.9),
    "ps6/ferry": [F(13, 100), share(117, 87)],
    "ps6/essay": [share(35 * 26, 65 * 91)],
    "ps6/mushroom": [share(1995, 1598)],
    "ps6/frost": [share(600, 1288), 3200 * share(600, 1288), F(7, 32)],
}


def test_the_course_has_enough_exercises_and_a_rubric_in_each_set():
    assert len(EXERCISES) >= 25
    for name in SETS:
        cells = json.loads(source(name).read_bytes())["cells"]
        assert any("**Rubric**\n" in cell["source"] for cell in cells)
        assert not any(cell.get("outputs") for cell in cells)


def test_every_quantity_has_a_formula():
    assert QUANTITIES.keys() <= FORMULAS.keys()


def test_every_method_is_recognised_in_some_exercise():
    parts = [part for key in NUMERIC for part in question(key).parts]
    values = [part.wrong_values(0.5) for part in parts]
    values += [trial.mistakes(*trial.inputs[0][0]) for trial in TRIALS.values() if trial.mistakes]
    assert {method.key for wrong in values for method, _ in wrong} >= METHODS.keys()


@pytest.mark.parametrize("key", EXERCISES)
def test_the_model_earns_everything_and_a_blank_nothing(key):
    assert score(key, model(key)) == EXERCISES[key].points
    blank = score(key)
    assert repr(blank) == "0.0"
    assert sum(step.possible for step in blank.steps) == EXERCISES[key].points


@pytest.mark.parametrize("key", NUMERIC)
def test_right_answers_earn_everything_however_they_are_written(key):
    exact = dict(zip(right_values(key), ANSWERS[key], strict=True))
    on_a_grid = key == "ps6/medicine"
    assert right_values(key) == pytest.approx(exact, rel=1e-3 if on_a_grid else 1e-12)
    for written in (
        lambda value: value,
        str,
        np.float32,
        lambda value: round_to(float(value), 3),
        lambda value: f"{float(100 * value):.4g}%",
    ):
        assert (
            score(key, **{n: written(value) for n, value in exact.items()}) == EXERCISES[key].points
        )


@pytest.mark.parametrize("key", NUMERIC)
def test_every_wrong_method_loses_marks_and_is_named(key):
    right = right_values(key)
    for index, part in enumerate(question(key).parts):
        for method, value in (wrong := part.wrong_values(right[part.name])):
            for written in (value, round_to(value, 4)):
                step = score(key, **right | {part.name: written}).steps[index]
                if key.startswith("ps1") and is_near(written, right[part.name], part.form):
                    assert step.doubt or written != value, method  # a person decides
                    continue
                assert step.earned <= step.possible / 2, method
                # Where more than two explanations fit, only the likeliest are named.
                rivals = {m for m, x in wrong if is_shortened(written, x)}
                is_crowded = len(rivals) > len(step.methods) and "Or it may be" in step.message
                assert (method.key or method.name) in step.methods or is_crowded


@pytest.mark.parametrize("key", NUMERIC)
def test_slips_of_the_pen_lose_that_step_alone(key):
    right = right_values(key)
    for index, (name, value) in enumerate(right.items()):
        for slip in (value * 10, value / 10, -value, value * 1.03, value + max(1.5, value / 40)):
            steps = score(key, **right | {name: slip}).steps
            assert [step.earned < step.possible for step in steps] == [n == name for n in right]
            assert steps[index].message


@pytest.mark.parametrize("rates", [np.linspace(0, 1, 1001), np.linspace(0.001, 0.999, 999)])
def test_the_credible_interval_is_right_on_any_grid_of_a_thousand_rates(rates):
    weights = rates**9 * (1 - rates) ** 5
    so_far = weights.cumsum() / weights.sum()
    for low, high in [
        (rates[so_far >= 0.05][0], rates[so_far >= 0.95][0]),
        (rates[so_far <= 0.05][-1], rates[so_far <= 0.95][-1]),
    ]:
        assert score("ps6/medicine", rate_low=low, rate_high=high) == 4


@pytest.mark.parametrize(("successes", "failures"), [(0, 0), (7, 167), (400, 1100), (12, 0)])
def test_the_ends_of_an_interval_are_those_of_the_beta_distribution(successes, failures):
    ends = [rate_at(share, successes, failures) for share in (0.025, 0.975)]
    assert ends == pytest.approx(beta(successes + 1, failures + 1).interval(0.95), rel=1e-3)
