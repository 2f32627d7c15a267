"""One misread figure is named, and costs only the first step that it changes."""

from random import Random

import pytest

from autograder.reference import score_steps
from autograder.scoring import score_numbers
from bayeslab import bayes, total_probability
from bayeslab.checks import Figure, Form, OwnQuestion, Quantity, Question
from bayeslab.checks.messages import Mark
from bayeslab.checks.numbers import lines
from bayeslab.rounding import round_to
from tests.support.problem_sets import AS_SET, right_values, score

WINNER = Question(
    "spam",
    "winner",
    p=Figure(0.3, "the share that is spam"),
    without=Figure(0.75, "the share of spam without the word"),
    h=lambda without: 1 - without,
    f=Figure(0.01, "the share of other mail with the word"),
    attached=Figure(0.18, "the share with an attachment"),
).asks(total="evidence", answer="posterior")
PLAIN = Question("spam", "winner", p=0.3, h=0.25, f=0.01).asks(total="evidence", answer="posterior")


def worked(p=0.3, h=0.25, f=0.01, figures=15):
    values = total_probability(h, p, f), bayes(h, p, f)
    return {name: round_to(x, figures) for name, x in zip(("total", "answer"), values, strict=True)}


@pytest.mark.parametrize("figures", [3, 15])
@pytest.mark.parametrize(
    ("misread", "words"),
    [
        (
            {"p": 0.18},
            "as the share that is spam. But 18% is the share with an attachment",
        ),
        ({"h": 0.82}, "uses 18% as the share of spam without the word"),
        (
            {"f": 0.1},
            "10% as the share of other mail with the word. That is 10 times too large",
        ),
        ({"h": 0.925}, "uses 7.5% as the share of spam without the word"),
        ({"p": 0.7}, "uses 70% as the share that is spam. That is 1 minus"),
        ({"p": 0.01, "f": 0.3}, "that is spam. The other is the share of other mail with"),
    ],
)
def test_the_feedback_and_the_self_check_name_it_alike(misread, words, figures):
    answers = worked(**misread, figures=figures)
    first, second = score_steps(WINNER, answers, [1, 2]).steps
    assert (first.earned, second.earned) == (0, 2)
    assert words in first.message
    assert list(lines(WINNER, answers).values()) == [
        (Mark.WRONG, first.message),
        (Mark.NOTHING_FOUND, second.message),
    ]


def test_a_figure_that_the_question_does_not_declare_is_solved_for():
    first, second = score_steps(PLAIN, worked(p=0.18), [1, 2]).steps
    assert (first.earned, second.earned) == (0, 2)
    assert "This uses 18% as P(spam)." in first.message


def test_a_ratio_read_as_a_share_is_named_and_charged_once():
    asked = Question("spam", "winner", others=19, p=lambda others: 1 / (1 + others), h=0.25, f=0.01)
    asked.asks(total="evidence", answer="posterior")
    first, second = score_steps(asked, worked(p=1 / 19), [1, 2]).steps
    assert (first.earned, second.earned) == (0, 2)
    assert "“A ratio read as a share”. This uses 5.263% as P(spam)." in first.message


def test_the_results_in_any_order_are_named():
    right = right_values("ps6/seeds")
    counted = {name: 15 * right[name] for name in ("p_results_given_old", "p_results")}
    steps = score("ps6/seeds", **right | counted).steps
    assert ["Every order counted" in step.message for step in steps] == [True, True, False, False]


def test_the_other_drug_test_taken_first_is_named():
    p, f2, h2, _, _ = AS_SET["ps4/own"].question.numbers_for("ada")
    first, _ = score("ps4/own", my_id="ada", p_drug_after_urine=bayes(h2, p, f2)).steps
    assert "The other test's rates" in first.message


def test_a_second_slip_is_charged_too():
    assert score_steps(WINNER, worked(p=0.18) | {"answer": 0.045}) == 0


def test_chance_numbers_earn_nothing_and_are_seldom_called_a_misreading():
    random = Random(1)
    results = [
        score_steps(WINNER, {name: round(random.random() ** 2, 3) for name in ("total", "answer")})
        for _ in range(300)
    ]
    steps = [step for result in results for step in result.steps]
    assert sum("same reading" in step.message for step in steps) <= 1
    assert sum("\nThis uses" in s.message or "”. This uses" in s.message for s in steps) <= 3


def test_on_another_subject():
    trip = Question(km=Figure(240, "the distance"), speed=80, seats=Figure(52, "the seats")).asks(
        hours=Quantity("Hours", Form.AMOUNT), litres=Quantity("Fuel", Form.AMOUNT)
    )
    formulas = {"hours": lambda km, speed: km / speed, "litres": lambda km: km * 0.31}
    first, second = score_numbers(trip, {"hours": 0.65, "litres": 16.12}, **formulas).steps
    assert "This uses 52 as the distance. But 52 is the seats." in first.message
    assert second.earned == 1


def test_a_formula_may_fail_on_a_misread_figure():
    def picky(n):
        assert n == 6
        return n * n

    asked = Question(n=6).asks(x=Quantity("X", Form.AMOUNT), y=Quantity("Y", Form.AMOUNT))
    assert score_numbers(asked, {"x": 3600, "y": 7}, x=picky, y=lambda x: picky(x**0.5)) == 0


def test_own_numbers_show_each_figure_and_no_given_that_is_worked_out():
    own = OwnQuestion(
        "ill",
        "positive",
        specificity=Figure([0.8], "the specificity"),
        p=lambda one_in: 1 / one_in,
        one_in=Figure([20], "the people for each one who is ill"),
        h=[0.7],
    ).asks(x="posterior")
    assert own.numbers_for("ada") == (0.8, 20, 0.7)
    assert score_steps(own, {"my_id": "ada", "x": bayes(0.7, 0.05, 0.2)}) == 1
