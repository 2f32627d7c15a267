"""Multiple choice, and steps whose right answer is that they cannot be found."""

import re
from itertools import product

import pytest

from autograder.scoring import RIGHT, Unanswerable, score_choices, score_numbers
from bayeslab.checks import ChoiceQuestion, Form, Method, Quantity, Question
from bayeslab.checks.messages import Mark
from bayeslab.checks.numbers import lines
from tests.support.problem_sets import (
    AS_SET,
    CHOICES,
    NUMERIC,
    UNANSWERABLE,
    cell_text,
    model,
    right_values,
    score,
    whole_score,
)

KEYS = {
    "ps2/why": "CA",
    "ps3/roc": "DR",
    "ps6/operate": "AC",
    "ps6/rescan": "B",
    "ps6/forecast": "D",
}
COIN = ChoiceQuestion(next_toss="abc")
OPTIONS = {"A": "A coin has no memory.", "B": RIGHT, "C": Method("Hot hand", "No.", share=0.5)}


@pytest.mark.parametrize(
    ("answer", "earned", "told"),
    [
        *((typed, 2, "") for typed in ("B", "b", " (b) ", "B.")),
        ("A", 0, "A coin has no memory."),
        ("c", 1, "No."),
        *(
            (typed, 0, "Expected one of A, B, C, in quotes.")
            for typed in ("D", "AB", "", 2, ["A", "B"])
        ),
    ],
)
def test_each_answer_gets_its_own_explanation(answer, earned, told):
    (step,) = score_choices(COIN, {"next_toss": answer}, [2], next_toss=OPTIONS).steps
    assert (step.earned, step.message) == (earned, told)


@pytest.mark.parametrize("options", [{"A": RIGHT, "B": "No."}, dict.fromkeys("ABC", "No."), {}])
def test_an_option_without_an_explanation_or_no_right_one_is_refused(options):
    with pytest.raises(ValueError, match="an entry for each of A, B, C"):
        score_choices(COIN, {}, next_toss=options)


@pytest.mark.parametrize("letters", ["", "A", "AA", "A1", "A, B"])
def test_options_need_different_letters(letters):
    with pytest.raises(ValueError, match="a different letter"):
        ChoiceQuestion(x=letters)


@pytest.mark.parametrize("key", CHOICES)
def test_only_the_key_earns_points_and_the_check_treats_every_option_alike(key, capsys):
    asked, told, checks = AS_SET[key].question, set(), set()
    name, grade_id = key.split("/")
    offered = re.findall(r"\*\*([A-Z])\.?\*\*", cell_text(name, f"{grade_id}_prompt"))
    assert offered == list("".join(asked.letters.values()))
    for chosen in product(*asked.letters.values()):
        answers = dict(zip(asked.letters, chosen, strict=True))
        for step, letter, right in zip(score(key, **answers).steps, chosen, KEYS[key], strict=True):
            assert step.earned == step.possible * (letter == right)
            told |= {step.message} - {""}
        asked.check(answers)
        checks.add(re.sub(r"You chose \w", "", capsys.readouterr().out))
    assert len(told) == len(offered) - len(asked.letters)
    assert len(checks) == 1


def test_what_the_roc_curves_options_and_explanations_say_is_so():
    prompt = cell_text("ps3", "roc_prompt")
    points = re.findall(r"([PQRS]) (?:is )?at \(([\d.]+), ([\d.]+)\)", prompt)
    rates = {name: (float(f), 1 - float(h)) for name, f, h in points}
    assert re.search(r"2% of wheels.*alert costs £10, a miss costs £1,000", prompt)

    def best(false_alert, miss):
        return min(rates, key=lambda name: false_alert * rates[name][0] + miss * rates[name][1])

    assert [best(0.98 * 10, 0.02 * 1000), best(0.98, 0.02), best(1, 1), best(0, 1)] == list("RPQS")
    assert rates["Q"] == pytest.approx((0.1, 0.2))


def test_the_vets_decide_as_the_key_says():
    prompt = cell_text("ps6", "operate_prompt")
    assert re.findall(r"\d+%|of 8|1/4", prompt) == [
        "40%",
        "of 8",
        "1/4",
        "10%",
        "30%",
        "55%",
        "80%",
    ]
    ranges = {8: (0.1, 0.3), 1 / 4: (0.55, 0.8)}
    operates = [[p * r / (p * r + 1 - p) > 0.4 for p in priors] for r, priors in ranges.items()]
    assert operates == [[True, True], [False, True]]


@pytest.mark.parametrize("key", UNANSWERABLE)
def test_only_unknown_earns_a_step_that_cannot_be_answered(key):
    name, points = UNANSWERABLE[key], AS_SET[key].points
    assert whole_score(key, model(key)) == points
    for typed in ("Unknown.", "can't be found", "unknown (a figure is missing)"):
        assert whole_score(key, **right_values(key), **{name: typed}) == points
    for typed in (0.5, 0, None, ..., ""):
        result = whole_score(key, **right_values(key), **{name: typed})
        (lost,) = [step for step in result.steps if step.earned < step.possible]
        assert lost.earned == 0
        assert lost.message.startswith("This cannot be found from what the question gives. ")


@pytest.mark.parametrize("key", NUMERIC)
def test_unknown_earns_nothing_elsewhere_and_the_check_does_not_tell(key):
    answers = dict.fromkeys(right_values(key), "unknown")
    assert {(step.earned, step.message[:26]) for step in score(key, **answers).steps} == {
        (0, "The question gives enough ")
    }
    if key in UNANSWERABLE:
        asked, name = AS_SET[key].question, UNANSWERABLE[key]
        assert len(set(lines(asked, answers | {name: "unknown"}).values())) == 1
        (line,) = set(lines(asked, right_values(key) | {name: 0.3}).values())
        assert line.mark is Mark.NOTHING_FOUND


def test_text_that_may_mean_the_right_thing_waits():
    (step,) = score_numbers(
        Question(n=2).asks(x=Quantity("X", Form.AMOUNT)),
        {"x": "no way to tell"},
        x=Unanswerable(""),
    ).steps
    assert (step.earned, bool(step.doubt)) == (1, True)
    for typed, earned, waits in ("Option A", 1, False), ("B", 0, False), ("the first", 0, True):
        (step,) = score_choices(ChoiceQuestion(x="AB"), {"x": typed}, x={"A": RIGHT, "B": ""}).steps
        assert (step.earned, bool(step.doubt)) == (earned, waits)


def test_no_formula_may_rest_on_an_unanswerable_step():
    asked = Question(n=2).asks(x=Quantity("X", Form.AMOUNT), y=Quantity("Y", Form.AMOUNT))
    with pytest.raises(ValueError, match="since it is Unanswerable"):
        score_numbers(asked, {}, x=Unanswerable("No."), y=lambda x: x)


def test_a_wrong_translation_loses_its_own_point_and_the_rest_follows_from_it():
    ratio = (1 - 0.96) / (1 - 0.45)
    odds = 15 / 85 * ratio
    steps = score(
        "ps2-0.2.0/clot",
        p_positive_given_clot=0.96,
        p_positive_given_no_clot=0.45,
        negative_ratio=ratio,
        p_clot_given_negative=odds / (1 + odds),
    ).steps
    assert [step.earned for step in steps] == [2, 0, 1, 1]
    assert "opposite outcome" in steps[1].message
    assert steps[2].message == "Rightly worked from your p_positive_given_no_clot."
