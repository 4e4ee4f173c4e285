"""Latency distributions, and what the slowest of many reads costs a step.

A distribution is kept as its tail S(t), the chance that a read takes longer than t seconds. Nothing is ever
subtracted from one, so a chance of one in a billion is as accurate as the median.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from clusterbook.models.quantities import Count, Fraction, Number, Seconds
from clusterbook.record import formula

Tail = Callable[[Seconds], Fraction]
SATURATED = 0.99  # a higher load is treated as this one
Z99 = ndtri(0.99)  # standard deviations from the median to the p99
NODES, WEIGHTS = np.polynomial.legendre.leggauss(96)


@formula
def lognormal(median: Seconds, spread: Number) -> Tail:
    """A read whose p99 is `spread` (1 or more) times its median: S(t) = Phi(ln(median / t) / sigma)."""
    sigma = np.maximum(np.log(spread) / Z99, 1e-9)
    log_median = np.log(median)
    return lambda time: ndtr((log_median - np.log(np.maximum(time, 1e-300))) / sigma)


@formula
def lognormal_mean(median: Seconds, spread: Number) -> Seconds:
    """Mean of that read: median x exp(sigma^2 / 2), where sigma = ln(spread) / 2.326."""
    sigma = np.log(spread) / Z99
    return median * np.exp(sigma**2 / 2)


@formula
def held_up(read: Tail, share: Fraction, mean: Seconds) -> Tail:
    """A read of which a small share are held up for an exponential time: S + (1 - S) x share x exp(-t / mean).

    A lognormal alone puts the p99.99 of MLPerf Storage's WEKA runs at a hundredth of what was measured.
    """
    if not np.any(share):
        return read

    def tail(time: Seconds) -> Fraction:
        ordinary = read(time)
        return ordinary + (1 - ordinary) * share * np.exp(-np.maximum(time, 0) / mean)

    return tail


@formula
def under_load(time: Seconds, load: Fraction) -> Seconds:
    """A request's time on a server that shares itself among its requests: time / (1 - load), exact for the mean."""
    return time / (1 - load)


@formula
def hedged(read: Tail, after: Seconds) -> Tail:
    """The faster of a read and an independent copy that is sent `after` later: S(t) S(t - after) (Dean 2013)."""
    return lambda time: read(time) * read(time - after)


@formula
def hedged_load(idle: Tail, load: Fraction, after: Seconds) -> Fraction:
    """Load with the hedges that it causes, on servers that stretch each read by 1 / (1 - load).

    It is the least solution of total = load x (1 + S(after x (1 - total))), where S is the tail on idle servers.
    """
    total = np.minimum(load, SATURATED)
    for _ in range(40):
        hedges = idle(after * (1 - total))
        total = np.minimum(load * (1 + hedges), SATURATED)
    return total


@formula
def chained(first: Tail, second: Tail) -> Tail:
    """One wait after another, by numerical convolution. For scalar parameters, and times from 0.1 us to 100 days.

    The sum outlasts t if both waits outlast t / 2, or if one is shorter than that and the other outlasts the rest.
    """
    times = np.geomspace(1e-7, 1e7, 1400)[:, None]
    edges = times / 2 * np.append(0, np.geomspace(1e-5, 1, 250))
    rest = times - (edges[:, 1:] + edges[:, :-1]) / 2
    tail = (first(times / 2) * second(times / 2))[:, 0]
    for short, long in (first, second), (second, first):
        chance_in_bin = -np.diff(short(edges))
        tail += (chance_in_bin * long(rest)).sum(axis=1)
    log_times, log_tail = np.log(times[:, 0]), np.log(np.clip(tail, 1e-300, 1))

    def interpolated(time: Seconds) -> Fraction:
        log_time = np.log(np.maximum(time, 1e-300))
        return np.exp(np.interp(log_time, log_times, log_tail, left=0, right=-np.inf))

    return interpolated


@formula
def slowest(read: Tail, readers: Count) -> Tail:
    """The last of many independent reads: 1 - (1 - S(t))^readers."""
    return lambda time: -np.expm1(readers * np.log1p(-np.minimum(read(time), 1 - 1e-16)))


@formula
def exceeded(tail: Tail, chance: Fraction) -> Seconds:
    """The time at which a tail falls to this chance, by bisection of its logarithm between e^-32 and e^32 s."""
    log_time: Number = 0.0
    for step in 16 * 0.5 ** np.arange(34):
        log_time = log_time + np.where(tail(np.exp(log_time)) > chance, step, -step)
    return np.exp(log_time)


@formula
def mean_wait(tail: Tail, window: Seconds) -> Seconds:
    """Mean time by which a read outlasts the window: the integral of its tail from there on, by Gauss's rule."""
    start = np.maximum(exceeded(tail, 1 - 1e-9), window)  # up to here the tail is 1
    end = exceeded(tail, 1e-12 * tail(start))
    log_span = np.log(np.maximum(end / start, 1))
    integral: Number = 0.0
    for node, weight in zip(NODES, WEIGHTS, strict=True):
        time = start * np.exp(log_span * (node + 1) / 2)
        integral = integral + weight * time * tail(time)
    return start - window + log_span / 2 * integral


@formula
def stalled_share(read: Tail, readers: Count, window: Seconds, step: Seconds) -> Fraction:
    """Share of wall time that steps wait for the slowest of their reads, each sent a window ahead: W / (W + step).

    W is the mean wait. It is exact for a window of up to one step, and an upper bound for a longer one.
    """
    wait = mean_wait(slowest(read, readers), window)
    return wait / (wait + step)
