"""LaTeX as MathML, which browsers draw with no script and no download."""

import re
from functools import lru_cache
from html import escape
lazy from xml.etree.ElementTree import tostring

lazy from latex2mathml.converter import convert_to_element

MAX_LENGTH = 2_000

TAGS = {
    *("math", "mrow", "mstyle", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot"),
    *("msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
# Only values that cannot hide text, or move it over other parts of the page.
ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "fence", "accent", "displaystyle"), "true|false"),
    "display": "block",
    "mathvariant": "normal",
    "columnalign": "left|right",
    "linethickness": "0",
    "width": r"[0-3](\.\d+)?em",
}

# A few lines of macros can expand without bound.
_MACRO = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)")


@lru_cache(maxsize=512)
def mathml(latex: str, block: bool) -> str:
    """The formula or, if it cannot be converted, its source."""

    if len(latex) > MAX_LENGTH or _MACRO.search(latex):
        return _source(latex)
    # In a course on probability a bare % is a percentage, not a comment that hides the rest.
    text = re.sub(r"(?<!\\)%", r"\\%", latex)
    # The converter knows `aligned` only by its other name, and numbers every line of `align`.
    text = re.sub(r"(\\(?:begin|end))\{align(?:ed)?\}", r"\1{align*}", text)
    try:
        tree = convert_to_element(text, display="block" if block else "inline")
        xml = tostring(tree, encoding="unicode")
    except Exception:  # it signals bad input with anything from StopIteration to RecursionError
        return _source(latex)
    # Its own serialiser restores these references by unescaping everything, a student's tags too.
    return re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", xml)


def _source(latex: str) -> str:
    return f"<code>{escape(latex)}</code>"
