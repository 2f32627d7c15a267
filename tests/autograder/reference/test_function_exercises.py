"""The hidden tests of the graded functions, tried on other right answers and on plausible bugs."""

import math
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from bayeslab import bayes, log_odds, probability_from_odds, to_odds, update
from tests.support.problem_sets import (
    EVER_SET,
    FUNCTIONS,
    OPTIONAL,
    TODAY,
    TRIALS,
    model,
    run,
    score,
)


def require(condition):
    if not condition:
        raise ValueError


def absent_by_odds(h, p, f):
    require(min(h, p, f) >= 0 and max(h, p, f) <= 1)
    seen = h * p + f * (1 - p)
    require(seen != 1)
    return round((p - h * p) / (1 - seen), 12)


def needed_exactly(prior, target):
    require(0 < prior < 1 and 0 < target < 1)
    return to_odds(Fraction(target)) / to_odds(Fraction(prior))


def needed_by_logs(prior, target):
    require(0 < prior < 1 and 0 < target < 1)
    return 10 ** (log_odds(target) - log_odds(prior))


def rates_by_matrix(up, down):
    require(up > 1 > down >= 0)
    return np.linalg.solve([[1, -up], [1, -down]], [0, 1 - down])


def rates_from_h(up, down):
    require(up > 1 > down >= 0)
    h = up * (1 - down) / (up - down)
    return [h, h / up]


def rate_by_bisection(p, h, target):
    require(0 < p < 1 and 0 < h <= 1 and 0 < target <= 1)
    low, high = 0, 1
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if bayes(h, p, middle) >= target else (low, middle)
    return low


def rate_by_odds(p, h, target):
    require(0 < p < 1 and 0 < h <= 1 and 0 < target <= 1)
    return np.clip(h * to_odds(p) / to_odds(target), 0, 1)


def setting_by_sorting(settings, p, events, capacity):
    for h, f in sorted(settings, key=lambda setting: (-setting[0], setting[1])):
        if events * p * h + events * (1 - p) * f <= capacity:
            return settings.index((h, f))
    raise ValueError


def setting_by_arrays(settings, p, events, capacity):
    h, f = np.array(settings)[:, 0], np.array(settings)[:, 1]  # the prompt leaves [] open
    fits = events * (p * h + (1 - p) * f) <= capacity
    require(fits.any())
    return np.lexsort((f, -h, ~fits))[0]


def siren_by_cases(prior, sensors):
    def chance(rates):
        ways = product(*[(rate, 1 - rate) for rate in rates])
        return sum([math.prod(way) for way in ways][:-1])

    return bayes(chance([h for h, _ in sensors]), prior, chance([f for _, f in sensors]))


def siren_by_overlaps(prior, sensors):
    h = f = 0
    for hit, false in sensors:
        h, f = h + hit - h * hit, f + false - f * false
    return update([prior, 1 - prior], [h, f])[0]


def reports_by_counting(p, h, f, stuck, reports):
    logs = np.log([p, 1 - p])
    for sign, rates in ("+", np.array([h, f])), ("-", 1 - np.array([h, f])):
        runs = len(re.findall(f"[{sign}]+", reports))
        repeats = reports.count(sign) - runs
        logs += runs * np.log(rates) + repeats * np.log(stuck + (1 - stuck) * rates)
    return np.exp(logs[0] - np.logaddexp(*logs))


def reports_in_decimals(p, h, f, stuck, reports):
    sides = [Decimal(p), Decimal(1 - p)]
    for index, report in enumerate(reports):
        for side, rate in enumerate((h, f)):
            chance = rate if report == "+" else 1 - rate
            if index:
                chance = (1 - stuck) * chance + (stuck if reports[index - 1] == report else 0)
            sides[side] *= Decimal(chance)
    return sides[0] / sum(sides)


def filter_by_logs(spam, legitimate, message):
    require(spam and legitimate)
    kinds = [[set(text.split()) for text in kind] for kind in (spam, legitimate)]
    known = set().union(*kinds[0], *kinds[1]) & set(message.split())
    logs = [
        math.log(len(kind))
        + sum(math.log((1 + sum(w in text for text in kind)) / (2 + len(kind))) for w in known)
        for kind in kinds
    ]
    return 1 / (1 + math.exp(logs[1] - logs[0]))


