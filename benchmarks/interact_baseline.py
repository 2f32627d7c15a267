"""An explorer's picture made the usual way: `interact`, and a new pyplot figure for each move.

It keeps the notebook's default resolution, so it paints a quarter as many pixels as an explorer.
"""

import ipywidgets
import matplotlib.pyplot as plt

from bayeslab.explore.controls import Slider
from bayeslab.figures.canvas import WIDTH, Area, Dots, Line, Text
from bayeslab.figures.painter import DASHES

DPI = 100
POINTS = 72 / DPI


def interact_with(explorer):
    """Show the explorer's default picture, with its first slider."""
    preset = next(iter(explorer.presets.values()))
    name = next(name for name, control in explorer.controls.items() if isinstance(control, Slider))
    slider = explorer.controls[name].widget([preset.values[name]])
    slider.value = preset.values[name]

    def redraw(value):
        canvas, sentence = explorer.picture(preset.but(**{name: value}))
        pyplot_figure(canvas)
        plt.show()
        print(sentence)

    ipywidgets.interact(redraw, value=slider)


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
                axes.plot(*mark.centres.T, "s" if mark.square else "o", **style)
    return figure
