"""Axes whose data are SI, labelled with round ticks in a unit that suits them."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib import ticker

from clusterbook.display.text import capital, in_words
from clusterbook.scenario.units import LADDERS, factor, fmt, scale_for, units_of

YEAR = 365.25 * 86400
ROUND_TIMES = [
    *(10.0**power for power in range(-9, 0)),
    *(1, 10, 60, 600, 3600, 6 * 3600, 86400, 7 * 86400, 30 * 86400, YEAR, 10 * YEAR),
]
WHOLE_TIMES = {60: "min", 3600: "h", 86400: "d", YEAR: "year"}
MOST_TICKS = 7


def axis(line: Any, label: str | xr.DataArray, unit: str | xr.DataArray | None = None, log: bool = False) -> None:
    """Label `ax.xaxis` or `ax.yaxis`. A result or a swept key can stand for the label, the unit or both."""
    show = None
    if isinstance(unit, xr.DataArray):
        unit = unit.attrs.get("units")
    elif isinstance(label, xr.DataArray):
        unit, show = units_of(label, unit) if unit else (label.attrs.get("units"), None)
    if isinstance(label, xr.DataArray):
        label = capital(label.attrs.get("long_name") or in_words(label.name or ""))
    if log:
        getattr(line.axes, f"set_{line.axis_name}scale")("log")
    labels = TickLabels(str(unit or "number"), show, log)
    line.set_label_text(label)
    line.set_major_formatter(labels)
    line.set_major_locator(_RoundTicks(labels))
    line.set_minor_locator(ticker.NullLocator())


class TickLabels(ticker.Formatter):
    """Writes an axis's ticks, and remembers its SI unit for the figure's CSV."""

    axis: Any

    def __init__(self, unit: str, show: str | None, log: bool) -> None:
        self.unit, self.show, self.log = unit, show, log

    def display_unit(self) -> tuple[float, str | None]:
        """The size in SI, and the name, of the unit that suits the whole axis."""
        if self.show:
            return factor(self.show, self.unit), self.show
        if self.unit in LADDERS:
            return scale_for(max(map(abs, self.axis.get_view_interval())), self.unit)
        return 1.0, None

    def __call__(self, value: float, pos: int | None = None) -> str:
        if self.unit == "count" and self.log and value >= 1000:
            size, suffix = next(step for step in [(1e9, "B"), (1e6, "M"), (1e3, "k")] if value >= step[0])
            return f"{value / size:.3g}{suffix}"
        show = self.display_unit()[1]
        if self.log and not self.show:  # each tick takes the unit that suits it
            show = WHOLE_TIMES.get(value) if self.unit == "s" else None
        text = fmt(value, self.unit, 4, show).replace("GPU-hours", "h")
        return text.replace(" million USD", "M USD").replace(" billion USD", "B USD")


class _RoundTicks(ticker.Locator):
    axis: Any

    def __init__(self, labels: TickLabels) -> None:
        self.labels = labels

    def __call__(self) -> Any:
        """The densest round ticks whose labels do not touch."""
        for most in range(MOST_TICKS, 2, -1):
            if self._fit(ticks := self._ticks(most)):
                break
        return ticks

    def _ticks(self, most: int) -> np.ndarray:
        low, high = sorted(self.axis.get_view_interval())
        unit, size = self.labels.unit, self.labels.display_unit()[0]
        if self.labels.log:
            decades = 10.0 ** np.arange(np.floor(np.log10(low / size)), np.log10(high / size) + 1) * size
            round_values = np.array(ROUND_TIMES) if unit == "s" and not self.labels.show else decades
            for ticks in round_values, np.outer(decades, [1, 2, 5]).ravel():
                if len(visible := ticks[(ticks >= low) & (ticks <= high)]) >= 3:
                    return visible[:: int(np.ceil(len(visible) / most))]
        linear = ticker.MaxNLocator(most - 1, steps=[1, 2, 5, 10], integer=unit == "count")
        return np.array(linear.tick_values(low / size, high / size)) * size

    def _fit(self, ticks: np.ndarray) -> bool:
        low, high = sorted(self.axis.get_view_interval())
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        if self.axis.axis_name == "y" or len(ticks) < 2:
            return True
        ax = self.axis.axes
        points = ax.get_xaxis_transform().transform([(tick, 0) for tick in ticks])[:, 0] * 72 / ax.figure.dpi
        widths = np.array([6.5 * len(self.labels(tick)) + 6 for tick in ticks])  # in points, with a gap
        return bool(np.all(np.abs(np.diff(points)) >= (widths[1:] + widths[:-1]) / 2))
