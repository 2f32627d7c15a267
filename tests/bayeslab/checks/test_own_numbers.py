import math

import pytest

from autograder.reference import FORMULAS
from autograder.scoring import score_numbers
from bayeslab.checks import Form, Method, OwnQuestion, Quantity
from bayeslab.checks.messages import TerseError
from bayeslab.own_ids import read_id
from bayeslab.rounding import round_to
from bayeslab.working import Working
from tests.support.problem_sets import EXERCISES, OWN, right_values, score


def test_three_sets_have_own_numbers():
    assert OWN == ["ps2/own", "ps3/own", "ps4/own"]


@pytest.mark.parametrize("key", OWN)
def test_draws_differ_and_no_wrong_method_gives_the_answer(key):
    draws = [EXERCISES[key].question.draw(f"student {number}") for number in range(400)]
    assert len({tuple(draw.givens.values()) for draw in draws}) > 395
    for draw in draws:
        for part in draw.parts:
            right = Working(FORMULAS, draw.givens).value(part.key)
            wrong = {round_to(value, 3) for _, value in part.wrong_values(right)}
            assert round_to(right, 3) not in wrong


def test_a_draw_in_which_methods_collide_is_passed_over():
    # With p = 0.5, leaving out the prior gives the right answer.
    own = OwnQuestion("H", "E", p=[0.5, 0.2], h=[0.9], f=[0.3]).asks(x="posterior")
    assert {own.numbers_for(number)[0] for number in range(20)} == {0.2}
    with pytest.raises(ValueError, match="Widen the choices"):
        OwnQuestion("H", "E", p=[0.5], h=[0.9], f=[0.3]).asks(x="posterior").draw("ada")


@pytest.mark.parametrize("execution", ["", "autograde"])
def test_unusable_givens_are_passed_over_in_grading_as_for_the_student(monkeypatch, execution):
    monkeypatch.setenv("NBGRADER_EXECUTION", execution)
    logs = Method("Took logs", "No logarithm is needed.")
    plain, extended = (
        OwnQuestion("H", "E", p=[0.1], h=[0.5, 1.0], f=[0.2]).asks(x="negative_ratio") for _ in "ab"
    )
    extended.recognises(x=lambda h: {logs: math.log(1 - h)})
    assert {own.numbers_for(n)[1] for own in (plain, extended) for n in range(9)} == {0.5}


def test_lists_are_refused_if_they_often_hide_a_wrong_method_from_a_secret_formula(monkeypatch):
    monkeypatch.setenv("BAYESLAB_BUILD_CHECK", "1")
    doubled = Method("Doubled", "Squaring multiplies a number by itself.")
    area = Quantity("Area", Form.AMOUNT, lambda side: {doubled: 2 * side})

    def scored(sides):
        own = OwnQuestion(side=sides).asks(x=area)
        (side,) = own.numbers_for("ada")
        return score_numbers(own, {"my_id": "ada", "x": side**2}, x=lambda side: side**2)

    assert scored(range(3, 9)) == 1
    with pytest.raises(ValueError, match="“Doubled” cannot be told from the right x"):
        scored(range(2, 9))


def test_a_draw_on_which_a_wrong_method_divides_by_zero_is_passed_over():
    inverse = Quantity("Rate", Form.AMOUNT, lambda n: {Method("Upside down", "Turn it."): 1 / n})
    own = OwnQuestion(n=[0, 3]).asks(x=inverse)
    assert {own.numbers_for(number) for number in range(20)} == {(3,)}


@pytest.mark.parametrize("values", [5, "abc", []])
def test_each_given_needs_a_list_of_values(values):
    with pytest.raises(ValueError, match="to draw from"):
        OwnQuestion(n=values)


def test_the_draw_never_changes():
    own = OwnQuestion(
        "blight",
        "marked",
        p=[n / 1000 for n in range(30, 250)],
        h=[n / 100 for n in range(70, 98)],
        f=[n / 1000 for n in range(30, 190)],
    ).asks(ratio="ratio", posterior="posterior_by_odds")
    assert own.numbers_for("Thomas Bayes") == (0.121, 0.8, 0.077)


def test_case_spacing_and_encoding_of_an_id_do_not_matter():
    assert read_id("  ZOE\N{COMBINING DIAERESIS}   Li ") == read_id("Zoë Li") == "zoë li"
    assert read_id(20261234) == read_id("20261234")


@pytest.mark.parametrize("typed", ["", " ", "...", None, ..., True, "x" * 101, "\ud800"], ids=ascii)
def test_without_an_id_there_are_no_numbers_and_no_points(typed):
    with pytest.raises(TerseError, match="Set my_id"):
        EXERCISES["ps2/own"].question.numbers_for(typed)
    assert score("ps2/own", my_id=typed, **right_values("ps2/own")) == 0


@pytest.mark.parametrize("key", OWN)
def test_a_friends_answer_does_not_fit_and_the_id_is_reported(key):
    mine = score(key, **right_values(key))
    assert (mine, mine.own_id) == (EXERCISES[key].points, "thomas bayes")
    copied = score(key, my_id="Richard Price", **right_values(key))
    assert (copied, copied.own_id) == (0, "richard price")
