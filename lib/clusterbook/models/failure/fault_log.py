"""Logs of node faults: drawing a synthetic one, and counting the nodes down in any."""

from typing import NamedTuple

import numpy as np

from clusterbook.models.compiled import kernel
from clusterbook.models.failure.bursts import Clustering, mean_burst
from clusterbook.record import formula


class Outages(NamedTuple):
    """Node numbers, and the times in seconds at which they left service and came back."""

    node: np.ndarray
    start: np.ndarray
    end: np.ndarray


@formula
def synthetic_outages(
    nodes: int, span: float, mtbf: float, repair: float, clustering: Clustering, rng: np.random.Generator
) -> Outages:
    """Outages that touch the time from 0 to `span`, in a fleet long in service. `mtbf` is per healthy node."""
    size, spread, length, mean_over_median = clustering
    burst_rate = nodes / mtbf / mean_burst(size)
    sigma, median = np.sqrt(2 * np.log(mean_over_median)), repair / mean_over_median

    lead_in = 5 * length
    edges = np.r_[-lead_in, np.sort(rng.uniform(-lead_in, span, rng.poisson((lead_in + span) / length))), span]
    weather = rng.gamma(spread**-2, spread**2, len(edges) - 1) if spread else 1.0
    spell = np.repeat(np.arange(len(edges) - 1), rng.poisson(burst_rate * weather * np.diff(edges)))
    start = np.sort(rng.uniform(edges[spell], edges[spell + 1]))
    end = start + median * rng.lognormal(0, sigma, len(start))
    # Repairs under way before the lead-in are length-biased, and a uniform share done.
    older = median * rng.lognormal(sigma**2, sigma, rng.poisson(burst_rate * repair))
    start, end = np.r_[np.full(len(older), -lead_in), start], np.r_[rng.uniform(0, older) - lead_in, end]

    members = rng.logseries(1 - 1 / size, len(start))
    start, end = np.repeat(start, members), np.repeat(end, members)
    node, kept, back = rng.integers(nodes, size=len(start)), [], dict[int, float]()
    for i, (which, began, ended) in enumerate(zip(node.tolist(), start.tolist(), end.tolist(), strict=True)):
        if began >= back.get(which, -np.inf):  # a node that is down cannot fail
            back[which] = ended
            if ended > 0:
                kept.append(i)
    return Outages(node[kept], start[kept], end[kept])


@formula
def down_shares(outages: Outages, begin: float, end: float) -> np.ndarray:
    """Share of the time with 0, 1, 2, ... nodes down. Its running sum replays the log against each number of spares."""
    starts, ends = (np.sort(times, kind="stable").astype(float, copy=False) for times in (outages.start, outages.end))
    return np.trim_zeros(_time_with_each_count(starts, ends, float(begin), float(end)), "b") / (end - begin)


@kernel
def _time_with_each_count(starts: np.ndarray, ends: np.ndarray, begin: float, end: float) -> np.ndarray:
    """Walk through the sorted starts and ends, and add each stretch of time to the number then down."""
    spent = np.zeros(len(starts) + 1)
    started = ended = most = 0
    now = begin
    while now < end:
        next_start = starts[started] if started < len(starts) else np.inf
        next_end = ends[ended] if ended < len(ends) else np.inf
        until = min(max(min(next_start, next_end), now), end)
        down = max(started - ended, 0)
        spent[down] += until - now
        now, most = until, max(most, down)
        if next_start <= next_end:
            started += 1
        else:
            ended += 1
    return spent[: most + 1]


@formula
def down_p99(shares: np.ndarray) -> int:
    """The fewest spares that would have been enough for 99% of the time."""
    return int(np.searchsorted(np.cumsum(shares), 0.99))


@formula
def p99_of_logs(nodes: int, span: float, mtbf: float, repair: float, clustering: Clustering) -> list[int]:
    """What 400 synthetic logs of one length show as their p99: how far one year can be from the next."""
    rng = np.random.default_rng(0)
    logs = (synthetic_outages(nodes, span, mtbf, repair, clustering, rng) for _ in range(400))
    return [down_p99(down_shares(log, 0, span)) for log in logs]
