import math
from fractions import Fraction

import pytest

from bayeslab import spam


def test_winner_is_in_no_legitimate_message_until_it_is_smoothed():
    assert spam.WORDS["winner"] == (13, 0)
    assert spam.word_ratio("winner", smoothing=0) == math.inf
    assert spam.likelihoods("Winner") == (Fraction(14, 655), Fraction(1, 4520))


def test_claim_and_prize_meet_four_times_as_often_as_independence_predicts():
    predicted = spam.WORDS["claim"].spam * spam.WORDS["prize"].spam / spam.MESSAGES.spam
    assert round(spam.PAIRS["claim", "prize"].spam / predicted) == 4


def test_words_are_lower_cased_runs_of_letters_counted_once():
    assert spam.known_words("FREE!! free2call, you've freedom * caféwin") == ["free", "call", "you"]


def test_bad_input_is_explained():
    with pytest.raises(ValueError, match="Try one of: free, winner"):
        spam.likelihoods("lottery")
    with pytest.raises(ValueError, match="cannot be -1"):
        spam.likelihoods("free", smoothing=-1)
