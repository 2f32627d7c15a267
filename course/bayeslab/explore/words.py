"""How the explorers write numbers. Nothing short of certain is ever rounded to 0 or to 100%."""

import math
from fractions import Fraction

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def is_whole(value: float) -> bool:
    return math.isclose(value, round(value), rel_tol=1e-12, abs_tol=1e-9 * min(abs(value), 1))


def nearest(value: float) -> int:
    """Round, with halves going up however floating point has stored them."""
    return math.floor(value + 0.5 + 1e-9)


def number(value: float, figures: int = 3) -> str:
    """A number to so many significant figures, keeping every digit before the point."""
    if value < 0:
        return f"−{number(-value, figures)}"
    if value in (0, math.inf):
        return "∞" if value else "0"
    if not 1e-6 <= value < 1e9:
        mantissa, exponent = f"{value:.0e}".split("e")
        return f"{mantissa}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    places = max(0, figures - 1 - math.floor(math.log10(value)))
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if places else text


def signed(value: float) -> str:
    """Log-odds, to two places."""
    size = "∞" if math.isinf(value) else f"{abs(value):.2f}"
    return "0" if size == "0.00" else f"{'+' if value > 0 else '−'}{size}"


def percent(probability: float | None) -> str:
    if probability is None:
        return "undefined"
    if 0 < probability < 1e-6:
        return "< 0.0001%"
    if 0 < 1 - probability < 1e-6:
        return "> 99.9999%"
    nines = math.ceil(-math.log10(1 - probability) - 1e-9) if probability < 1 else 0
    return f"{number(100 * probability, max(3, nines))}%"


def equals(name: str, probability: float | None) -> str:
    """Such as "P(ill) = 1%", "P(ill) < 0.0001%" or "P(ill) is undefined"."""
    value = percent(probability)
    verb = "is " if probability is None else "" if value[0] in "<>" else "= "
    return f"{name} {verb}{value}"


def rate(probability: float) -> str:
    """A percentage, or "1 in n" where that is exact and easier to picture."""
    if 0 < probability < 0.01 and is_whole(1 / probability):
        return f"1 in {round(1 / probability):,}"
    return percent(probability)


def odds_parts(odds: float) -> tuple[float, float]:
    """Odds as two small whole numbers where that is exact, and otherwise with 1 on one side."""
    if odds > 1:
        against, in_favour = odds_parts(1 / odds)
        return in_favour, against
    fraction = Fraction(odds).limit_denominator(20)
    if math.isclose(fraction, odds):
        return fraction.numerator, fraction.denominator
    return 1, 1 / odds


def odds(value: float) -> str:
    return " : ".join(map(number, odds_parts(value)))


def amount(expected: float) -> str:
    """An expected count, such as "99", "about 50" or "fewer than 1"."""
    if is_whole(expected):
        return f"{round(expected):,}"
    return f"about {nearest(expected):,}" if expected >= 0.5 else "fewer than 1"


def agreeing(count: str, plural_verb: str) -> str:
    """A phrase such as "test positive" or "are ill", in the form that `count` calls for."""
    if count.split()[-1] != "1":
        return plural_verb
    verb, *rest = plural_verb.split()
    return " ".join(["is" if verb == "are" else f"{verb}s", *rest])


def counted(expected: float, plural_verb: str) -> str:
    """Such as "about 50 test positive" or "1 is ill"."""
    return f"{amount(expected)} {agreeing(amount(expected), plural_verb)}"
