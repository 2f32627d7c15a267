"""The widget in which a student answers one problem after another."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from html import escape

import ipywidgets

from bayeslab.answers import Form
from bayeslab.figures.live import read_asset
from bayeslab.practice import text
from bayeslab.practice.diagnosis import Outcome, Verdict, judge_steps
from bayeslab.practice.problem import Problem, Step

_PLACEHOLDERS = {
    Form.PROBABILITY: "such as 0.125, 12.5% or 1/8",
    Form.COUNT: "a count",
    Form.SIGNED: "a number or a fraction",
    Form.LOG: "a number or a fraction",
}
_MARKS = {
    Outcome.RIGHT: "bl-right",
    Outcome.FOLLOWS: "bl-follows",
    Outcome.WRONG: "bl-wrong",
    Outcome.UNEXPLAINED: "bl-wrong",
}
_STYLE = read_asset("practice/widget.css")


class Support(IntEnum):
    """How much of a problem is shown before the student asks."""

    NONE = 0
    STEPS = 1
    HINTS = 2


_NOTES = {
    Support.HINTS: "The steps and their hints are shown. They go away as you solve problems.",
    Support.STEPS: "The steps are shown, without their hints.",
    Support.NONE: "Now plan the steps yourself. Press Hint to open one.",
}


class Row(ipywidgets.VBox):
    """One step: its hint, a box for its answer, and a mark."""

    def __init__(self, on_answer: Callable[[], None]) -> None:
        self.hint = ipywidgets.HTML().add_class("bl-hint")
        # Without continuous updates, the value changes on Enter or on leaving the box.
        self.box = ipywidgets.Text(continuous_update=False)
        self.box.observe(lambda _: on_answer(), "value")
        super().__init__([self.hint, self.box])
        self.add_class("bl-row")

    def reset(self, step: Step) -> None:
        self.hint.value = self.box.value = ""
        self.box.description, self.box.placeholder = step.label, _PLACEHOLDERS[step.form]
        if step.is_odds:
            self.box.placeholder = "such as 1 : 4 or 0.25"
        self.mark(None)

    def mark(self, verdict: Verdict | None) -> None:
        for name in set(_MARKS.values()):
            _set_class(self, name, verdict is not None and name == _MARKS[verdict.outcome])


class Practice(ipywidgets.VBox):
    """One problem after another, with support that fades.

    A problem solved without asking for help takes away one level of support. Opening the worked
    solution of an unsolved problem puts one back. Each hint opens one more step.

    A click on a button first leaves the box, which checks it. So a check must change nothing above
    the buttons: they would move, and the click would be lost.
    """

    def __init__(self, problems: Iterator[Problem], support: Support = Support.HINTS) -> None:
        self._problems = problems
        self._spare_rows: list[Row] = []
        self._resetting = False
        self.solved = 0
        self.support = support
        self.statement, self.feedback, self.solution = (ipywidgets.HTML() for _ in range(3))
        self._root = ipywidgets.HTML().add_class("bl-root")
        self._tally = ipywidgets.HTML("0 solved").add_class("bl-tally")
        self.board = ipywidgets.VBox()
        self.check_button = _button("Check", self.check, button_style="primary")
        self.hint_button = _button("Hint", self.give_hint)
        self.solution_button = _button("Worked solution", self.show_solution)
        self.next_button = _button("New problem", self.next_problem)
        buttons = [self.check_button, self.hint_button, self.solution_button, self.next_button]
        super().__init__(
            [
                ipywidgets.HTML(f"<style>{_STYLE}</style>", layout={"display": "none"}),
                self.statement,
                self.board,
                ipywidgets.HBox([*buttons, self._tally]).add_class("bl-buttons"),
                self.feedback,
                self.solution,
            ]
        )
        self.add_class("bl-practice")
        self.next_problem()

    def next_problem(self) -> None:
        self.problem = next(self._problems)
        steps = self.problem.steps
        self._spare_rows += [Row(self._answered) for _ in steps[len(self._spare_rows) :]]
        self.rows = self._spare_rows[: len(steps)]
        # A tree always shows its steps, and has no room for hints beside them.
        fades = not self.problem.tree_root
        self._shows_steps = self.support >= Support.STEPS or not fades
        self._hinted = set(range(len(steps)) if fades and self.support is Support.HINTS else ())
        self._finished = self._was_helped = False
        self._checked: list[str] | None = None
        _set_class(self.board, "bl-tree", bool(self.problem.tree_root))
        self.board.children = [self._root, *self.rows] if self.problem.tree_root else self.rows
        self._lay_out()
        self._resetting = True
        for row, step in zip(self.rows, steps, strict=True):
            row.reset(step)
        self._resetting = False
        for index in self._hinted:
            self.rows[index].hint.value = escape(steps[index].hint)
        self.statement.value = text.statement(self.problem) + (self._note() if fades else "")
        self._root.value = escape(self.problem.tree_root)
        self.feedback.value = self.solution.value = ""
        self.hint_button.disabled = len(self._hinted) == len(steps)

    def check(self) -> None:
        """Mark every box that is filled in, and explain the first that is wrong."""
        # A click on the button also leaves the box, and each of those asks for a check.
        answers = [row.box.value for row in self.rows]
        if answers == self._checked:
            return
        verdicts = self._verdicts()
        for index, row in enumerate(self.rows):
            row.mark(verdicts.get(index))
        wrong = [i for i, verdict in verdicts.items() if verdict.outcome is not Outcome.RIGHT]
        if wrong:
            self._explain(wrong[0], verdicts)
        elif len(self.rows) - 1 in verdicts:
            self._finish(blank_boxes=len(self.rows) - len(verdicts))
        else:
            self._say("Right so far. Keep going." if verdicts else "Type an answer first.")
        self._checked = answers

    def give_hint(self) -> None:
        """Help with the first step that has had no hint and is not already right."""
        done = {i for i, verdict in self._verdicts().items() if verdict.outcome is Outcome.RIGHT}
        waiting = [index for index in range(len(self.rows)) if index not in done | self._hinted]
        if waiting:
            self._hinted.add(waiting[0])
            self._was_helped = True
            step = self.problem.steps[waiting[0]]
            if self.problem.tree_root:
                self._say(f"Hint for “{step.label}”: {step.hint}")
            else:
                self.rows[waiting[0]].hint.value = escape(step.hint)
                self._lay_out()
        self.hint_button.disabled = len(waiting) <= 1

    def show_solution(self) -> None:
        if not self._finished:
            self.support = Support(min(self.support + 1, Support.HINTS))
        self._finished = True
        self.solution.value = f"<p><b>Worked solution</b></p>{text.solution(self.problem)}"

    def _note(self) -> str:
        support = _NOTES[self.support] if len(self.rows) > 1 else ""
        return f'<p class="bl-note">{support} If too little is given, type “unknown”.</p>'

    def _answered(self) -> None:
        if not self._resetting:
            self.check()

    def _verdicts(self) -> dict[int, Verdict]:
        return judge_steps(self.problem, [row.box.value for row in self.rows])

    def _explain(self, index: int, verdicts: dict[int, Verdict]) -> None:
        verdict = verdicts[index]
        message = verdict.message
        if len(self.open_rows) > 1:
            message = f"{self.problem.steps[index].label}: {message}"
        if verdict.outcome is Outcome.UNEXPLAINED and not self.hint_button.disabled:
            message += " Press Hint for help."
        if any(each.outcome is Outcome.FOLLOWS for each in verdicts.values()):
            message += (
                "\nA step marked → has the right method, but starts from a wrong number. "
                "First correct each step marked ✗."
            )
        self._say(message, "bl-wrong")

    def _finish(self, blank_boxes: int) -> None:
        if self.problem.tree_root and blank_boxes:
            self._say("That is the right probability. Now finish the tree.")
            return
        if not self._finished:
            self.solved += 1
            self._tally.value = f"{self.solved} solved"
            if not self._was_helped:
                self.support = Support(max(self.support - 1, Support.NONE))
        self._finished = True
        why = self.problem.steps[-1].why_unknown
        advice = why or "Compare your method with the worked solution, or try a new problem."
        self._say(f"Right. {advice}", "bl-right")

    def _say(self, message: str, tone: str = "") -> None:
        self._checked = None
        self.feedback.value = f'<p role="alert" class="bl-feedback {tone}">{escape(message)}</p>'

    @property
    def open_rows(self) -> list[Row]:
        if self._shows_steps:
            return self.rows
        return [self.rows[index] for index in sorted({*self._hinted, len(self.rows) - 1})]

    def _lay_out(self) -> None:
        # Rows are hidden, not removed: changing the children would take the cursor out of its box.
        for row in self.rows:
            row.layout.display = None if row in self.open_rows else "none"


def _button(label: str, action: Callable[[], None], **traits: str) -> ipywidgets.Button:
    button = ipywidgets.Button(description=label, **traits)
    button.on_click(lambda _: action())
    return button


def _set_class(widget: ipywidgets.DOMWidget, name: str, wanted: bool) -> None:
    (widget.add_class if wanted else widget.remove_class)(name)
