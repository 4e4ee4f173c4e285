"""The site's draw over time, for a notebook that plots it or stages its own stops and starts."""

from pathlib import Path

import numpy as np
import xarray as xr

from clusterbook.questions import as_posed, as_scenario, waveform
from clusterbook.scenario import Scenario

SERIES = {
    "time": ("s", "time"),
    "demand": ("W", "draw before the stores"),
    "grid": ("W", "draw from the grid"),
    "ceiling": ("W", "ceiling, or curtailment request"),
    "limit": ("W", "limit on each GPU"),
    "capacitor": ("J", "charge of the capacitors"),
    "rack_battery": ("J", "charge of the rack batteries"),
    "site_battery": ("J", "charge of the site batteries"),
    "training": ("fraction", "share of the jobs' GPUs that train"),
}


def power_series(scenario: Scenario | str | Path, states: np.ndarray | None = None) -> xr.Dataset:
    """The run behind the `waveform` question, or one in which the jobs follow these states."""
    series = waveform.series(as_scenario(scenario), states)
    for name, (unit, meaning) in SERIES.items():
        series[name].attrs |= {"units": unit, "long_name": meaning}
    return series


def measure_power(scenario: Scenario | str | Path, series: xr.Dataset) -> xr.Dataset:
    """The results of the `waveform` question for a `power_series` of this scenario, or for a stretch of one."""
    question, s = as_posed("waveform", scenario)
    return question.dataset(waveform.measure(s, series), s)
