"""The time of a step when nothing disturbs it."""

import numpy as np
import pandas as pd

PARTS = 10  # of a run, whose paces are compared
LASTING = 0.05  # by which a part must be faster than the whole to set the undisturbed pace
LIKE_A_RAMP = 1.5  # a step that grew by more than this, in a log that gives no batch, may have grown with its batch


def clock_tick(time: np.ndarray) -> float:
    """The resolution of a clock that counts whole minutes, seconds or tenths; 0 for a finer one."""
    some = time[:1000] - time[0]
    return next((tick for tick in (60, 1, 0.1) if np.allclose(some / tick, np.round(some / tick), 0, 1e-4)), 0.0)


def typical(each: np.ndarray, steps: np.ndarray, tick: float = 0.0) -> float:
    """The median time of a step. A coarse clock would round that, so then it is the mean of the times near it."""
    median = float(np.quantile(each, 0.5, weights=steps, method="inverted_cdf"))
    if tick < 0.002 * median * np.median(steps):
        return median
    near = np.abs(each - median) <= 1.01 * tick / steps + 3 * np.median(np.abs(each - median))
    return float(np.average(each[near], weights=steps[near]))


def undisturbed(each: np.ndarray, steps: np.ndarray, clean: np.ndarray, batch: np.ndarray, tick: float) -> np.ndarray:
    """For each row, the pace of the `clean` rows that have its batch. A ramp of the batch is thus no loss."""
    known = not np.isnan(batch).all()
    batch = pd.Series(batch).ffill().bfill().fillna(1).to_numpy()
    grew = np.diff(batch, prepend=batch[0]) != 0
    settled = clean & (~grew | ~np.isin(batch, batch[clean & ~grew]))
    groups = pd.Series(np.flatnonzero(settled)).groupby(batch[settled])
    levels = {size: _level(each[rows], steps[rows], tick, known) for size, rows in groups}
    pace = np.interp(batch, list(levels), list(levels.values()))
    between = np.clip(each, np.minimum(pace, np.roll(pace, 1)), np.maximum(pace, np.roll(pace, 1)))
    return np.where(grew & clean, between, pace)


def at_their_own_pace(
    pace: np.ndarray, each: np.ndarray, steps: np.ndarray, clean: np.ndarray, opens: np.ndarray, tick: float
) -> np.ndarray:
    """The pace, lowered in each part of a launch that clearly beat it. No step is worth more time than it took."""
    parts = [opens.cumsum(), np.arange(len(pace)) * PARTS // len(pace)]
    times = pd.DataFrame({"taken": each * steps, "allowed": pace * steps})
    sums = times.mul(np.where(clean, 1, np.nan), axis=0).groupby(parts).transform("sum")
    share = ((sums["taken"] + tick) / sums["allowed"].where(sums["allowed"] > 0)).to_numpy()
    return np.where(share < 1 - LASTING, pace * share, pace)


def _level(each: np.ndarray, steps: np.ndarray, tick: float, batch_known: bool) -> float:
    """The typical pace or, if the job ran clearly faster for a fifth of its steps, the pace that it had then."""
    whole = typical(each, steps, tick)
    if len(each) < 5 * PARTS:
        return whole
    part = (PARTS * (np.cumsum(steps) - steps) / steps.sum()).astype(int)
    paces = np.sort([typical(each[part == n], steps[part == n], tick) for n in np.unique(part)])
    fast = paces[:2].max()
    if whole < (1 + LASTING) * fast or (whole > LIKE_A_RAMP * fast and not batch_known):
        return whole
    return float(np.median(paces[paces < (1 + LASTING / 2) * fast]))
