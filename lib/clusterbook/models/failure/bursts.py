"""Correlated hardware faults: bursts that are repaired together, and bad weeks that the whole fleet shares.

Both act as a random multiplier, of mean one, on the load that faults put on the fleet. For bursts of log-series
size a gamma multiplier is exact (the number down is negative binomial); with bad weeks it matches two moments.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from clusterbook.models.quantities import Count, Fraction, Number, Seconds
from clusterbook.record import formula

NEGLIGIBLE = 1e-11
HERMITE = np.polynomial.hermite_e.hermegauss(16)  # nodes and weights
LEGENDRE = np.polynomial.legendre.leggauss(40)


class Clustering(NamedTuple):
    """How faults bunch. The fields mean what the `failures` keys of the same names do."""

    burst_size: Number
    bad_spread: Number
    bad_length: Seconds
    repair_spread: Number


@formula
def mean_burst(burst_size: Number) -> Number:
    """Trays in the average burst, (b - 1) / ln b, if sizes are log-series and the average tray's burst has b >= 1."""
    return special.exprel(np.log(burst_size))


@formula
def spell_memory(repair: Seconds, clustering: Clustering) -> Fraction:
    """Chance that two trays now down failed in the same spell. Long repairs average bad weeks with good ones.

    A tray seen down is a uniform share of the way through a length-biased repair, and two moments t apart
    share a spell with probability exp(-t / bad_length).
    """
    z, weights = HERMITE
    sigma = np.sqrt(2 * np.log(clustering.repair_spread))[..., None]
    lengths = np.asarray(repair / clustering.bad_length)[..., None] * np.exp(sigma**2 / 2 + sigma * z)
    a, b = np.maximum(lengths, 1e-6)[..., None], np.maximum(lengths, 1e-6)[..., None, :]
    shared = (2 * np.minimum(a, b) + np.expm1(-a) + np.expm1(-b) - np.expm1(-abs(a - b))) / (a * b)
    return shared @ weights @ weights / weights.sum() ** 2


@formula
def load_variance(mean_down: Count, repair: Seconds, clustering: Clustering) -> Number:
    """Variance of the multiplier: (b - 1) / m + c^2 w, for bursts of b, m trays down, a swing c and `spell_memory` w.

    The part from bursts fades as the fleet grows; the part from bad weeks stays.
    """
    bursts = (clustering.burst_size - 1) / np.maximum(mean_down, NEGLIGIBLE)
    return bursts + clustering.bad_spread**2 * spell_memory(repair, clustering)


@formula
def average_over_load(chance: Callable[[Number], Fraction], variance: Number) -> Fraction:
    """Mean of `chance(x)` over a gamma multiplier x of mean one: exactly `chance(1)` where the variance is zero.

    `chance` must fall as x rises. In a large fleet it is nearly a step, so the quadrature is spent where it falls.
    """
    plain, varies = chance(1.0), variance > NEGLIGIBLE
    if not np.any(varies):
        return plain + np.zeros_like(variance)
    shape = 1 / np.where(varies, variance, 1.0)
    least = np.log(np.maximum(special.gammaincinv(shape, NEGLIGIBLE) / shape, NEGLIGIBLE))
    most = np.log(np.maximum(special.gammainccinv(shape, NEGLIGIBLE) / shape, NEGLIGIBLE))
    best, worst = chance(np.exp(least)), chance(np.exp(most))

    starts, _ = _bracket(chance, best - 1e-9, least, most)
    _, ends = _bracket(chance, worst + 1e-9, least, most)
    ends = np.maximum(starts, ends)
    before = special.gammainc(shape, shape * np.exp(starts))
    after = special.gammaincc(shape, shape * np.exp(ends))
    falling = _mean_between(chance, shape, starts, ends)
    return np.where(varies, before * best + (1 - before - after) * falling + after * worst, plain)


def _bracket(chance: Callable[[Number], Fraction], level: Fraction, low: Number, high: Number) -> tuple[Number, Number]:
    """The logarithms of two multipliers between which `chance` falls through `level`, by bisection."""
    for _ in range(10):
        middle = (low + high) / 2
        above = chance(np.exp(middle)) > level
        low, high = np.where(above, middle, low), np.where(above, high, middle)
    return low, high


def _mean_between(chance: Callable[[Number], Fraction], shape: Number, low: Number, high: Number) -> Fraction:
    """Mean of `chance` over the gamma multipliers whose logarithms lie from `low` to `high`."""
    total = weight = 0.0
    for node, share in zip(*LEGENDRE, strict=True):
        log_x = low + (high - low) * (node + 1) / 2
        density = share * np.exp(shape * (log_x - np.expm1(log_x))) + 1e-300
        total = total + density * chance(np.exp(log_x))
        weight = weight + density
    return total / weight
