"""What one numeric answer earns, and why. The grader, the self-check and practice all ask here.

Nothing here knows a subject: a question brings its wrong methods with it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from bayeslab.answers import Form, comma_readings, describe, read_number, read_text
from bayeslab.hints import (
    COMPLEMENT,
    MOST_REASONS,
    PERCENT,
    Method,
    Reason,
    Words,
    WrongValues,
    explain,
)
from bayeslab.rounding import (
    is_near,
    is_rounded,
    is_same,
    is_short,
    is_shortened,
    is_too_close,
    may_be_confused,
)

_TELLING_FIGURES = 5  # rounding seldom gives this many of a wrong method's digits by chance
_FEW_DIGITS = Reason(
    "the right value with too few digits", "Give at least three significant figures."
)
_EARLY_ROUNDING = Reason("the result of rounding too early", "Keep every digit until the end.")


@dataclass(frozen=True)
class Part:
    """One number that a question asks for."""

    name: str  # the variable that the student defines
    key: str  # the name of its formula
    label: str
    form: Form
    wrong: WrongValues = field(default=(), repr=False)
    advice: str = ""  # for a wrong value that nothing explains
    words: Words = field(default_factory=dict)
    # The right value, if the student's library gives it anyway.
    public_value: float | None = field(default=None, repr=False)
    slips: tuple[Method, Method] = (COMPLEMENT, PERCENT)
    # Wrong methods that only someone who has the right value can tell from it.
    too_close: WrongValues = field(default=(), repr=False)

    def wrong_values(self, right: float | None) -> WrongValues:
        """Every wrong method's value, with the misreportings of `right` if that is known."""
        if self.form is not Form.PROBABILITY or not right:
            return self.wrong
        return [*self.wrong, *zip(self.slips, (1 - right, 100 * right), strict=True)]

    def collisions(self, right: float) -> list[Method]:
        """The wrong methods that cannot be told from `right` once both are rounded."""
        return _methods(self.wrong_values(right), lambda value: may_be_confused(right, value))

    def close_methods(self, right: float) -> list[Method]:
        """The wrong methods that come within 1%, or two figures, of `right`."""
        wrong = [*self.wrong_values(right), *self.too_close]
        return _methods(wrong, lambda value: is_too_close(value, right, self.form))


@dataclass(frozen=True)
class Finding:
    share: float  # of the part's points
    message: str = ""
    methods: tuple[Method, ...] = ()  # those that the message names
    is_followed: bool = False  # credited from the student's own earlier steps
    is_guess: bool = False  # the methods only come near the answer
    is_misread: bool = False  # a misread figure gives the answer
    doubt: str = ""  # why a person must decide. The share is then only offered


def diagnose(
    part: Part,
    answer: object,
    right: float | None,
    followed: Iterable[tuple[str, float]] = (),
    is_after_slip: bool = False,
) -> Finding | None:
    """What `answer` earns, or None for a possible value that nothing explains.

    `right` is None where it must stay secret. `followed` holds what the part comes to from the
    student's own earlier steps, each value with the names of those steps.
    """
    number = read_number(answer)
    if number is None:
        return _not_a_number(part, answer, right)
    if right is None:
        # A cut value is left to the grader: it could as well be the right one, cut.
        reasons = _named(part, _nearest_first(part.wrong, number), lambda x: is_rounded(number, x))
        return _finding(reasons) if reasons else _if_impossible(part, number, is_secret=True)
    wrong = [*part.wrong_values(right), *part.too_close]
    if part.form.allows(number) and (credit := _credit(part, number, right, followed)):
        # What follows from a wrong method's step has that method's value too, and is no new doubt.
        is_sure = is_shortened(number, right, _TELLING_FIGURES) or (
            credit.is_followed and is_after_slip
        )
        return credit if is_sure else _with_any_doubt(credit, part, number, wrong)
    return _explanation(part, number, right, wrong) or _if_impossible(part, number)


