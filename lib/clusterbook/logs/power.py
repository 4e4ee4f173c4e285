"""The square wave that best stands for a power log."""

import numpy as np
import pandas as pd
from scipy import ndimage, signal

from clusterbook.errors import InputError
from clusterbook.logs.plausible import KEEP_ODD, POWER_LEVELS
from clusterbook.logs.power_samples import LARGEST_GPU
from clusterbook.logs.result import Estimate, Fit
from clusterbook.scenario import fmt

STANDS_OUT = 30  # times the median power of nearby frequencies, which noise reaches in one bin of a billion
SHORTEST_IDLE = 30.0  # seconds, for a pause in the middle of a log
SHORTEST_TRAINING = 60.0  # seconds, unless its steps can be seen


def total_draw(samples: pd.DataFrame) -> pd.Series:
    """Summed watts while all devices report. Each gives its nearest sample, since interpolating would cut peaks."""
    devices = [device.groupby("time")["watts"].mean() for _, device in samples.groupby("device")]
    spans = samples.groupby("device")["time"].agg(["min", "max"])
    times = max(devices, key=len).loc[spans["min"].max() : spans["max"].min()].index if devices else []
    if len(times) < 2:
        raise InputError("The log has under two power readings while all its devices report. Give a longer one.")
    return sum(device.reindex(times, method="nearest") for device in devices)


def strongest_period(draw: pd.Series) -> tuple[float, float]:
    """The period of the strongest spectral line and its relative width. NaN if none of 3 cycles or more stands out."""
    gaps = np.diff(draw.index)
    step = np.median(gaps)
    clock = np.cumsum(np.append(0, np.minimum(gaps, 4 * step)))  # close the holes in the log
    even = np.interp(np.arange(0, clock[-1], step), clock, draw)
    hertz, power = signal.periodogram(even, 1 / step, window="hann", nfft=4 * len(even), detrend="linear")
    lines = power * (hertz * clock[-1] >= 3) * (power > 1e-12 * step * draw.mean() ** 2)
    for flattened in power, power * hertz**2:  # against noise, then against drift
        lines *= flattened > STANDS_OUT * ndimage.median_filter(flattened, size=401, mode="mirror")
    peaks = signal.find_peaks(np.append(lines, 0), height=0.7 * lines.max())[0]  # short dips have strong overtones
    if not len(peaks):
        return np.nan, np.nan
    weights = power * (abs(hertz / hertz[peaks[0]] - 1) < 0.1)  # pauses in the job split the line: take its centre
    centre = np.average(hertz, weights=weights)
    return 1 / centre, np.sqrt(np.average((hertz / centre - 1) ** 2, weights=weights))


def while_training(draw: pd.Series) -> pd.Series:
    """The draw without start-up, shut-down and time between jobs, each of which may have several levels."""
    for _ in range(3):
        draw = draw[~_idle(draw)]
    return draw


def _idle(draw: pd.Series) -> np.ndarray:
    """The samples in low stretches that are no dips of training.

    At an end of the log, such a stretch is longer or deeper than the dips. In the middle it is both, by far.
    """
    least, high = draw.quantile([0.01, 0.99])
    is_low = (draw < least + 0.75 * (high - least)).to_numpy()
    stretch = np.cumsum(np.r_[True, is_low[1:] != is_low[:-1]])
    lows = draw[is_low].groupby(stretch[is_low]).agg(samples="size", level="median", floor="min")
    at_end = lows.index.isin([1, stretch[-1]])
    dips = lows[~at_end]
    if len(dips) < 3:  # too few to say what is usual
        usual_samples, usual_level, longest, deepest = 0.0, high, 0.0, high
    else:
        usual_samples, usual_level = dips["samples"].median(), dips["level"].median()
        longest, deepest = dips["samples"].quantile(0.9), dips["floor"].quantile(0.1)
    outer = at_end & ((lows["samples"] > 2 * longest) | (lows["level"] < deepest - 0.02 * high))
    long = lows["samples"] > max(10 * usual_samples, SHORTEST_IDLE / np.median(np.diff(draw.index)))
    inner = long & (lows["level"] < usual_level - 0.1 * high)
    idle = np.isin(stretch, lows.index[(outer | inner) & (lows["level"] < 0.8 * high)])
    return idle if len(draw) / 200 < idle.sum() < len(draw) - 2 else np.zeros(len(draw), bool)