def cut_by_position(values, target):
    require(values and 0 < target <= 1)
    values.sort()
    return values[-math.ceil(target * len(values))]


def cut_by_quantile(values, target):
    require(values and 0 < target <= 1)
    return -np.quantile(-np.array(values), target, method="inverted_cdf")


def move_by_update(q, old, new):
    require(0 <= q <= 1 and 0 < old < 1 and 0 < new < 1)
    return update([new, 1 - new], [q / old, (1 - q) / (1 - old)])[0]


def move_by_odds(q, old, new):
    require(0 <= q <= 1 and 0 < old < 1 and 0 < new < 1)
    return probability_from_odds(to_odds(q) * to_odds(new) / to_odds(old))


def gap_by_arrays(probabilities, outcomes):
    require(len(probabilities) == len(outcomes) > 0)
    q = np.array(probabilities)
    return np.mean(0.5 + abs(q - 0.5)) - np.mean((q >= 0.5) == outcomes)


def gap_case_by_case(probabilities, outcomes):
    require(probabilities)
    pairs = zip(probabilities, outcomes, strict=True)
    return sum(q - ill if q >= 0.5 else ill - q for q, ill in pairs) / len(outcomes)


RIGHT = {
    "ps1/absent": [
        absent_by_odds,
        lambda h, p, f: bayes(1 - h, p, 1 - f),
        lambda h, p, f: f"{bayes(1 - h, p, 1 - f):.3g}",
    ],
    "ps2/needed": [needed_exactly, needed_by_logs],
    "ps2/rates": [rates_by_matrix, rates_from_h],
    "ps3/specification": [rate_by_bisection, rate_by_odds],
    "ps3/setting": [setting_by_sorting, setting_by_arrays],
    "ps4/filter": [filter_by_logs],
    "ps4/siren": [siren_by_cases, siren_by_overlaps],
    "ps4/sticky": [reports_by_counting, reports_in_decimals],
    "ps5/cut": [cut_by_position, cut_by_quantile],
    "ps5/move": [move_by_update, move_by_odds],
    "ps5/gap": [gap_by_arrays, gap_case_by_case],
}

