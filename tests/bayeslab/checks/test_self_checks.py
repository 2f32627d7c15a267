import re

import pytest

from autograder.reference import FORMULAS, score_steps
from bayeslab.checks import Form, Method, Quantity, Question
from bayeslab.checks.messages import Mark, TerseError
from bayeslab.checks.numbers import lines
from bayeslab.rounding import is_rounded, is_same, round_to
from bayeslab.working import Working
from tests.support.problem_sets import (
    EVER_SET,
    EXERCISES,
    NUMERIC,
    OWN,
    model,
    question,
    right_values,
    run,
)


@pytest.fixture
def shown(monkeypatch):
    """Run a self-check as a student would, and give its message."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)

    def check(key, code="", kind="text/plain", **values):
        bundles = []
        monkeypatch.setattr("IPython.display.display", lambda bundle, raw: bundles.append(bundle))
        assert EVER_SET[key].question.check(run(key, code, **values)) is None
        (bundle,) = bundles
        return bundle[kind]

    return check


@pytest.mark.parametrize("key", EXERCISES)
def test_the_model_passes_and_a_blank_does_not(shown, key):
    assert shown(key, model(key)).startswith("Self-check: no mistake found")
    assert "Not checked:" in shown(key, model(key))
    assert shown(key).startswith("Self-check: look again")


@pytest.mark.parametrize("key", NUMERIC)
def test_a_rounded_right_answer_is_never_accused(shown, key):
    for figures in (3, 4, 5):
        rounded = {name: round_to(value, figures) for name, value in right_values(key).items()}
        assert "look again" not in shown(key, **rounded)


@pytest.mark.parametrize("key", NUMERIC)
def test_each_wrong_method_is_named_and_the_answer_is_not_shown(shown, key):
    right = right_values(key)
    for part in question(key).parts:
        for method, value in part.wrong:
            message = shown(key, **right | {part.name: value})
            rivals = {other for other, x in part.wrong if is_same(x, value)}
            assert method.name in message or (len(rivals) > 1 and "Or it may be" in message)
            numbers = map(float, re.findall(r"\d*\.?\d+", message))
            assert not any(is_rounded(number, right[part.name]) for number in numbers)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (0.95, "This is P(flagged | fraud), but the question asks for P(fraud | flagged)"),
        (4.54, "divide by 100"),
        (7.7, "a probability, from 0 to 1"),
        (0.05, "too few digits"),
        ((0, 454), "A comma"),
        (-0.2, "a probability, from 0 to 1"),
        (None, "but this is None"),
        ("quite low", "but this is text"),
    ],
)
def test_the_wrong_form_is_caught(shown, answer, words):
    message = shown("ps1/fraud", p_flagged=0.02093, p_fraud_given_flagged=answer)
    assert "look again" in message
    assert words in message


@pytest.mark.parametrize("key", NUMERIC)
def test_no_step_is_crossed_that_the_grader_credits(key):
    """Each step in turn is wrong or rounded, and the later ones are worked from it."""
    own = EXERCISES[key].question
    for asked in [own.draw(f"student {n}") for n in range(10)] if key in OWN else [own]:
        working = Working(FORMULAS, asked.givens)
        close = [p.name for p in asked.parts if p.close_methods(working.value(p.key))]
        for slip in asked.parts:
            right = working.value(slip.key)
            wrong = [value for _, value in slip.wrong_values(right) if 0 < value != 1]
            for stated in [*wrong, right * 1.008, *(round_to(right, n) for n in (1, 2, 3))]:
                exact = {p.name: working.value(p.key, {slip.key: stated}) for p in asked.parts}
                for figures in (3, 15):
                    answers = {name: round_to(value, figures) for name, value in exact.items()}
                    steps = score_steps(asked, answers).steps
                    said = lines(asked, answers).values()
                    for part, line, step in zip(asked.parts, said, steps, strict=True):
                        # `build` warns of a method that is close to a secret value.
                        if line.mark is Mark.WRONG and part.name not in close:
                            assert step.earned < 1, (answers, step)


def test_a_step_that_follows_from_a_wrong_one_is_told_so_as_in_the_feedback(shown):
    answers = {"p_flagged": 0.97, "p_fraud_given_flagged": 0.00095 / 0.97}
    assert "Rightly worked from your p_flagged." in shown("ps1/fraud", **answers)
    assert shown("ps1/fraud", kind="text/html", **answers).count("✗") == 1


def test_on_another_subject_no_letter_or_name_has_a_special_meaning():
    halved = Method("Halved", "E[X] is not H / 2.")
    area = Quantity("E[area]", Form.AMOUNT, lambda h, p: {halved: h * p / 2})
    asked = Question(h=30, p=7, specificity=2).asks(x=area)
    assert asked.parts[0].label == "E[area]"
    assert lines(asked, {"x": 105})["x"].text == "This matches “Halved”. E[X] is not H / 2."


def test_a_wrong_method_can_be_added_to_one_of_the_courses_quantities():
    averaged = Method("Averaged", "This is halfway between P(H) and P(E | H).")
    asked = Question("ill", "positive", p=0.02, h=0.9, f=0.13).asks(x="posterior")
    asked.recognises(x=lambda p, h: {averaged: (p + h) / 2})
    assert "between P(ill) and P(positive | ill)" in lines(asked, {"x": 0.46})["x"].text
    assert "Inverse fallacy" in lines(asked, {"x": 0.9})["x"].text
    assert score_steps(asked, {"x": 0.46}).steps[0].wrong_methods[0].name == "Averaged"


def test_passing_does_not_tell_a_right_value_from_an_unrecognised_one(shown):
    guess = shown("ps1/fraud", p_flagged=0.0317, p_fraud_given_flagged=0.123)
    assert guess == shown("ps1/fraud", model("ps1/fraud"))


def test_only_what_is_known_to_be_right_gets_a_tick(shown):
    assert "✓" not in shown("ps1/fraud", model("ps1/fraud"), kind="text/html")
    assert "✓" in shown("ps1/absent", model("ps1/absent"), kind="text/html")


@pytest.mark.parametrize(
    ("key", "slip", "words"),
    [
        ("ps1/winner", "p_spam_given_winner = bayes(0.3, 0.25, 0.01)", "likelihood swapped"),
        ("ps2-0.2.0/forgery", "pigment_weight = 0.62 / 0.008", "Logarithm not taken"),
        ("ps3-0.2.0/swab", "negative_predictive_value = 616 / 1552", "a different group"),
        ("ps3-0.2.0/batteries", "weekly_cost = (3120 + 1840) * 6 + 160 * 340", "every alert"),
        ("ps5-0.2.0/perimeter", "perimeter_ratio = 0.2898", "pdf, not cdf"),
    ],
)
def test_slips_that_the_chapters_invite_are_named(shown, key, slip, words):
    assert words in shown(key, f"from bayeslab import bayes\n{slip}")


def test_a_short_value_that_may_be_exact_gets_a_reminder(shown):
    message = shown("ps2-0.2.0/clot", negative_ratio=0.089, p_clot_given_negative=0.0154)
    assert "If you rounded negative_ratio, keep three significant figures" in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("raise NotImplementedError()", "Delete that line"),
        ("raise NotImplementedError(); return 0.5", "Delete that line"),
        ("h * p", "return statement"),
        ("return h * p / (h * p + f * (1 - p))", "Negative result treated as positive"),
        ("return 1 - h * p / (h * p + f * (1 - p))", "are a different group"),
        ("return p, h", "Returned (0.2, 0.7), but should return 0.081"),
        ("return 3 / 37", "Should raise ValueError, but raised nothing"),
        ("assert p < 1; return 3 / 37", "but raised AssertionError"),
        ("return h / 0", "Raised ZeroDivisionError"),
    ],
)
def test_a_faulty_function_is_explained(shown, body, words):
    assert words in shown("ps1/absent", f"def posterior_if_absent(h, p, f): {body}")


def test_an_error_message_stays_text(shown):
    code = "def posterior_if_absent(*a): raise KeyError('<b>')"
    assert "&lt;b&gt;" in shown("ps1/absent", code, kind="text/html")


@pytest.mark.parametrize("key", EXERCISES)
def test_it_is_silent_in_grading_and_terse_in_validate(key, monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    EXERCISES[key].question.check({})
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    EXERCISES[key].question.check(run(key, model(key)))
    with pytest.raises(TerseError):
        EXERCISES[key].question.check({})
    assert capsys.readouterr() == ("", "")


def test_a_function_that_changes_its_arguments_does_not_spoil_the_next_check(shown):
    shown("ps4/siren", "def posterior_from_siren(prior, sensors): sensors.clear()")
    assert "no mistake found" in shown("ps4/siren", model("ps4/siren"))


@pytest.mark.parametrize(
    ("givens", "asked", "words"),
    [
        ({"p": 5, "h": 0.9, "f": 0.1}, "posterior", "p is a probability"),
        ({"p": 0.5, "h": 0.9}, "posterior", "needs a given called 'f'"),
        ({"p": 0.5, "h": 0.9, "f": 0}, "posterior", "strictly between 0 and 1"),
        ({}, "posteriour", "No quantity is called 'posteriour'"),
        ({}, Quantity("X", Form.AMOUNT, lambda: {"novel": 1}), "make your own with Method"),
    ],
)
def test_an_instructor_is_told_what_is_wrong_with_a_question(givens, asked, words):
    with pytest.raises(ValueError, match=words):
        Question("ill", "positive", **givens).asks(x=asked)
