"""Fits a figure's legends and labels into a width at which its text can be read on a phone."""

import textwrap
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.text import Text

from clusterbook.display.figure_data import panels

Legend = dict[str, Any]  # each label with its handle

# In a column of 360 px, as on a phone of 390 px, text of this size on a figure of this width is 10.1 px.
WIDTH = 5.2  # inches
FONT_SIZE = 10.5  # points
LETTER = 0.085  # inches that a letter takes, on average
LINE = 0.21  # inches that a line of a legend takes
LEGEND_KEY = 0.5  # inches for the sample of a line, and the gaps beside it
MARGIN = 1.0  # inches for an axis's ticks and label


def fit_to_width(canvas: Figure, legends: dict[Any, Legend]) -> None:
    """Wrap long labels, put the legends where they hide no data, and enlarge any small text."""
    for ax in panels(canvas):
        rows, columns = ax.get_gridspec().get_geometry() if ax.get_gridspec() else (1, 1)
        ax.xaxis.label.set_text(_wrapped(ax.get_xlabel(), WIDTH / columns - MARGIN))
        ax.yaxis.label.set_text(_wrapped(ax.get_ylabel(), (canvas.get_figheight() - 0.5) / rows))
    _place_legends(canvas, legends)
    for text in canvas.findobj(Text):
        text.set_fontsize(max(text.get_fontsize(), FONT_SIZE))


def _place_legends(canvas: Figure, legends: dict[Any, Legend]) -> None:
    """One legend above the figure, or one above each of several stacked panels that show different series."""
    own = {ax: legends[ax] for ax in panels(canvas) if legends[ax]}
    stacked = len({ax.get_position().y0 for ax in own}) == len(own) and not any(ax.get_title() for ax in own)
    if stacked and len({tuple(legend) for legend in own.values()}) > 1 and not legends[canvas]:
        for ax, legend in own.items():
            _add_legend(canvas, ax, legend, WIDTH - MARGIN, loc="lower left", bbox_to_anchor=(0, 1))
    elif every := {label: handle for legend in legends.values() for label, handle in legend.items()}:
        _add_legend(canvas, canvas, every, WIDTH - 0.1, loc="outside upper center")


def _add_legend(canvas: Figure, owner: Any, legend: Legend, width: float, **place: Any) -> None:
    """Add a legend with as many columns as fit, and make the canvas taller to hold it."""
    labels = [_wrapped(label, width - LEGEND_KEY) for label in legend]
    for rows in range(1, len(labels) + 1):
        columns = ceil(len(labels) / rows)
        if _legend_width(labels, columns) <= width:
            break
    spacing = {"columnspacing": 1, "handlelength": 1.6, "handletextpad": 0.5, "borderpad": 0, "labelspacing": 0.35}
    owner.legend(list(legend.values()), labels, ncols=columns, frameon=False, **spacing, **place)
    canvas.set_figheight(canvas.get_figheight() + LINE * (rows + "".join(labels).count("\n")))


def _legend_width(labels: list[str], columns: int) -> float:
    in_columns = np.array_split([len(label) for label in labels], columns)  # as matplotlib deals them out
    return sum(LEGEND_KEY + LETTER * max(lengths) for lengths in in_columns)


def _wrapped(text: str, inches: float) -> str:
    return text if "\n" in text else textwrap.fill(text, max(int(inches / LETTER), 12), break_long_words=False)
