"""An explorer as a form: its presets are the buttons, and its picture is the view."""

from html import escape
from typing import Any

from bayeslab.explore.drawing import Drawing
from bayeslab.explore.form import Form, State, View, preset_buttons
from bayeslab.explore.stories import Preset
from bayeslab.figures.live import StillPicture, show_live
from bayeslab.figures.svg import to_svg


class Panel(Form):
    def __init__(self, explorer: Drawing, start: Preset) -> None:
        self._explorer = explorer
        self._starts: dict[str | None, Preset] = {None: start}
        kept = {name: start.values[name] for name in explorer.kept}
        self._starts |= {name: preset.but(**kept) for name, preset in explorer.presets.items()}
        controls = {
            name: control.including(
                preset.values[name] for preset in self._starts.values() if name in preset.values
            )
            for name, control in explorer.controls.items()
        }
        super().__init__(controls, preset_buttons(explorer.presets, explorer.kept))
        self.add_class("bayeslab-explorer")

    def starting_values(self, button: str | None) -> dict[str, Any]:
        return dict(self._starts[button].values)

    def view(self, state: State) -> View:
        explorer, story = self._explorer, self._starts[state.button].story
        canvas, sentence = explorer.picture(Preset(story, **state.values), state.width)
        labels = {name: self.controls[name].label.format_map(vars(story)) for name in state.values}
        kept = {name: state.values[name] for name in explorer.kept}
        matching = (
            name
            for name, preset in explorer.presets.items()
            if (preset.story, preset.values | kept) == (story, state.values)
        )
        picture = to_svg(canvas, explorer.description)
        return View(picture, labels, state.button, sentence, lit=next(matching, None))

    def show(self) -> None:
        alt = self._explorer.description
        canvas, sentence = self._explorer.picture(self._starts[None])
        # JupyterLab drops a stored picture's alt text, so the caption carries it too.
        caption = (
            f"<p>{escape(sentence)}</p>"
            f"<p><small>{escape(alt)} <em>Run the notebook to use the controls.</em></small></p>"
        )
        show_live(self, caption, StillPicture(canvas, alt))
