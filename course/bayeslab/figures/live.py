"""Show a widget so that the saved notebook still reads well without a kernel.

A saved widget is only a reference to an object in a kernel that has gone. So a still version goes
into the notebook first, as ordinary outputs, and two style rules choose between them: a working
widget hides the still version, and the still version hides a widget that failed to load.
"""

import base64
import os
from typing import NamedTuple

import ipywidgets
from IPython.display import display

_OUTPUT = ".jp-OutputArea-child"
_HIDE_DEAD_WIDGET = (
    f"{_OUTPUT}:has(.bayeslab-still) + {_OUTPUT}:not(:has(.bayeslab-live)) {{display: none}}"
)
_HIDE_STILL = f"""
{_OUTPUT}:has(+ {_OUTPUT} .bayeslab-live),
{_OUTPUT}:has(+ {_OUTPUT} + {_OUTPUT} .bayeslab-pictured) {{display: none !important}}
"""


class StillPicture(NamedTuple):
    png: bytes
    width: int
    alt: str


def is_unattended() -> bool:
    """Whether a grader is running the notebook, so that nobody is there to look."""
    return bool(os.environ.get("NBGRADER_EXECUTION"))


def show_live(widget: ipywidgets.Widget, html: str, picture: StillPicture | None = None) -> None:
    """Show `widget` while the kernel runs, and otherwise `picture` above `html`."""
    rules = ipywidgets.HTML(f"<style>{_HIDE_STILL}</style>", layout={"display": "none"})
    live = ipywidgets.VBox([rules, widget])
    live.add_class("bayeslab-live")
    if picture:
        live.add_class("bayeslab-pictured")
        # An output of its own, since viewers may strip pictures from HTML that they do not trust.
        display(
            {"image/png": base64.b64encode(picture.png).decode(), "text/plain": picture.alt},
            metadata={"image/png": {"width": picture.width, "alt": picture.alt}},
            raw=True,
        )
    still = f'<div class="bayeslab-still">{html}</div><style>{_HIDE_DEAD_WIDGET}</style>'
    display({"text/html": still}, raw=True)
    # The tag lets nbconvert leave this output out of a stored chapter.
    display(live._repr_mimebundle_() | {"text/plain": ""}, metadata={"tags": ["live"]}, raw=True)