def _credit(
    part: Part, number: float, right: float, followed: Iterable[tuple[str, float]]
) -> Finding | None:
    """All the points, if `number` is near the right value or one from the student's own steps."""
    if is_near(number, right, part.form):
        return Finding(1)
    for steps, value in followed:
        if is_near(number, value, part.form):
            return Finding(1, f"Rightly worked from your {steps}.", is_followed=True)
    return None


def _with_any_doubt(credit: Finding, part: Part, number: float, wrong: WrongValues) -> Finding:
    suspects = _named(part, wrong, lambda value: is_shortened(number, value, _TELLING_FIGURES))
    if not suspects:
        return credit
    doubt = (
        f"{part.name} is close enough to count as right, but is also exactly what "
        f"{suspects[0].phrase} gives. The working shows whether rounding is the cause."
    )
    return replace(credit, message=explain([suspects[0], _EARLY_ROUNDING]), doubt=doubt)


def _explanation(part: Part, number: float, right: float, wrong: WrongValues) -> Finding | None:
    wrong = _nearest_first(wrong, number)
    fits = is_rounded if is_short(number) else is_shortened
    if reasons := _named(part, wrong, lambda value: fits(number, value)):
        return _finding(reasons)
    fewest = 1 if part.form is Form.PROBABILITY else 2
    if part.form is not Form.COUNT and (
        is_shortened(number, right, 2) or is_rounded(number, right, fewest)
    ):
        return _finding([_FEW_DIGITS])
    # A wrong method is worked with rounded figures as often as the right one is.
    form = Form.AMOUNT if part.form is Form.COUNT else part.form  # or 1 would be near any share
    guesses = _named(part, wrong, lambda x: is_near(number, x, form) or is_rounded(number, x, 2))
    return _finding(guesses, is_guess=True) if guesses else None


def _nearest_first(wrong: WrongValues, number: float) -> WrongValues:
    """Methods that give `number` exactly keep their order, which is the commonest first."""
    return sorted(wrong, key=lambda pair: 0 if is_same(number, pair[1]) else abs(pair[1] - number))


def _named(part: Part, wrong: WrongValues, fits: Callable[[float], bool]) -> list[Reason]:
    """A method that earns something leads, so that the message explains the score."""
    methods = sorted(_methods(wrong, fits), key=lambda method: -method.share)
    return [Reason.of(method, part.words) for method in methods]


def _methods(wrong: WrongValues, fits: Callable[[float], bool]) -> list[Method]:
    return list(dict.fromkeys(method for method, value in wrong if fits(value)))


def _finding(reasons: list[Reason], is_guess: bool = False) -> Finding:
    told = reasons[:MOST_REASONS]
    methods = tuple(reason.method for reason in told if reason.method)
    share = max(reason.share for reason in told)
    return Finding(share, explain(told, is_guess), methods, is_guess=is_guess)


def _not_a_number(part: Part, answer: object, right: float | None) -> Finding:
    if readings := comma_readings(answer):
        was_meant = right is not None and any(is_near(each, right, part.form) for each in readings)
        return Finding(
            1 if was_meant else 0,
            "A comma makes this a tuple of two numbers. "
            "Write a decimal point, and no commas between thousands.",
        )
    finding = Finding(0, f"Expected {part.form.value}, but this is {describe(answer)}.")
    if any(map(str.isdigit, read_text(answer))):
        return replace(finding, doubt=f"{part.name} is text with a number that could not be read.")
    return finding


def _if_impossible(part: Part, number: float, is_secret: bool = False) -> Finding | None:
    if part.form.allows(number):
        return None
    advice = ""
    # With the right value at hand, both of these would have been recognised.
    if is_secret and part.form is Form.PROBABILITY and 1 < number <= 100:
        advice = " It may be a percentage or odds, or the working may have a slip."
    return Finding(0, f"Expected {part.form.value}.{advice}")
