"""The luck of faults: how far the length of one run strays from the mean.

A run's wall time is its work plus the time that it loses. The loss is a sum of random stops, and is taken to be gamma
distributed with the mean and variance of that sum.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from clusterbook.models.quantities import TINY, Fraction, Number, PerSecond, Seconds
from clusterbook.record import formula

UNIFORM, EXPONENTIAL = 3**-0.5, 1.0  # coefficients of variation


class Luck(NamedTuple):
    """The wall time of a run. Every field broadcasts."""

    mean: Seconds
    lost: Seconds  # the part of the mean that goes to chance events
    variance: Number  # s^2


class Stops(NamedTuple):
    """One kind of stop whose lengths are exponential."""

    share: Fraction  # of the wall time
    each: Seconds  # on average


@formula
def variance_of_stops(lost: Seconds, each: Seconds, variation: Number) -> Number:
    """Variance, in s^2, of the time `lost` to Poisson stops of mean length `each` and that coefficient of variation.

    It is lost x each x (1 + variation^2), as for any compound Poisson sum.
    """
    return lost * each * (1 + variation**2)


@formula
def variance_of_spells(duration: Seconds, swing: Number, spell: Seconds) -> Number:
    """Variance, in s^2, of the time lost in `duration`, if the share lost is drawn afresh after exponential spells.

    With `swing` the standard deviation of that share, it is 2 swing^2 spell^2 (x - 1 + e^-x), for x = duration / spell.
    """
    spells = duration / spell
    return 2 * (swing * spell) ** 2 * (spells + np.expm1(-spells))


@formula
def swing_after_watching(past: Seconds, future: Seconds, spell: Seconds) -> Number:
    """Spread of the future's mean rate about the past's, over its spread about the long-run mean.

    The rate is drawn afresh after exponential spells. With v(t) the variance of its integral over t, the covariance of
    two adjoining stretches is (v(p + f) - v(p) - v(f)) / 2. The ratio is below 1 while the present spell lasts, and
    above 1 for a long future, since a short past is one spell's luck. Both times must be positive.
    """
    before, after, both = (variance_of_spells(time, 1.0, spell) for time in (past, future, past + future))
    covariance = (both - before - after) / 2
    difference = after / future**2 + before / past**2 - 2 * covariance / (past * future)
    return np.sqrt(np.maximum(difference, 0) / (after / future**2))


@formula
def luck_of_run(
    mean: Seconds, faults: Fraction, rate: PerSecond, stops: list[Stops], swing: Number, spell: Seconds
) -> Luck:
    """The luck of a run of this mean length: `variance_of_stops` for each kind of loss, plus `variance_of_spells`.

    Interruptions come at `rate` while the job runs, cost a uniform time each, and take the share `faults` in all.
    """
    left = 1 - faults
    for kind in stops:
        left = left - kind.share
    left = np.maximum(left, TINY)
    with np.errstate(invalid="ignore", over="ignore"):  # a run may never end
        variance = variance_of_stops(mean * faults, faults / (rate * left), UNIFORM)
        for kind in stops:
            variance = variance + variance_of_stops(mean * kind.share, kind.each, EXPONENTIAL)
        return Luck(mean, mean * (1 - left), variance + variance_of_spells(mean, swing, spell))


@formula
def chance_within(luck: Luck, deadline: Seconds) -> Fraction:
    """Chance that the run takes no longer than `deadline`: the gamma distribution function of the loss it allows.

    With L lost and a variance V, the gamma has the shape L^2 / V and the scale V / L.
    """
    shape, scale = _gamma(luck)
    with np.errstate(invalid="ignore"):
        allowed = deadline - (luck.mean - luck.lost)
        chance = special.gammainc(shape, np.maximum(allowed, 0) / scale)
    return np.where(np.isfinite(luck.mean), np.where(luck.variance > 0, chance, luck.mean <= deadline), 0.0)


@formula
def time_at(luck: Luck, chance: Fraction) -> Seconds:
    """The wall time within which the run ends with this chance, from 0 to 1. The inverse of `chance_within`."""
    shape, scale = _gamma(luck)
    with np.errstate(invalid="ignore"):
        time = luck.mean - luck.lost + scale * special.gammaincinv(shape, chance)
    return np.where(np.isfinite(luck.mean) & (luck.variance > 0), time, luck.mean)


def _gamma(luck: Luck) -> tuple[Number, Seconds]:
    with np.errstate(invalid="ignore", over="ignore"):
        scale = np.maximum(luck.variance, TINY) / np.maximum(luck.lost, TINY)
        return luck.lost / scale, scale
