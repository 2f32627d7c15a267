"""Reading a student's number, letter or "unknown", however it is written.

Nothing here calls a method of an object whose type it does not know, so an object that claims
to equal everything is simply not a number.
"""

import math
import re
import sys
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any, Literal, NamedTuple

_LONGEST_TEXT = 100
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_WRITTEN = re.compile(
    rf"(?:about |approximately |roughly |[≈~] ?)?[£$€]?(?P<number>{_DECIMAL}) ?"
    rf"(?:(?P<percent>%|per ?cent\b)|(?:(?P<odds>:|to)|/|in|(?:out )?of) ?(?P<divisor>{_DECIMAL})"
    r"|[x×](?![a-z]))?"
    r"(?P<words>(?: ?\b[a-z]+\b){0,3})\.?"  # a unit, or what is counted
)
# After a number, these say that it does not mean just what it shows.
_QUALIFIERS = re.compile(r"\b(?:hundred|thousand|[mb]illion|dozen|[kme]|or|not|to|against)s?\b")
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[, ]\d{3})+(?![\d,])")
_MIXED = re.compile(r"(\d{1,9}) (\d{1,2})/(\d{1,2})")
_NAME = re.compile(r"^[^=≈<>!\d]*[=≈]")  # as in "P(H | E) = 0.25"
_LETTER = re.compile(
    r"(?:(?:the |my )?(?:answer|option|choice|letter|setting|point)(?: is)?[ :]+)*[(\[]?([a-z])"
    # A second letter straight after the first would make it two answers.
    r"(?:[.)\]]*|(?:[.,:)\]]+ | [-–—] | \(| because )(?!or\b|and\b|\(?[a-z](?:[.,)]|$)).+)"
)
_UNKNOWN = re.compile(
    r"(?:\D* so )?(?:(?:it|this|the answer)(?: is|['’]s)? |we |i )?(?:un(?:kn|k|n)own?|not known"
    r"|(?:not enough|insufficient) (?:information|data)"
    r"|can ?(?:no|['’])t "
    r"(?:tell|say|know|be (?:answered|calculated|computed|determined|found|known)))\b"
)
_DESCRIPTIONS: tuple[tuple[type, str], ...] = (
    (type(None), "None"),
    (type(...), "..."),
    (bool, "True or False"),
    (str, "text"),
    (tuple, "a tuple"),
    (list, "a list"),
    (dict, "a dictionary"),
    (set, "a set"),
    (complex, "a complex number"),
)


class Form(Enum):
    PROBABILITY = "a probability, from 0 to 1"
    COUNT = "a count, 0 or more"
    AMOUNT = "a number, 0 or more"
    SIGNED = "a number"
    LOG = "a logarithm"

    def allows(self, number: float) -> bool:
        if self is Form.PROBABILITY:
            return 0 <= number <= 1
        return number >= 0 or self in (Form.SIGNED, Form.LOG)


class Written(NamedTuple):
    """A number as `top` over `bottom`."""

    top: float
    bottom: float
    style: Literal["bare", "fraction", "share", "odds"]  # 0.25, 1/4, 25% or 1 in 4, 1 to 4


def read_number(answer: object) -> float | None:
    """The finite number that `answer` stands for, or None if it is not one.

    Reads Python's and NumPy's numbers, an array or Series of one, and text such as "4.5%",
    "1/6", "3 to 2 in favour", "1 in 10,000", "£1,200", "28.9 hours", "0,25" and "P = 1/4 (25%)".
    """
    try:
        number = answer if type(answer) is float else _as_float(_without_numpy(answer))
    except (ArithmeticError, ValueError):
        return None
    return number if number is not None and math.isfinite(number) else None


def read_probability(text: str) -> float | None:
    """The probability that was typed as "0.8", "80%", "4 in 5", "4 to 1" or "80".

    A bare number of 1 or more is a percentage. The result may lie outside 0 to 1.
    """
    if not (written := read_written(text)):
        return None
    top, bottom, style = written
    if style == "odds":
        # Floating point must not turn huge odds into certainty.
        is_possible = min(top, bottom) >= 0 and top + bottom > 0
        return min(top / (top + bottom), 1 - 1e-9 if bottom else 1) if is_possible else None
    return top / 100 if style == "bare" and top >= 1 else read_number(text)


def read_written(text: str) -> Written | None:
    """The number in `text`, with the way in which it is written."""
    if len(text) > _LONGEST_TEXT:
        return None
    text = " ".join(text.lower().replace("−", "-").split())
    text = _THOUSANDS.sub(lambda grouped: re.sub("[, ]", "", grouped[0]), text)
    if not (found := _WRITTEN.fullmatch(text.replace(",", "."))):
        return None
    top, bottom = float(found["number"]), float(found["divisor"] or 1)
    if found["odds"] and found["words"].strip() == "against":
        return Written(bottom, top, "odds")
    if _QUALIFIERS.search(found["words"]) or not math.isfinite(top + bottom):
        return None
    if found["percent"]:
        return Written(top, 100, "share")
    if not found["divisor"]:
        return Written(top, 1, "bare")
    return Written(top, bottom, "odds" if found["odds"] else "fraction" if "/" in text else "share")


