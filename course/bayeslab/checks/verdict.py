"""How a self-check speaks: a message in a notebook, an error under Validate, nothing in grading."""

import html
import os
import textwrap
from collections.abc import Mapping

NOT_DEFINED = "Not defined yet. Give it a value in the answer cell, and run that cell."

# A mark and its words. Only what has been found right gets a tick.
RIGHT = ("✓", "As it should be.")
_NOTHING_FOUND = ("–", "Matches no common mistake.")

_ORANGE, _BLUE = "230, 159, 0", "86, 180, 233"
_VALIDATE_WIDTH = 80  # nbgrader cuts longer lines short


class TerseError(AssertionError):
    """Shown by IPython as its message alone."""

    def _render_traceback_(self) -> list[str]:
        lines = str(self).splitlines()
        return [textwrap.fill(line, _VALIDATE_WIDTH, subsequent_indent="  ") for line in lines]


def is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def give(
    faults: Mapping[str, str],
    checked: str,
    unchecked: str,
    passed: tuple[str, str] = _NOTHING_FOUND,
) -> None:
    """Report on each thing checked; an empty fault means that it passed."""
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        if failed := [f"{name}: {fault}" for name, fault in faults.items() if fault]:
            raise TerseError("\n".join(failed))
        return
    from IPython.display import display

    title = "Self-check: " + ("look again" if any(faults.values()) else "no mistake found")
    scope = f"Checked: {checked}. Not checked: {unchecked}."
    rows = {name: ("✗", fault) if fault else passed for name, fault in faults.items()}
    lines = [f"{name}: {words}" for name, (_, words) in rows.items()]
    plain = "\n".join([title, *lines, scope])
    colour = _ORANGE if any(faults.values()) else _BLUE
    display({"text/plain": plain, "text/html": _as_html(title, rows, scope, colour)}, raw=True)


def _as_html(title: str, rows: Mapping[str, tuple[str, str]], scope: str, colour: str) -> str:
    # Text takes the theme's colour, and the tint is translucent, so both themes read well.
    items = "".join(
        '<div style="margin: 0.35em 0; display: flex; gap: 0.5em">'
        f"<span>{mark}</span>"
        f'<span style="white-space: pre-line"><code>{html.escape(name)}</code> '
        f"{html.escape(words)}</span></div>"
        for name, (mark, words) in rows.items()
    )
    return (
        f'<div role="status" style="border-left: 4px solid rgb({colour}); '
        f"background-color: rgba({colour}, 0.12); padding: 0.6em 1em; max-width: 52em; "
        f'line-height: 1.5"><strong>{title}</strong>{items}'
        f'<div style="font-size: 0.9em; opacity: 0.85">{html.escape(scope)}</div></div>'
    )
