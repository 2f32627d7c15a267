"""The hidden test of ps6's simulation, tried on other right answers and on plausible bugs."""

import random

import numpy as np
import pytest

from autograder.authoring.load import load_assignment
from autograder.model.course import Course
from tests.support.problem_sets import EXERCISES, ROOT, model, run, score

KEY = "ps6/coins"


def with_arrays(heads, tosses, coins, seed):
    generator = np.random.default_rng(seed)
    chances = generator.random(coins)
    kept = chances[generator.binomial(tosses, chances) == heads]
    return np.array([len(kept), (generator.random(len(kept)) < kept).sum()])


def with_the_shared_generator(heads, tosses, coins, seed):
    random.seed(seed)
    chances = [random.uniform(0, 1) for _ in range(coins)]
    runs = [random.choices([1, 0], [c, 1 - c], k=tosses + 1) for c in chances]
    last = [run[-1] for run in runs if sum(run[:-1]) == heads]
    return [len(last), float(sum(last))]


def test_right_simulations_earn_everything_whatever_their_random_numbers():
    assert score(KEY, simulate_coins=with_the_shared_generator) == 4
    for shift in range(0, 4000, 40):
        assert score(KEY, simulate_coins=lambda *a, n=shift: with_arrays(*a[:3], a[3] + n)) == 4


@pytest.mark.parametrize(
    ("old", "new", "earned", "told"),
    [
        ("chance = draw()", "chance = 0.5", 1, "Every coin fair"),
        ("chance = draw()", "chance = Random(seed).random()", 1, "varies too much"),
        ("sum(draw() < chance", "sum(draw() < draw()", 1, "wrong average"),
        ("== heads", ">= heads", 1, "Compare with ==, not >="),
        ("== heads", "<= heads", 1, "Compare with ==, not <="),
        ("range(coins)", "range(1, coins)", 3, "One coin too few"),
        ("range(coins)", "range(coins + 1)", 3, "One coin too many"),
        ("range(tosses)", "range(tosses * tosses // tosses)", 4, ""),  # raises only at 0 tosses
        ("range(tosses)", "range(tosses + 1)", 1, "the number of tosses"),
        ("+= draw() < chance", "+= draw() < 0.5", 1, "kept coin's own chance"),
        ("+= draw() < chance", "+= draw() < heads / tosses", 1, "wrong average"),
        ("return kept, heads_next", "return heads_next, kept", 1, "wrong average"),
        ("Random(seed)", "Random(next(COUNTER))", 3, "same seed gave different"),
        ("Random(seed)", "Random(1)", 0, "not from a fixed number"),
        ("kept, heads_next\n", "heads_next / kept\n", 0, "whole numbers"),
        ("kept, heads_next\n", "10**300 + seed, 10**300\n", 0, "Every seed gives the same"),
        ("kept, heads_next\n", "10**300 * seed, 1\n", 1, "wrong average"),
        ("kept += 1", "kept += one", 0, "stops with an error"),
    ],
)
def test_plausible_bugs_lose_marks_and_are_told(old, new, earned, told):
    code = f"COUNTER = iter(range(999))\n{model(KEY)}\n"
    assert old in code
    result = score(KEY, code.replace(old, new))
    assert result == earned
    assert told in " ".join(step.message for step in result.steps)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("Random(seed)", "Random(1)", "Every seed gives the same"),
        ("Random(seed)", "Random(next(COUNTER))", "two different results"),
        ("return kept, heads_next", "return kept", "Should return 2 whole numbers"),
        ("kept += 1", "kept += one", "NameError"),
    ],
)
def test_the_self_check_catches_what_needs_no_answer(old, new, told, capsys):
    code = f"COUNTER = iter(range(999))\n{model(KEY).replace(old, new)}"
    EXERCISES[KEY].question.check(run(KEY, code))
    assert told in capsys.readouterr().out


def test_the_plot_has_a_rubric_and_its_model_shows_what_its_comment_says(monkeypatch):
    (plot,) = [each for each in load_assignment(Course(ROOT), "ps6").exercises if each.id == "plot"]
    assert [item.points for item in plot.rubric] == [1, 1, 1, 1]
    curves = []
    for name in ("xlabel", "ylabel", "legend", "show"):
        monkeypatch.setattr(f"matplotlib.pyplot.{name}", lambda *_: None)
    monkeypatch.setattr("matplotlib.pyplot.plot", lambda x, y, label: curves.append((x, y)))
    exec(plot.solution, {})
    (grid, early), (_, late) = curves
    assert grid[early.argmax()] == grid[late.argmax()] == pytest.approx(4 / 15, abs=0.003)
    assert [grid @ early, grid @ late] == pytest.approx([5 / 17, 41 / 152])
    assert late.max() > early.max()
