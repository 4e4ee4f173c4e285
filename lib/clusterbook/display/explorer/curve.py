"""The explorer's plot: one result over one input."""

import io
import math
import textwrap

import numpy as np
from matplotlib.figure import Figure

from clusterbook.display import axis, mark
from clusterbook.display.explorer.round_values import stops
from clusterbook.display.explorer.trials import Trial, try_each
from clusterbook.display.figures import theme
from clusterbook.questions import Question
from clusterbook.scenario import Scenario, schema

MOST_POINTS = 40


def curve_svg(question: Question, s: Scenario, result: str, against: str, now: float) -> bytes:
    """The result at the stops of one slider, with the scenario's own point. Refused values leave a gap."""
    key, own = schema()[against], s[against]
    finite = [value for value in stops(s, against).values() if math.isfinite(value)]
    log = key.unit != "fraction" and own != 0
    x = [value for value in finite if value > 0 or not log]
    x = sorted({*x[:: math.ceil(len(x) / MOST_POINTS)], x[-1], *([own] if math.isfinite(own) else [])})
    y = np.array(try_each(question, s, result, [Trial(against, value) for value in x]), float)

    with theme():
        canvas = Figure(figsize=(5.4, 3.6))
        ax = canvas.add_axes((0.24, 0.15, 0.7, 0.8))  # placed by hand, since a layout engine doubles the redraw
        ax.plot(x, y, marker=".")
        if math.isfinite(now):
            mark(ax, s.text(against), own if math.isfinite(own) else None, now, "scenario")
        axis(ax.xaxis, key.label, key.unit, log=log)
        axis(ax.yaxis, textwrap.fill(question.label(result), 42), question.results[result].unit)
        svg = io.BytesIO()
        canvas.savefig(svg, format="svg", metadata={"Date": None})
    return svg.getvalue()
