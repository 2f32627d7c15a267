"""How a self-check speaks: a message in a notebook, an error under Validate, nothing in grading."""

import html
import os
import sys
import textwrap
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

NOT_DEFINED = "Not defined yet. Give this exact name a value, and run that cell (Shift+Enter)."
NOT_A_FUNCTION = "Not a function yet. Define it with def, and run that cell (Shift+Enter)."

_ORANGE, _BLUE = "230, 159, 0", "86, 180, 233"
_VALIDATE_WIDTH = 80  # nbgrader cuts longer lines short


class Mark(Enum):
    RIGHT = "✓"  # only for what is known to be right
    NOTHING_FOUND = "–"
    UNDECIDED = "?"
    WRONG = "✗"


class Line(NamedTuple):
    mark: Mark
    text: str


class TerseError(AssertionError):
    """Shown by IPython as its message alone."""

    def _render_traceback_(self) -> list[str]:
        lines = str(self).splitlines()
        return [textwrap.fill(line, _VALIDATE_WIDTH, subsequent_indent="  ") for line in lines]


def is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def raised(error: Exception) -> str:
    if isinstance(error, NotImplementedError):
        return "It raises NotImplementedError. Delete that line, and put your answer in its place."
    return f"Raised {type(error).__name__}: {str(error)[:200]}"


def show(lines: Mapping[str, Line], checked: str, unchecked: str) -> None:
    """Report on each thing that was checked, by its name."""
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        if failed := [f"{name}: {text}" for name, (m, text) in lines.items() if m is Mark.WRONG]:
            raise TerseError("\n".join(failed))
        return
    look_again = any(line.mark in (Mark.WRONG, Mark.UNDECIDED) for line in lines.values())
    title = "Self-check: " + ("look again" if look_again else "no mistake found")
    scope = f"Checked: {checked}. Not checked: {unchecked}."
    plain = "\n".join([title, *(f"{name}: {line.text}" for name, line in lines.items()), scope])
    if "IPython" not in sys.modules:  # not in a notebook
        print(plain)
        return
    from IPython.display import display

    colour = _ORANGE if look_again else _BLUE
    display({"text/plain": plain, "text/html": _as_html(title, lines, scope, colour)}, raw=True)


def _as_html(title: str, lines: Mapping[str, Line], scope: str, colour: str) -> str:
    # Text takes the theme's colour, and the tint is translucent, so both themes read well.
    items = "".join(
        '<div style="margin: 0.35em 0; display: flex; gap: 0.5em">'
        f'<span style="flex: 0 0 1em; text-align: center">{mark.value}</span>'
        f'<span style="white-space: pre-line"><code>{html.escape(name)}</code>: '
        f"{html.escape(words)}</span></div>"
        for name, (mark, words) in lines.items()
    )
    return (
        f'<div role="status" style="border-left: 4px solid rgb({colour}); '
        f"background-color: rgba({colour}, 0.12); padding: 0.6em 1em; max-width: 52em; "
        f'line-height: 1.5"><strong>{title}</strong>{items}'
        f'<div style="font-size: 0.9em; opacity: 0.85">{html.escape(scope)}</div></div>'
    )
