"""Measures of a draw that is sampled at even steps."""

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from clusterbook.models.quantities import Fraction, Number, PerSecond, Seconds, Watts
from clusterbook.record import formula


@formula
def largest_swing(draw: np.ndarray, steps: int) -> Watts:
    """The largest rise or fall between samples that are at most `steps` apart."""
    size = min(steps + 1, draw.size)
    return np.max(maximum_filter1d(draw, size) - minimum_filter1d(draw, size))


@formula
def usual_swing(draw: np.ndarray) -> Fraction:
    """The fall from the 99th to the 1st percentile, over the 99th."""
    low, high = np.percentile(draw, [1, 99])
    return 1 - low / high


@formula
def fastest_ramp(draw: np.ndarray, time_step: Seconds) -> Number:
    """The largest change between two samples, in W/s. Nothing faster than the time step is seen."""
    return np.abs(np.diff(draw)).max() / time_step


@formula
def spectrum(draw: np.ndarray, time_step: Seconds) -> tuple[PerSecond, Fraction]:
    """Frequencies above zero, and the share of the draw's variance at each. A flat draw has none anywhere."""
    variance = np.abs(np.fft.rfft(draw - draw.mean())[1:]) ** 2
    flat = np.ptp(draw) <= 1e-9 * draw.max()
    return np.fft.rfftfreq(draw.size, time_step)[1:], variance / (np.inf if flat else variance.sum())


@formula
def band_share(draw: np.ndarray, time_step: Seconds, low: PerSecond, high: PerSecond) -> Fraction:
    """The share of the draw's variance from one frequency to another, both included."""
    frequencies, shares = spectrum(draw, time_step)
    return shares[(frequencies >= low) & (frequencies <= high)].sum()


@formula
def store_loss(grid: np.ndarray, load: np.ndarray, charge: np.ndarray, time_step: Seconds) -> Watts:
    """Mean power that stores turn to heat: what the grid supplies beyond the load, less the charge that they gain."""
    supplied = np.mean(grid[1:] - load[1:])
    kept = (charge[-1] - charge[0]) / ((charge.size - 1) * time_step)
    return max(supplied - kept, 0)


@formula
def extremes(values: np.ndarray, bins: int = 500) -> np.ndarray:
    """Indices of the lowest and the highest value in each bin: a plot of these few keeps every peak."""
    parts = np.array_split(np.arange(values.size), min(bins, values.size))
    return np.unique([part[pick(values[part])] for part in parts for pick in (np.argmin, np.argmax)])
