"""Estimators for a fault log. Times are seconds from the start of the log, and intervals are at 95%."""

import numpy as np
from scipy import special

from clusterbook.models.compiled import kernel
from clusterbook.models.failure.fault_log import Outages

Z = 1.96
BURST_WINDOW = 600.0  # about one restart: faults closer than this stop a job once
Bounded = tuple[float, float, float]  # an estimate, and the ends of its interval
Curve = tuple[np.ndarray, np.ndarray]


def merge_overlaps(records: Outages) -> Outages:
    """Join records of a node that overlap or touch. They come and go in order of start."""
    end = records.end.astype(float)
    first = _extend_first_records(records.node.astype(np.int32), records.start.astype(float, copy=False), end)
    return Outages(records.node[first], records.start[first], end[first])


@kernel
def _extend_first_records(node: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Which records begin an outage. Each of those is given the outage's end."""
    first = np.ones(len(node), np.bool_)
    latest = np.full(node.max() + 1 if len(node) else 0, -1)
    for row in range(len(node)):
        prior = latest[node[row]]
        if prior >= 0 and start[row] <= end[prior]:
            first[row], end[prior] = False, max(end[prior], end[row])
        else:
            latest[node[row]] = row
    return first


@kernel
def failed_again(node: np.ndarray, start: np.ndarray, end: np.ndarray, within: float) -> int:
    """How many outages, in order of start, begin within this time of their node's last return."""
    back = np.full(node.max() + 1 if len(node) else 0, -np.inf)
    count = 0
    for row in range(len(node)):
        count += start[row] - back[node[row]] < within
        back[node[row]] = end[row]
    return count


def survival(lengths: np.ndarray, done: np.ndarray) -> Curve:
    """Kaplan-Meier: the lengths in order, and the share of repairs that outlast each. Open ones are censored."""
    finished, still_open = np.sort(lengths[done]), np.sort(lengths[~done])
    places = np.searchsorted(finished, still_open, "right")
    ends = np.insert(np.ones(len(finished)), places, 0)
    return np.insert(finished, places, still_open), np.cumprod(1 - ends / np.arange(len(ends), 0, -1))


def outlasted_by(curve: Curve, share: float) -> float:
    """The shortest length that no more than this share of repairs outlast. NaN if too many are open to tell."""
    lengths, outlasting = curve
    at = np.count_nonzero(outlasting > share + 1e-9)
    return lengths[at] if at < len(lengths) else np.nan


def mean_repair(lengths: np.ndarray, done: np.ndarray, median: float, p90: float) -> float:
    """The mean, with each open repair run on as a lognormal of this median and p90 would.

    Where the log shows no such shape, it is the time spent down over the repairs finished (Little's law).
    """
    if not p90 > median > 0:
        return lengths.sum() / max(done.sum(), 1)
    sigma = min(np.log(p90 / median) / special.ndtri(0.9), 2.5)
    z = np.log(np.maximum(lengths[~done], 1e-9) / median) / sigma
    finished = median * np.exp(sigma**2 / 2 + special.log_ndtr(sigma - z) - special.log_ndtr(-z))
    return (lengths[done].sum() + finished.sum()) / len(lengths)


def burst_size(starts: np.ndarray) -> Bounded:
    """The Allan factor of sorted starts in short windows, which sees bursts but is blind to slow changes of rate.

    The window is BURST_WINDOW, rounded up to whole ticks of the log's clock. Bursts count if significant at 1%.
    """
    ticks = np.diff(starts)
    tick = max(ticks[ticks > 0].min(initial=np.ptp(starts) + 1), np.ptp(starts) / 5e6)
    counts = np.bincount(((starts - starts.min() + tick / 2) / (tick * np.ceil(BURST_WINDOW / tick))).astype(int))
    if len(counts) < 10:
        return 1.0, 1.0, 1.0
    jumps, level = np.diff(counts[:-1]) ** 2 / 2, (counts[:-2] + counts[1:-1]) / 2
    size = max(jumps.sum() / level.sum(), 1.0)
    width = np.exp(Z * np.sqrt(2 * np.sum((jumps / size - level) ** 2)) / level.sum())
    if size < 1 + 2.33 * np.sqrt(3 / len(jumps)):
        return 1.0, 1.0, size * width
    return size, max(size / width, 1.0), size * width


def excess_variance(starts: np.ndarray, ends: np.ndarray, curve: Curve, burst: float, spell: float) -> Bounded:
    """Variance of the nodes down beyond what bursts explain, over their squared mean, if significant at 1%.

    `starts` and `ends` are each sorted. A log begins with no node down and drains after its last fault, so the
    comparison follows that rise and stops there.
    """
    lengths, outlasting = np.r_[0, curve[0]], np.r_[1, curve[1]]
    times, step = np.linspace(0, starts[-1], 10_000, retstep=True)
    served = np.interp(times, lengths, np.r_[0, np.cumsum(np.diff(lengths) * outlasting[:-1])])
    expected = served * len(starts) / times[-1]
    down = np.searchsorted(starts, times) - np.searchsorted(ends, times)
    variance, explained = np.var(down - expected), burst * expected.mean()
    excess = max(variance - explained, 0) / np.mean(expected**2)

    # The error of a variance follows from how long the series remembers and how heavy its tails are.
    memory = 2 * step * np.sum((1 - served / served[-1]) ** 2)
    tails = 2 + (6 * burst * (burst - 1) + 1) / explained
    freedom = 2 * times[-1] / (memory * tails)
    significant = variance > explained * special.chdtri(freedom, 0.01) / freedom
    width = np.exp(Z * np.sqrt(min((tails + 6 * excess) * (memory + significant * spell) / times[-1], 9)))
    low, high = (max(variance * scale - explained, 0) / np.mean(expected**2) for scale in (1 / width, width))
    return (excess, low, high) if significant else (0.0, 0.0, high)
