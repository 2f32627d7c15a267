"""Guess first: take the student's guess at a chapter's opening question, then show the truth."""

from typing import Any, NamedTuple

from bayeslab.answers import read_number, read_probability
from bayeslab.explore.controls import Slider
from bayeslab.explore.form import Form, State, View
from bayeslab.figures.live import is_unattended, show_live
from bayeslab.probability import bayes, probability_from_odds, to_odds


class Opening(NamedTuple):
    truth: float
    lesson: str
    unit: str = "%"
    most: int = 100
    start: int = 50


QUESTIONS = {
    "positive test": Opening(
        100 * bayes(0.99, 0.01, 0.05),
        "Most of the people who test positive are healthy. A guess above 90% describes the "
        "test, and forgets how rare the disease is.",
    ),
    "bank alert": Opening(
        100 * probability_from_odds(to_odds(0.01) * 33),
        "Many people multiply the chance of fraud by 33. That is close to the rule. "
        "But the ratio multiplies the odds, not the chance.",
    ),
    "audit records": Opening(
        100 * bayes(0.7, 20 / 1_000_000, 0.001),
        "The false-alarm rate looks small. But intrusions are much rarer than false alarms, "
        "so nearly every alert is false.",
    ),
    "three tests": Opening(
        100 * probability_from_odds(to_odds(0.01) * (0.99 / 0.05) ** 2 * 0.01 / 0.95),
        "Two positives do not simply beat one negative. Each result has its own strength, "
        "and it still matters that the disease is rare.",
    ),
    # A result of the lab, which a test recomputes; loading the data here would cost a second.
    "sure classifier": Opening(
        9,
        "If it were as reliable as it claims, even one mistake would be a surprise. In this "
        "lab you build that classifier, and find out why it is too sure.",
        unit="",
        most=30,
        start=0,
    ),
    "shoe print": Opening(
        100 * probability_from_odds(5_000 / 20_000),
        "A match is rare for one innocent person. But there are many innocent people, so several "
        "of them would match too.",
    ),
    "three seeds": Opening(
        100 * (3 + 1) / (3 + 2),
        "The seeds are evidence about their packet, so the chance has risen from 50%. But an "
        "ordinary packet can also give three good seeds, so it is far from certain.",
    ),
}


class Guess(Form):
    """A slider, and a button that locks it and draws the guess against the truth."""

    def __init__(self, question: Opening) -> None:
        self._question = question
        slider = Slider(
            "Your guess",
            range(question.most + 1),
            lambda value: f"{value:.4g}{question.unit}",
            _typed_percentage if question.unit else read_number,
            whole=not question.unit,
        )
        super().__init__({"guess": slider}, '<button type="button">Show the answer</button>')
        self.add_class("bayeslab-guess")

    def starting_values(self, button: str | None) -> dict[str, Any]:
        return {"guess": self._question.start}

    def view(self, state: State) -> View:
        question, guess = self._question, state.values["guess"]
        labels = {"guess": self.controls["guess"].label}
        if not state.button or state.problems:
            return View("", labels, button=None)
        if abs(guess - question.truth) <= question.most / 50:
            verdict = "A good guess."
        else:
            verdict = f"Your guess was too {'high' if guess > question.truth else 'low'}."
        answer = _amount(question.truth, question)
        bars = _bar("Your guess", guess / question.most, f"{guess:.4g}{question.unit}", "blue")
        bars += _bar("The answer", question.truth / question.most, answer, "orange")
        sentence = f"{verdict} The answer is {answer}. {question.lesson}"
        return View(bars, {}, state.button, sentence, locked=True)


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


def _amount(value: float, question: Opening) -> str:
    return f"{round(value, 1):g}{question.unit}"


def _typed_percentage(text: str) -> float | None:
    probability = read_probability(text)
    return None if probability is None else 100 * probability


def _bar(label: str, share: float, amount: str, colour: str) -> str:
    return (
        f'<div class="bayeslab-bar"><span>{label}</span><div>'
        f'<div style="width: {share:.1%}; background: var(--bl-{colour})"></div>'
        f"</div><b>{amount}</b></div>"
    )
