"""A wrong method, and how a student is told of it. Nothing here knows a subject."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import NamedTuple

Words = Mapping[str, str]  # "H" or "not H" in a hint, and what one question calls that thing

MOST_REASONS = 2
TOO_CLOSE = " too close"  # in the key of a wrong value that cannot be told from the right one


@dataclass(frozen=True)
class Method:
    """A wrong way to an answer. The hint says what is wrong with it, and never the answer."""

    name: str
    hint: str
    _: KW_ONLY
    share: float = 0  # of the step's points, for a method that is nearly right
    chapter: int | None = None
    section: str = ""  # the heading to reread
    key: str = ""  # in `bayeslab.methods.METHODS`, for one of the course's own

    def __post_init__(self) -> None:
        if not 0 <= self.share < 1:
            raise ValueError(f"The share that “{self.name}” earns must be at least 0 and below 1.")


WrongValues = Sequence[tuple[Method, float]]  # the commonest first; a method may have several

# The two ways to misreport a probability that was rightly worked out.
COMPLEMENT = Method(
    "Complement of the answer",
    "This is the chance of the opposite outcome. Check which one is asked for.",
    key="complement",
)
PERCENT = Method(
    "Percent for proportion",
    "This is a percentage. A probability is between 0 and 1, so divide by 100.",
    share=0.5,
    key="percent",
)


class Reason(NamedTuple):
    """One explanation of a wrong answer."""

    phrase: str  # completes "This may be ..."
    hint: str
    share: float = 0
    method: Method | None = None

    @classmethod
    def of(cls, method: Method, words: Words) -> "Reason":
        return cls(f"“{method.name}”", in_words(method.hint, words), method.share, method)


def explain(reasons: Sequence[Reason], is_guess: bool = False) -> str:
    """The first two reasons, one to a line. Only a method that alone fits is stated as a match."""
    if len(reasons) == 1 and reasons[0].method and not is_guess:
        return f"This matches {reasons[0].phrase}. {reasons[0].hint}"
    lines = zip(("This may be", "Or it may be"), reasons, strict=False)
    return "\n".join(f"{opening} {each.phrase}. {_if_so(each.hint)}" for opening, each in lines)


def _if_so(hint: str) -> str:
    """A hint such as "This is a percentage" must not state a guess as a fact."""
    return re.sub(r"^Th(is|ese) ", r"If so, th\1 ", hint)


def in_words(text: str, words: Words) -> str:
    return _in_words(text, **words)


@lru_cache(maxsize=1024)
def _in_words(text: str, /, **words: str) -> str:
    def word(found: re.Match[str]) -> str:
        opposite, letter = found.groups("")
        if found[0] in words or letter not in words:
            return words.get(found[0], found[0])
        return (opposite + words[letter]).removeprefix("not not ")

    return re.sub(r"\b(not )?([A-Z])\b|(?<=“)(?:no )?condition(?=”)", word, text)
