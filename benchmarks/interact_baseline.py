"""An explorer's picture made the usual way: `interact`, and a new pyplot figure for each move.

It keeps the notebook's default resolution, which is an explorer's on an ordinary screen.
"""

import ipywidgets
import matplotlib.pyplot as plt

from bayeslab.explore.controls import Slider
from bayeslab.figures.canvas import DASHES, WIDTH, Area, Dots, Line, Text
from bayeslab.figures.svg import to_svg

DPI = 100
POINTS = 72 / DPI


def interact_with(explorer):
    slider, picture_at = _first_slider(explorer)

    def redraw(value):
        canvas, sentence = picture_at(value)
        pyplot_figure(canvas)
        plt.show()
        print(sentence)

    ipywidgets.interact(redraw, value=slider)


def ready_made(explorer):
    """The least that a kernel can do: every picture is drawn before the slider moves."""
    slider, picture_at = _first_slider(explorer)
    frames = {stop: to_svg(picture_at(stop)[0], "") for _, stop in slider.options}
    image = ipywidgets.HTML().add_class("bayeslab-picture")
    ipywidgets.dlink((slider, "value"), (image, "value"), frames.get)
    return ipywidgets.VBox([image, slider])


def _first_slider(explorer):
    """That slider at its default, and the picture and sentence for each of its values."""
    preset = next(iter(explorer.presets.values()))
    name = next(name for name, control in explorer.controls.items() if isinstance(control, Slider))
    control = explorer.controls[name].including([preset.values[name]])
    options = [(control.readout(stop), stop) for stop in control.stops]
    slider = ipywidgets.SelectionSlider(options=options, value=preset.values[name])
    return slider, lambda value: explorer.picture(preset.but(**{name: value}))


def pyplot_figure(canvas):
    figure = plt.figure(figsize=(WIDTH / DPI, canvas.height / DPI), dpi=DPI)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(canvas.height, 0))
    axes.set_axis_off()
    for layer, mark in enumerate(canvas.marks):
        style = {"color": mark.colour, "zorder": layer}
        match mark:
            case Text():
                style |= {"size": mark.size * POINTS, "weight": "bold" if mark.bold else "normal"}
                align = mark.align.replace("centre", "center")
                axes.text(mark.x, mark.y, mark.text, ha=align, va="center_baseline", **style)
            case Area():
                axes.fill(*zip(*mark.points, strict=True), linewidth=0, **style)
            case Line():
                style |= {"linestyle": (0, DASHES) if mark.dashed else "-"}
                axes.plot(*zip(*mark.points, strict=True), linewidth=mark.width * POINTS, **style)
            case Dots():
                style |= {"markersize": 2 * mark.radius * POINTS, "markeredgewidth": 0}
                axes.plot(*zip(*mark.centres, strict=True), "s" if mark.square else "o", **style)
    return figure
