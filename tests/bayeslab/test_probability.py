import math
import subprocess
import sys
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayeslab
from bayeslab import (
    bayes,
    likelihood_ratio,
    log_odds,
    probability_from_log_odds,
    probability_from_odds,
    to_odds,
    total_probability,
    update,
)

quick = settings(max_examples=50)
chances = st.integers(1, 9999).map(lambda n: F(n, 10_000))


@pytest.mark.parametrize(
    ("p", "h", "f", "evidence", "posterior"),
    [
        ("0.01", "0.99", "0.05", "0.0594", "1/6"),
        ("0.40", "0.30", "0.05", "0.15", "4/5"),
        ("0.001", "0.95", "0.02", "0.02093", "95/2093"),
        ("0.30", "0.25", "0.01", "0.082", "75/82"),
        ("0.0001", "0.99", "0.01", "0.010098", "1/102"),
    ],
)
def test_the_examples_of_chapter_1_and_ps1(p, h, f, evidence, posterior):
    assert total_probability(F(h), F(p), F(f)) == F(evidence)
    assert bayes(F(h), F(p), F(f)) == F(posterior)


@pytest.mark.parametrize(
    ("p", "h", "f", "figures"),
    [("0.2", "0.9", "0.15", "1/4 6 3/2 3/5"), ("0.01", "0.66", "0.02", "1/99 33 1/3 1/4")],
)
def test_the_examples_of_chapter_2(p, h, f, figures):
    prior, ratio = to_odds(F(p)), likelihood_ratio(F(h), F(f))
    found = [prior, ratio, prior * ratio, probability_from_odds(prior * ratio)]
    assert found == [F(text) for text in figures.split()]


def test_half_the_intrusion_alerts_are_real_at_one_false_alarm_in_10_100():
    assert bayes(F("0.99"), F(1, 10_000), F(1, 10_100)) == F(1, 2)


@quick
@given(chances, chances, chances)
def test_every_form_of_the_theorem_agrees(p, h, f):
    posterior = bayes(h, p, f)
    assert update([p, 1 - p], [h, f]) == [posterior, 1 - posterior]
    assert probability_from_odds(to_odds(p) * likelihood_ratio(h, f)) == posterior
    in_logs = probability_from_log_odds(log_odds(p) + math.log10(h / f))
    assert in_logs == pytest.approx(float(posterior))


@quick
@given(chances, chances, chances)
def test_the_prior_is_the_average_of_the_posteriors(p, h, f):
    seen = total_probability(h, p, f)
    assert seen * bayes(h, p, f) + (1 - seen) * bayes(1 - h, p, 1 - f) == p


@quick
@given(st.lists(st.tuples(chances, chances, chances), min_size=1, max_size=5))
def test_updating_in_either_order_equals_updating_once(rows):
    priors, first, second = zip(*rows, strict=True)
    at_once = update(priors, [a * b for a, b in zip(first, second, strict=True)])
    assert update(update(priors, first), second) == at_once
    assert update(update(priors, second), first) == at_once
    assert sum(at_once) == 1


def test_certainty_has_zero_or_infinite_odds_and_comes_back():
    assert [to_odds(0), to_odds(1)] == [0, math.inf]
    assert [log_odds(0), log_odds(0.5), log_odds(1)] == [-math.inf, 0, math.inf]
    assert [likelihood_ratio(0, 0.2), likelihood_ratio(0.2, 0)] == [0, math.inf]
    assert probability_from_odds(math.inf) == 1
    extremes = [-math.inf, -5000, 5000, math.inf]
    assert [probability_from_log_odds(value) for value in extremes] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bayes, (99, 0.01, 0.05), r"p_evidence_given_h .* For 99%, write 0\.99"),
        (bayes, (0.9, -0.1, 0.05), "p_h must be between 0 and 1"),
        (bayes, (0.9, 0.1, math.nan), "p_evidence_given_not_h must be"),
        (bayes, (0, 0.5, 0), "impossible"),
        (update, ([0.5, 0.5], [0.1]), "one likelihood for each prior"),
        (update, ([0.5, 0.5], [0.1, -0.1]), "not negative"),
        (update, ([1, 0], [0, 1]), "impossible"),
        (likelihood_ratio, (0, 0), "impossible"),
        (probability_from_odds, (-1,), "from 0 to infinity"),
    ],
)
def test_bad_input_is_explained(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_importing_the_library_loads_nothing_heavy():
    code = "import sys, bayeslab; bayeslab.spam; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "bayeslab.spam" in loaded
    assert not {"numpy", "matplotlib", "ipywidgets", "nbgrader", "autograder"} & set(loaded)


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(bayeslab, "posterior")
