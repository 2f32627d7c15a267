"""How a self-check speaks: a message in a notebook, an error under Validate, nothing in grading."""

import html
import os
import textwrap
from collections.abc import Mapping

NOT_DEFINED = "Not defined yet. Give it a value in the answer cell, and run that cell."

_PASSED = "No common mistake."
_VALIDATE_WIDTH = 80  # nbgrader cuts longer lines short


class TerseError(AssertionError):
    """Shown by IPython as its message alone."""

    def _render_traceback_(self) -> list[str]:
        lines = str(self).splitlines()
        return [textwrap.fill(line, _VALIDATE_WIDTH, subsequent_indent="  ") for line in lines]


def is_grading() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def give(faults: Mapping[str, str], checked: str, unchecked: str) -> None:
    """Report on each thing checked; an empty fault means that it passed."""
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        if failed := [f"{name}: {fault}" for name, fault in faults.items() if fault]:
            raise TerseError("\n".join(failed))
        return
    from IPython.display import display

    title = "Self-check: " + ("look again" if any(faults.values()) else "no mistake found")
    scope = f"Checked: {checked}. Not checked: {unchecked}."
    lines = [f"{name}: {fault or _PASSED}" for name, fault in faults.items()]
    plain = "\n".join([title, *lines, scope])
    display({"text/plain": plain, "text/html": _as_html(title, faults, scope)}, raw=True)


def _as_html(title: str, faults: Mapping[str, str], scope: str) -> str:
    # Text takes the theme's colour, and the tint is translucent, so both themes read well.
    colour = "230, 159, 0" if any(faults.values()) else "86, 180, 233"
    rows = "".join(
        '<div style="margin: 0.35em 0; display: flex; gap: 0.5em">'
        f"<span>{'✗' if fault else '✓'}</span>"
        f'<span style="white-space: pre-line"><code>{html.escape(name)}</code> '
        f"{html.escape(fault or _PASSED)}</span></div>"
        for name, fault in faults.items()
    )
    return (
        f'<div role="status" style="border-left: 4px solid rgb({colour}); '
        f"background-color: rgba({colour}, 0.12); padding: 0.6em 1em; max-width: 52em; "
        f'line-height: 1.5"><strong>{title}</strong>{rows}'
        f'<div style="font-size: 0.9em; opacity: 0.85">{html.escape(scope)}</div></div>'
    )