# Each bug is a change to the model solution: what to replace, and with what.
BUGS = {
    "ps1/absent": [
        ("(1 - p_evidence_given_h)", "p_evidence_given_h"),
        ("(1 - p_evidence_given_not_h)", "p_evidence_given_not_h"),
        (" * (1 - p_h)", ""),
        (" / p_absent", ""),
        ("0 <= value <= 1", "0 < value < 1"),
        ("0 <= value <= 1", "value <= 1"),
        ("0 <= value <= 1", "0 <= value < 2"),
        ("0 <= value <= 1", "0 <= value"),
        ("p_h, p_evidence_given_not_h)):", "p_h)):"),
        ("p_absent == 0", "False"),
        ("p_absent == 0", "absent_with_h == 0"),
        ("p_absent == 0", "p_evidence_given_h == p_evidence_given_not_h == 1"),
        ("absent_with_h / p_absent", "round(absent_with_h / p_absent, 2)"),
        ("raise ValueError", "return ValueError"),
        ("raise ValueError", "raise Exception"),
    ],
    "ps2/needed": [
        ("(target / (1 - target))", "target"),
        ("(prior / (1 - prior))", "prior"),
        (") / (prior", ") - (prior"),
        ("0 < target < 1", "0 <= target < 1"),
        ("0 < target < 1", "prior < target < 1"),
        (" and ", " or "),
        ("0 < target < 1", "0 < target < 2 and target != 1"),
    ],
    "ps2/rates": [
        ("positive_ratio * f, f", "f, positive_ratio * f"),
        ("positive_ratio * f, f", "positive_ratio * f, 1 - f"),
        ("positive_ratio * f, f", "f"),
        ("(positive_ratio - negative_ratio)", "positive_ratio"),
        ("0 <= negative_ratio", "0 < negative_ratio"),
        ("0 <= negative_ratio", "negative_ratio"),
        ("< 1 <", "<"),
        ("0 <= negative_ratio", "-0.05 <= negative_ratio"),
    ],
    "ps3/specification": [
        ("min(1, ", "min(99, "),
        ("min(1, ", "1 if target <= base_rate else min(99, "),
        (" / (1 - base_rate)", ""),
        ("* hit_rate ", ""),
        ("(1 - target) / target", "(1 - target)"),
        ("0 < target <= 1", "0 < target < 1"),
        ("0 < hit_rate <= 1", "True"),
        ("0 < hit_rate <= 1", "0 < hit_rate < 2"),
        ("0 < target <= 1", "0 < target < 2"),
    ],
    "ps3/setting": [
        ("<= capacity", "< capacity"),
        ("<= capacity", "< capacity + 0.5"),
        ("-f,", "f,"),
        ("-f,", "0,"),
        ("(h, -f,", "(base_rate * h + (1 - base_rate) * f, h,"),
        ("base_rate * h + ", ""),
        ("(1 - base_rate) * f", "f"),
        ("enumerate(settings)", "enumerate(settings, 1)"),
        ("enumerate(settings)", "enumerate(sorted(settings))"),
        ("max(", "min("),
        ("raise ValueError", "return print"),
    ],
    "ps4/filter": [
        ("len(spam) / len(legitimate)", "1"),
        ("len(spam) / len(legitimate)", "(len(spam) + 1) / (len(legitimate) + 1)"),
        ("set(message.split())", "message.split()"),
        ("in past.split()", "in past"),
        ("word in past.split()", "past.split().count(word)"),
        ("in_spam + in_legitimate > 0", "True"),
        ("in_spam + in_legitimate > 0", "in_spam and in_legitimate"),
        ("+ 2", "+ 1"),
        ("odds / (1 + odds)", "odds"),
        ("not spam or not legitimate", "not legitimate"),
    ],
    "ps4/siren": [
        ("(1 - quiet_with)", "quiet_with"),
        ("(1 - quiet_without)", "false_alarm_rate"),
        ("*= 1 - hit_rate", "= 1 - hit_rate"),
        ("*= 1 - hit_rate", "-= hit_rate"),
        ("in sensors", "in sensors[:4]"),
        ("(1 - prior) * ", ""),
        ("p_siren == 0", "not sensors"),
        ("p_siren == 0", "quiet_without == 1"),
        ("p_siren == 0", "true_alarm == 0"),
    ],
    "ps4/sticky": [
        ("p_stuck * (report == last)", "0"),
        ("last = report", "last = reports[0]"),
        ("last = report", "pass"),
        ("p_stuck * (report == last)", "p_stuck"),
        ("(1 - p_stuck) * fresh", "fresh"),
        ("else 1 - rate", "else 1"),
        ("log_odds(prior), None", "log10(prior), None"),
        ("log_odds(prior), None", "log_odds(prior), reports[0]"),
        ("import log10", "import log as log10"),
        ("probability_from_log_odds(total)", "1 / (1 + 10**-total)"),
    ],
    "ps5/cut": [
        (">= target", "> target"),
        (", reverse=True", ""),
        (", start=1", ""),
        ("sorted(values, reverse=True)", "values"),
        ("sorted(values,", "sorted(set(values),"),
        ("return cut", "return caught"),
        ("len(values) == 0 or ", ""),
    ],
    "ps5/move": [
        (" / (malignant + benign)", ""),
        (" / old_prevalence", ""),
        ("    if not (", "    if probability in (0, 1):\n        return probability\n    if not ("),
        (" / (1 - old_prevalence)", ""),
        ("old_prevalence, new_prevalence):", "new_prevalence, old_prevalence):"),
        ("0 <= probability <= 1", "0 < probability < 1"),
        ("0 <= probability <= 1", "0 <= probability < 2"),
        ("0 < new_prevalence < 1", "0 <= new_prevalence <= 1"),
        ("malignant / (malignant + benign)", "malignant / benign / (1 + malignant / benign)"),
    ],
    "ps5/gap": [
        ("max(p, 1 - p)", "p"),
        ("p >= 0.5", "p > 0.5"),
        ("(confidence - right)", "abs(confidence - right)"),
        ("(confidence - right)", "(right - confidence)"),
        (" / len(outcomes)", ""),
        ("len(probabilities) == 0 or ", ""),
    ],
}


