"""Word counts from real text messages, and the evidence that each word gives.

Counted on the SMS Spam Collection (Almeida and Gómez Hidalgo, 2011; CC BY 4.0). The two classes
were gathered from different places, so their sizes are no real base rate.

A row of the table counts the distinct messages that hold a word: a lower-cased run of letters. The
row `*` is the size of each class, and `a+b` counts the messages with both words.
"""

import csv
import re
from fractions import Fraction
from importlib.resources import files
from typing import NamedTuple

from bayeslab.probability import likelihood_ratio


class Counts(NamedTuple):
    """A number of distinct messages in each class."""

    spam: int
    legitimate: int


_TABLE = (files("bayeslab") / "data" / "sms-word-counts.csv").read_text(encoding="utf-8")
_ROWS = {
    row["word"]: Counts(int(row["spam"]), int(row["legitimate"]))
    for row in csv.DictReader(_TABLE.splitlines())
}

MESSAGES = _ROWS["*"]
WORDS = {word: counts for word, counts in _ROWS.items() if word.isalpha()}
PAIRS = {tuple(pair.split("+")): counts for pair, counts in _ROWS.items() if "+" in pair}


def known_words(message: str) -> list[str]:
    """The words of a message that have counts, each once, in order of appearance."""
    words = re.findall(r"[^\W\d_]+", message.lower())
    return [word for word in dict.fromkeys(words) if word in WORDS]


def likelihoods(word: str, smoothing: float = 1) -> tuple[Fraction, Fraction]:
    """P(word | spam) and P(word | legitimate).

    Each class gets `smoothing` imaginary messages with the word and as many without it.
    """
    if word.lower() not in WORDS:
        raise ValueError(f"There are no counts for {word!r}. Try one of: {', '.join(WORDS)}.")
    if smoothing < 0:
        raise ValueError(f"Smoothing adds messages, so it cannot be {smoothing}.")
    counts, extra = WORDS[word.lower()], Fraction(smoothing)
    return (
        (counts.spam + extra) / (MESSAGES.spam + 2 * extra),
        (counts.legitimate + extra) / (MESSAGES.legitimate + 2 * extra),
    )


def word_ratio(word: str, smoothing: float = 1) -> float:
    """The likelihood ratio of a word in favour of spam. Unsmoothed, it can be 0 or infinite."""
    return float(likelihood_ratio(*likelihoods(word, smoothing)))
