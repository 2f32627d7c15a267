"""Guess first: take the student's guess at a chapter's opening question, then show the truth."""

from typing import NamedTuple

import ipywidgets

from bayeslab.figures import palette
from bayeslab.figures.live import is_unattended, show_live
from bayeslab.probability import bayes, probability_from_odds, to_odds


class Question(NamedTuple):
    truth: float
    lesson: str
    unit: str = "%"
    most: int = 100
    start: int = 50


QUESTIONS = {
    "positive test": Question(
        100 * bayes(0.99, 0.01, 0.05),
        "Most of the people who test positive are healthy. A guess in the nineties describes the "
        "test, and leaves out how rare the disease is.",
    ),
    "bank alert": Question(
        100 * probability_from_odds(to_odds(0.01) * 33),
        "It is tempting to multiply the chance of fraud by the ratio. That is nearly the rule, "
        "but what the ratio multiplies is the odds.",
    ),
    "audit records": Question(
        100 * bayes(0.7, 20 / 1_000_000, 0.001),
        "A false-alarm rate is small or large only in comparison with the base rate, and next "
        "to this base rate it is enormous.",
    ),
    "three tests": Question(
        100 * probability_from_odds(to_odds(0.01) * (0.99 / 0.05) ** 2 * 0.01 / 0.95),
        "Results are not votes. Each moves the odds by a factor of its own, and the rarity of the "
        "disease still counts at the end.",
    ),
    # A result of the lab, which a test recomputes; loading the data here would cost a second.
    "sure classifier": Question(
        9,
        "If its confidence were honest, even one mistake among them would be a surprise. In this "
        "lab you build that classifier and find out why it is so sure of itself.",
        unit="",
        most=30,
        start=0,
    ),
}


class Guess(ipywidgets.VBox):
    """A slider, and a button that locks it and draws the guess against the truth."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self.slider = ipywidgets.IntSlider(
            value=question.start,
            max=question.most,
            description=f"Your guess ({question.unit})" if question.unit else "Your guess",
            style={"description_width": "initial", "handle_color": palette.BLUE},
            layout={"width": "100%", "max_width": "480px"},
        )
        self.button = ipywidgets.Button(description="Show the answer", button_style="primary")
        self.button.on_click(lambda _: self._reveal())
        self.result = ipywidgets.HTML()
        controls = ipywidgets.HBox([self.slider, self.button], layout={"flex_flow": "row wrap"})
        super().__init__([controls, self.result], layout={"max_width": "760px"})

    def _reveal(self) -> None:
        question, guess = self._question, self.slider.value
        self.slider.disabled = self.button.disabled = True
        if abs(guess - question.truth) <= question.most / 50:
            verdict = "Well judged."
        else:
            verdict = f"Your guess was too {'high' if guess > question.truth else 'low'}."
        self.result.value = (
            '<div role="alert" style="font-size: 14px; line-height: 1.55">'
            f"{_bar('Your guess', guess, question, palette.MUTED)}"
            f"{_bar('The answer', question.truth, question, palette.ORANGE)}"
            f"<p><b>{verdict}</b> {question.lesson}</p></div>"
        )


def ask(name: str) -> None:
    """Take a guess at the opening question of this name."""
    if name not in QUESTIONS:
        raise ValueError(f"There is no question {name!r}. Try one of: {', '.join(QUESTIONS)}.")
    if is_unattended():
        return
    question = QUESTIONS[name]
    show_live(
        Guess(question),
        "<details><summary>Write down your guess, then open this for the answer</summary>"
        f"<p><b>{_amount(question.truth, question)}.</b> {question.lesson}</p></details>",
    )


def _amount(value: float, question: Question) -> str:
    return f"{round(value, 1):g}{question.unit}"


def _bar(label: str, value: float, question: Question, colour: str) -> str:
    return (
        '<div style="display: flex; align-items: center; gap: 10px; margin: 6px 0">'
        f'<span style="width: 6em">{label}</span>'
        '<div style="flex: 1; background: var(--jp-layout-color2)">'
        f'<div style="width: {value / question.most:.1%}; height: 18px; background: {colour}">'
        f'</div></div><b style="width: 4em">{_amount(value, question)}</b></div>'
    )
