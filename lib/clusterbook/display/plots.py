"""The usual plots, each in one call: curves, bars, and one result against one key."""

import math
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from clusterbook.display.axes import axis
from clusterbook.display.figure_data import note_series
from clusterbook.display.figures import COLOURS, figure, mark
from clusterbook.display.text import capital, in_words
from clusterbook.errors import InputError, suggest
from clusterbook.questions import Asked, as_posed, ask
from clusterbook.scenario import Scenario, fmt
from clusterbook.scenario.schema import find_key
from clusterbook.study.sweep import sweep

DASHES = ["-", "--", "-.", ":"]  # so that curves differ in print, and where one lies on another
REACH = 10  # with no values given, a key runs from a tenth of its value to ten times it
WIDE = 30  # values that span this ratio get a logarithmic axis


def plot(
    question: Asked,
    scenario: Scenario | str,
    over: str | Mapping[str, Iterable[Any]],
    result: str | None = None,
    *,
    title: str = "",
    label: str = "",
    target: Any = None,
    log: bool = False,
) -> None:
    """Show one result of a question against one key, with the scenario's own point.

    `over` is a key, which then runs around its value, or is as for `sweep`; of two keys, the first gives a curve for
    each value. `result` is the one named like the question, or its first. `label` and `log` are for the result's axis.
    """
    asked, scenario = as_posed(question, scenario)
    result = result or (asked.name if asked.name in asked.results else next(iter(asked.results)))
    if result not in asked.results:
        raise InputError(f"{result!r} is not a result of {asked.name}. {suggest(result, asked.results)}")
    if isinstance(over, str):
        over = {over: _around(scenario, over, 81 if asked.broadcasts else 9)}
    curves, own = sweep(question, scenario, over)[result], ask(question, scenario)[result]
    key = str(curves.dims[-1])
    label = label or in_words(result)
    title = title or f"{label} is {fmt(own)} with {curves[key].long_name} at {scenario.text(key)}"

    with figure(title) as ax:
        lines(ax, curves)
        axis(ax.yaxis, label, curves, log=log)
        if target is not None:
            mark(ax, f"target: {fmt(target, own.units)}", y=target, kind="scenario")
        if curves[key].dtype.kind not in "iuf":
            mark(ax, f"this scenario: {fmt(own)}", x=scenario.text(key), y=own, kind="measured")
        elif math.isfinite(scenario[key]):
            mark(ax, f"this scenario: {fmt(own)}", x=scenario[key], y=own, kind="measured")
        elif math.isfinite(own):  # auto or never has no place along the axis
            mark(ax, f"this scenario ({scenario.text(key)}): {fmt(own)}", y=own, kind="measured")


def _around(scenario: Scenario, name: str, points: int) -> Any:
    """Values on either side of the scenario's own, within what the key allows."""
    key = find_key(name, "over")
    if key.choices:
        return key.choices
    value = scenario[name] if key.numeric else math.nan
    if not 0 < value < math.inf:
        raise InputError(f"{name} is {scenario.text(name)}, so name the values to plot: {{{name!r}: [...]}}.")
    if key.unit == "fraction":
        values = np.linspace(0, min(3 * value, 1), points)
    else:
        values = np.geomspace(value / REACH, value * REACH, points)
    values = np.unique(np.append(np.round(values) if key.unit == "count" else values, value))
    return values[key.allows(values)]


def lines(ax: Any, data: xr.DataArray | pd.DataFrame | pd.Series, **style: Any) -> None:
    """Draw a result along its last dimension, with a curve for each value of the other, and label both axes.

    Of a pandas table, draw each column along the index. `style` goes to matplotlib's `plot`.
    """
    if isinstance(data, xr.DataArray):
        along = data[data.dims[-1]]
        if along.dtype.kind in "iuf":
            data, along = data.sortby(along), along.sortby(along)  # a curve joins its points from left to right
            finite = along.values[np.isfinite(along.values)]
            evenly_spaced = np.allclose(np.diff(finite, 2), 0, atol=1e-6 * finite.max())
            axis(ax.xaxis, along, log=not evenly_spaced and 0 < WIDE * finite.min() <= finite.max())
        else:
            ax.set_xlabel(capital(along.attrs.get("long_name", along.name)))
        axis(ax.yaxis, data)
    for number, (name, curve) in enumerate(_columns(data).items()):
        ax.plot(curve.index, curve.to_numpy(float), **{"label": name, "ls": DASHES[number % len(DASHES)]} | style)
        note_series(ax, style.get("label", name), curve.index, curve.to_numpy(float))


def bars(ax: Any, data: xr.DataArray | pd.Series, label: str = "", unit: str | None = None) -> None:
    """Draw a level bar for each value, with the value at its end."""
    if isinstance(data, xr.DataArray):
        label, unit = label or capital(data.attrs.get("long_name", "")), unit or data.attrs.get("units")
        data = data.to_series()
    lengths = data.where(np.isfinite(data.to_numpy(float)))
    drawn = ax.barh(range(len(data)), lengths, color=COLOURS["model"])
    note_series(ax, label, data.to_numpy(float), list(map(str, data.index)), artists=len(data))
    for bar, value in zip(drawn, data, strict=True):
        end = max(np.nan_to_num(bar.get_width()), 0), bar.get_y() + bar.get_height() / 2
        ax.annotate(fmt(value, unit), end, (3, 0), textcoords="offset points", va="center")
    ax.set_yticks(range(len(data)), [textwrap.fill(str(name), 24) for name in data.index])
    ax.set_ylim(len(data) - 0.5, -0.5)
    ax.margins(x=0.2)
    ax.grid(False, axis="y")
    axis(ax.xaxis, label, unit)


def _columns(data: xr.DataArray | pd.DataFrame | pd.Series) -> dict[Any, pd.Series]:
    """Each curve by its label. A lone result needs none."""
    if not isinstance(data, xr.DataArray):
        return dict(data.items()) if isinstance(data, pd.DataFrame) else {data.name: data}
    if data.ndim == 1:
        return {None: data.to_series()}
    if data.ndim != 2:
        raise InputError(f"{data.name} has {data.ndim} dimensions, and curves need one or two. Pick with .sel().")
    across = data[data.dims[0]]
    names = [fmt(value, across.attrs.get("units")) for value in across.values.tolist()]
    if across.dtype.kind in "iufb":
        names = [f"{across.attrs.get('long_name', across.name)} {name}" for name in names]
    return {name: curve.to_series() for name, curve in zip(names, data, strict=True)}
