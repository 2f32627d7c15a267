import re
from itertools import islice
from math import log10
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayeslab.answers import Form
from bayeslab.explore import words
from bayeslab.practice import kinds
from bayeslab.practice.diagnosis import Outcome, diagnose, judge_steps
from bayeslab.practice.problem import Problem, Step, draw
from bayeslab.practice.settings import SETTINGS, Scene
from bayeslab.practice.wording import number
from bayeslab.rounding import round_to
from tests.support.practice import KINDS

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"

quick = settings(max_examples=10)
seeds = st.integers(0, 2**32)
each_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)


def calculate(working):
    for printed, python in {",": "", "×": "*", "−": "-", "% of": "/100*", "log₁₀": "log10"}.items():
        working = working.replace(printed, python)
    return eval(working, {"log10": log10})


def numbers(text):
    return [float(found.replace(",", "")) for found in re.findall(NUMBER, text)]


@each_kind
@quick
@given(seeds)
def test_the_worked_solution_adds_up_and_is_accepted(kind, seed):
    problem = draw(kind, Random(seed))
    for step in problem.steps:
        assert calculate(step.working) == pytest.approx(step.answer, rel=2e-4)
        rounded = [
            round_to(value, step.figures) for value in (step.answer, calculate(step.working))
        ]
        as_explorers_write = [words.odds(step.answer)] if step.is_odds else []
        for typed in number(step.answer), *map(str, rounded), *as_explorers_write:
            assert diagnose(problem, step, typed).outcome is Outcome.RIGHT
        assert step.form is not Form.PROBABILITY or 0 < step.answer < 1
        assert step.form is not Form.COUNT or step.answer == int(step.answer) > 0


@each_kind
@quick
@given(seeds)
def test_each_wrong_method_is_named_with_none_that_gives_another_value(kind, seed):
    problem = draw(kind, Random(seed))
    for step in problem.steps:
        for _, value in (wrong := step.part.wrong_values(step.answer)):
            names = {method.name for method, same in wrong if same == pytest.approx(value)}
            verdict = diagnose(problem, step, str(round_to(value, step.figures)))
            assert verdict.outcome is Outcome.WRONG
            assert set(re.findall("(?:matches|may be) “(.*?)”", verdict.message)) == names


@each_kind
def test_a_step_that_is_rightly_worked_from_a_wrong_one_is_not_blamed(kind):
    """One number is put wrong, and the worked solution's later sums are done again with it."""
    problem = next(p for seed in range(99) if is_plain(p := draw(kind, Random(seed))))
    for index, slip in enumerate(problem.steps[:-1]):
        typed, changed = [number(step.answer) for step in problem.steps], {}
        for later, step in enumerate(problem.steps[index:], index):
            working = re.sub(NUMBER, lambda n, new=changed: new.get(n[0], n[0]), step.working)
            if step is slip or working != step.working:
                value = 0.617 * step.answer if step is slip else calculate(working)
                typed[later] = changed[number(step.answer)] = f"{value:.6f}"
        for later, verdict in judge_steps(problem, typed).items():
            step = problem.steps[later]
            if step is slip or not step.form.allows(calculate(typed[later])):
                assert verdict.outcome in (Outcome.WRONG, Outcome.UNEXPLAINED)
            elif typed[later] == number(step.answer):
                assert verdict.outcome is Outcome.RIGHT
            else:
                assert verdict.outcome in (Outcome.FOLLOWS, Outcome.RIGHT), (slip, step)


def is_plain(problem):
    """Whether each step's answer can be told from every other number in the problem."""
    answers = [step.answer for step in problem.steps]
    given = [x * scale for x in numbers(problem.story) for scale in (1, 0.01)]
    if "Of every" in problem.story or len(set(answers)) < len(answers):
        return len(set(answers)) == len(answers)
    return not any(answer == pytest.approx(x) for answer in answers for x in [1, *given])


@each_kind
def test_enough_draws_are_usable_for_one_always_to_be_found(kind):
    random = Random(0)
    usable = (not any(step.has_collision for step in kind(random).steps) for _ in range(150))
    assert len(list(islice(filter(None, usable), 5))) == 5


@each_kind
@quick
@given(seeds)
def test_a_worked_solution_shows_every_number_that_it_uses_and_hints_have_no_jargon(kind, seed):
    problem = draw(kind, Random(seed))
    known = [0, 1, 2, 60, *numbers(f"{problem.story} {problem.question} {problem.tree_root}")]
    for step in problem.steps:
        known += numbers(" ".join(step.uses))
        for used in numbers(step.working):
            # A share may be given as a percentage, or the other way round.
            assert any(used == pytest.approx(k * scale) for k in known for scale in (0.01, 1, 100))
        known += numbers(number(step.answer))
        assert not re.search("(true|false) positive|base rate", step.label + step.hint, re.I)


@each_kind
def test_problems_are_fresh_and_a_seed_repeats_them(kind):
    stories = [draw(kind, Random(seed)).story for seed in range(20)]
    assert len(set(stories)) >= 19
    assert stories[3] == draw(kind, Random(3)).story


def test_every_wording_states_the_same_three_givens():
    scene = Scene(SETTINGS[0], p=0.04, h=0.85, f=0.1, n=1_000)
    base = "Of all the bottles, 4% are cracked. "
    rule = "Those that seem cracked are rejected."
    assert {scene.in_rates(Random(seed)).removeprefix(base) for seed in range(40)} == {
        "Of the cracked bottles, 85% are rejected. Of the undamaged ones, 10% are rejected.",
        f"{rule} The check is right for 85% of cracked bottles and for 90% of undamaged ones.",
        "By mistake, 10% of undamaged bottles are rejected and 15% of cracked ones are passed.",
        "The probability of being rejected is 0.1 for undamaged bottles and 0.85 for cracked ones.",
        f"{rule} The check has a sensitivity of 85% and a specificity of 90%.",
    }
    assert numbers(scene.in_counts()) == [1_000, 40, 34, 960, 96]


@quick
@given(seeds)
def test_a_tree_adds_up_and_gives_the_posterior(seed):
    problem = draw(kinds.theorem.frequency_tree, Random(seed))
    yes, no, true, missed, false, clear, posterior = (step.answer for step in problem.steps)
    assert [yes + no] == numbers(problem.tree_root)
    assert (true + missed, false + clear) == (yes, no)
    assert posterior == pytest.approx(true / (true + false))


@quick
@given(seeds)
def test_the_odds_form_gives_what_counting_gives(seed):
    s = Scene.draw(Random(seed))
    missed, clear = s.with_h - s.true_positives, s.without_h - s.false_positives
    for kind, (yes, no) in {
        kinds.odds.probability_from_rates: (s.true_positives, s.false_positives),
        kinds.odds.negative_result: (missed, clear),
        kinds.combining.results_that_disagree: (missed * s.h, clear * s.f),
    }.items():
        assert kind(Random(seed)).steps[-1].answer == pytest.approx(yes / (yes + no))


def test_a_kind_that_always_collides_is_reported():
    def ambiguous(_):
        return Problem("", "", [Step("", Form.SIGNED, 2, "", "", {"ratio_only": 2.001})])

    with pytest.raises(RuntimeError, match="ambiguous"):
        draw(ambiguous, Random(0))
