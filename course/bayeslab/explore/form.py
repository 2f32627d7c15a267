"""Controls in the page, and the view that the kernel draws for them.

With a widget for each control, messages overtake one another while the kernel is busy, and the
two sides end up disagreeing. So the controls are plain HTML, and form.js sends the state of them
all through one hidden text widget. It holds back all but the latest state until the last request is
answered, so no frames queue up, and the last view drawn is that of the last state.
"""

import json
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, NamedTuple

import ipywidgets
import traitlets

from bayeslab.explore.controls import Control
from bayeslab.figures.canvas import WIDTH
from bayeslab.figures.live import read_asset, style_and_script

_ASSETS = style_and_script(read_asset("explore/form.css"), read_asset("explore/form.js"))
_NO_SCRIPT = "These controls need a script, which this notebook viewer has not run."


class State(NamedTuple):
    button: str | None  # the last one pressed
    values: dict[str, Any]
    problems: dict[str, str]  # with what was typed, by control
    width: int


class View(NamedTuple):
    html: str
    labels: dict[str, str]  # a control that has none is hidden
    button: str | None
    sentence: str = ""
    lit: str | None = None
    locked: bool = False


class _Requests(ipywidgets.Text):
    # The kernel's echo of each request would travel ahead of the new picture, and hold it up.
    value = traitlets.Unicode().tag(sync=True, echo_update=False)


class Form(ipywidgets.VBox):
    """A subclass says what values each button starts from, and draws the view of a state."""

    def __init__(self, controls: Mapping[str, Control], buttons: str) -> None:
        self.controls = controls
        self._last = State(None, self.starting_values(None), {}, WIDTH)
        self.frame = ipywidgets.HTML().add_class("bayeslab-picture")
        self.requests = _Requests(layout={"display": "none"})
        self.requests.observe(lambda change: self._answer(**json.loads(change.new)), "value")
        self._answer("", None, {}, WIDTH)
        fields = "".join(control.html(name) for name, control in controls.items())
        page = ipywidgets.HTML(
            f'<div class="bayeslab-parts">'
            f'<p class="bayeslab-sentence" role="status">{_NO_SCRIPT}</p>'
            f'<div class="bayeslab-fields">{fields}</div>'
            f'<div class="bayeslab-buttons">{buttons}</div></div>{_ASSETS}'
        )
        super().__init__([self.frame, page, self.requests])
        self.add_class("bayeslab-form")

    def starting_values(self, button: str | None) -> dict[str, Any]:
        raise NotImplementedError

    def view(self, state: State) -> View:
        raise NotImplementedError

    def _answer(self, id: str, button: str | None, changes: dict[str, Any], width: int) -> None:
        """`changes` holds the position of each slider that was moved, and any typed text."""
        state = State(button, self.starting_values(button), {}, width)
        for name in changes.keys() & state.values.keys():
            control = self.controls[name]
            try:
                state.values[name] = control.read(changes[name])
            except ValueError as error:
                state.values[name] = self._last.values.get(name, state.values[name])
                in_use = control.field(state.values[name])["text"]
                state.problems[name] = f"{error} It is still {in_use}."
        self._last, view = state, self.view(state)
        fields = {
            name: {"label": label, **self.controls[name].field(state.values[name])}
            for name, label in view.labels.items()
        }
        for name, problem in state.problems.items():
            fields[name] |= {"text": changes[name], "problem": problem}
        reply = {"id": id, "changes": changes, "width": width, "fields": fields}
        reply |= {key: getattr(view, key) for key in ("button", "sentence", "lit", "locked")}
        self.frame.value = f'{view.html}<i hidden data-reply="{escape(json.dumps(reply))}"></i>'


def preset_buttons(names: Iterable[str], kept: Iterable[str]) -> str:
    """Buttons that each put every control but those `kept` back to its own starting values."""
    resets = f'data-resets data-keeps="{" ".join(kept)}"'
    return "<span>Examples</span>" + "".join(
        f'<button type="button" {resets}>{escape(name)}</button>' for name in names
    )
