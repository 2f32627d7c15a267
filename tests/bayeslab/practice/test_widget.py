from itertools import cycle
from random import Random

import pytest

from bayeslab import guess, practice
from bayeslab.practice.kinds import priors, theorem, unknown
from bayeslab.practice.problem import draw
from bayeslab.practice.widget import Practice, Support
from bayeslab.practice.wording import number

STEPS = draw(theorem.posterior_from_rates, Random(1))
TREE = draw(theorem.frequency_tree, Random(1))


def answer(widget, index):
    widget.rows[index].box.value = number(widget.problem.steps[index].answer)


def test_each_hint_opens_one_more_step():
    widget = Practice(cycle([STEPS]), Support.NONE)
    counts = [len(widget.open_rows)]
    while not widget.hint_button.disabled:
        widget.hint_button.click()
        counts.append(len(widget.open_rows))
    assert counts == [1, 2, 3, 3]
    assert all(row.hint.value for row in widget.rows)
    assert not widget.solution.value


def shown(widget):
    return len(widget.open_rows), sum(bool(row.hint.value) for row in widget.rows)


def test_support_fades_with_each_success_and_returns_with_a_worked_solution():
    widget = Practice(cycle([STEPS]))
    seen = [shown(widget)]
    for action in "solve", "skip", "hint solve", "solve read", "solve", "read read", "read":
        for word in action.split():
            if word == "solve":
                answer(widget, 2)
            elif word != "skip":
                {"hint": widget.hint_button, "read": widget.solution_button}[word].click()
        widget.next_button.click()
        seen.append(shown(widget))
    assert seen == [(3, 3), (3, 0), (3, 0), (3, 0), (1, 0), (1, 0), (3, 0), (3, 3)]


@pytest.mark.parametrize("support", [Support.HINTS, Support.NONE])
def test_a_problem_of_one_step_promises_no_other(support):
    widget = Practice(cycle([draw(priors.next_from_a_flat_prior, Random(1))]), support)
    widget.rows[0].box.value = "0.987654"
    assert "step" not in widget.statement.value + widget.feedback.value
    assert ("Press Hint" in widget.feedback.value) == (support is Support.NONE)


def test_unknown_solves_only_a_problem_that_gives_too_little():
    lacking = draw(unknown.no_false_positive_rate, Random(1))
    widget = Practice(cycle([STEPS, lacking]))
    widget.rows[2].box.value = "unknown"
    assert "gives enough" in widget.feedback.value
    widget.next_button.click()
    widget.rows[2].box.value = "0.5"
    assert "Did you assume" in widget.feedback.value
    assert widget.solved == 0
    widget.rows[2].box.value = "Unknown"
    assert widget.solved == 1
    assert lacking.steps[2].why_unknown in widget.feedback.value


def test_a_check_moves_nothing_above_the_buttons_and_the_first_slip_is_named():
    widget = Practice(cycle([STEPS]), Support.NONE)
    widget.rows[2].box.value = "0.987654"
    widget.check_button.click()
    assert shown(widget) == (1, 0)
    assert "Press Hint" in widget.feedback.value
    widget.hint_button.click()
    assert widget.open_rows == [widget.rows[0], widget.rows[2]]
    widget.rows[0].box.value = str(STEPS.steps[0].methods["base_rate_only"])
    assert f"{STEPS.steps[0].label}: This matches “Base rate only”" in widget.feedback.value


def test_a_problem_counts_once_and_not_after_its_solution_is_shown():
    widget = Practice(cycle([STEPS]))
    answer(widget, 2)
    widget.check_button.click()
    assert widget.solved == 1
    widget.next_button.click()
    assert (widget.feedback.value, widget.rows[2].box.value) == ("", "")
    widget.solution_button.click()
    answer(widget, 2)
    assert widget.solved == 1


def test_a_tree_is_solved_only_when_every_box_is_right():
    widget = Practice(cycle([TREE, STEPS]), Support.NONE)
    answer(widget, 6)
    answer(widget, 0)
    assert "finish the tree" in widget.feedback.value
    widget.hint_button.click()
    assert f"Hint for “{TREE.steps[1].label}”" in widget.feedback.value
    for index in range(1, 6):
        answer(widget, index)
    assert widget.solved == 1
    widget.next_button.click()
    assert len(widget.open_rows) == 1


@pytest.mark.parametrize(("grading", "shown"), [("", True), ("autograde", False)])
def test_nothing_is_shown_to_a_grader(grading, shown, monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", grading)
    for show in (practice.odds, lambda: guess.ask("bank alert")):
        show()
        assert bool(capsys.readouterr().out) == shown
