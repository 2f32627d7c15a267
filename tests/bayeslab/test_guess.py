import pytest

from bayeslab import guess


@pytest.mark.parametrize(
    ("name", "guessed", "truth", "verdict"),
    [
        ("positive test", 95, "16.7%", "too high"),
        ("bank alert", 24, "25%", "Well judged"),
        ("audit records", 70, "1.4%", "too high"),
        ("three tests", 60, "4%", "too high"),
        ("sure classifier", 0, "9", "too low"),
    ],
)
def test_the_truth_appears_only_once_the_guess_is_locked(name, guessed, truth, verdict):
    widget = guess.Guess(guess.QUESTIONS[name])
    widget.slider.value = guessed
    assert not widget.result.value
    widget.button.click()
    assert widget.slider.disabled
    assert f">{truth}<" in widget.result.value
    assert verdict in widget.result.value


def test_an_unknown_question_lists_the_known_ones():
    with pytest.raises(ValueError, match="positive test, bank alert"):
        guess.ask("bank")