def fit_power(samples: pd.DataFrame, gpus_per_node: int | None, keep_odd: bool = False) -> Fit:
    """The square wave with the log's mean, swing and period. Its levels are the 99th and 1st percentiles."""
    fit, whole, devices = Fit({}), total_draw(samples), samples["device"].nunique()
    draw = whole if keep_odd else while_training(whole)
    step = np.median(np.diff(whole.index))
    idle, too_short = (len(whole) - len(draw)) * step, False
    if idle and np.ptp(draw.index) < SHORTEST_TRAINING and np.isnan(strongest_period(draw)[0]):
        draw, too_short = whole, True
    elif idle:
        since = draw.index[0] - whole.index[0]
        fit.warnings.append(
            f"The devices idle for {fmt(idle, 's')}, which is not training and is left out. The time used runs from "
            f"{fmt(since, 's')} to {fmt(since + np.ptp(draw.index), 's')} into the log. {KEEP_ODD}"
        )
    _fit_wave(fit, draw, devices, np.ptp(whole.index))
    _fit_levels(fit, draw, devices, gpus_per_node)
    if np.ptp(whole.index) < 0.9 * np.ptp(samples["time"]):
        fit.warnings.append("Some devices start late or stop early. Only the time in which all report is used.")
    if too_short:
        reason = "The log holds idle time and under a minute of work, so its low level is not that of training."
        fit.doubt(f"{reason} Log ten steps or more.", *POWER_LEVELS)
    return fit


def _fit_wave(fit: Fit, draw: pd.Series, devices: int, span: float) -> None:
    (low, high), (period, width) = draw.quantile([0.01, 0.99]), strongest_period(draw)
    duty = np.clip((draw.mean() - low) / (high - low), 0.01, 0.99) if high > low else np.nan
    fit.add("devices", "devices", devices)
    fit.add("span", "time in which all devices report", span, "s")
    fit.add("mean_power", "mean power, all devices together", draw.mean(), "W")
    fit.add("high", "high level (p99)", high, "W")
    fit.add("low", "low level (p1)", low, "W")
    fit.add("swing", "swing", 1 - low / high if high else np.nan, "fraction")
    fit.add("period", "period", period, "s")
    fit.add("duty", "share of time high", duty, "fraction")
    if np.isnan(period):
        fit.warnings.append("No period stands out. Sample at least twice a step, for ten steps or more.")
    else:
        interval = period / (1 + width), period / (1 - width)
        fit.values["power.period"] = Estimate(period, "centre and width of the strongest spectral line", interval)


def _fit_levels(fit: Fit, draw: pd.Series, devices: int, gpus_per_node: int | None) -> None:
    """The levels of one GPU."""
    low, high, duty = (fit.figures[name].value for name in ("low", "high", "duty"))
    gpus = devices
    if high / devices > LARGEST_GPU:
        if not gpus_per_node:
            fit.warnings.append(
                "These devices are servers or racks. To fit the levels of a GPU, add --gpus-per-node with the number "
                "of GPUs behind each meter."
            )
            return
        gpus, fit.values["power.host_load"] = devices * gpus_per_node, Estimate(0, "the meters include the hosts")
    draw, low, high = draw / gpus, low / gpus, high / gpus
    upper, lower = draw[draw >= (low + high) / 2], draw[draw <= (low + high) / 2]
    fit.values["power.high"] = Estimate(high, "p99 of the draw", (min(upper.quantile(0.25), high), upper.max()))
    fit.values["power.low"] = Estimate(low, "p1 of the draw", (lower.min(), max(lower.quantile(0.75), low)))
    fit.values["power.jitter"] = Estimate(0, "the summed draw includes the offsets between GPUs")
    if high > low:
        shares = duty, len(upper) / len(draw)
        fit.values["power.duty"] = Estimate(duty, "gives the measured mean", (min(shares), max(shares)))