def read_text(answer: object) -> str:
    """Python's or NumPy's text, in small letters and evenly spaced. Anything else gives ""."""
    plain = _without_numpy(answer)
    return " ".join(plain[:_LONGEST_TEXT].lower().split()) if type(plain) is str else ""


def read_letter(answer: object) -> str | None:
    """The option that `answer` names, as a capital: "b", "(b)", "Option B" or "B. Its words"."""
    values = read_values(answer) or []
    text = read_text(values[0] if len(values) == 1 else answer)  # a stray comma makes a tuple
    found = _LETTER.fullmatch(text.strip("*'\""))
    return found[1].upper() if found else None


def says_unknown(answer: object) -> bool:
    """Whether `answer` begins by saying that the quantity cannot be found."""
    return bool(_UNKNOWN.match(read_text(answer).lstrip("\"'")))


def describe(answer: object) -> str:
    """A few words for any answer. They quote a number, and nothing else that it holds."""
    if (number := read_number(answer)) is not None:
        return f"{number:.7g}"
    if says_unknown(answer):
        return "unknown"
    plain = _without_numpy(answer)
    if _is_number(plain):
        return "NaN or infinite"
    for kind, description in _DESCRIPTIONS:
        if type(plain) is kind:
            return description
    return "an array" if _is_array(plain) else "some other object"


def comma_readings(answer: object) -> list[float]:
    """What a pair of whole numbers may have meant: Python reads `0,25` and `1,200` as tuples."""
    if type(answer) is not tuple or len(answer) != 2:
        return []
    if not all(type(part) is int and 0 <= part < 10**17 for part in answer):
        return []
    whole, rest = answer
    decimal = float(f"{whole}.{rest}")
    is_thousands = whole and (rest == 0 or 100 <= rest < 1000)  # `1,050` is a syntax error
    return [decimal, float(whole * 1000 + rest)] if is_thousands else [decimal]


def read_values(answer: Any) -> list[object] | None:
    """What a list, a tuple, a named tuple, a flat array or a pandas Series holds."""
    for kind in (list, tuple):
        if issubclass(type(answer), kind):
            return list(kind.__iter__(answer))
    answer = _without_pandas(answer)
    return list(answer) if _is_array(answer) and answer.ndim == 1 else None


def read_counts(answer: object) -> tuple[int, ...]:
    """One or more whole numbers, each 0 or more; or nothing, if `answer` is anything else."""
    numbers = [read_number(each) for each in read_values(answer) or [answer]]
    counts = [int(n) for n in numbers if n is not None and n >= 0 and n.is_integer()]
    return tuple(counts) if len(counts) == len(numbers) else ()


def _is_array(answer: object) -> bool:
    # If NumPy was never imported, nothing can be an array.
    return "numpy" in sys.modules and type(answer) is sys.modules["numpy"].ndarray


def _without_pandas(answer: Any) -> Any:
    pandas = sys.modules.get("pandas")
    return answer.to_numpy() if pandas and type(answer) is pandas.Series else answer


def _without_numpy(answer: Any) -> object:
    answer = _without_pandas(answer)
    if _is_array(answer):
        answer = answer.flat[0] if answer.size == 1 else answer
    numpy = sys.modules.get("numpy")
    if not numpy or not issubclass(type(answer), numpy.generic):
        return answer
    if any(type(answer) is kind for kind in numpy.sctypeDict.values()):
        return float(answer) if answer.dtype.kind == "f" else answer.item()
    return answer


def _is_number(plain: object) -> bool:
    return any(type(plain) is kind for kind in (float, int, Fraction, Decimal))


def _as_float(plain: Any) -> float | None:
    if _is_number(plain):
        return float(plain)  # quick however many digits there are, and never expands an exponent
    if type(plain) is not str or len(plain) > _LONGEST_TEXT:
        return None
    text = _NAME.sub("", plain).strip()
    if bracketed := re.fullmatch(r"(.+) \((.+)\)\.?", text):
        text = "=".join(bracketed.groups())
    # Text may give its number in several forms. If they agree, the one with most digits counts.
    forms = [_one_form(form.strip()) for form in re.split("[=≈]", text)]
    if not all(math.isclose(form, forms[0], rel_tol=0.01) for form in forms):
        return None
    return max(forms, key=lambda form: len(f"{form:.9g}"))


def _one_form(text: str) -> float:
    """The number that `text` is, or NaN."""
    if mixed := _MIXED.fullmatch(text):
        return int(mixed[1]) + int(mixed[2]) / int(mixed[3])
    written = read_written(text)
    return written.top / written.bottom if written else math.nan
