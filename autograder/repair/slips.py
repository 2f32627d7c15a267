"""Slips of typing that would stop a student's code, though its meaning is plain."""

import re

_FENCED = re.compile(r"^ *```.*\n((?:(?! *```).*\n?)*)(?: *```.*)?", re.MULTILINE)
_COMMA_AND_ZERO = re.compile(r"^(\w+ *= *)(\d+,0+[1-9]\d*)(?= *(?:#.*)?$)", re.MULTILINE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
# Past any comments and blank lines, code follows at the same indent.
_STRAY_RAISE = re.compile(
    r"^([ \t]*+)raise NotImplementedError(?:\(\))?(?=(?:[ \t]*+(?:#.*+)?\n)+\1[^\s#])", re.MULTILINE
)
_MADE_A_HEADING = re.compile(r"\A#{1,6} (?=(?:def|class) .*\n[ \t])")  # by Jupyter's keys 1 to 6
_COMMENT = re.compile(r"#.*")


def without_comments(code: str) -> str:
    return _COMMENT.sub("", code)


def code_in(markdown: str) -> str:
    """What is between its fences, or all of it if there are none."""
    return "".join(_FENCED.findall(markdown)) or _MADE_A_HEADING.sub("", markdown)


def has_stray_raise(code: str) -> bool:
    """Whether the stub's `raise NotImplementedError()` was left above the code that replaces it."""
    return "NotImplementedError" in code and bool(_STRAY_RAISE.search(code))


def runnable(code: str) -> str:
    """The code without a stray `raise` or a decimal comma's error. Lines keep their numbers."""
    code = _STRAY_RAISE.sub("", code) if "NotImplementedError" in code else code
    # `p = 0,25` is a tuple, which tests recognise, but `p = 0,025` is a syntax error.
    return _COMMA_AND_ZERO.sub(_without_comma, code)


def _without_comma(found: re.Match[str]) -> str:
    start, number = found.groups()
    return start + number.replace(",", "" if _THOUSANDS.fullmatch(number) else ".")