def graded(key):
    """An optional exercise has hidden tests only in a course folder of an earlier release."""
    return key.replace("/", "-0.2.0/") if key in OPTIONAL else key


def score_of(key, function):
    return score(graded(key), **{TODAY[key].question.name: function})


def passes_self_check(key, function, capsys):
    TODAY[key].question.check({TODAY[key].question.name: function})
    return "no mistake found" in capsys.readouterr().out


@pytest.mark.parametrize("key", FUNCTIONS + OPTIONAL)
def test_the_examples_pass_right_functions_and_catch_each_wrong_formula(key, capsys):
    name = TODAY[key].question.name
    for function in [run(key, model(key))[name], *RIGHT[key]]:
        assert passes_self_check(key, function, capsys), function
    mistakes = TRIALS[name].mistakes
    rows = range(len(mistakes(*TRIALS[name].inputs[0][0]))) if mistakes else ()
    wrong = {row: lambda *given, row=row: mistakes(*given)[row][1] for row in rows}
    wrong |= {bug: run(key, model(key).replace(*bug))[name] for bug in BUGS[key]}
    example = TODAY[key].question
    for slip, function in wrong.items():
        if not score_of(key, function).steps[0].earned:
            replace(example, refuses=None).check({name: function})
            assert "look again" in capsys.readouterr().out, slip


@pytest.mark.parametrize("last_step", ["10**total / (1 + 10**total)", "1 / (1 + 10**-total)"])
def test_the_sticky_sensors_self_check_shows_an_overflow(last_step, capsys):
    code = model("ps4/sticky").replace("probability_from_log_odds(total)", last_step)
    TODAY["ps4/sticky"].question.check(run("ps4/sticky", code))
    assert re.search(r"\* 3000\): Raised OverflowError", capsys.readouterr().out)


def test_dividing_by_the_chance_of_the_evidence_is_named_in_ps1(capsys):
    def absent(h, p, f):
        return p * (1 - h) / (p * h + (1 - p) * f)

    assert score_of("ps1/absent", absent).steps[0].methods == ("divided_by_positives",)
    TODAY["ps1/absent"].question.check({"posterior_if_absent": absent})
    assert "Divided by the chance of a positive result" in capsys.readouterr().out


@pytest.mark.parametrize("key", FUNCTIONS + OPTIONAL)
def test_other_right_solutions_earn_everything(key):
    for function in RIGHT[key]:
        result = score_of(key, function)
        assert result == EVER_SET[graded(key)].points, (function, result.steps)


@pytest.mark.parametrize("key", FUNCTIONS + OPTIONAL)
def test_plausible_bugs_lose_marks(key):
    for old, new in BUGS[key]:
        assert old in model(key)
        result = score(graded(key), model(key).replace(old, new))
        assert result < EVER_SET[graded(key)].points, (old, new)


@pytest.mark.parametrize("key", FUNCTIONS + OPTIONAL)
def test_every_wrong_method_loses_marks_and_is_named_as_the_self_check_names_it(key):
    asked = TODAY[key].question
    mistakes = TRIALS[asked.name].mistakes or (lambda *arguments: [])
    on_example = mistakes(*asked.example)
    for row, (method, _) in enumerate(on_example):
        step = score_of(key, lambda *given, row=row: mistakes(*given)[row][1]).steps[0]
        assert step.earned == 0
        assert method.key in step.methods
    for name, value in asked.mistakes.items():
        assert pytest.approx(value) in [x for method, x in on_example if method.key == name]


def test_a_right_formula_without_its_checks_earns_part():
    result = score_of("ps1/absent", lambda h, p, f: p * (1 - h) / (1 - p * h - (1 - p) * f))
    assert [step.earned for step in result.steps] == [2, 1, 0, 0]
    assert "raised ZeroDivisionError in place of ValueError" in result.steps[3].message


def test_a_wrong_formula_gets_no_advice_on_edge_cases_but_does_on_its_checks():
    ordinary, edges, outside, _ = score_of("ps1/absent", lambda h, p, f: p * (1 - h)).steps
    assert "This is P(H and not E)" in ordinary.message
    assert "ordinary inputs right first" in edges.message
    assert "Check all three arguments" in outside.message
