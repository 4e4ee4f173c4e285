"""A figure's CSV: the table that it was drawn from, or else the series that `lines`, `bars` and `mark` were given."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from clusterbook.display.axes import TickLabels
from clusterbook.display.tables import as_dataset
from clusterbook.study.records import frame

Data: TypeAlias = pd.DataFrame | pd.Series | xr.Dataset | xr.DataArray


class Series(NamedTuple):
    ax: Any
    name: str
    x: Any  # None for a line right across the axes
    y: Any
    artists: int  # that were added to draw it


class Canvas(Figure):
    """A figure that keeps the series which were drawn on it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.series: list[Series] = []


def note_series(ax: Any, name: Any, x: Any, y: Any, artists: int = 1) -> None:
    if isinstance(ax.figure, Canvas):
        ax.figure.series.append(Series(ax, "" if name is None else str(name), x, y, artists))


def panels(canvas: Figure) -> list[Any]:
    return [ax for ax in canvas.axes if ax.get_label() != "<colorbar>"]


def axis_label(ax: Any, name: str) -> str:
    """The label of the x or y axis, which may stand on another panel that shares it."""
    return " ".join(_labelled_axis(ax, name).get_label_text().split())


def figure_table(canvas: Canvas, data: Data | None) -> pd.DataFrame | None:
    """None if something was drawn whose numbers we were not given: half a figure's data would mislead."""
    if data is not None:
        return _tidy(data)
    drawn = sum(len(ax.lines) + len(ax.collections) + len(ax.patches) + len(ax.images) for ax in panels(canvas))
    if not canvas.series or drawn != sum(series.artists for series in canvas.series):
        return None
    return pd.concat(map(_rows, canvas.series), ignore_index=True)


def _tidy(data: Data) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame | pd.Series):
        is_numbering = data.index.names == [None] and data.index.dtype.kind == "i"
        return pd.DataFrame(data).reset_index(drop=is_numbering and isinstance(data, pd.DataFrame))
    dataset = as_dataset(data)
    units = {name: variable.attrs.get("units") for name, variable in dataset.variables.items()}
    return frame(dataset).rename(columns={name: f"{name} ({unit})" for name, unit in units.items() if unit})


def _rows(series: Series) -> pd.DataFrame:
    """A row for each point: its series, then a column for each axis."""
    ax = series.ax
    name = series.name or ax.get_title() or axis_label(ax, "y") or axis_label(ax, "x")
    x_heading, y_heading = _heading(ax, "x"), _heading(ax, "y")
    if y_heading == x_heading:
        y_heading = f"y: {y_heading}"
    points = {heading: np.atleast_1d(values) for heading, values in ((x_heading, series.x), (y_heading, series.y))}
    return pd.DataFrame({"series": name} | points)


def _heading(ax: Any, name: str) -> str:
    label, ticks = axis_label(ax, name) or "category", _labelled_axis(ax, name).get_major_formatter()
    return f"{label} ({ticks.unit})" if isinstance(ticks, TickLabels) else label


def _labelled_axis(ax: Any, name: str) -> Any:
    siblings = getattr(ax, f"get_shared_{name}_axes")().get_siblings(ax)
    lines = [getattr(each, f"{name}axis") for each in [ax, *ax.figure.axes] if each in siblings]
    return next((line for line in lines if line.get_label_text()), lines[0])
