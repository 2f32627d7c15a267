import pytest

from bayeslab import guess
from tests.support.explorers import send

SHOW = "Show the answer"


@pytest.mark.parametrize(
    ("name", "guessed", "truth", "verdict"),
    [
        ("positive test", 95, "16.7%", "too high"),
        ("bank alert", 24, "25%", "A good guess"),
        ("audit records", 70, "1.4%", "too high"),
        ("three tests", 60, "4%", "too high"),
        ("sure classifier", 0, "9", "too low"),
        ("three seeds", 100, "80%", "too high"),
    ],
)
def test_the_truth_appears_only_once_the_guess_is_locked(name, guessed, truth, verdict):
    widget = guess.Guess(guess.QUESTIONS[name])
    assert not send(widget, guess=guessed)["sentence"]
    reply = send(widget, SHOW, guess=guessed)
    assert reply["locked"]
    assert f">{truth}<" in widget.frame.value
    assert verdict in reply["sentence"]


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        *((typed, "80%") for typed in ("0.8", "80", "80%", "4 in 5", "4/5", "4 to 1")),
        ("16,7 %", "16.7%"),
        ("0.5%", "0.5%"),
    ],
)
def test_a_typed_guess_is_kept(typed, shown):
    widget = guess.Guess(guess.QUESTIONS["positive test"])
    assert send(widget, guess=typed)["fields"]["guess"]["text"] == shown


def test_a_guess_that_cannot_be_read_is_not_locked_in():
    reply = send(guess.Guess(guess.QUESTIONS["positive test"]), SHOW, guess="120")
    assert not reply["locked"]
    assert "from 0% to 100%" in reply["fields"]["guess"]["problem"]


def test_an_unknown_question_lists_the_known_ones():
    with pytest.raises(ValueError, match="positive test, bank alert"):
        guess.ask("bank")
