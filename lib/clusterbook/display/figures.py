"""Figures in one style, each with a title that makes its point, alt text, and its data to download."""

import io
import re
import textwrap
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from html import escape
from typing import Any

import matplotlib.style
from IPython.display import HTML, display
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from clusterbook.display.figure_data import Canvas, Data, axis_label, figure_table, note_series, panels
from clusterbook.display.layout import FONT_SIZE, WIDTH, Legend, fit_to_width
from clusterbook.display.stale import refuse_if_stale
from clusterbook.display.text import join
from clusterbook.files import csv_text
from clusterbook.pages import part

# Okabe and Ito's colours, which survive colour blindness. Vermilion is kept for what was reported.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#6B5B3E", "#999999"]
COLOURS = {"model": "#0072B2", "reported": "#D55E00", "measured": "#222222", "scenario": "#555555", "other": "#A9C7DC"}
MARK_DASHES = {"reported": "--", "measured": "-."}
OWN_STYLE: dict[Any, Any] = {  # over seaborn's white grid
    "font.size": FONT_SIZE,
    "font.sans-serif": ["DejaVu Sans"],  # it comes with matplotlib, so every machine lays text out alike
    "axes.titlesize": FONT_SIZE,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#E8E8E8",
    "image.cmap": "viridis",
    "lines.linewidth": 2,
    "patch.force_edgecolor": False,  # a white edge would hide a thin bar
    "svg.hashsalt": "clusterbook",
    "svg.fonttype": "none",
    "text.parse_math": False,
}


def theme() -> AbstractContextManager[None]:
    """The style of every figure. "default" sets any matplotlibrc aside."""
    import seaborn  # it takes a second, which a command that draws nothing should not pay

    return matplotlib.style.context(["default", seaborn.axes_style("whitegrid"), OWN_STYLE])


@contextmanager
def figure(title: str, data: Data | None = None, alt: str = "", height: float = 3.2, **subplots: Any) -> Iterator[Any]:
    """Gives axes to draw on, then shows them with a legend of all that has a label.

    `data` is the table that you draw from, in SI units, and the figure's CSV. `lines`, `bars` and `mark` need none.
    The alt text names the axes and the series, unless `alt` says more.
    """
    refuse_if_stale()
    with theme():
        canvas = Canvas(figsize=(WIDTH, height), layout="constrained")
        yield canvas.subplots(**subplots)
        legends = _take_legends(canvas)
        values = figure_table(canvas, data)
        subject = _subject(canvas) or title
        fit_to_width(canvas, legends)
        canvas.savefig(svg := io.StringIO(), format="svg", metadata={"Date": None, "Creator": None, "Title": title})
    labels = list(dict.fromkeys(label for legend in legends.values() for label in legend))
    alt = alt or (f"{subject}. It shows {join(labels)}." if labels else f"{subject}.")
    name = "-".join(re.findall(r"\w+", subject.lower())[:16])
    csv = "" if values is None else csv_text(values)
    display(HTML(part("figure", title, alt, name, svg.getvalue(), _with_title(svg.getvalue(), title), csv)))


def mark(ax: Any, label: str, x: Any = None, y: Any = None, kind: str = "reported") -> None:
    """Mark a point, or a line across the axes, and add it to the legend. `kind` is a name in COLOURS."""
    colour = COLOURS[kind]
    if x is not None and y is not None:
        marker = "D" if kind == "reported" else "o"
        ax.plot(x, y, marker, color=colour, label=label, zorder=5, markersize=8, markeredgecolor="white")
    else:
        line, place = (ax.axvline, x) if y is None else (ax.axhline, y)
        line(float(place), color=colour, linestyle=MARK_DASHES.get(kind, ":"), lw=1.4, label=label)
    note_series(ax, label, x, y)
    ax.legend()


def _take_legends(canvas: Figure) -> dict[Any, Legend]:
    """The entries for the canvas and for each panel. Legends that were placed by hand are taken off."""
    entries: dict[Any, Legend] = {owner: {} for owner in [canvas, *panels(canvas)]}
    for ax in panels(canvas):
        handles, labels = ax.get_legend_handles_labels()
        entries[ax] = dict(zip(labels, handles, strict=True))
    for legend in [*canvas.legends, *filter(None, (ax.get_legend() for ax in panels(canvas)))]:
        labelled = {label for each in entries.values() for label in each}
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True):
            if text.get_text() not in labelled:
                entries[legend.axes or canvas][text.get_text()] = handle
        legend.remove()
    return entries


def _subject(canvas: Figure) -> str:
    """What is plotted, from the labels of the axes: "Goodput against job size"."""
    up, along = (dict.fromkeys(filter(None, (axis_label(ax, name) for ax in panels(canvas)))) for name in "yx")
    return " against ".join(join(labels) for labels in (up, along) if labels)


def _with_title(svg: str, title: str) -> str:
    """The picture with its title written above it, for use away from the page."""
    size = re.search(r'height="([\d.]+)pt" viewBox="0 0 ([\d.]+) [\d.]+"', svg)
    assert size
    lines = textwrap.wrap(title, 52)
    room = 15 * len(lines) + 8
    height, width = float(size[1]) + room, size[2]
    heading = f'<rect y="{-room}" width="{width}" height="{room + 1}" fill="#fff"/>'
    heading += f'<text y="{-room}" style="font: bold {FONT_SIZE}px \'DejaVu Sans\', sans-serif">'
    heading += "".join(f'<tspan x="6" dy="15">{escape(line)} </tspan>' for line in lines) + "</text>"
    svg = svg.replace(size[0], f'height="{height:g}pt" viewBox="0 {-room} {width} {height:g}"', 1)
    return svg.replace("</svg>", f"{heading}\n</svg>")
